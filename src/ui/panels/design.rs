//! The side panel of the Compare tab: what to compare.

use bevy_egui::egui::{Button, ComboBox, Grid, RichText, TextEdit, Ui};

use super::number_field::NumberField;
use super::settings;
use crate::experiment::{Look, MOST_SMOOTHED, parse_range};
use crate::game::Command;
use crate::game::comparison::{Design, MOST_RUNS, MOST_STEPS};
use crate::game::documents::requests::{Document, FileCommand, Question};
use crate::learn::{Algorithm, Estimand, Field, Kind, Settings, Value};
use crate::ui::context::Cx;
use crate::words::printable;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let Some(before) = &cx.scene.comparison.design else { return };
    let mut design = before.clone();
    ui.heading("Algorithms");
    algorithms(ui, &mut design.algorithms);
    ui.separator();

    let taken = |varied: &Option<(String, String)>| varied.as_ref().and_then(|varied| Field::named(&varied.0));
    vary(ui, "Also vary", &mut design.varied, taken(&before.also_varied));
    if before.varied().next().is_some() {
        vary(ui, "and", &mut design.also_varied, taken(&before.varied));
    }
    lengths(ui, &mut design);
    ui.collapsing("Title, smoothing and range", |ui| look(ui, &mut design.look));
    ui.separator();

    let in_force = *cx.scene.settings;
    let is_wanted = |field: &Field| {
        let matters = |&algorithm: &Algorithm| field.matters(&Settings { algorithm, ..in_force });
        let is_replaced = before.varied().any(|varied| varied.0 == field.name)
            || (field == Field::EPISODES && before.steps.is_some());
        field != Field::ALGORITHM && !is_replaced && before.algorithms.iter().any(matters)
    };
    settings::grid(ui, cx, is_wanted);
    ui.weak(match cx.scene.recording {
        Some(_) => {
            "These are the recorded loop's as far as they show, and otherwise stand-ins. Debug a run to change them."
        }
        None => "The run under Learn has the same settings, and changes with them.",
    });
    ui.separator();
    take_away(ui, cx, &design);
    if design != *before {
        cx.send(Command::Design(design));
    }
}

/// Those that are picked, each of which a click removes, and a menu of the others.
fn algorithms(ui: &mut Ui, picked: &mut Vec<Algorithm>) {
    ui.horizontal_wrapped(|ui| {
        picked.retain(|algorithm| {
            let button = ui.add(Button::new(format!("{} ×", algorithm.about().title)).selected(true));
            !button.on_hover_text(format!("{} Click to leave it out.", algorithm.about().idea)).clicked()
        });
        ui.menu_button("Add…", |ui| {
            for &algorithm in Algorithm::ALL {
                let about = algorithm.about();
                if !picked.contains(&algorithm) && ui.button(about.title).on_hover_text(about.idea).clicked() {
                    picked.push(algorithm);
                }
            }
        });
    });
}

fn lengths(ui: &mut Ui, design: &mut Design) {
    ui.horizontal(|ui| {
        ui.label("Runs of each");
        design.runs =
            NumberField::new("Runs of each", Kind::Count(1, MOST_RUNS)).dragged_at(1.0).count(ui, design.runs);
        ui.label("Steps a run").on_hover_text("Train for so many steps, in place of the episodes.");
        optional_count(ui, "Steps a run", MOST_STEPS, &mut design.steps);
    });
}

fn optional_count(ui: &mut Ui, name: &str, most: u64, count: &mut Option<u64>) {
    let field = NumberField::new(name, Kind::Count(1, most)).wide().optional(true);
    if let Some(new) = field.show(ui, count.map_or(Value::Automatic, Value::Count)) {
        *count = if let Value::Count(new) = new { Some(new) } else { None };
    }
}

