//! The side panel of the Compare tab: what to compare.

use bevy_egui::egui::{Button, ComboBox, RichText, TextEdit, Ui};

use super::number_field::NumberField;
use super::settings;
use crate::game::Command;
use crate::game::comparison::{Design, MOST_RUNS};
use crate::game::documents::requests::{Document, FileCommand, Question};
use crate::learn::{Algorithm, Field, Kind, Settings};
use crate::ui::context::Cx;
use crate::words::printable;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let Some(before) = &cx.scene.comparison.design else { return };
    let mut design = before.clone();
    ui.heading("Algorithms");
    ui.columns(2, |columns| {
        for (index, &algorithm) in Algorithm::ALL.iter().enumerate() {
            let mut is_picked = design.algorithms.contains(&algorithm);
            let column = &mut columns[index / Algorithm::ALL.len().div_ceil(2)];
            if column.checkbox(&mut is_picked, algorithm.about().title).on_hover_text(algorithm.about().idea).changed()
            {
                design.algorithms.retain(|&other| other != algorithm);
                design.algorithms.extend(is_picked.then_some(algorithm));
            }
        }
    });
    ui.separator();
    let varied = before.varied.as_ref().map(|varied| varied.0.as_str());
    let in_force = *cx.scene.settings;
    let is_wanted = |field: &Field| {
        let matters = |&algorithm: &Algorithm| field.matters(&Settings { algorithm, ..in_force });
        field != Field::ALGORITHM && Some(field.name) != varied && before.algorithms.iter().any(matters)
    };
    settings::grid(ui, cx, is_wanted);
    ui.weak("The run under Learn has the same settings, and changes with them.");
    ui.separator();
    vary(ui, &mut design);
    ui.horizontal(|ui| {
        ui.label("Runs of each");
        design.runs =
            NumberField::new("Runs of each", Kind::Count(1, MOST_RUNS)).dragged_at(1.0).count(ui, design.runs);
    });
    ui.separator();
    take_away(ui, cx, &design);
    if design != *before {
        cx.send(Command::Design(design));
    }
}

fn vary(ui: &mut Ui, design: &mut Design) {
    ui.horizontal(|ui| {
        ui.label("Also vary");
        let chosen = design.varied.as_ref().and_then(|varied| Field::named(&varied.0));
        ComboBox::from_id_salt("varied")
            .height(400.0)
            .selected_text(chosen.map_or("nothing", |field| field.label))
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut design.varied, None, "nothing");
                for field in
                    Field::ALL.iter().filter(|field| ![Field::ALGORITHM, Field::EPISODES, Field::SEED].contains(field))
                {
                    if ui.selectable_label(chosen == Some(field), field.label).clicked() {
                        let example = match field.kind {
                            Kind::Name(names) => names.iter().map(|name| name.1).collect::<Vec<_>>().join(", "),
                            Kind::Count(0, _) => "0, 5, 50".into(),
                            Kind::Count(..) => "20, 200".into(),
                            Kind::Real(..) if field.is_decay() => "0.99, 1".into(),
                            Kind::Real(..) => "0.1, 0.5".into(),
                        };
                        design.varied = Some((field.name.into(), example));
                    }
                }
            });
        if let Some((_, values)) = &mut design.varied {
            ui.add(TextEdit::singleline(values).desired_width(f32::INFINITY));
        }
    });
}

fn take_away(ui: &mut Ui, cx: &mut Cx, design: &Design) {
    let command = design.command(cx.scene.file, &cx.scene.level.rules, cx.scene.settings);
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
