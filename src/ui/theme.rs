//! The panels' fonts and colours. The board's colours are in [`palette`](crate::drawing::palette).

use std::sync::Arc;

use bevy_egui::egui::{self, Color32, FontData, FontFamily, FontId, Rgba, Stroke, TextStyle, Theme, Visuals};

pub use crate::drawing::palette::Hue;
use crate::drawing::palette::Palette;

impl Hue {
    pub fn on(self, ui: &egui::Ui) -> Color32 {
        self.colour(ui.visuals().dark_mode)
    }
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

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn visuals(is_dark: bool) -> Visuals {
    let mut visuals = if is_dark { Visuals::dark() } else { Visuals::light() };
    let palette = Palette::of(is_dark);
    let grey = |light: u8, dark: u8| {
        let level = if is_dark { dark } else { light };
        Color32::from_rgb(level, level + 2, level + 7)
    };
    visuals.widgets.noninteractive.fg_stroke.color = palette.ink;
    visuals.widgets.noninteractive.bg_stroke.color = grey(220, 54);
    visuals.widgets.inactive.fg_stroke.color = palette.ink;
    visuals.widgets.inactive.weak_bg_fill = grey(236, 50);
    visuals.widgets.inactive.bg_fill = grey(222, 60);
    visuals.widgets.inactive.bg_stroke = Stroke::new(1.0, grey(214, 66));
    visuals.widgets.hovered.weak_bg_fill = grey(222, 66);
    for widget in [&mut visuals.widgets.inactive, &mut visuals.widgets.hovered, &mut visuals.widgets.active] {
        widget.corner_radius = 5.into();
    }
    visuals.weak_text_color = Some(grey(84, 172));
    visuals.panel_fill = if is_dark { Color32::from_rgb(32, 35, 41) } else { Color32::from_gray(253) };
    visuals.window_fill = visuals.panel_fill;
    visuals.selection.bg_fill = if is_dark { Color32::from_rgb(38, 84, 140) } else { Color32::from_rgb(196, 222, 252) };
    visuals.selection.stroke.color = palette.ink;
    // For the same reason as in `translucent`, dark letters would come out thin.
    visuals.text_options.color_transfer_function = Visuals::dark().text_options.color_transfer_function;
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
