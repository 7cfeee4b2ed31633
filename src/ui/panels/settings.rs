//! The settings, which act at once.

use bevy_egui::egui::{ComboBox, Grid, Id, RichText, Slider, SliderClamping, Ui};

use super::number_field::NumberField;
use crate::game::Command;
use crate::learn::{Algorithm, Estimand, Field, Kind, Learner, Settings, Value};
use crate::ui::context::Cx;
use crate::ui::theme::Hue;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    if scene.recording.is_some() {
        ui.label(Command::REFUSAL);
        ui.weak("Change them in your loop, and save it again. Compare runs qgrid's own agents on this level.");
        return;
    }
    ui.label(scene.learner.about().idea);
    if scene.learner.given().is_some() {
        cx.on_click(ui.button("Follow the random policy instead"), Command::Predict { follows_file: false });
    } else if scene.estimates() == Estimand::GivenPolicy {
        ui.weak("It follows the random policy. For another, open a policy's file.");
    }
    grid(ui, cx, |field| field.matters(scene.settings));
    ui.weak("A change acts at once and marks the curve. Changing the algorithm, seed, initial Q or ties begins the run again.");
    ui.separator();
    let mut keeps_table = scene.keeps_table;
    let switch = ui.checkbox(&mut keeps_table, "Keep the Q-table when the level is edited");
    if switch.on_hover_text("Move a wall, and watch the agent adapt. A planner keeps its model too.").changed() {
        cx.send(Command::KeepTable(keeps_table));
    }
}

/// A row for each of the settings in force that is wanted. A change is sent to the game, and returned.
pub(super) fn grid(ui: &mut Ui, cx: &mut Cx, is_wanted: impl Fn(&Field) -> bool) -> Settings {
    let mut settings = *cx.scene.settings;
    ui.spacing_mut().slider_width = (ui.available_width() - 260.0).max(40.0);
    Grid::new("settings").num_columns(2).show(ui, |ui| {
        for field in Field::ALL.iter().filter(|field| is_wanted(field)) {
            let label = ui.label(field.label).on_hover_text(field.help);
            ui.horizontal(|ui| {
                if cx.scene.recording.is_some() {
                    ui.disable();
                }
                if let Some(value) = widget(ui, field, (field.get)(&settings), label.id) {
                    (field.set)(&mut settings, value);
                }
                if cx.scene.flags.has(field) {
                    ui.label(RichText::new("flag").small().color(Hue::Note.on(ui)))
                        .on_hover_text(format!("--{} overrides the level's own", field.flag()));
                }
            });
            ui.end_row();
        }
    });
    if settings != *cx.scene.settings {
        cx.send(Command::Tune(Box::new(settings)));
    }
    settings
}

fn widget(ui: &mut Ui, field: &Field, value: Value, label: Id) -> Option<Value> {
    let typed = NumberField::new(field.label, field.kind).labelled_by(label);
    let slide = |ui: &mut Ui, slider: Slider| {
        ui.add(slider.clamping(SliderClamping::Never).show_value(false)).labelled_by(label).changed()
    };
    match (field.kind, value) {
        (Kind::Name(names), Value::Name(mut chosen)) => {
            let title = |flag: &'static str| {
                Algorithm::ALL.iter().map(|it| it.about()).find(|it| it.flag == flag).map_or(flag, |it| it.title)
            };
            ComboBox::from_id_salt(field.name).width(170.0).height(500.0).selected_text(title(chosen)).show_ui(
                ui,
                |ui| {
                    names.iter().for_each(|name| drop(ui.selectable_value(&mut chosen, name.1, title(name.1))));
                },
            );
            Some(Value::Name(chosen))
        }
        (Kind::Real(0.0, 1.0), Value::Real(mut share)) => {
            // All that is of use in a decay lies just below 1; a smaller one can still be typed.
            let least = if field.is_decay() { 0.98 } else { 0.0 };
            let is_dragged = slide(ui, Slider::new(&mut share, least..=1.0));
            typed.show(ui, value).or(is_dragged.then_some(Value::Real(share.clamp(0.0, 1.0))))
        }
        (_, Value::Count(mut steps)) if field == Field::PLANNING_STEPS => {
            let is_dragged = slide(ui, Slider::new(&mut steps, 0..=100));
            typed.show(ui, value).or(is_dragged.then_some(Value::Count(steps)))
        }
        _ => typed.wide().optional(field.may_be_automatic()).show(ui, value),
    }
}
