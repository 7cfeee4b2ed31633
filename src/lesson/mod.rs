//! Lessons: files of short pages, each of which sets a scene, says something about it, and may ask a question.
//!
//! [`LessonFile::play`] is the one interpreter. It yields finished texts and scenes of plain data, which the window
//! only shows.

pub mod builtin;
mod command;
mod expression;
mod file;
mod format;
mod guess;
mod play;
mod played;
mod reading;
mod stage;
mod written;

pub use file::LessonFile;
pub use guess::{Guess, Verdict};
pub use played::{Ask, Page, Part, Played, Pointer, Question, Scene};
pub use reading::{Goal, Reading};
