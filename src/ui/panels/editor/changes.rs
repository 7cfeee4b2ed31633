//! The changes of map, and which map is on the board.

use bevy_egui::egui::{Button, Ui};

use super::fields::{form, row};
use crate::game::Command;
use crate::game::editor::EditCommand;
use crate::learn::Kind;
use crate::level::{Edit, MAX_CHANGES, Rules};
use crate::ui::context::Cx;
use crate::ui::panels::number_field::NumberField;
use crate::words::count;

pub(super) fn choose_map(ui: &mut Ui, cx: &mut Cx) {
    let draft = cx.scene.draft;
    let changes = &draft.level().rules.changes;
    // The scope is there even when it is empty, so that the fields below keep their ids.
    ui.scope(|ui| {
        if changes.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.label("Paint the map");
            let later = changes.iter().map(|change| format!("from step {}", count(change.at_step)));
            for (number, name) in ["at first".into()].into_iter().chain(later).enumerate() {
                let button = ui.add(Button::new(name).selected(number == draft.map_number()));
                cx.on_click(button, Command::Edit(EditCommand::ChooseMap(number)));
            }
        });
    });
}

pub(super) fn show(ui: &mut Ui, rules: &Rules, edits: &mut Vec<Edit>) {
    let changes = &rules.changes;
    ui.weak("Once the run has taken so many steps, another map is in force.");
    form(ui, "changes", |ui| {
        for (index, change) in changes.iter().enumerate() {
            // Each stays between its neighbours, so that they are always in order.
            let earliest = changes[..index].last().map_or(0, |earlier| earlier.at_step).saturating_add(1);
            let latest = changes.get(index + 1).map_or(u64::MAX, |later| later.at_step.saturating_sub(1));
            row(ui, "From step", |ui| {
                let name = format!("The step of change {}", index + 1);
                let field = NumberField::new(&name, Kind::Count(earliest, latest.max(earliest))).dragged_at(5.0);
                let step = field.count(ui, change.at_step);
                edits.extend((step != change.at_step).then_some(Edit::ChangeStep(index, step)));
                edits.extend(ui.button("Remove").clicked().then_some(Edit::RemoveChange(index)));
            });
        }
    });
    let add = ui.add_enabled(changes.len() < MAX_CHANGES, Button::new("Add a change"));
    edits.extend(add.clicked().then_some(Edit::AddChange));
}
