//! The key below the board. It lists only what is on it.

use bevy_egui::egui::{Color32, FontId, Label, Rect, RichText, Sense, TextFormat, Ui, text::LayoutJob, vec2};

use crate::game::tabs::Tab;
use crate::game::view::View;
use crate::learn::{Learner, Updates};
use crate::level::{Effect, Role, Tile};
use crate::ui::context::Cx;
use crate::ui::theme::{self, Hue};
use crate::words::significant;

pub(in crate::ui) fn show(ui: &mut Ui, cx: &mut Cx) {
    let (scene, survey) = (&cx.scene, cx.scene.survey);
    let is_learning = scene.tab == Tab::Learn;
    let has = |test: fn(&Tile, Role) -> bool| survey.tiles.values().any(|(tile, role)| test(tile, *role));
    let text = ui.visuals().text_color();
    let entries = [
        (is_learning, "■", theme::AGENT, "agent"),
        (has(|_, role| role == Role::Goal), "●", theme::GOAL, "goal"),
        (has(|_, role| role == Role::Trap), "▲", theme::TRAP, "trap"),
        (true, "S", text, "start"),
        (has(|tile, _| tile.effect == Some(Effect::Restart)), "↺", text, "restart"),
        (has(|tile, _| tile.wind.is_some()), "⇑", Hue::Next.on(ui), "wind"),
        (has(|tile, _| matches!(tile.effect, Some(Effect::Teleport(_)))), "⇢", Hue::Value.on(ui), "teleport"),
        (is_learning, "■", theme::LINE, "untried"),
        (survey.has_cells_out_of_reach || scene.tab == Tab::Edit, "╱", text, "out of reach"),
        (is_learning && scene.learner.about().updates != Updates::OneAStep, "▢", Hue::Note.on(ui), "also updated"),
        (true, "→", text, "best action"),
        (scene.tab != Tab::Edit, "×", Hue::Wrong.on(ui), "not optimal"),
        (scene.world.starts().len() <= 4, "━", Color32::from_rgb(235, 190, 40), "greedy path"),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().interact_size.y = 14.0;
        colour_scale(ui, cx.screen.largest, is_learning && cx.scene.viewing.view == View::Visits);
        let internals = scene.learner.internals();
        let marks = (is_learning && !internals.mark_means.is_empty(), "•", Hue::Note.on(ui), internals.mark_means);
        for (_, sign, colour, meaning) in entries.into_iter().chain([marks]).filter(|entry| entry.0) {
            ui.add_space(7.0);
            let mut entry = LayoutJob::single_section(sign.into(), TextFormat::simple(theme::bold(13.0), colour));
            entry.append(meaning, 3.0, TextFormat::simple(FontId::proportional(12.0), text));
            ui.add(Label::new(entry).extend());
        }
    });
}

fn colour_scale(ui: &mut Ui, largest: f64, is_counts: bool) {
    const BANDS: u8 = 40;
    let end = |ui: &mut Ui, value: f64| {
        ui.add_sized(vec2(46.0, 14.0), Label::new(RichText::new(significant(value, 3)).small()))
    };
    end(ui, if is_counts { 0.0 } else { -largest });
    let (rect, response) = ui.allocate_exact_size(vec2(2.0 * f32::from(BANDS), 12.0), Sense::hover());
    for band in 0..BANDS {
        let share = (f32::from(band) + 0.5) / f32::from(BANDS);
        let strip = Rect::from_min_size(rect.min + vec2(2.0 * f32::from(band), 0.0), vec2(2.0, 12.0));
        ui.painter().rect_filled(strip, 0.0, theme::tint(if is_counts { share } else { 2.0 * share - 1.0 }));
    }
    response.on_hover_text("The tint of a number, relative to the largest on the board");
    end(ui, largest);
}
