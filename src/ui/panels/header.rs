//! Above the board: the level's name, file and description, and any banner.

use bevy_egui::egui::{Label, RichText, Ui};

use super::notice::banner;
use crate::game::Command;
use crate::game::documents::requests::{Departure, Document, FileCommand, Question};
use crate::game::level::Origin;
use crate::game::tabs::Tab;
use crate::platform::files;
use crate::ui::context::{Cx, is_cramped};
use crate::ui::theme::{self, Hue};
use crate::words::printable;

/// No more of a user's text than anyone would read here.
fn shortened(text: &str, most: usize) -> String {
    let kept: String = text.chars().take(most).collect();
    printable(&kept) + if kept.len() < text.len() { "…" } else { "" }
}

fn title(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    let level = if scene.tab == Tab::Edit { scene.draft.level() } else { scene.level };
    ui.horizontal(|ui| {
        ui.add(Label::new(RichText::new(shortened(&level.name, 50)).heading()).truncate());
        if scene.has_unsaved_edits() {
            let is_held_back = scene.tab != Tab::Edit && scene.draft.differs_from(scene.level);
            ui.colored_label(
                Hue::Note.on(ui),
                if is_held_back { "unsaved edits, not in play: they make no level yet" } else { "unsaved edits" },
            );
        }
        let whence = match (&scene.file.origin, scene.file.origin.level_file()) {
            (_, Some(file)) => format!("{} {}", if files::HAVE_PATHS { "watching" } else { "from" }, file.display()),
            (Origin::Link, _) => "from a link".into(),
            (Origin::Lesson, _) => "from a lesson".into(),
            (Origin::New, _) => "not in a file yet".into(),
            (Origin::SavedRun(file), _) => format!("from the saved run {}", file.display()),
            _ => "built in".into(),
        };
        if files::HAVE_PATHS
            && scene.file.origin.level_file().is_none()
            && ui
                .small_button(if scene.file.origin == Origin::New { "Save…" } else { "Save a copy to edit…" })
                .clicked()
        {
            cx.send(Command::File(FileCommand::Ask(Question::WhereToWrite(Document::Level))));
        }
        ui.add(Label::new(RichText::new(printable(&whence)).weak()).truncate());
    });
    if !level.about.is_empty() && !is_cramped(ui) && !scene.viewing.is_presenting {
        ui.label(RichText::new(shortened(&level.about, 600)).size(13.0));
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    if !super::lesson::card(ui, cx) {
        title(ui, cx);
    }
    if let Some(offer) = scene.recovery.offer() {
        ui.horizontal_wrapped(|ui| {
            let news = format!("qgrid ended with unsaved edits to {}.", shortened(&offer, 120));
            ui.label(RichText::new(news).font(theme::bold(14.0)).color(Hue::Note.on(ui)));
            for (label, command) in [
                ("Restore them", FileCommand::Leave(Departure::Recover)),
                ("Discard them", FileCommand::DiscardRecovered),
            ] {
                cx.outbox.extend(ui.button(label).clicked().then_some(Command::File(command)));
            }
        });
    }
    super::recording::banner(ui, cx);
    super::submission::show(ui, cx);
    if let Some(error) = &scene.file.error {
        banner(ui, "The file cannot be read, so the last good level goes on.", &error.to_string());
    }
    // While a question is open, it shows the notice itself.
    if let Some(notice) = scene.notice.filter(|notice| notice.is_error && scene.dialog.question.is_none()) {
        banner(ui, "That did not work.", &notice.text);
        cx.on_click(ui.button("Dismiss"), Command::DismissNotice);
    }
}
