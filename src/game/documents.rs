//! Opening and saving, and the questions that keep work from being lost.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::editor::{self, Editor};
use super::recovery::Recovery;
use super::simulation::Tuning;
use super::stage::{self, Opened, Origin, Stage};
use super::task::Waker;
use super::view::View;
use super::{Mode, commands, exports};
use crate::experiment::Measure;
use crate::files::Output;
use crate::level::builtin::BuiltIn;
use crate::level::{Edit, Level, Source};
use crate::run::saved;
use crate::words::printable;
use crate::world::World as Grid;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Desk>();
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Document {
    Level,
    Run,
    Curve,
    GreedyValues,
    /// The action values on the board: under Learn, those of this view.
    QTable(View),
    Transitions,
    ComparisonTable,
    ComparisonPlot(Measure),
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileCommand {
    /// Open a level or a saved run.
    Open(PathBuf),
    OpenBuiltIn(&'static BuiltIn),
    /// Open the edits that an earlier window left.
    Recover,
    DiscardRecovered,
    Quit,
    /// Save the level to its own file, or ask where if it has none.
    SaveLevel,
    Write(Document, PathBuf),
    Ask(Question),
    Answer(Reply),
}

/// Something that only the user can decide.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    WhatToOpen,
    WhereToWrite(Document),
    /// There are unsaved edits, and the user asked for something that would lose them.
    SaveFirst,
    /// There are unsaved edits, and the file has changed too.
    WhichToKeep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Save the edits, over whatever the file holds.
    SaveEdits,
    /// Go on editing.
    KeepEdits,
    DiscardEdits,
    Cancel,
}

/// A word to the user about a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

#[derive(Resource, Default)]
pub struct Desk {
    pub question: Option<Question>,
    pub notice: Option<Notice>,
    /// What to do once the edits are saved or discarded.
    postponed: Option<FileCommand>,
    /// Whether the user has chosen the edits over what the file holds now.
    may_overwrite: bool,
}

impl Desk {
    pub fn tell(&mut self, outcome: Result<String, Box<dyn Error>>) {
        self.notice = Some(match outcome {
            Ok(text) => Notice { text: printable(&text), is_error: false },
            Err(error) => Notice { text: error.to_string(), is_error: true },
        });
    }
}

/// Whether the editor holds anything that no file does.
pub fn has_unsaved_edits(world: &World) -> bool {
    world.resource::<Editor>().draft().differs_from(&world.resource::<Stage>().stored)
}

pub(super) fn carry_out(world: &mut World, command: FileCommand) {
    let is_unsaved = has_unsaved_edits(world);
    let mut desk = world.resource_mut::<Desk>();
    desk.notice = None;
    let question = desk.question.take();
    match command {
        FileCommand::Open(_) | FileCommand::OpenBuiltIn(_) | FileCommand::Recover | FileCommand::Quit if is_unsaved => {
            (desk.question, desk.postponed) = (Some(Question::SaveFirst), Some(command));
        }
        FileCommand::Open(_) | FileCommand::OpenBuiltIn(_) | FileCommand::Recover | FileCommand::Quit => {
            leave_level(world, command)
        }
        FileCommand::DiscardRecovered => {
            world.get_resource_mut::<Recovery>().into_iter().for_each(|mut it| it.close_offer(false))
        }
        FileCommand::Ask(question) => desk.question = Some(question),
        FileCommand::SaveLevel => save_level(world),
        FileCommand::Write(document, path) => {
            if !write_and_go_on(world, document, &path) {
                world.resource_mut::<Desk>().question = question;
            }
        }
        FileCommand::Answer(Reply::Cancel | Reply::KeepEdits) => desk.postponed = None,
        FileCommand::Answer(Reply::SaveEdits) => {
            desk.may_overwrite = question == Some(Question::WhichToKeep);
            save_level(world);
        }
        FileCommand::Answer(Reply::DiscardEdits) => match desk.postponed.take() {
            Some(command) => leave_level(world, command),
            None => {
                world.resource_mut::<Stage>().is_contested = false;
                let stored = world.resource::<Stage>().stored.clone();
                world.resource_mut::<Editor>().start_from(&stored);
                editor::put_draft_in_play(world);
            }
        },
    }
}

fn leave_level(world: &mut World, command: FileCommand) {
    let opened: Result<Opened, Box<dyn Error>> = match command {
        FileCommand::Open(path)
            if saved::is_saved_run(&path) || path.extension() == Some(saved::EXTENSION.as_ref()) =>
        {
            Opened::saved_run(&path).map_err(Into::into)
        }
        FileCommand::Open(path) => Source::find(&path).and_then(Opened::level).map_err(Into::into),
        FileCommand::OpenBuiltIn(level) => Opened::level(Source::built_in(level)).map_err(Into::into),
        FileCommand::Recover => return recover(world),
        _ => {
            let stored = world.resource::<Stage>().stored.clone();
            world.resource_mut::<Editor>().start_from(&stored);
            world.write_message(AppExit::Success);
            return;
        }
    };
    match opened {
        // The flags were given for the first level, and would hide another's lesson.
        Ok(opened) => stage::open(world, opened, default()),
        Err(error) => world.resource_mut::<Desk>().tell(Err(error)),
    }
}

fn recover(world: &mut World) {
    let Some(offer) = world.get_resource().and_then(Recovery::offer) else { return };
    match offer.open() {
        Ok((opened, draft)) => {
            stage::open(world, opened, default());
            editor::change(world, |present| *present = draft);
            world.resource_mut::<Recovery>().close_offer(true);
            commands::switch(world, Mode::Edit);
        }
        Err(error) => world.resource_mut::<Desk>().tell(Err(error)),
    }
}

fn save_level(world: &mut World) {
    let may_overwrite = std::mem::take(&mut world.resource_mut::<Desk>().may_overwrite);
    let stage = world.resource::<Stage>();
    let Some(path) = stage.origin.level_file().map(Path::to_owned) else {
        return world.resource_mut::<Desk>().question = Some(Question::WhereToWrite(Document::Level));
    };
    // The file may be broken, or saved too lately for the watcher to have seen it.
    let is_as_known =
        !path.exists() || Source::File(path.clone()).load().is_ok_and(|(level, _)| level.has_text_of(&stage.stored));
    if (is_as_known && !stage.is_contested) || may_overwrite {
        write_and_go_on(world, Document::Level, &path);
    } else {
        world.resource_mut::<Desk>().question = Some(Question::WhichToKeep);
    }
}

/// Writes a file and says how it went. If that saved the edits, what was waiting for them is done.
fn write_and_go_on(world: &mut World, document: Document, path: &Path) -> bool {
    let written = match document {
        Document::Level => write_level(world, path),
        _ => exports::write(world, document, path).map(|()| String::new()),
    };
    let is_written = written.is_ok();
    let mut desk = world.resource_mut::<Desk>();
    desk.tell(written.map(|remark| format!("Saved {}{remark}", path.display())));
    if let Some(command) = desk.postponed.take().filter(|_| is_written) {
        leave_level(world, command);
    }
    is_written
}

/// Saves the draft with the settings in force. Returns a remark on those of them that are new to the file.
fn write_level(world: &mut World, path: &Path) -> Result<String, Box<dyn Error>> {
    let mut draft = world.resource::<Editor>().draft().level().clone();
    draft.settings = world.resource::<Stage>().in_force(world.resource::<Tuning>());
    let new_settings = world.resource::<Stage>().unsaved_settings(&draft.settings);
    let grid = Grid::new(&draft.rules)
        .map_err(|flaw| format!("Not saved, because {}. Your edits are still here.", flaw.in_editor()))?;
    let (text, origin) = (draft.to_text(), world.resource::<Stage>().origin.clone());
    // Reading it back first means that a file which would not load is never written.
    let mut level = Level::parse(&text, &path.to_string_lossy())?;
    level.name.clone_from(&draft.name);
    let (encoding, saved_run) = match &origin {
        Origin::Level(_, encoding) => (*encoding, None),
        Origin::SavedRun(run) => (default(), Some(run.as_path())),
    };
    Output::create(path, saved_run.as_slice())?.finish(|out| out.write_all(&encoding.encode(&text)))?;

    let waker = world.resource::<Waker>().clone();
    let mut stage = world.resource_mut::<Stage>();
    stage.stored = level.clone();
    stage.set_origin(Origin::Level(Source::File(path.into()), encoding), &waker);
    stage.level.settings = level.settings;
    editor::change(world, |draft| draft.edit(Edit::Settings(Box::new(level.settings))));
    stage::adopt(world, level, Arc::new(grid));
    Ok(new_settings.map_or(String::new(), |settings| format!(", with {settings}")))
}
