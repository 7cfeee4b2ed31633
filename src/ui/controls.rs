//! Everything that has a key. One table feeds the keyboard, the buttons and the help.

use crate::game::Command;
use crate::game::documents::requests::{FileCommand, Question};
use crate::game::editor::EditCommand;
use crate::game::lessons::requests::LessonCommand;
use crate::game::playback::PlaybackCommand;
use crate::game::speed::SpeedCommand;
use crate::game::tabs::Tab;
use crate::game::view::ViewCommand;
use crate::grid::Act;
use crate::layout::Grid;
use crate::picture::{Format, USUAL_WIDTH};

pub struct Binding {
    pub command: Command,
    /// The first is the one that tooltips name.
    pub keys: &'static [&'static str],
    pub button: &'static str,
    pub help: &'static str,
}

const fn bind(command: Command, keys: &'static [&'static str], button: &'static str, help: &'static str) -> Binding {
    Binding { command, keys, button, help }
}

const fn act(act: Act, keys: &'static [&'static str], button: &'static str, help: &'static str) -> Binding {
    bind(Command::Playback(PlaybackCommand::Act(act)), keys, button, help)
}

pub static BINDINGS: &[Binding] = &[
    bind(Command::Playback(PlaybackCommand::RunOrPause), &["Space"], "Run", "Run or pause"),
    bind(Command::Playback(PlaybackCommand::Step), &["N"], "Step", "One step forward"),
    bind(Command::Playback(PlaybackCommand::Back), &["B"], "Back", "One step back"),
    bind(Command::Playback(PlaybackCommand::EndOfEpisode), &["E"], "To end", "Go to the end of this episode"),
    bind(Command::Playback(PlaybackCommand::NextEpisode), &["R"], "Restart", "Cut this episode and begin the next"),
    bind(Command::Playback(PlaybackCommand::Reset), &["Shift+R"], "Forget", "Forget everything, and begin again"),
    act(Act::Up, &["Up"], "↑", "Go up yourself; the agent learns from it"),
    act(Act::Down, &["Down"], "↓", "Go down yourself"),
    act(Act::Left, &["Left"], "←", "Go left yourself"),
    act(Act::Right, &["Right"], "→", "Go right yourself"),
    // These four keys form a square on QWERTY, QWERTZ and AZERTY alike.
    act(Act::UpLeft, &["U"], "↖", "Go up and left yourself"),
    act(Act::UpRight, &["I"], "↗", "Go up and right yourself"),
    act(Act::DownLeft, &["J"], "↙", "Go down and left yourself"),
    act(Act::DownRight, &["K"], "↘", "Go down and right yourself"),
    act(Act::Stay, &["S"], "Stay", "Stay where you are"),
    act(Act::PickUp, &["T"], "Pick up", "Take the passenger aboard"),
    act(Act::DropOff, &["D"], "Drop off", "Drop the passenger off"),
    bind(Command::Speed(SpeedCommand::Faster), &["+", "="], "+", "Faster"),
    bind(Command::Speed(SpeedCommand::Slower), &["-"], "−", "Slower"),
    bind(Command::Speed(SpeedCommand::ToggleFull), &["F"], "Full", "Full speed on or off"),
    bind(Command::ShowLearned, &["G"], "Show what it learned", "Play a greedy episode, without learning"),
    bind(Command::GoToMistake(0), &["M"], "Mistake", "In a recording, go to the first mistake"),
    bind(Command::View(ViewCommand::NextView), &["V"], "Next view", "Change what the board shows"),
    bind(Command::View(ViewCommand::Fit), &["0", "Home"], "Fit", "Fit the board; the wheel zooms, and dragging pans"),
    bind(Command::View(ViewCommand::Picture(Format::Png, USUAL_WIDTH)), &["P"], "PNG", "Save the board as a PNG"),
    bind(
        Command::View(ViewCommand::Picture(Format::Svg, USUAL_WIDTH)),
        &["Shift+P"],
        "SVG",
        "Save the board as an SVG",
    ),
    bind(
        Command::View(ViewCommand::TogglePresenting),
        &["H"],
        "Present",
        "Hide the panel, and what gives the answer away",
    ),
    bind(Command::Switch(Tab::Learn), &["1"], "Learn", "Watch the agent learn"),
    bind(Command::Switch(Tab::Plan), &["2"], "Plan", "Watch value or policy iteration"),
    bind(Command::Switch(Tab::Compare), &["3"], "Compare", "Compare algorithms over many runs"),
    bind(Command::Switch(Tab::Edit), &["4"], "Edit", "Paint the level"),
    bind(
        Command::File(FileCommand::Ask(Question::WhatToOpen)),
        &["Ctrl+O"],
        "Open…",
        "Open a level, a lesson, a run or a table",
    ),
    bind(Command::File(FileCommand::SaveLevel), &["Ctrl+S"], "Save level", "Save the level"),
    bind(Command::Edit(EditCommand::Undo), &["Ctrl+Z"], "Undo", "Undo an edit"),
    bind(Command::Edit(EditCommand::Redo), &["Ctrl+Y", "Ctrl+Shift+Z"], "Redo", "Redo an edit"),
    bind(Command::Lesson(LessonCommand::Next), &["PageDown"], "Next", "In a lesson: the answer, or the next page"),
    bind(Command::Lesson(LessonCommand::Back), &["PageUp"], "Back", "In a lesson: go back"),
    bind(Command::View(ViewCommand::ToggleHelp), &["?", "F1"], "?", "Show all the keys"),
    bind(Command::View(ViewCommand::Escape), &["Esc"], "Deselect", "Close the help, or drop the selection"),
];

impl Binding {
    /// The binding of a key, named as in the table.
    pub fn of_key(key: &str) -> Option<&'static Self> {
        BINDINGS.iter().find(|binding| binding.keys.contains(&key))
    }

    pub fn of(command: &Command) -> &'static Self {
        BINDINGS.iter().find(|binding| binding.command == *command).expect("a command with a button is in the table")
    }

    /// Whether it means anything on a level, which may lack its action.
    pub fn is_offered(&self, grid: &Grid) -> bool {
        !matches!(self.command, Command::Playback(PlaybackCommand::Act(act)) if grid.action(act).is_none())
    }

    /// Whether holding its key repeats it.
    pub fn repeats(&self) -> bool {
        matches!(
            self.command,
            Command::Playback(PlaybackCommand::Step | PlaybackCommand::Back | PlaybackCommand::Act(_))
                | Command::Speed(SpeedCommand::Faster | SpeedCommand::Slower)
                | Command::Edit(_)
        )
    }
}
