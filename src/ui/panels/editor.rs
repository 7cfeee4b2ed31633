//! The side panel of the editor: brushes, tiles, and the world's own rules.

use bevy_egui::egui::{Button, ComboBox, Grid, Slider, SliderClamping, TextEdit, Ui};

use super::number_field::NumberField;
use super::{findings, level_text, settings};
use crate::game::Command;
use crate::game::documents::requests::FileCommand;
use crate::game::editor::EditCommand;
use crate::game::view::ViewCommand;
use crate::grid::Direction;
use crate::learn::{Kind, Overrides};
use crate::level::{Brush, Edit, Effect, Level, MAX_SIDE, Rules, Slip, Tile, Trigger, Wind};
use crate::ui::context::Cx;
use crate::ui::theme::Hue;
use crate::words::{number, printable};

/// A level may define thousands of characters; the file is the place to edit those.
const MOST_BRUSHES: usize = 60;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let (draft, mut edits) = (cx.scene.draft, Vec::new());
    let level = draft.level();
    ui.horizontal(|ui| {
        let (can_undo, can_redo) = draft.can_undo_and_redo();
        ui.add_enabled_ui(can_undo, |ui| cx.button(ui, Command::Edit(EditCommand::Undo)));
        ui.add_enabled_ui(can_redo, |ui| cx.button(ui, Command::Edit(EditCommand::Redo)));
        cx.button(ui, Command::File(FileCommand::SaveLevel));
        ui.separator();
        for (is_text, name) in [(false, "Controls"), (true, "Text")] {
            let choice = ui.selectable_label(cx.scene.viewing.shows_text == is_text, name);
            cx.on_click(choice, Command::View(ViewCommand::LevelText(is_text)));
        }
    });
    ui.separator();
    brushes(ui, cx, &level.rules, &mut edits);
    if cx.scene.viewing.shows_text {
        edits.extend(level_text::show(ui, &cx.scene));
        verdict(ui, cx);
    } else {
        if let Brush::Paint(symbol) = cx.scene.viewing.brush
            && let Some(&before) = level.rules.tiles.get(&symbol)
        {
            let tile = tile_properties(ui, before, &level.rules, symbol);
            edits.extend((tile != before).then_some(Edit::Define(symbol, tile)));
        }
        ui.separator();
        world_rules(ui, level, &mut edits);
        verdict(ui, cx);
        ui.separator();
        learning(ui, cx, level, &mut edits);
    }
    // A drag of a number, or a stretch of typing, is undone as one.
    let is_mid_gesture = ui.input(|input| input.pointer.any_down()) || ui.text_edit_focused();
    let was_mid_gesture =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.id().with("gesture"), false), is_mid_gesture));
    cx.ends_gesture = !is_mid_gesture && (was_mid_gesture || !edits.is_empty());
    cx.outbox.extend(edits.into_iter().map(|edit| Command::Edit(EditCommand::Make(edit))));
}

/// What the draft is worth, or what it lacks.
fn verdict(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    ui.separator();
    match (scene.preview.as_ref(), scene.draft.mistake()) {
        (_, Some(_)) if scene.viewing.shows_text => {}
        (Some(Err(flaw)), _) => {
            drop(ui.colored_label(Hue::Wrong.on(ui), printable(&format!("Not a level yet, because {flaw}."))))
        }
        (_, Some(_)) => {
            drop(ui.colored_label(Hue::Wrong.on(ui), "The text has a mistake, which Text shows. Painting replaces it."))
        }
        (None, _) => drop(ui.weak("Working out the best policy…")),
        (Some(Ok(answer)), _) => {
            let (gamma, start) = (number(answer.solution.values.gamma()), number(answer.solution.values.start()));
            ui.label(format!("The board shows the exact best policy at γ {gamma}. The start is worth {start}."));
            findings::list(ui, cx, answer.findings.iter());
        }
    }
}

