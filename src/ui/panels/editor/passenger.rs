//! The passenger: whether there is one, the stops and the rewards.

use bevy_egui::egui::{TextEdit, Ui};

use super::fields::{amount, form, row};
use crate::grid::Act;
use crate::level::{Edit, Passenger, Rules};

const ITS_ACTIONS: [Act; 2] = [Act::PickUp, Act::DropOff];

pub(super) fn show(ui: &mut Ui, rules: &Rules, edits: &mut Vec<Edit>) {
    let mut has_passenger = rules.passenger.is_some();
    if ui.checkbox(&mut has_passenger, "Carry a passenger between stops").changed() {
        let mut actions = rules.actions.clone();
        actions.retain(|act| !ITS_ACTIONS.contains(act));
        actions.extend(ITS_ACTIONS.into_iter().filter(|_| has_passenger));
        edits.extend([Edit::Actions(actions), Edit::Passenger(has_passenger.then(|| Passenger::new_in(rules)))]);
    }
    let Some(before) = &rules.passenger else { return };
    let mut passenger = before.clone();
    ui.weak("Each character of Stops has a brush, which puts it on one cell.");
    form(ui, "passenger", |ui| {
        let label = ui.label("Stops");
        ui.add(TextEdit::singleline(&mut passenger.stops).desired_width(112.0)).labelled_by(label.id);
        ui.end_row();
        for (name, reward) in
            [("Delivery reward", &mut passenger.delivery_reward), ("Mistake reward", &mut passenger.mistake_reward)]
        {
            row(ui, name, |ui| amount(ui, name, reward));
        }
    });
    edits.extend((passenger != *before).then_some(Edit::Passenger(Some(passenger))));
}
