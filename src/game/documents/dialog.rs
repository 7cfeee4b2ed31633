//! The question that is open, and what waits for its answer.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::exports::Export;
use super::requests::{Departure, Document, FileCommand, Question, Reply, Written};
use super::save::{DiscardEdits, SaveLevel, SaveLevelAs};
use crate::game::editor::Editor;
use crate::game::frame::Frame;
use crate::game::lessons::requests::LessonCommand;
use crate::game::level::LevelFile;
use crate::game::notice::Notice;
use crate::game::submission::Submit;
use crate::grading::Submission;
use crate::lesson::LessonFile;
use crate::level::MAX_FILE_BYTES;
use crate::platform::{Pending, Workers, files};
use crate::run::saved;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialog>()
        .add_observer(carry_out)
        .add_observer(ask)
        .add_observer(go_on)
        .add_systems(Update, take_picked_file.in_set(Frame::Reload));
}

#[derive(Resource, Default)]
pub struct Dialog {
    pub question: Option<Question>,
    /// Whether the system's dialog came back with no file.
    pub has_browsed_in_vain: bool,
    /// What to do once the edits are saved or discarded.
    postponed: Option<Departure>,
    picking: Option<Pending<Option<PathBuf>>>,
}

fn carry_out(
    command: On<FileCommand>,
    mut dialog: ResMut<Dialog>,
    editor: Res<Editor>,
    file: Res<LevelFile>,
    workers: Res<Workers>,
    mut commands: Commands,
) {
    // A lesson asks about the edits itself, once it is known to be sound.
    if let FileCommand::Leave(Departure::Open(path)) = &*command
        && let Some(lesson) = as_lesson(path)
    {
        *dialog = default();
        return commands.trigger(LessonCommand::begin(lesson));
    }
    // A file to grade takes nothing's place, so no edits are at stake.
    if let FileCommand::Leave(Departure::Open(path)) = &*command
        && let Some(submit) = as_submission(path)
    {
        *dialog = default();
        return commands.trigger(submit);
    }
    match command.clone() {
        FileCommand::Leave(departure) if editor.differs_from(&file.stored) => {
            *dialog = Dialog { question: Some(Question::SaveFirst), postponed: Some(departure), ..default() };
        }
        FileCommand::Leave(departure) => {
            *dialog = default();
            commands.trigger(departure);
        }
        FileCommand::SaveLevel => commands.trigger(SaveLevel { may_overwrite: false }),
        // The question stays until the file is written, so that another name can be tried.
        FileCommand::Write(Document::Level, path) => commands.trigger(SaveLevelAs(path)),
        FileCommand::Write(document, path) => commands.trigger(Export { document, path }),
        FileCommand::Ask(Question::WhatToOpen) if !files::HAVE_PATHS => {
            dialog.picking = Some(files::pick(&workers, None))
        }
        FileCommand::Ask(question) => commands.trigger(question),
        FileCommand::Answer(Reply::Cancel) => *dialog = default(),
        FileCommand::Answer(Reply::SaveEdits) => {
            commands.trigger(SaveLevel { may_overwrite: dialog.question.take() == Some(Question::WhichToKeep) });
        }
        FileCommand::Answer(Reply::DiscardEdits) => match std::mem::take(&mut *dialog).postponed {
            Some(departure) => commands.trigger(departure),
            None => commands.trigger(DiscardEdits),
        },
        FileCommand::Browse(name) => {
            let suggestion = matches!(dialog.question, Some(Question::WhereToWrite(_))).then_some(name.as_str());
            dialog.picking.get_or_insert_with(|| files::pick(&workers, suggestion));
        }
        FileCommand::DiscardRecovered | FileCommand::CopyLink => {}
    }
}

fn as_lesson(path: &Path) -> Option<LessonFile> {
    let bytes = files::read_submission(path).filter(|bytes| bytes.len() as u64 <= MAX_FILE_BYTES)?;
    LessonFile::from_bytes(path, &bytes).ok().filter(LessonFile::is_meant)
}

fn as_submission(path: &Path) -> Option<Submit> {
    if path.extension().is_some_and(|extension| extension == "ron" || extension == saved::EXTENSION) {
        return None;
    }
    let bytes = files::read_submission(path).filter(|bytes| Submission::is_meant(bytes))?;
    Some(Submit { name: path.file_name()?.to_string_lossy().into(), bytes: bytes.into() })
}

fn ask(question: On<Question>, mut dialog: ResMut<Dialog>) {
    *dialog = Dialog { question: Some(*question), postponed: dialog.postponed.take(), ..default() };
}

/// Says how writing went. If that saved the edits, what was waiting for them is done.
fn go_on(written: On<Written>, mut dialog: ResMut<Dialog>, mut commands: Commands) {
    match &written.outcome {
        Ok(remark) => {
            commands.trigger(Notice::success(&format!("Saved {}{remark}", written.path.display())));
            std::mem::take(&mut *dialog).postponed.into_iter().for_each(|departure| commands.trigger(departure));
        }
        Err(cause) => {
            commands.trigger(Notice::failure(cause));
            dialog.postponed = dialog.postponed.take().filter(|_| dialog.question.is_some());
        }
    }
}

/// The system's dialog asks about replacing a file by itself.
fn take_picked_file(mut dialog: ResMut<Dialog>, mut commands: Commands) {
    match (Pending::take(&mut dialog.picking), dialog.question) {
        (None, _) => {}
        (Some(Ok(Some(path))), Some(Question::WhereToWrite(document))) => {
            commands.trigger(FileCommand::Write(document, path))
        }
        (Some(Ok(Some(path))), _) => commands.trigger(FileCommand::Leave(Departure::Open(path))),
        (Some(_), _) => dialog.has_browsed_in_vain = true,
    }
}