/// The `learning` block. It shows the settings in force, which are those that are saved.
fn learning(ui: &mut Ui, cx: &mut Cx, level: &Level, edits: &mut Vec<Edit>) {
    let in_force = *cx.scene.settings;
    ui.heading("Learning");
    if let Some(unsaved) = cx.scene.file.unsaved_settings(&in_force) {
        ui.colored_label(Hue::Note.on(ui), format!("Saving the level also writes {unsaved}."));
    }
    let settings = settings::grid(ui, cx, |field| field.matters(&in_force));
    if settings != in_force {
        edits.push(Edit::Settings(Box::new(Overrides::between(&in_force, &settings).apply(level.settings))));
    }
}

fn name_of(symbol: char) -> String {
    Tile::NAMES.iter().find(|name| name.0 == symbol).map_or_else(|| format!("{symbol:?}"), |name| name.1.into())
}

fn brushes(ui: &mut Ui, cx: &mut Cx, rules: &Rules, edits: &mut Vec<Edit>) {
    let built_in = Tile::NAMES.map(|name| name.0);
    let mut choose_brush = |ui: &mut Ui, name: String, brush: Brush| {
        let button = ui.add(Button::new(name).selected(cx.scene.viewing.brush == brush));
        cx.on_click(button, Command::View(ViewCommand::Brush(brush)))
    };
    ui.horizontal_wrapped(|ui| {
        let own = rules.tiles.keys().copied().filter(|symbol| !built_in.contains(symbol));
        for symbol in built_in.into_iter().chain(own).take(MOST_BRUSHES) {
            choose_brush(ui, name_of(symbol), Brush::Paint(symbol));
        }
        choose_brush(ui, "Move".into(), Brush::Move).on_hover_text("Drag a tile to another cell");
        let unused = ('A'..='Z').chain('a'..='z').find(|symbol| !rules.tiles.contains_key(symbol));
        if let Some(symbol) =
            unused.filter(|&symbol| choose_brush(ui, "New tile".into(), Brush::Paint(symbol)).clicked())
        {
            edits.push(Edit::Define(symbol, Tile::default()));
        }
    });
    ui.weak("Click or drag to paint. The right button or two fingers pan.");
}

fn amount(ui: &mut Ui, name: &str, value: &mut f64) {
    NumberField::new(name, Kind::AMOUNT).dragged_at(0.1).real(ui, value);
}

fn optional_amount(ui: &mut Ui, name: &str, value: &mut Option<f64>, otherwise: f64) {
    let mut is_set = value.is_some();
    ui.checkbox(&mut is_set, name);
    *value = is_set.then_some(value.unwrap_or(otherwise));
    match value {
        Some(value) => amount(ui, name, value),
        None => drop(ui.weak("as for a step")),
    }
    ui.end_row();
}

fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    id: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = T>,
    name: impl Fn(T) -> String,
) {
    ComboBox::from_id_salt(id).width(130.0).selected_text(name(*value)).show_ui(ui, |ui| {
        choices.into_iter().for_each(|choice| drop(ui.selectable_value(value, choice, name(choice))));
    });
}

