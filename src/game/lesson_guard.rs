//! Keeps the run still while a prediction is open, so that no key gives the answer away.

use super::commands::Command;
use super::editor::EditCommand;
use super::lessons::requests::LessonCommand;
use super::lessons::state::OpenLesson;
use super::notice::Notice;
use super::playback::PlaybackCommand;
use super::view::ViewCommand;
use crate::lesson::{Ask, Guess};

/// What a key or a click means now.
pub fn heed(lesson: &OpenLesson, command: Command) -> Command {
    match (lesson.prediction(), command) {
        (Some(Ask::Action(_)), Command::Playback(PlaybackCommand::Act(act))) => {
            Command::Lesson(LessonCommand::Guess(Guess::Action(act)))
        }
        (Some(_), command) if !is_harmless(&command) => {
            Command::Notify(Notice::success("The run waits for your prediction. Make a guess, or press Show me."))
        }
        (_, command) => command,
    }
}

fn is_harmless(command: &Command) -> bool {
    matches!(
        command,
        Command::Lesson(_)
            | Command::File(_)
            | Command::Prefer(_)
            | Command::Speed(_)
            | Command::Notify(_)
            | Command::DismissNotice
            | Command::Edit(EditCommand::EndGesture)
            | Command::View(
                ViewCommand::Fit
                    | ViewCommand::Picture(..)
                    | ViewCommand::TogglePresenting
                    | ViewCommand::ToggleHelp
                    | ViewCommand::Escape
            )
    )
}
