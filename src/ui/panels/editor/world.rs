//! The level's size, rewards, slip and words.

use bevy_egui::egui::{TextEdit, Ui};

use super::fields::{amount, form, level_slip, optional_amount, row};
use crate::learn::Kind;
use crate::level::{Edit, Level, MAX_SIDE};
use crate::ui::panels::number_field::NumberField;

pub(super) fn show(ui: &mut Ui, level: &Level, edits: &mut Vec<Edit>) {
    let rules = &level.rules;
    let (mut size, mut step_reward, mut bump_reward, mut slip) =
        (rules.size, rules.step_reward, rules.bump_reward, rules.slip);
    form(ui, "world", |ui| {
        row(ui, "Rows, columns", |ui| {
            for (name, side) in [("Rows", &mut size.height), ("Columns", &mut size.width)] {
                let field = NumberField::new(name, Kind::Count(1, MAX_SIDE as u64)).dragged_at(0.05);
                *side = field.count(ui, *side as u64) as usize;
            }
        });
        row(ui, "Step reward", |ui| amount(ui, "Step reward", &mut step_reward));
        optional_amount(ui, "Bump reward", &mut bump_reward, -1.0);
        row(ui, "Slip", |ui| level_slip(ui, &mut slip));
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
