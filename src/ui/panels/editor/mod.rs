//! The side panel of the editor.

mod actions;
mod brushes;
mod changes;
pub(super) mod fields;
mod passenger;
mod text;
mod tile;
mod world;

use bevy_egui::egui::Ui;

use self::fields::section;
use super::{findings, settings};
use crate::game::Command;
use crate::game::documents::requests::FileCommand;
use crate::game::editor::EditCommand;
use crate::game::view::ViewCommand;
use crate::learn::Overrides;
use crate::level::{Edit, Level};
use crate::ui::context::Cx;
use crate::ui::scene::Scene;
use crate::ui::theme::Hue;
use crate::words::{number, printable};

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
    brushes::show(ui, cx, &mut edits);
    changes::choose_map(ui, cx);
    ui.separator();
    ui.scope(|ui| verdict(ui, &cx.scene));
    ui.separator();
    if cx.scene.viewing.shows_text {
        edits.extend(text::show(ui, &cx.scene));
        draft_findings(ui, cx);
    } else {
        let rules = &level.rules;
        ui.push_id("tile", |ui| tile::show(ui, cx, &mut edits));
        section(ui, "World", true, |ui| world::show(ui, level, &mut edits));
        section(ui, "Actions", false, |ui| edits.extend(actions::show(ui, &rules.actions)));
        section(ui, "Passenger", rules.passenger.is_some(), |ui| passenger::show(ui, rules, &mut edits));
        section(ui, "Changes of map", !rules.changes.is_empty(), |ui| changes::show(ui, rules, &mut edits));
        ui.scope(|ui| draft_findings(ui, cx));
        ui.separator();
        learning(ui, cx, level, &mut edits);
    }
    fields::send_edits(ui, cx, edits);
}

/// What the draft is worth, or what it lacks.
fn verdict(ui: &mut Ui, scene: &Scene) {
    // Room for two lines, so that the controls below stay put as it changes.
    ui.set_min_height(34.0);
    let wrong = Hue::Wrong.on(ui);
    match (scene.preview.as_ref(), scene.draft.mistake()) {
        (_, Some(_)) if scene.viewing.shows_text => ui.colored_label(wrong, "The text has a mistake."),
        (Some(Err(flaw)), _) => ui.colored_label(wrong, printable(&format!("Not a level yet, because {flaw}."))),
        (_, Some(_)) => ui.colored_label(wrong, "The text has a mistake, which Text shows. Painting replaces it."),
        (None, _) => ui.weak("Working out the best policy…"),
        (Some(Ok(answer)), _) => {
            let (gamma, start) = (number(answer.solution.values.gamma()), number(answer.solution.values.start()));
            ui.label(format!("The board shows the exact best policy at γ {gamma}. The start is worth {start}."))
        }
    };
}

fn draft_findings(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    if let (Some(Ok(answer)), None) = (scene.preview.as_ref(), scene.draft.mistake()) {
        findings::list(ui, cx, answer.findings.iter());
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
