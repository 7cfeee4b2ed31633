//! Fonts and colours. The board is light in both themes, so its colours are constants.

use std::sync::Arc;

use bevy_egui::egui::{self, Color32, FontData, FontFamily, FontId, Rgba, Stroke, TextStyle, Theme, Visuals};

pub const INK: Color32 = Color32::from_rgb(20, 24, 30);
/// For numbers that are only a starting value.
pub const FAINT_INK: Color32 = Color32::from_rgb(58, 63, 72);
pub const CELL: Color32 = Color32::WHITE;
pub const UNTRIED: Color32 = Color32::from_rgb(229, 231, 235);
pub const LINE: Color32 = Color32::from_rgb(176, 182, 191);
pub const WALL: Color32 = Color32::from_rgb(62, 68, 80);
pub const AGENT: Color32 = Color32::from_rgb(255, 196, 0);
pub const GOAL: Color32 = Color32::from_rgb(0, 150, 110);
pub const TRAP: Color32 = Color32::from_rgb(205, 70, 20);
pub const PATH: Color32 = Color32::from_rgb(255, 238, 160);

/// A colour with a meaning, dark enough to read on white and, in the dark theme, light enough for its panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    /// The value being updated.
    Value,
    Reward,
    /// The estimate of the future.
    Next,
    /// Errors, and actions that are not optimal.
    Wrong,
    /// What a learner holds in mind, and findings.
    Note,
}

impl Hue {
    pub const ALL: [Self; 5] = [Self::Value, Self::Reward, Self::Next, Self::Wrong, Self::Note];

    pub fn colour(self, is_dark: bool) -> Color32 {
        let light = [[116, 40, 170], [0, 104, 56], [0, 80, 180], [170, 16, 36], [128, 72, 0]];
        let dark = [[212, 166, 255], [110, 220, 150], [130, 190, 255], [255, 145, 150], [245, 195, 110]];
        let [red, green, blue] = if is_dark { dark } else { light }[self as usize];
        Color32::from_rgb(red, green, blue)
    }

    pub fn on_board(self) -> Color32 {
        self.colour(false)
    }

    pub fn on(self, ui: &egui::Ui) -> Color32 {
        self.colour(ui.visuals().dark_mode)
    }
}

/// The tint of a value from -1 to 1: red below zero, blue above, and pale enough to read on.
pub fn tint(share: f32) -> Color32 {
    // The pale ends of ColorBrewer's RdBu, which stay apart under colour blindness.
    let full = if share < 0.0 { Color32::from_rgb(244, 165, 130) } else { Color32::from_rgb(146, 197, 222) };
    // The square root lets small values show beside a large one.
    CELL.lerp_to_gamma(full, if share.is_nan() { 0.0 } else { share.abs().min(1.0).sqrt() })
}

/// A see-through colour. Bevy blends in linear light, where egui's own way of fading turns a colour grey.
pub fn translucent(colour: Color32, opacity: f32) -> Color32 {
    let [red, green, blue, _] = (Rgba::from(colour) * opacity).to_array().map(egui::ecolor::gamma_u8_from_linear_f32);
    Color32::from_rgba_premultiplied(red, green, blue, (opacity * 255.0) as u8)
}

/// The colour of a curve among several.
pub fn series(index: usize, ui: &egui::Ui) -> Color32 {
    let colours = crate::export::plot::SERIES_COLOURS;
    let [red, green, blue] = colours[index % colours.len()];
    Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, if ui.visuals().dark_mode { 0.3 } else { 0.0 })
}

/// The colour around the board.
pub fn backdrop(is_dark: bool) -> Color32 {
    if is_dark { Color32::from_rgb(18, 20, 24) } else { Color32::from_rgb(240, 242, 245) }
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn visuals(is_dark: bool) -> Visuals {
    let mut visuals = if is_dark { Visuals::dark() } else { Visuals::light() };
    let (text, weak) =
        if is_dark { (Color32::from_gray(228), Color32::from_gray(172)) } else { (INK, Color32::from_gray(84)) };
    visuals.widgets.noninteractive.fg_stroke.color = text;
    visuals.widgets.inactive.fg_stroke.color = text;
    visuals.weak_text_color = Some(weak);
    visuals.panel_fill = if is_dark { Color32::from_rgb(32, 35, 41) } else { Color32::from_gray(252) };
    visuals.window_fill = visuals.panel_fill;
    visuals.selection.stroke.color = if is_dark { Color32::WHITE } else { INK };
    // For the same reason as in `translucent`, dark letters would come out thin.
    visuals.text_options.color_transfer_function = Visuals::dark().text_options.color_transfer_function;
    visuals.widgets.inactive.bg_stroke = Stroke::new(1.0, Color32::from_gray(if is_dark { 80 } else { 205 }));
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep the window awake.
    visuals.text_cursor.blink = false;
    visuals
}

/// Sets the fonts and both themes. They take effect on the next pass.
pub fn install(ctx: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    fonts.font_data.insert("regular".into(), Arc::new(FontData::from_static(dejavu::sans_condensed::regular())));
    fonts.font_data.insert("bold".into(), Arc::new(FontData::from_static(dejavu::sans_condensed::bold())));
    let proportional = fonts.families.entry(FontFamily::Proportional).or_default();
    proportional.insert(0, "regular".into());
    let heavy = [vec!["bold".into()], proportional.clone()].concat();
    fonts.families.insert(bold(1.0).family, heavy);
    fonts.font_data.insert("mono".into(), Arc::new(FontData::from_static(dejavu::sans_mono::regular())));
    fonts.families.entry(FontFamily::Monospace).or_default().splice(..0, ["mono".into(), "regular".into()]);
    ctx.set_fonts(fonts);

    ctx.options_mut(|options| options.zoom_with_keyboard = false);
    ctx.set_visuals_of(Theme::Light, visuals(false));
    ctx.set_visuals_of(Theme::Dark, visuals(true));
    ctx.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, bold(15.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
        ]);
        style.spacing.button_padding = egui::vec2(6.0, 3.0);
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;
    });
}

/// The same colour, for Bevy.
pub fn for_bevy(colour: Color32) -> bevy::color::Color {
    bevy::color::Color::srgb_u8(colour.r(), colour.g(), colour.b())
}
