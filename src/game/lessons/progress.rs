//! How far each lesson was taken, remembered from one day to the next; and the offer of the first.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::requests::{Bookmark, LessonCommand};
use super::state::Turned;
use crate::game::level::OpenLevel;
use crate::game::notice::Notice;
use crate::lesson::{LessonFile, builtin};
use crate::platform::storage::Storage;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(LessonProgress::stored(app.world().resource::<Storage>()).unwrap_or_default())
        .add_observer(offer)
        .add_observer(note_page)
        .add_observer(|_: On<OpenLevel>, mut progress: ResMut<LessonProgress>| progress.is_offering = false);
}

/// A stored format: only add fields with defaults.
#[derive(Resource, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonProgress {
    has_declined: bool,
    /// By title, so that a lesson is the same one from a file and from a link.
    lessons: BTreeMap<String, Reached>,
    #[serde(skip)]
    pub is_offering: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reached {
    /// The page to go on from, from 0.
    pub page: usize,
    pub is_finished: bool,
}

impl LessonProgress {
    /// A built-in lesson that was left halfway, and never finished.
    pub fn unfinished(&self) -> Option<&'static builtin::BuiltIn> {
        builtin::ALL.iter().find(|lesson| self.of(&lesson.title).is_some_and(|it| it.page > 0 && !it.is_finished))
    }

    /// A missing or damaged file just means that nothing was begun.
    fn stored(storage: &Storage) -> Option<Self> {
        ron::from_str(&storage.lesson_progress()?).ok()
    }

    pub fn of(&self, title: &str) -> Option<Reached> {
        self.lessons.get(title).copied()
    }

    /// Opens a built-in lesson where it was left.
    pub fn resume(&self, lesson: &builtin::BuiltIn) -> LessonCommand {
        let file = LessonFile { name: lesson.name.into(), text: lesson.text.into() };
        LessonCommand::Open(Bookmark { file, page: self.of(&lesson.title).unwrap_or_default().page })
    }

    /// Makes a change to what is stored, which another window may have added to.
    fn change(&mut self, storage: &Storage, commands: &mut Commands, change: impl FnOnce(&mut Self)) {
        if let Some(stored) = Self::stored(storage) {
            self.has_declined |= stored.has_declined;
            self.lessons.extend(stored.lessons);
        }
        change(self);
        self.is_offering = false;
        if let Err(cause) = ron::to_string(self).map_err(Into::into).and_then(|it| storage.keep_lesson_progress(&it)) {
            // It is no error, which would stand in the way on every page.
            commands.trigger(Notice::success(&format!("Your place in the lessons will not be remembered: {cause}")));
        }
    }
}

fn offer(
    command: On<LessonCommand>,
    mut progress: ResMut<LessonProgress>,
    storage: Res<Storage>,
    mut commands: Commands,
) {
    match *command {
        LessonCommand::Offer => {
            progress.is_offering =
                !progress.has_declined && (progress.lessons.is_empty() || progress.unfinished().is_some());
        }
        LessonCommand::DeclineOffer => progress.change(&storage, &mut commands, |it| it.has_declined = true),
        _ => {}
    }
}

fn note_page(turned: On<Turned>, mut progress: ResMut<LessonProgress>, storage: Res<Storage>, mut commands: Commands) {
    let sitting = &turned.0;
    progress.change(&storage, &mut commands, |progress| {
        let reached = progress.lessons.entry(sitting.played.title.clone()).or_default();
        reached.page = if sitting.is_at_end() { 0 } else { sitting.index };
        reached.is_finished |= sitting.is_at_end();
    });
}
