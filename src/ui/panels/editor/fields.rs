//! The kinds of field that several parts of the editor have.

use bevy_egui::egui::{CollapsingHeader, ComboBox, Grid, RichText, Slider, SliderClamping, Ui};

use crate::learn::Kind;
use crate::level::Slip;
use crate::ui::panels::number_field::NumberField;

/// Rows of a name and its field.
pub(super) fn form(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    Grid::new(id).num_columns(2).min_col_width(110.0).show(ui, rows);
}

pub(super) fn row(ui: &mut Ui, name: &str, fields: impl FnOnce(&mut Ui)) {
    ui.label(name);
    ui.horizontal(fields);
    ui.end_row();
}

pub(super) fn amount(ui: &mut Ui, name: &str, value: &mut f64) {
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
