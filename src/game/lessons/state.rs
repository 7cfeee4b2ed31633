//! The lesson that is being taken.

use std::sync::Arc;

use bevy::prelude::*;

use super::requests::Bookmark;
use crate::game::level::OpenLevel;
use crate::lesson::{Ask, LessonFile, Page, Played, Question, Scene, Verdict};

pub(in crate::game) fn plugin(app: &mut App) {
    app.init_resource::<OpenLesson>().add_observer(|_: On<OpenLevel>, mut open: ResMut<OpenLesson>| open.0 = None);
}

/// Opening any other level closes it.
#[derive(Resource, Default, Deref)]
pub struct OpenLesson(pub(in crate::game) Option<Sitting>);

/// Where the student is in a lesson.
#[derive(Clone)]
pub struct Sitting {
    pub file: Arc<LessonFile>,
    pub played: Arc<Played>,
    /// From 0.
    pub index: usize,
    pub is_answered: bool,
    /// How the student did, unless the answer was only asked for.
    pub verdict: Option<Verdict>,
    /// Why the latest guess could not be read.
    pub complaint: Option<String>,
}

/// A page, or its answer, has come on screen.
#[derive(Event)]
pub(in crate::game) struct Turned(pub Sitting);

impl OpenLesson {
    /// What a prediction is wanted of, while one is.
    pub fn prediction(&self) -> Option<&Ask> {
        Some(&self.0.as_ref()?.open_question()?.ask).filter(|ask| !matches!(ask, Ask::Do(_)))
    }
}

impl Sitting {
    /// At the top of a page, or of the last one if there are fewer.
    pub(in crate::game) fn new(file: Arc<LessonFile>, played: Arc<Played>, index: usize) -> Self {
        let index = index.min(played.pages.len() - 1);
        Self { file, played, index, is_answered: false, verdict: None, complaint: None }
    }

    pub(in crate::game) fn at(&self, index: usize) -> Self {
        Self::new(self.file.clone(), self.played.clone(), index)
    }

    pub(in crate::game) fn answered(&self, verdict: Option<Verdict>) -> Self {
        Self { is_answered: true, verdict, ..self.at(self.index) }
    }

    pub fn page(&self) -> &Page {
        &self.played.pages[self.index]
    }

    pub fn open_question(&self) -> Option<&Question> {
        self.page().question.as_ref().filter(|_| !self.is_answered)
    }

    /// The answer, once it is shown.
    pub fn answer(&self) -> Option<&str> {
        self.page().question.as_ref().filter(|_| self.is_answered).map(|question| question.answer.as_str())
    }

    pub fn scene(&self) -> &Scene {
        let answered = self.page().question.as_ref().filter(|_| self.is_answered);
        answered.map_or(&self.page().scene, |question| &question.scene)
    }

    pub fn is_at_end(&self) -> bool {
        self.index + 1 == self.played.pages.len() && self.open_question().is_none()
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { file: LessonFile::clone(&self.file), page: self.index }
    }
}
