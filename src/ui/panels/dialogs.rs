//! What floats above the rest: the help, questions, and word of a saved file.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bevy_egui::egui::{Align2, Area, Frame, Grid, Id, Key, Modal, RichText, TextEdit, Ui, Window, vec2};

use super::{Cx, header};
use crate::game::Command;
use crate::game::documents::{Document, FileCommand, Question, Reply};
use crate::game::stage::Stage;
use crate::game::task::{Task, Waker};
use crate::run::saved;
use crate::ui::controls::BINDINGS;
use crate::ui::theme::{self, Hue};
use crate::words::printable;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    help(ui, cx);
    let desk = cx.scene.desk;
    if let Some(notice) = desk.notice.as_ref().filter(|notice| !notice.is_error && !cx.screen.is_posing) {
        Area::new(Id::new("notice")).anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -12.0)).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_max_width(360.0);
                ui.colored_label(Hue::Reward.on(ui), &notice.text);
                if ui.small_button("OK").clicked() {
                    cx.send(Command::File(FileCommand::Answer(Reply::Cancel)));
                }
            });
        });
    }
    let Some(question) = &desk.question else {
        return ui.data_mut(|data| data.remove::<PathPrompt>(Id::new("path")));
    };
    let modal = Modal::new(Id::new("question")).show(ui.ctx(), |ui| {
        ui.set_width(ui.content_rect().width().clamp(140.0, 500.0) - 40.0);
        let command = match question {
            Question::WhatToOpen => ask_path(ui, cx, None),
            Question::WhereToWrite(document) => ask_path(ui, cx, Some(*document)),
            Question::SaveFirst => {
                let replies =
                    [("Save", Reply::SaveEdits), ("Discard the edits", Reply::DiscardEdits), ("Cancel", Reply::Cancel)];
                ask(ui, "Save your edits first?", "The level has edits that no file holds.", &replies)
            }
            Question::WhichToKeep => {
                let replies = [
                    ("Go on editing", Reply::KeepEdits),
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
        if let Some(notice) = desk.notice.as_ref().filter(|notice| notice.is_error) {
            header::banner(ui, "That did not work.", &notice.text);
        }
        command
    });
    let cancel = modal.should_close().then_some(FileCommand::Answer(Reply::Cancel));
    cx.outbox.extend(modal.inner.or(cancel).map(Command::File));
}

fn help(ui: &mut Ui, cx: &mut Cx) {
    let is_roomy = ui.content_rect().width() > 900.0;
    let window = Window::new("Keys").open(&mut cx.screen.shows_help).collapsible(false).resizable(false);
    window.vscroll(!is_roomy).default_width(480.0).anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0)).show(ui.ctx(), |ui| {
        let (left, right) = BINDINGS.split_at(BINDINGS.len().div_ceil(if is_roomy { 2 } else { 1 }));
        Grid::new("keys").striped(true).spacing(vec2(14.0, 2.0)).show(ui, |ui| {
            for (row, binding) in left.iter().enumerate() {
                for binding in [binding].into_iter().chain(right.get(row)) {
                    ui.label(RichText::new(binding.keys.join(" or ")).font(theme::bold(14.0)));
                    ui.label(binding.help);
                }
                ui.end_row();
            }
        });
    });
}

fn ask(ui: &mut Ui, headline: &str, situation: &str, replies: &[(&str, Reply)]) -> Option<FileCommand> {
    ui.heading(headline);
    ui.label(situation);
    let buttons = ui.horizontal_wrapped(|ui| replies.iter().filter(|reply| ui.button(reply.0).clicked()).last());
    buttons.inner.map(|reply| FileCommand::Answer(reply.1))
}

/// The level's name, made safe for a file's.
pub fn file_stem(stage: &Stage) -> String {
    let words: Vec<&str> =
        stage.level.name.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "level".into() } else { words.join("-").to_lowercase().chars().take(40).collect() }
}

#[derive(Clone)]
struct PathPrompt {
    text: String,
    /// The path that the user was warned already exists.
    warned_of: Option<PathBuf>,
    has_browsed_in_vain: bool,
    /// The system's own dialog, which runs on another thread so that the window stays alive.
    browser: Arc<Mutex<Option<Task<Option<PathBuf>>>>>,
}

