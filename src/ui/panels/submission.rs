//! Above the board: the grade of a policy or a Q-table that was opened.

use bevy_egui::egui::{Frame, Label, RichText, Stroke, Ui};

use crate::game::Command;
use crate::game::tabs::Tab;
use crate::game::view::{View, ViewCommand};
use crate::jobs::GradedFile;
use crate::ui::context::Cx;
use crate::ui::theme::{self, Hue};
use crate::words::{counted, number};

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let Some(file) = cx.scene.submitted.filter(|_| cx.scene.tab == Tab::Learn) else { return };
    let is_shown = cx.scene.viewing.view == View::Submitted;
    Frame::new().stroke(Stroke::new(1.5, Hue::Next.on(ui))).corner_radius(4.0).inner_margin(6.0).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal(|ui| {
            cx.on_click(ui.button("Close file"), Command::CloseSubmission);
            let (label, view) = if is_shown { ("Show the run", View::default()) } else { ("Show it", View::Submitted) };
            cx.on_click(ui.button(label), Command::View(ViewCommand::Show(view)));
            if file.graded.is_some() {
                cx.on_click(ui.button("Predict its values"), Command::Predict { follows_file: true })
                    .on_hover_text("Begin a run that follows this policy, and learns its V");
            }
            ui.add(Label::new(RichText::new(&file.name).font(theme::bold(14.0))).truncate());
        });
        match &file.graded {
            None => drop(ui.weak("Grading it…")),
            Some(graded) => grade(ui, graded),
        }
    });
}

fn grade(ui: &mut Ui, graded: &GradedFile) {
    let score = &graded.score;
    let (value, best) = (number(score.grade.value), number(graded.optimal_value));
    let mut sentences = vec![match (score.is_optimal, score.grade.may_never_end) {
        (true, _) => format!("It is optimal from the start: worth {value}."),
        (_, true) => format!("It may never end, and is worth {value}; best possible {best}."),
        _ => format!("It is worth {value}; best possible {best}."),
    }];
    sentences.extend(graded.success.filter(|it| it.is_possible()).map(|it| format!("Success {}.", it.describe())));
    sentences.push(match graded.wrong_cells {
        0 => "No cell is wrong.".into(),
        cells => format!("× marks {}.", counted(cells as u64, "wrong cell")),
    });
    sentences.extend(score.largest_error.map(|error| format!("Largest error in Q: {}.", number(error))));
    ui.label(sentences.join(" "));
    if let Some(order) = &score.other_order {
        let hint = format!("It {}. If that is meant, give the level's actions that order.", order.describe());
        ui.colored_label(Hue::Note.on(ui), hint);
    }
}
