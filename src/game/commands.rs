//! Everything that the user can ask of the game. Keys, buttons and tests all write the same messages.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::advance;
use super::comparison::{DebugRun, Design};
use super::demo::ShowLearned;
use super::documents::requests::FileCommand;
use super::editor::EditCommand;
use super::frame::Frame;
use super::lessons::requests::LessonCommand;
use super::level::KeepTable;
use super::notice::{DismissNotice, Notice};
use super::planning::{PlanBy, PlanWith};
use super::playback::PlaybackCommand;
use super::preferences::{Prefer, Preferences};
use super::recording::GoToMistake;
use super::remedies::ApplyRemedy;
use super::selection::Select;
use super::simulation::state::Environment;
use super::simulation::tuning::Tune;
use super::speed::SpeedCommand;
use super::stops::SetStops;
use super::submission::{CloseSubmission, Predict};
use super::tabs::{Panel, SwitchPanel, SwitchTab, Tab};
use super::view::ViewCommand;
use crate::findings::Change;
use crate::learn::Settings;
use crate::run::Breakpoints;
use crate::solve::{Method, PlanOptions};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Command>().add_systems(Update, carry_out.in_set(Frame::Commands));
}

#[derive(Message, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Playback(PlaybackCommand),
    Speed(SpeedCommand),
    /// Change settings. A new algorithm, seed or initial value begins the run again.
    Tune(Box<Settings>),
    /// Begin a run with these settings, under Learn.
    DebugRun(Box<Settings>),
    /// Make the change that a finding offers.
    Apply(Change),
    SetStops(Breakpoints),
    Select(Option<usize>),
    /// Play a greedy episode, or stop playing one.
    ShowLearned,
    KeepTable(bool),
    Switch(Tab),
    ShowPanel(Panel),
    View(ViewCommand),
    Prefer(Preferences),
    PlanBy(Method),
    PlanWith(PlanOptions),
    Design(Design),
    Edit(EditCommand),
    File(FileCommand),
    Lesson(LessonCommand),
    /// Put away the policy or Q-table that was opened.
    CloseSubmission,
    /// Begin a run that predicts the values of the opened file's policy, or of the random one.
    Predict {
        follows_file: bool,
    },
    /// Go to the mistake of a recording that has so many before it.
    GoToMistake(usize),
    Notify(Notice),
    DismissNotice,
}

/// Each command has its whole effect, a change of tab too, before the next is looked at. Those that it gives rise to
/// follow in the same frame, so that no frame shows a link or a lesson's page half opened.
fn carry_out(world: &mut World) -> Result {
    while !world.resource::<Messages<Command>>().is_empty() {
        for command in Vec::from_iter(world.resource_mut::<Messages<Command>>().drain()) {
            let is_refused = command.branches() && world.resource::<Environment>().recording().is_some();
            let command = if is_refused { Command::Notify(Notice::success(Command::REFUSAL)) } else { command };
            command.trigger(&mut world.commands());
            world.flush();
            world.run_schedule(StateTransition);
            advance::follow_command(world)?;
        }
    }
    Ok(())
}

impl Command {
    /// What a recording answers to a command that [branches](Self::branches).
    pub const REFUSAL: &str = "This is a recording, so its steps and settings cannot be changed.";

    /// Whether it changes the steps that the run takes.
    pub fn branches(&self) -> bool {
        matches!(
            self,
            Self::Playback(PlaybackCommand::Act(_) | PlaybackCommand::NextEpisode) | Self::Tune(_) | Self::Apply(_)
        )
    }

    /// Triggers the event that the features observe.
    fn trigger(self, commands: &mut Commands) {
        if !matches!(self, Self::View(_) | Self::ShowPanel(_) | Self::Edit(EditCommand::EndGesture)) {
            // A notice is stale once the user has moved on.
            commands.trigger(DismissNotice);
        }
        match self {
            Self::Playback(command) => commands.trigger(command),
            Self::Speed(command) => commands.trigger(command),
            Self::Tune(settings) => commands.trigger(Tune(*settings)),
            Self::DebugRun(settings) => commands.trigger(DebugRun(*settings)),
            Self::Apply(change) => commands.trigger(ApplyRemedy(change)),
            Self::SetStops(breakpoints) => commands.trigger(SetStops(breakpoints)),
            Self::Select(state) => commands.trigger(Select(state)),
            Self::ShowLearned => commands.trigger(ShowLearned),
            Self::KeepTable(keep) => commands.trigger(KeepTable(keep)),
            Self::Switch(tab) => commands.trigger(SwitchTab(tab)),
            Self::ShowPanel(panel) => commands.trigger(SwitchPanel(panel)),
            Self::View(command) => commands.trigger(command),
            Self::Prefer(preferences) => commands.trigger(Prefer(preferences)),
            Self::PlanBy(method) => commands.trigger(PlanBy(method)),
            Self::PlanWith(options) => commands.trigger(PlanWith(options)),
            Self::Design(design) => commands.trigger(design),
            Self::Edit(command) => commands.trigger(command),
            Self::Lesson(command) => commands.trigger(command),
            Self::File(command) => commands.trigger(command),
            Self::Predict { follows_file } => commands.trigger(Predict { follows_file }),
            Self::CloseSubmission => commands.trigger(CloseSubmission),
            Self::GoToMistake(index) => commands.trigger(GoToMistake(index)),
            Self::Notify(notice) => commands.trigger(notice),
            Self::DismissNotice => {}
        }
    }
}
