//! The settings, which act at once.

use bevy_egui::egui::{ComboBox, Grid, Id, RichText, Slider, SliderClamping, TextEdit, Ui};

use super::Cx;
use crate::game::Command;
use crate::learn::{Algorithm, Field, Kind, Settings, Value};
use crate::ui::theme::Hue;
use crate::words::significant;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    ui.label(scene.settings.algorithm.about().idea);
    grid(ui, cx, |field| field.matters(scene.settings));
    ui.weak("A change acts at once and marks the curve. Another algorithm, seed or initial Q begins the run again.");
    ui.separator();
    let mut keeps_table = scene.stage.keeps_table;
    let switch = ui.checkbox(&mut keeps_table, "Keep the Q-table when the level is edited");
    if switch.on_hover_text("Move a wall, and watch the agent adapt.").changed() {
        cx.send(Command::KeepTable(keeps_table));
    }
}

/// A row for each of the settings in force that is wanted. A change is sent to the game, and returned.
pub(super) fn grid(ui: &mut Ui, cx: &mut Cx, is_wanted: impl Fn(&Field) -> bool) -> Settings {
    let mut settings = cx.scene.in_force();
    ui.spacing_mut().slider_width = (ui.available_width() - 250.0).max(40.0);
    Grid::new("settings").num_columns(2).show(ui, |ui| {
        for field in Field::ALL.iter().filter(|field| is_wanted(field)) {
            let label = ui.label(field.label).on_hover_text(field.help);
            ui.horizontal(|ui| {
                if let Some(value) = widget(ui, field, (field.get)(&settings), label.id) {
                    (field.set)(&mut settings, value);
                }
                if cx.scene.stage.overrides.has(field.name) {
                    ui.label(RichText::new("flag").small().color(Hue::Note.on(ui)))
                        .on_hover_text(format!("--{} overrides the level's own", field.flag()));
                }
            });
            ui.end_row();
        }
    });
    if settings != cx.scene.in_force() {
        cx.send(Command::Tune(Box::new(settings)));
    }
    settings
}

fn widget(ui: &mut Ui, field: &Field, value: Value, label: Id) -> Option<Value> {
    match (field.kind, value) {
        (Kind::Name(names), Value::Name(mut chosen)) => {
            let title = |flag: &'static str| {
                Algorithm::ALL.iter().map(|it| it.about()).find(|it| it.flag == flag).map_or(flag, |it| it.title)
            };
            ComboBox::from_id_salt(field.name).width(170.0).height(400.0).selected_text(title(chosen)).show_ui(
                ui,
                |ui| {
                    names.iter().for_each(|name| drop(ui.selectable_value(&mut chosen, name.1, title(name.1))));
                },
            );
            Some(Value::Name(chosen))
        }
        (Kind::Real(0.0, 1.0), Value::Real(mut share)) => {
            // All that is of use in a decay lies just below 1; a smaller one can still be typed.
            let least = if field.name.ends_with("_decay") { 0.98 } else { 0.0 };
            let slider = Slider::new(&mut share, least..=1.0)
                .clamping(SliderClamping::Never)
                .custom_formatter(|share, _| significant(share, 6));
            let changed = ui.add(slider.update_while_editing(false)).labelled_by(label).changed();
            (changed && share.is_finite()).then_some(Value::Real(share.clamp(0.0, 1.0)))
        }
        (Kind::Count(_, most), Value::Count(mut steps)) if field.name == "planning_steps" => {
            let slider = Slider::new(&mut steps, 0..=100).clamping(SliderClamping::Never).update_while_editing(false);
            ui.add(slider).labelled_by(label).changed().then_some(Value::Count(steps.min(most)))
        }
        _ => typed(ui, field, value, label),
    }
}

/// A text field whose value counts when the user leaves it.
fn typed(ui: &mut Ui, field: &Field, value: Value, label: Id) -> Option<Value> {
    let id = ui.id().with(field.name);
    let mut text = ui
        .data(|data| data.get_temp(id))
        .unwrap_or_else(|| if value == Value::Automatic { String::new() } else { value.to_string() });
    let response =
        ui.add(TextEdit::singleline(&mut text).desired_width(110.0).hint_text("automatic")).labelled_by(label);
    let parsed = if text.trim().is_empty() { Ok(Value::Automatic) } else { field.kind.parse(&text) };
    if let Err(wanted) = &parsed {
        response.show_tooltip_text(wanted);
    }
    let is_typing = response.has_focus();
    ui.data_mut(|data| data.remove::<String>(id));
    if is_typing {
        ui.data_mut(|data| data.insert_temp(id, text));
    }
    parsed.ok().filter(|_| response.lost_focus())
}
