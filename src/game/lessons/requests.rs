//! What can be asked of a lesson.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::lesson::{Guess, LessonFile};

#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LessonCommand {
    Open(Bookmark),
    /// Show the answer if a question is open, and else the next page.
    Next,
    Back,
    Guess(Guess),
    /// Put the lesson away, and leave its scene to play with.
    Close,
    /// Offer the first lesson if none was begun, or one that was left halfway, unless an offer was declined.
    Offer,
    DeclineOffer,
}

/// A lesson, and a page of it from 0. Links hold this, so it is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    pub file: LessonFile,
    pub page: usize,
}

/// Opens a lesson that came in a link. The user was asked about unsaved edits before the link was read.
#[derive(Event)]
pub(in crate::game) struct OpenLinkedLesson(pub Bookmark);

impl LessonCommand {
    /// Opens a lesson at its first page.
    pub fn begin(file: LessonFile) -> Self {
        Self::Open(Bookmark { file, page: 0 })
    }
}
