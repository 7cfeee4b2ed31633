//! Above the board: the level's name, file and description, and any banner.

use bevy_egui::egui::{Frame, Label, RichText, ScrollArea, Stroke, Ui};

use super::Cx;
use crate::game::documents::{self, Document, FileCommand, Question, Reply};
use crate::game::recovery::Recovery;
use crate::game::stage::Origin;
use crate::game::{Command, Mode};
use crate::ui::theme::{self, Hue};
use crate::words::printable;

/// No more of a user's text than anyone would read here.
fn shortened(text: &str, most: usize) -> String {
    let kept: String = text.chars().take(most).collect();
    printable(&kept) + if kept.len() < text.len() { "…" } else { "" }
}

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    let level = if scene.mode == Mode::Edit { scene.editor.draft().level() } else { &scene.stage.level };
    ui.horizontal(|ui| {
        ui.add(Label::new(RichText::new(shortened(&level.name, 50)).heading()).truncate());
        if documents::has_unsaved_edits(scene.ecs) {
            let is_held_back = scene.mode != Mode::Edit && scene.editor.draft().differs_from(&scene.stage.level);
            ui.colored_label(
                Hue::Note.on(ui),
                if is_held_back { "unsaved edits, not in play: they make no level yet" } else { "unsaved edits" },
            );
        }
        let whence = match (&scene.stage.origin, scene.stage.origin.level_file()) {
            (_, Some(file)) => format!("watching {}", file.display()),
            (Origin::SavedRun(file), _) => format!("from the saved run {}", file.display()),
            _ => "built in".into(),
        };
        if scene.stage.origin.level_file().is_none() && ui.small_button("Save a copy to edit…").clicked() {
            cx.send(Command::File(FileCommand::Ask(Question::WhereToWrite(Document::Level))));
        }
        ui.add(Label::new(RichText::new(printable(&whence)).weak()).truncate());
    });
    if !level.about.is_empty() && !super::is_cramped(ui) {
        ui.label(RichText::new(shortened(&level.about, 600)).size(13.0));
    }
    if let Some(offer) = scene.ecs.get_resource().and_then(Recovery::offer) {
        ui.horizontal_wrapped(|ui| {
            let news = format!("qgrid ended with unsaved edits to {}.", shortened(&offer.label(), 120));
            ui.label(RichText::new(news).font(theme::bold(14.0)).color(Hue::Note.on(ui)));
            for (label, command) in
                [("Restore them", FileCommand::Recover), ("Discard them", FileCommand::DiscardRecovered)]
            {
                cx.outbox.extend(ui.button(label).clicked().then_some(Command::File(command)));
            }
        });
    }
    if let Some(error) = &scene.stage.error {
        banner(ui, "The file cannot be read, so the last good level goes on.", &error.to_string());
    }
    // While a question is open, it shows the notice itself.
    if let Some(notice) = scene.desk.notice.as_ref().filter(|notice| notice.is_error && scene.desk.question.is_none()) {
        banner(ui, "That did not work.", &notice.text);
        if ui.button("Dismiss").clicked() {
            cx.send(Command::File(FileCommand::Answer(Reply::Cancel)));
        }
    }
}

pub(super) fn banner(ui: &mut Ui, headline: &str, report: &str) {
    let colour = Hue::Wrong.on(ui);
    Frame::new()
        .stroke(Stroke::new(1.5, colour))
        .fill(theme::translucent(colour, 0.06))
        .corner_radius(4.0)
        .inner_margin(8.0)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(headline).heading().color(colour));
            match report.contains('\n') {
                // Wrapping would part a quoted line from its marker.
                true => drop(
                    ScrollArea::horizontal()
                        .id_salt(headline)
                        .show(ui, |ui| ui.add(Label::new(RichText::new(report).monospace()).extend())),
                ),
                false => drop(ui.label(report)),
            }
        });
}