/// Asks for a file to write, or with no document, to open. It can always be typed.
fn ask_path(ui: &mut Ui, cx: &Cx, document: Option<Document>) -> Option<FileCommand> {
    let stem = file_stem(cx.scene.stage);
    let (headline, suggestion) = match document {
        None => ("Open a level or a saved run", String::new()),
        Some(Document::Level) => ("Save the level as", format!("my-{stem}.ron")),
        Some(Document::Run) => ("Save the run as", format!("{stem}.{}", saved::EXTENSION)),
        Some(Document::Curve) => ("Save the curves as", format!("{stem}-curves.csv")),
        Some(Document::GreedyValues) => ("Save the greedy values as", format!("{stem}-greedy.csv")),
        Some(Document::QTable(_)) => ("Save the Q-table as", format!("{stem}-q.csv")),
        Some(Document::Transitions) => ("Save the transition table as", format!("{stem}-transitions.json")),
        Some(Document::ComparisonTable) => ("Save the comparison as", format!("{stem}-comparison.csv")),
        Some(Document::ComparisonPlot(_)) => ("Save the plot as .svg or .png", format!("{stem}.svg")),
    };
    let known = ui.data(|data| data.get_temp::<PathPrompt>(Id::new("path")));
    let is_new = known.is_none();
    let mut prompt = known.unwrap_or(PathPrompt {
        text: suggestion,
        warned_of: None,
        has_browsed_in_vain: false,
        browser: Arc::default(),
    });
    let label = ui.heading(headline);
    let mut field = TextEdit::singleline(&mut prompt.text).desired_width(f32::INFINITY).show(ui);
    if is_new {
        // Selected, so that typing replaces the suggestion.
        field.state.cursor.set_char_range(Some(bevy_egui::egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), field.response.id);
    }
    let field = field.response.response.labelled_by(label.id);
    let mut is_confirmed = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let path = match prompt.text.trim().strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => PathBuf::from(prompt.text.trim()),
    };
    let is_warned = prompt.warned_of.as_ref() == Some(&path);
    match is_warned {
        true => ui.colored_label(Hue::Wrong.on(ui), "That file exists. Replace it?"),
        false => ui.weak(printable(&std::path::absolute(&path).unwrap_or_default().to_string_lossy())),
    };
    let mut is_cancelled = false;
    ui.horizontal(|ui| {
        is_confirmed |= ui
            .button(if is_warned {
                "Replace"
            } else if document.is_some() {
                "Save"
            } else {
                "Open"
            })
            .clicked();
        let browse = ui.button("Browse…").on_hover_text("Use the system's file dialog, if it has one");
        if let (true, Ok(mut browser)) = (browse.clicked(), prompt.browser.lock()) {
            let dialog = rfd::FileDialog::new()
                .set_title(headline)
                .set_file_name(path.file_name().unwrap_or_default().to_string_lossy());
            let pick = move |_| if document.is_some() { dialog.save_file() } else { dialog.pick_file() };
            browser.get_or_insert_with(|| Task::spawn(cx.scene.ecs.resource::<Waker>(), pick));
        }
        is_cancelled = ui.button("Cancel").clicked();
    });
    // The system's dialog asks about replacing a file by itself.
    let browsed = prompt.browser.lock().ok().and_then(|mut browser| Task::collect(&mut browser));
    prompt.has_browsed_in_vain |= browsed == Some(None);
    if prompt.has_browsed_in_vain {
        ui.weak("No file was picked. If no dialog opened, this system has none: type the path.");
    }
    let must_warn = is_confirmed && document.is_some() && !is_warned && path.exists();
    prompt.warned_of = if must_warn { Some(path.clone()) } else { prompt.warned_of };
    let chosen =
        browsed.flatten().or(Some(path).filter(|path| is_confirmed && !must_warn && !path.as_os_str().is_empty()));
    ui.data_mut(|data| data.insert_temp(Id::new("path"), prompt));
    let command = chosen.map(|path| {
        document.map_or_else(|| FileCommand::Open(path.clone()), |document| FileCommand::Write(document, path.clone()))
    });
    command.or(is_cancelled.then_some(FileCommand::Answer(Reply::Cancel)))
}
