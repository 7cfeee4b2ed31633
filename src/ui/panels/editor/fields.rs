//! The kinds of field that several parts of the editor have, and the Plan tab too.

use bevy_egui::egui::{CollapsingHeader, ComboBox, Grid, RichText, Slider, SliderClamping, Ui};

use crate::game::Command;
use crate::game::editor::EditCommand;
use crate::learn::Kind;
use crate::level::{Edit, Slip};
use crate::ui::context::Cx;
use crate::ui::panels::number_field::NumberField;

/// Rows of a name and its field.
pub(in crate::ui::panels) fn form(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    Grid::new(id).num_columns(2).min_col_width(110.0).show(ui, rows);
}

pub(in crate::ui::panels) fn row(ui: &mut Ui, name: &str, fields: impl FnOnce(&mut Ui)) {
    ui.label(name);
    ui.horizontal(fields);
    ui.end_row();
}

pub(in crate::ui::panels) fn amount(ui: &mut Ui, name: &str, value: &mut f64) {
    NumberField::new(name, Kind::AMOUNT).dragged_at(0.1).real(ui, value);
}

pub(super) fn optional_amount(ui: &mut Ui, name: &str, value: &mut Option<f64>, otherwise: f64) {
    let mut is_set = value.is_some();
    ui.checkbox(&mut is_set, name);
    *value = is_set.then_some(value.unwrap_or(otherwise));
    match value {
        Some(value) => amount(ui, name, value),
        None => drop(ui.weak("as for a step")),
    }
    ui.end_row();
}

pub(super) fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    id: &str,
    value: &mut T,
    choices: impl IntoIterator<Item = T>,
    name: impl Fn(T) -> String,
) {
    ComboBox::from_id_salt(id).width(120.0).selected_text(name(*value)).show_ui(ui, |ui| {
        choices.into_iter().for_each(|choice| drop(ui.selectable_value(value, choice, name(choice))));
    });
}

/// The ways to slip, at the chance of this one if it is one.
pub(super) fn slips(slip: Option<Slip>) -> [Slip; 2] {
    let chance = slip.map_or(0.2, Slip::chance);
    [Slip::Sideways(chance), Slip::Anywhere(chance)]
}

pub(super) fn slip_name(slip: Slip) -> &'static str {
    if matches!(slip, Slip::Sideways(_)) { "sideways" } else { "anywhere" }
}

pub(super) fn slip_chance(ui: &mut Ui, (Slip::Sideways(chance) | Slip::Anywhere(chance)): &mut Slip) {
    ui.spacing_mut().slider_width = 50.0;
    ui.add(Slider::new(chance, 0.0..=1.0).clamping(SliderClamping::Edits).show_value(false));
    NumberField::new("Slip", Kind::SHARE).real(ui, chance);
}

/// A part of the panel that can be folded away.
pub(super) fn section(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(RichText::new(title).heading()).default_open(is_open).show_unindented(ui, contents);
}

/// The level's own slip: its kind, and its chance.
pub(in crate::ui::panels) fn level_slip(ui: &mut Ui, slip: &mut Option<Slip>) {
    let choices = [None].into_iter().chain(slips(*slip).map(Some));
    choose(ui, "slip", slip, choices, |slip| slip.map_or("none", slip_name).into());
    slip.iter_mut().for_each(|slip| slip_chance(ui, slip));
}

/// Sends a panel's edits of this frame. A drag of a number, or a stretch of typing, is undone as one.
pub(in crate::ui::panels) fn send_edits(ui: &Ui, cx: &mut Cx, edits: Vec<Edit>) {
    let is_mid_gesture = ui.input(|input| input.pointer.any_down()) || ui.text_edit_focused();
    let was_mid_gesture =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.id().with("gesture"), false), is_mid_gesture));
    cx.ends_gesture = !is_mid_gesture && (was_mid_gesture || !edits.is_empty());
    cx.outbox.extend(edits.into_iter().map(|edit| Command::Edit(EditCommand::Make(edit))));
}