fn look(ui: &mut Ui, look: &mut Look) {
    Grid::new("look").num_columns(2).show(ui, |ui| {
        ui.label("Title");
        let mut title = look.title.take().unwrap_or_default();
        ui.add(TextEdit::singleline(&mut title).hint_text("the level's name"));
        look.title = Some(title).filter(|title| !title.is_empty());
        ui.end_row();

        ui.label("Smooth over").on_hover_text("How many episodes a point is the mean of. 1 is no smoothing.");
        optional_count(ui, "Smooth over", MOST_SMOOTHED, &mut look.smooth);
        ui.end_row();

        ui.label("Y range");
        // What is half typed is no range yet, so the text is kept apart while it has the keyboard.
        let id = ui.id().with("y range");
        let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
        let mut text = typed.or(look.y_range.map(|(low, high)| format!("{low}, {high}"))).unwrap_or_default();
        let (field, range) = (ui.add(TextEdit::singleline(&mut text).hint_text("low, high")), parse_range(&text));
        if field.changed() {
            look.y_range = range.clone().ok();
        }
        if field.has_focus() {
            range.err().filter(|_| !text.is_empty()).into_iter().for_each(|advice| field.show_tooltip_text(advice));
            ui.data_mut(|data| data.insert_temp(id, text));
        }
        ui.end_row();
    });
}

/// A setting to try several values of, other than one that is `taken`.
fn vary(ui: &mut Ui, label: &str, varied: &mut Option<(String, String)>, taken: Option<&Field>) {
    ui.horizontal(|ui| {
        ui.label(label);
        let chosen = varied.as_ref().and_then(|varied| Field::named(&varied.0));
        ComboBox::from_id_salt(label)
            .height(400.0)
            .selected_text(chosen.map_or("nothing", |field| field.label))
            .show_ui(ui, |ui| {
                ui.selectable_value(varied, None, "nothing");
                for field in
                    Field::ALL.iter().filter(|field| ![Field::ALGORITHM, Field::EPISODES, Field::SEED].contains(field))
                {
                    if Some(field) != taken && ui.selectable_label(chosen == Some(field), field.label).clicked() {
                        let example = match field.kind {
                            Kind::Name(names) => names.iter().map(|name| name.1).collect::<Vec<_>>().join(", "),
                            Kind::Count(0, _) => "0, 5, 50".into(),
                            Kind::Count(..) if field == Field::N => "1, 4, 16".into(),
                            Kind::Count(..) => "20, 200".into(),
                            Kind::Real(..) if field.is_decay() => "0.99, 1".into(),
                            Kind::Real(..) => "0.1, 0.5".into(),
                        };
                        *varied = Some((field.name.into(), example));
                    }
                }
            });
        if let Some((_, values)) = varied {
            ui.add(TextEdit::singleline(values).desired_width(f32::INFINITY));
        }
    });
}

fn take_away(ui: &mut Ui, cx: &mut Cx, design: &Design) {
    let command = design.command(cx.scene.file, &cx.scene.level.rules, cx.scene.settings, cx.scene.viewing.measure);
    let predicts = design.algorithms.iter().any(|it| it.about().estimates == Estimand::GivenPolicy);
    let policy = if predicts && cx.scene.has_given_policy { " --policy FILE" } else { "" };
    let command = command.map(|command| command + policy);
    ui.horizontal_wrapped(|ui| {
        let copy = ui.add_enabled(command.is_some(), Button::new("Copy the command"));
        if copy.on_disabled_hover_text("Save the level first, so that a command can name it.").clicked() {
            ui.copy_text(command.clone().unwrap_or_default());
        }
        for (label, document) in [
            ("Save the plot…", Document::ComparisonPlot(cx.scene.viewing.measure)),
            ("Save as CSV…", Document::ComparisonTable),
        ] {
            if ui.button(label).clicked() {
                cx.send(Command::File(FileCommand::Ask(Question::WhereToWrite(document))));
            }
        }
    });
    command.into_iter().for_each(|command| drop(ui.label(RichText::new(printable(&command)).monospace().weak())));
}
