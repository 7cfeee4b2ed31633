//! How to plan, and what for.

use bevy_egui::egui::{Slider, SliderClamping, Ui};

use crate::game::Command;
use crate::learn::{Field, Kind, Value};
use crate::level::Edit;
use crate::solve::{MOST_SWEEPS, Method, PlanOptions};
use crate::ui::context::Cx;
use crate::ui::panels::editor::fields::{amount, form, level_slip, row, send_edits};
use crate::ui::panels::number_field::NumberField;
use crate::ui::panels::settings;

/// The method, and its options.
pub(super) fn method(ui: &mut Ui, cx: &mut Cx) {
    let planning = cx.scene.planning;
    let mut options = planning.options;
    ui.horizontal_wrapped(|ui| {
        for method in [Method::ValueIteration, Method::PolicyIteration] {
            cx.on_click(ui.selectable_label(planning.method == method, method.title()), Command::PlanBy(method));
        }
        ui.checkbox(&mut options.in_place, "In place")
            .on_hover_text("A backup reads the values that its own sweep has already written");
    });
    ui.horizontal_wrapped(|ui| {
        let kind = Kind::Real(PlanOptions::TOLERANCES.0, PlanOptions::TOLERANCES.1);
        let help = "The values have settled after the first sweep whose largest change is below this";
        if let Some(value) = optional(ui, "Tolerance", help, kind, options.tolerance.map(Value::Real)) {
            options.tolerance = if let Value::Real(tolerance) = value { Some(tolerance) } else { None };
        }
        let (kind, sweeps) = (Kind::Count(1, MOST_SWEEPS), options.evaluation_sweeps.map(Value::Count));
        let help = "Cut each evaluation off after so many sweeps";
        if planning.method == Method::PolicyIteration
            && let Some(value) = optional(ui, "Evaluation sweeps", help, kind, sweeps)
        {
            options.evaluation_sweeps = if let Value::Count(sweeps) = value { Some(sweeps) } else { None };
        }
    });
    if options != planning.options {
        cx.send(Command::PlanWith(options));
    }
}

/// A number that may be left empty. Returns a new value, once the user has given one.
fn optional(ui: &mut Ui, name: &str, help: &str, kind: Kind, value: Option<Value>) -> Option<Value> {
    let label = ui.label(name).on_hover_text(help);
    NumberField::new(name, kind).optional(true).labelled_by(label.id).show(ui, value.unwrap_or(Value::Automatic))
}

/// γ, the step reward and the slip.
pub(super) fn task(ui: &mut Ui, cx: &mut Cx) {
    let rules = &cx.scene.draft.level().rules;
    let (mut step_reward, mut slip) = (rules.step_reward, rules.slip);
    ui.scope(|ui| {
        // This is the least width of a grid's column, and lines γ up with the form below.
        ui.spacing_mut().interact_size.x = 110.0;
        settings::grid(ui, cx, |field| field == Field::GAMMA);
    });
    ui.spacing_mut().slider_width = (ui.available_width() - 260.0).max(40.0);
    form(ui, "task", |ui| {
        row(ui, "Step reward", |ui| {
            // Policies turn at −2 and at −0.02 alike, so the slider is logarithmic.
            let slider = Slider::new(&mut step_reward, -10.0..=10.0).logarithmic(true).smallest_positive(0.005);
            ui.add(slider.clamping(SliderClamping::Never).show_value(false));
            amount(ui, "Step reward", &mut step_reward);
        });
        row(ui, "Slip", |ui| level_slip(ui, &mut slip));
    });
    ui.weak("Those two edit the level, so learning restarts. Ctrl+Z undoes.")
        .on_hover_text("Every tab has the same level and the same γ, and changes with them");
    let step_reward = (step_reward != rules.step_reward).then_some(Edit::StepReward(step_reward));
    let slip = (slip != rules.slip).then_some(Edit::Slip(slip));
    send_edits(ui, cx, step_reward.into_iter().chain(slip).collect());
}
