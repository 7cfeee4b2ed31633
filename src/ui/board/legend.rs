//! The key below the board. It lists only what is on it.

use bevy_egui::egui::{Color32, FontId, Label, Painter, Rect, RichText, Sense, TextFormat, Ui, text::LayoutJob, vec2};

use super::contents::{Contents, path_origins};
use crate::game::tabs::Tab;
use crate::game::view::View;
use crate::grid::{Act, Direction};
use crate::learn::{Estimand, Learner, Updates};
use crate::level::{Effect, Ground, Role, Slip, Tile};
use crate::ui::context::Cx;
use crate::ui::signs;
use crate::ui::survey::MapSurvey;
use crate::ui::theme::{self, Hue};
use crate::words::{printable, significant};

const MOST_PICTURES: usize = 12;
/// On a larger map, a search for a cell that these facts never reach would slow each frame.
const MOST_CELLS_SEARCHED: usize = 2500;

pub(in crate::ui) fn show(ui: &mut Ui, cx: &mut Cx) {
    let (scene, survey) = (&cx.scene, cx.scene.survey);
    let is_learning = scene.tab == Tab::Learn;
    let has = |test: fn(&Tile, Role) -> bool| survey.tiles.values().any(|(tile, role)| test(tile, *role));
    let text = ui.visuals().text_color();
    let (rules, contents) = (scene.rules(), Contents::new(scene, cx.screen));
    let is_partly_reached = contents.grid.has_facts()
        && rules.size.cells() <= MOST_CELLS_SEARCHED
        && (0..rules.size.cells()).any(|place| contents.is_out_of_reach(place));
    let signs = [(Act::Stay, "○", "stay"), (Act::PickUp, "P", "pick up"), (Act::DropOff, "D", "drop off")];
    let acts = signs.map(|(act, sign, meaning)| (rules.actions.contains(&act), sign, text, meaning));
    let arrows_mean = match scene.learner.about().estimates {
        Estimand::OwnPolicy if is_learning && scene.viewing.view != View::Exact => "as long as its chance",
        Estimand::GivenPolicy if is_learning => "the given policy",
        _ => "best action",
    };
    let entries = [
        (is_learning, "■", theme::AGENT, "agent"),
        (has(|_, role| role == Role::Goal), "●", theme::GOAL, "goal"),
        (has(|_, role| role == Role::Trap), "▲", theme::TRAP, "trap"),
        (!survey.starts_anywhere(), "S", text, "start"),
        (has(|tile, _| tile.effect == Some(Effect::Restart)), "↺", text, "restart"),
        (has(|tile, _| tile.wind.is_some()), "⇑", Hue::Next.on(ui), "wind"),
        (has(|tile, _| matches!(tile.effect, Some(Effect::Teleport(_)))), "⇢", Hue::Value.on(ui), "teleport"),
        (is_learning, "■", theme::LINE, "untried"),
        (survey.has_cells_out_of_reach || scene.tab == Tab::Edit || is_partly_reached, "╱", text, "out of reach"),
        (is_learning && scene.learner.about().updates != Updates::OneAStep, "▢", Hue::Note.on(ui), "also updated"),
        (true, "→", text, arrows_mean),
        (scene.reference.is_some(), "×", Hue::Wrong.on(ui), "not optimal"),
        (!path_origins(scene).is_empty(), "━", Color32::from_rgb(235, 190, 40), "greedy path"),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().interact_size.y = 14.0;
        colour_scale(ui, cx.screen.largest, is_learning && cx.scene.viewing.view == View::Visits);
        let internals = scene.learner.internals();
        let marks = (is_learning && !internals.mark_means.is_empty(), "•", Hue::Note.on(ui), internals.mark_means);
        for (_, sign, colour, meaning) in entries.into_iter().chain(acts).chain([marks]).filter(|entry| entry.0) {
            ui.add_space(7.0);
            let mut entry = LayoutJob::single_section(sign.into(), TextFormat::simple(theme::bold(13.0), colour));
            entry.append(meaning, 3.0, TextFormat::simple(FontId::proportional(12.0), text));
            ui.add(Label::new(entry).extend());
        }
        pictures(ui, &contents, survey);
    });
}

/// The entries whose signs are pictures.
fn pictures(ui: &mut Ui, contents: &Contents, survey: &MapSurvey) {
    let tiles = || survey.tiles.values().map(|(tile, _)| tile);
    let plain = Tile::default();
    let mut entries = Vec::new();
    let mut add = |is_there: bool, name: &str, tile: Tile| {
        if is_there && entries.iter().all(|(other, _)| other != name) {
            entries.push((name.to_string(), tile));
        }
    };
    for tile in tiles() {
        add(contents.scenery.is_icy(tile), "ice", Tile { slip: Ground::Slippery(Slip::Sideways(1.0)), ..plain });
        add(tile.gusty, "gusts", Tile { wind: tile.wind, gusty: true, ..plain });
        add(tile.fence != plain.fence, "fence", Tile { fence: plain.fence.with(Direction::Right, true), ..plain });
        let once = Tile { once: true, reward: tile.reward, ..plain };
        add(tile.is_used_up() && tile.gives.is_none(), if signs::is_coin(tile) { "coin" } else { "acts once" }, once);
        for (item, kind, tile) in [
            (tile.gives, "", Tile { gives: tile.gives, ..plain }),
            (tile.needs, "door for the ", Tile { needs: tile.needs, ..plain }),
        ] {
            item.into_iter().for_each(|item| add(true, &printable(&format!("{kind}{item}")), tile));
        }
    }
    for (name, tile) in entries.iter().take(MOST_PICTURES) {
        pictured(ui, name, |painter, rect| signs::paint_tile(painter, rect, tile, Role::Floor));
    }
    if let Some(first) = contents.rules.passenger.as_ref().and_then(|passenger| passenger.stops.chars().next()) {
        pictured(ui, "stop", |painter, rect| signs::stop(painter, rect, first));
        pictured(ui, "passenger", |painter, rect| signs::passenger(painter, rect.shrink(1.0)));
        pictured(ui, "destination", |painter, rect| signs::destination(painter, rect.shrink(1.0)));
    }
}

fn pictured(ui: &mut Ui, meaning: &str, paint: impl Fn(&Painter, Rect)) {
    const SIDE: f32 = 16.0;
    ui.add_space(7.0);
    let mut entry = LayoutJob::default();
    entry.append(meaning, SIDE + 3.0, TextFormat::simple(FontId::proportional(12.0), ui.visuals().text_color()));
    let row = ui.add(Label::new(entry).extend()).rect;
    let rect = Rect::from_center_size(row.left_center() + vec2(SIDE / 2.0, 0.0), vec2(SIDE, SIDE));
    ui.painter().rect_filled(rect, 2.0, theme::CELL);
    paint(ui.painter(), rect);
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