fn tile_properties(ui: &mut Ui, mut tile: Tile, rules: &Rules, symbol: char) -> Tile {
    Grid::new("tile").num_columns(2).min_col_width(110.0).show(ui, |ui| {
        optional_amount(ui, "Reward", &mut tile.reward, 1.0);
        ui.label("Effect");
        let targets = rules
            .tiles
            .keys()
            .take(MOST_BRUSHES)
            .filter(|&&other| {
                other != symbol
                    && !matches!(rules.tiles[&other].effect_on(Trigger::Enter), Some(Effect::End | Effect::Restart))
            })
            .map(|&target| Some(Effect::Teleport(target)));
        choose(
            ui,
            "effect",
            &mut tile.effect,
            [None, Some(Effect::End), Some(Effect::Restart)].into_iter().chain(targets),
            |effect| match effect {
                None => "none".into(),
                Some(Effect::End) => "ends the episode".into(),
                Some(Effect::Restart) => "back to a start".into(),
                Some(Effect::Teleport(target)) => format!("teleport to {}", name_of(target)),
            },
        );
        ui.end_row();
        ui.label("Acts");
        ui.horizontal(|ui| {
            choose(ui, "on", &mut tile.on, [Trigger::Enter, Trigger::Leave], |on| {
                if on == Trigger::Enter { "on entering" } else { "on leaving" }.into()
            });
            ui.checkbox(&mut tile.start, "is a start");
        });
        ui.end_row();
        ui.label("Wind");
        ui.horizontal(|ui| {
            let (mut way, strength) = tile.wind.map(Wind::push).unzip();
            let mut strength = strength.unwrap_or(1);
            choose(ui, "wind", &mut way, [None].into_iter().chain(Direction::ALL.map(Some)), |way| {
                way.map_or("none", Direction::name).into()
            });
            if way.is_some() {
                let field = NumberField::new("Wind", Kind::Count(0, u32::MAX.into())).dragged_at(0.05);
                strength = field.count(ui, strength.into()) as u32;
            }
            tile.wind = way.map(|way| Wind::new(way, strength));
        });
        ui.end_row();
    });
    tile
}

fn world_rules(ui: &mut Ui, level: &Level, edits: &mut Vec<Edit>) {
    let rules = &level.rules;
    let (mut size, mut step_reward, mut bump_reward, mut slip) =
        (rules.size, rules.step_reward, rules.bump_reward, rules.slip);
    Grid::new("world").num_columns(2).min_col_width(110.0).show(ui, |ui| {
        ui.label("Rows, columns");
        ui.horizontal(|ui| {
            for (name, side) in [("Rows", &mut size.height), ("Columns", &mut size.width)] {
                let field = NumberField::new(name, Kind::Count(1, MAX_SIDE as u64)).dragged_at(0.05);
                *side = field.count(ui, *side as u64) as usize;
            }
        });
        ui.end_row();
        ui.label("Step reward");
        amount(ui, "Step reward", &mut step_reward);
        ui.end_row();
        optional_amount(ui, "Bump reward", &mut bump_reward, -1.0);
        ui.label("Slip");
        ui.horizontal(|ui| {
            let chance = slip.map_or(0.2, |(Slip::Sideways(chance) | Slip::Anywhere(chance))| chance);
            choose(ui, "slip", &mut slip, [None, Some(Slip::Sideways(chance)), Some(Slip::Anywhere(chance))], |slip| {
                slip.map_or("none", |slip| if matches!(slip, Slip::Sideways(_)) { "sideways" } else { "anywhere" })
                    .into()
            });
            if let Some(Slip::Sideways(chance) | Slip::Anywhere(chance)) = &mut slip {
                ui.spacing_mut().slider_width = 50.0;
                ui.add(Slider::new(chance, 0.0..=1.0).clamping(SliderClamping::Edits).show_value(false));
                NumberField::new("Slip", Kind::SHARE).real(ui, chance);
            }
        });
        ui.end_row();
        for (label, before, edit) in
            [("Name", &level.name, Edit::Name as fn(String) -> Edit), ("About", &level.about, Edit::About)]
        {
            let (label, mut text) = (ui.label(label), before.clone());
            let field = if matches!(edit(String::new()), Edit::Name(_)) {
                TextEdit::singleline(&mut text)
            } else {
                TextEdit::multiline(&mut text).desired_rows(2)
            };
            edits.extend(ui.add(field).labelled_by(label.id).changed().then(|| edit(text)));
            ui.end_row();
        }
    });
    edits.extend((size != rules.size).then_some(Edit::Resize(size)));
    edits.extend((step_reward != rules.step_reward).then_some(Edit::StepReward(step_reward)));
    edits.extend((bump_reward != rules.bump_reward).then_some(Edit::BumpReward(bump_reward)));
    edits.extend((slip != rules.slip).then_some(Edit::Slip(slip)));
}
