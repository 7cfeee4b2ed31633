//! Which actions the agent has, and their order.

use bevy_egui::egui::{Button, Checkbox, Ui};

use super::fields::form;
use crate::grid::Act;
use crate::level::Edit;

pub(super) fn show(ui: &mut Ui, before: &[Act]) -> Option<Edit> {
    let mut actions = before.to_vec();
    ui.weak("In the order of the Q-table's columns.");
    form(ui, "actions", |ui| {
        for (index, act) in before.iter().enumerate() {
            if ui.add_enabled(before.len() > 1, Checkbox::new(&mut true, act.name())).changed() {
                actions.retain(|other| other != act);
            }
            ui.horizontal(|ui| {
                for (name, other) in [("Earlier", index.wrapping_sub(1)), ("Later", index + 1)] {
                    if ui.add_enabled(other < actions.len(), Button::new(name).small()).clicked() {
                        actions.swap(index, other);
                    }
                }
            });
            ui.end_row();
        }
    });
    ui.horizontal_wrapped(|ui| {
        for act in Act::ALL.into_iter().filter(|act| !before.contains(act)) {
            actions.extend(ui.button(format!("+ {}", act.name())).clicked().then_some(act));
        }
    });
    (actions != before).then_some(Edit::Actions(actions))
}
