//! Everything that has a key. One table feeds the keyboard, the buttons and the help.

use super::scene::Scene;
use super::screen::Screen;
use crate::game::commands::Transport;
use crate::game::documents::FileCommand;
use crate::game::documents::Question::WhatToOpen;
use crate::game::editor::EditCommand;
use crate::game::{Command, Mode};
use crate::grid::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Move(Transport),
    Act(Action),
    Faster,
    Slower,
    FullSpeed,
    ShowLearned,
    NextView,
    Fit,
    Picture,
    Switch(Mode),
    Open,
    Save,
    Undo,
    Redo,
    Help,
    Dismiss,
}

pub struct Binding {
    pub control: Control,
    /// The first is the one that tooltips name.
    pub keys: &'static [&'static str],
    pub button: &'static str,
    pub help: &'static str,
}

const fn bind(control: Control, keys: &'static [&'static str], button: &'static str, help: &'static str) -> Binding {
    Binding { control, keys, button, help }
}

pub static BINDINGS: &[Binding] = &[
    bind(Control::Move(Transport::RunOrPause), &["Space"], "Run", "Run or pause"),
    bind(Control::Move(Transport::Step), &["N"], "Step", "One step forward"),
    bind(Control::Move(Transport::Back), &["B"], "Back", "One step back"),
    bind(Control::Move(Transport::EndOfEpisode), &["E"], "To end", "Go to the end of this episode"),
    bind(Control::Move(Transport::NextEpisode), &["R"], "Restart", "Cut this episode and begin the next"),
    bind(Control::Move(Transport::Reset), &["Shift+R"], "Forget", "Forget everything, and begin again"),
    bind(Control::Act(Action::Up), &["Up"], "↑", "Go up yourself; the agent learns from it"),
    bind(Control::Act(Action::Down), &["Down"], "↓", "Go down yourself"),
    bind(Control::Act(Action::Left), &["Left"], "←", "Go left yourself"),
    bind(Control::Act(Action::Right), &["Right"], "→", "Go right yourself"),
    bind(Control::Faster, &["+", "="], "+", "Faster"),
    bind(Control::Slower, &["-"], "−", "Slower"),
    bind(Control::FullSpeed, &["F"], "Full", "Full speed on or off"),
    bind(Control::ShowLearned, &["G"], "Show what it learned", "Play a greedy episode, without learning"),
    bind(Control::NextView, &["V"], "Next view", "Change what the board shows"),
    bind(Control::Fit, &["0", "Home"], "Fit", "Fit the board; the wheel zooms, and dragging pans"),
    bind(Control::Picture, &["P"], "Board as PNG", "Save a picture of the board"),
    bind(Control::Switch(Mode::Learn), &["1"], "Learn", "Watch the agent learn"),
    bind(Control::Switch(Mode::Plan), &["2"], "Plan", "Watch value or policy iteration"),
    bind(Control::Switch(Mode::Compare), &["3"], "Compare", "Compare algorithms over many runs"),
    bind(Control::Switch(Mode::Edit), &["4"], "Edit", "Paint the level"),
    bind(Control::Open, &["Ctrl+O"], "Open…", "Open a level or a saved run"),
    bind(Control::Save, &["Ctrl+S"], "Save level", "Save the level"),
    bind(Control::Undo, &["Ctrl+Z"], "Undo", "Undo an edit"),
    bind(Control::Redo, &["Ctrl+Y", "Ctrl+Shift+Z"], "Redo", "Redo an edit"),
    bind(Control::Help, &["?", "F1"], "?", "Show all the keys"),
    bind(Control::Dismiss, &["Esc"], "Deselect", "Close the help, or drop the selection"),
];

impl Control {
    /// The control of a key, named as in the table.
    pub fn of_key(key: &str) -> Option<Self> {
        BINDINGS.iter().find(|binding| binding.keys.contains(&key)).map(|binding| binding.control)
    }

    pub(super) fn binding(self) -> &'static Binding {
        BINDINGS.iter().find(|binding| binding.control == self).expect("every control is in the table")
    }

    /// Whether holding its key repeats it.
    pub(super) fn repeats(self) -> bool {
        matches!(
            self,
            Self::Move(Transport::Step | Transport::Back)
                | Self::Act(_)
                | Self::Faster
                | Self::Slower
                | Self::Undo
                | Self::Redo
        )
    }

    /// Does what is only about looking, and returns what is for the game to do.
    pub(super) fn perform(self, scene: &Scene, screen: &mut Screen) -> Option<Command> {
        match self {
            Self::Move(transport) => return Some(Command::Transport(transport)),
            Self::Act(action) => return Some(Command::Act(action)),
            Self::Faster => return Some(Command::Faster),
            Self::Slower => return Some(Command::Slower),
            Self::FullSpeed => return Some(Command::FullSpeed),
            Self::ShowLearned => return Some(Command::ShowLearned),
            Self::Switch(mode) => return Some(Command::Switch(mode)),
            Self::Open => return Some(Command::File(FileCommand::Ask(WhatToOpen))),
            Self::Save => return Some(Command::File(FileCommand::SaveLevel)),
            Self::Undo => return Some(Command::Edit(EditCommand::Undo)),
            Self::Redo => return Some(Command::Edit(EditCommand::Redo)),
            Self::Dismiss if !screen.shows_help => return Some(Command::Select(None)),
            Self::Help | Self::Dismiss => screen.shows_help ^= true,
            Self::Fit => screen.viewport.fit(),
            Self::Picture => screen.wants_picture = scene.mode != Mode::Compare,
            Self::NextView => {
                let views = scene.views();
                screen.view = views.iter().skip_while(|&&view| view != screen.view).nth(1).copied().unwrap_or_default();
            }
        }
        None
    }
}
