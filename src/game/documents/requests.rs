//! What can be asked about files, by the user and of the user.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::experiment::Measure;
use crate::game::view::View;

#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileCommand {
    /// Leave the level, after asking about any unsaved edits.
    Leave(Departure),
    /// Save the level to its own file, or ask where if it has none.
    SaveLevel,
    Write(Document, PathBuf),
    Ask(Question),
    Answer(Reply),
    /// Answer the question of a path with the system's own dialog, which suggests this name.
    Browse(String),
    /// Throw away the edits that an earlier window left.
    DiscardRecovered,
    /// Put a link to what is on screen on the clipboard.
    CopyLink,
}

/// What to leave the level for.
#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Departure {
    /// A blank level, under Edit.
    New,
    /// A level, a lesson or a saved run. A policy or a Q-table is graded instead, and the level stays.
    Open(PathBuf),
    BuiltIn(String),
    /// A link, or just its fragment.
    Link(String),
    /// The page that a lesson is about to turn to.
    Lesson,
    /// The edits that an earlier window left.
    Recover,
    Quit,
}

impl Departure {
    /// For something that the user typed, dropped or picked.
    pub fn to(path: PathBuf) -> Self {
        let is_link = |text: &&str| text.starts_with('#') || (text.contains("://") && text.contains('#'));
        path.to_str().filter(is_link).map(|link| Self::Link(link.into())).unwrap_or(Self::Open(path))
    }
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

/// Something that only the user can decide.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    WhatToOpen,
    WhereToWrite(Document),
    /// There are unsaved edits, and the user asked for something that would lose them.
    SaveFirst,
    /// There are unsaved edits, and the file has changed too.
    WhichToKeep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    /// Save the edits, over whatever the file holds.
    SaveEdits,
    DiscardEdits,
    /// Go on editing.
    Cancel,
}

/// A file was written, or could not be.
#[derive(Event)]
pub(super) struct Written {
    pub path: PathBuf,
    /// A remark to add, or the cause of failure.
    pub outcome: Result<String, String>,
}
