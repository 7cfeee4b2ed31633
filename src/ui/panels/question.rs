//! A question that only the user can answer, above the rest of the window.

use bevy_egui::egui::{Id, Modal, Ui};

use super::{notice, path_prompt};
use crate::game::Command;
use crate::game::documents::requests::{FileCommand, Question, Reply};
use crate::ui::context::Cx;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let Some(question) = cx.scene.dialog.question else { return path_prompt::forget(ui) };
    let modal = Modal::new(Id::new("question")).show(ui.ctx(), |ui| {
        ui.set_width(ui.content_rect().width().clamp(140.0, 500.0) - 40.0);
        let command = match question {
            Question::WhatToOpen => path_prompt::show(ui, &cx.scene, None),
            Question::WhereToWrite(document) => path_prompt::show(ui, &cx.scene, Some(document)),
            Question::SaveFirst => {
                let replies =
                    [("Save", Reply::SaveEdits), ("Discard the edits", Reply::DiscardEdits), ("Cancel", Reply::Cancel)];
                ask(ui, "Save your edits first?", "The level has edits that no file holds.", &replies)
            }
            Question::WhichToKeep => {
                let replies = [
                    ("Go on editing", Reply::Cancel),
                    ("Save mine over it", Reply::SaveEdits),
                    ("Take the file's", Reply::DiscardEdits),
                ];
                ask(
                    ui,
                    "Which version do you want to keep?",
                    "The file changed on disk, and you have unsaved edits here.",
                    &replies,
                )
            }
        };
        if let Some(notice) = cx.scene.notice.filter(|notice| notice.is_error) {
            notice::banner(ui, "That did not work.", &notice.text);
        }
        command
    });
    let cancel = modal.should_close().then_some(FileCommand::Answer(Reply::Cancel));
    cx.outbox.extend(modal.inner.or(cancel).map(Command::File));
}

fn ask(ui: &mut Ui, headline: &str, situation: &str, replies: &[(&str, Reply)]) -> Option<FileCommand> {
    ui.heading(headline);
    ui.label(situation);
    let buttons = ui.horizontal_wrapped(|ui| replies.iter().filter(|reply| ui.button(reply.0).clicked()).last());
    buttons.inner.map(|reply| FileCommand::Answer(reply.1))
}
