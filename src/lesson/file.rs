//! A lesson as it travels: one text, from a file, a link or the program itself.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::format::Script;
use super::{Played, Reading, builtin, play};
use crate::level::tokens::tokens;
use crate::level::{LevelError, Source};
use crate::solve::Budget;
use crate::words::nearest;

/// The text of a lesson.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LessonFile {
    /// What errors call it.
    pub name: String,
    /// All that it holds.
    pub text: String,
}

impl LessonFile {
    /// The file at this path, or else the built-in lesson of this name.
    pub fn find(file_or_name: &Path) -> Result<Self, LevelError> {
        match Self::built_in(&file_or_name.to_string_lossy()) {
            Ok(built_in) if !file_or_name.is_file() => Ok(built_in),
            _ if file_or_name.try_exists().unwrap_or(true) => {
                Self::from_bytes(file_or_name, &Source::File(file_or_name.into()).read()?)
            }
            unknown => unknown,
        }
    }

    /// The built-in lesson of this name.
    pub fn built_in(name: &str) -> Result<Self, LevelError> {
        let names = || builtin::ALL.iter().map(|lesson| lesson.name);
        builtin::named(name).map(|lesson| Self { name: name.into(), text: lesson.text.into() }).ok_or_else(|| {
            let help = match nearest(name, names()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the built-in lessons are {}", Vec::from_iter(names()).join(", ")),
            };
            LevelError::placeless(format!("{name}: no such file or built-in lesson"), Some(help))
        })
    }

    /// The text in bytes that were read from a path.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, LevelError> {
        Ok(Self { name: path.display().to_string(), text: Source::File(path.into()).text_in(bytes)? })
    }

    /// Whether it is meant as a lesson and not as a level, even if it has mistakes.
    pub fn is_meant(&self) -> bool {
        let words = || tokens(&self.text).map(|token| &self.text[token]);
        words().zip(words().skip(1)).any(|pair| matches!(pair, ("pages" | "scene", ":")))
    }

    /// Plays the lesson through. Returns its pages, up to any mistake that stops it, and each false claim and mistake.
    pub fn play(&self, budget: &mut Budget) -> (Played, Vec<LevelError>) {
        self.play_watched(budget, &mut |_| {})
    }

    /// The same, and shows `watch` the run behind each scene.
    pub fn play_watched(&self, budget: &mut Budget, watch: &mut dyn FnMut(Reading)) -> (Played, Vec<LevelError>) {
        let (played, problems) = match Script::read(&self.text) {
            Ok(script) => budget.within(play::MOST_WORK, |budget| play::play(&script, budget, watch)),
            Err(problem) => (Played::default(), vec![problem]),
        };
        (played, problems.into_iter().map(|problem| problem.in_file(&self.name, &self.text)).collect())
    }
}
