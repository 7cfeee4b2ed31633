//! The properties of the brush's tile.

use bevy_egui::egui::{TextEdit, Ui};

use super::brushes::{MOST_TILES, name_of};
use super::fields::{choose, form, optional_amount, row, section, slip_chance, slip_name, slips};
use crate::game::Command;
use crate::game::view::ViewCommand;
use crate::grid::Direction;
use crate::learn::Kind;
use crate::level::{Brush, Edit, Effect, Ground, Item, Rules, Tile, Trigger, Wind};
use crate::ui::context::Cx;
use crate::ui::panels::number_field::NumberField;
use crate::words::printable;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, edits: &mut Vec<Edit>) {
    let (rules, brush) = (&cx.scene.draft.level().rules, cx.scene.viewing.brush);
    let Some((symbol, before)) = brush.tile(rules) else { return };
    let mut tile = before;
    section(ui, "Tile", true, |ui| {
        ui.weak(printable(&format!("These hold for every cell that the file marks {symbol:?}.")));
        form(ui, "tile", |ui| properties(ui, &mut tile, rules, symbol));
    });
    if tile != before {
        edits.push(Edit::Define(symbol, tile));
        // The brush stays with the tile that is being edited, even once that is of another kind.
        if matches!(brush, Brush::Terrain(terrain) if !terrain.describes(&tile)) {
            cx.send(Command::View(ViewCommand::Brush(Brush::Paint(symbol))));
        }
    }
}

fn properties(ui: &mut Ui, tile: &mut Tile, rules: &Rules, symbol: char) {
    optional_amount(ui, "Reward", &mut tile.reward, 1.0);
    row(ui, "Effect", |ui| {
        effect(ui, &mut tile.effect, rules, symbol);
        ui.checkbox(&mut tile.start, "is a start");
    });
    row(ui, "Acts", |ui| {
        let name = |on| if on == Trigger::Enter { "on entering" } else { "on leaving" }.into();
        choose(ui, "on", &mut tile.on, [Trigger::Enter, Trigger::Leave], name);
        ui.checkbox(&mut tile.once, "pays once").on_hover_text("Once an episode. After that the cell is plain floor");
    });
    row(ui, "Wind", |ui| wind(ui, tile));
    row(ui, "Slip", |ui| ground(ui, &mut tile.slip));
    row(ui, "Fence", |ui| {
        for side in Direction::ALL {
            let mut has_fence = tile.fence.has(side);
            ui.checkbox(&mut has_fence, side.name());
            tile.fence = tile.fence.with(side, has_fence);
        }
    });
    item(ui, "Gives", &mut tile.gives, "Entering the cell gives the agent this item");
    item(ui, "Needs", &mut tile.needs, "The cell is a wall until the agent has this item");
}

fn effect(ui: &mut Ui, effect: &mut Option<Effect>, rules: &Rules, symbol: char) {
    let can_be_stood_on = |tile: &Tile| {
        tile.needs.is_none() && !matches!(tile.effect_on(Trigger::Enter), Some(Effect::End | Effect::Restart))
    };
    let targets =
        rules.tiles.iter().take(MOST_TILES).filter(|&(&other, tile)| other != symbol && can_be_stood_on(tile));
    let teleports = targets.map(|(&target, _)| Some(Effect::Teleport(target)));
    let choices = [None, Some(Effect::End), Some(Effect::Restart)].into_iter().chain(teleports);
    choose(ui, "effect", effect, choices, |effect| match effect {
        None => "none".into(),
        Some(Effect::End) => "ends the episode".into(),
        Some(Effect::Restart) => "back to a start".into(),
        Some(Effect::Teleport(target)) => format!("teleport to {}", name_of(target)),
    });
}

fn wind(ui: &mut Ui, tile: &mut Tile) {
    let (old_way, strength) = tile.wind.map(Wind::push).unzip();
    let (mut way, mut strength) = (old_way, strength.unwrap_or(1));
    let choices = [None].into_iter().chain(Direction::ALL.map(Some));
    choose(ui, "wind", &mut way, choices, |way| way.map_or("none", Direction::name).into());
    if way.is_some() {
        let field = NumberField::new("Wind", Kind::Count(0, u32::MAX.into())).dragged_at(0.05);
        strength = field.count(ui, strength.into()) as u32;
    } else if old_way.is_some() {
        tile.gusty = false;
    }
    if way.is_some() || tile.gusty {
        ui.checkbox(&mut tile.gusty, "gusty")
            .on_hover_text("One cell weaker, as it is, or one stronger: each as likely");
    }
    tile.wind = way.map(|way| Wind::new(way, strength));
}

fn ground(ui: &mut Ui, ground: &mut Ground) {
    let slip = if let Ground::Slippery(slip) = *ground { Some(slip) } else { None };
    let choices = [Ground::AsLevel, Ground::Firm].into_iter().chain(slips(slip).map(Ground::Slippery));
    choose(ui, "ground", ground, choices, |ground| match ground {
        Ground::AsLevel => "as the world".into(),
        Ground::Firm => "none".into(),
        Ground::Slippery(slip) => slip_name(slip).into(),
    });
    if let Ground::Slippery(slip) = ground {
        slip_chance(ui, slip);
    }
}

/// An empty field is no item, and it takes no more than a name can hold.
fn item(ui: &mut Ui, name: &str, item: &mut Option<Item>, help: &str) {
    let (label, mut text) = (ui.label(name), item.map_or(String::new(), |item| item.to_string()));
    let field = TextEdit::singleline(&mut text).desired_width(112.0).hint_text("nothing");
    if ui.add(field).labelled_by(label.id).on_hover_text(help).changed() {
        *item = text.parse().ok().or(item.filter(|_| !text.is_empty()));
    }
    ui.end_row();
}
