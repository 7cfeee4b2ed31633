//! Whether time passes, and if not, why.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::simulation::state::{Beginning, Hyperparameters, RunBegan, Statistics};
use super::simulation::tuning::EpisodesChanged;
use super::tabs::Tab;
use crate::grid::Act;
use crate::run::{Fired, Progress, Target};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Playback>()
        .add_observer(set_pause)
        .add_observer(run_or_pause.run_if(in_state(Tab::Learn).or_else(in_state(Tab::Plan))))
        .add_observer(follow_new_run)
        .add_observer(follow_episodes);
    for (exited, entered) in Tab::ALL.into_iter().flat_map(|exited| Tab::ALL.map(|entered| (exited, entered))) {
        app.add_systems(OnTransition { exited, entered }, pause_if_running.run_if(move || exited != entered));
    }
}

/// Moves through a run, or through a plan.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlaybackCommand {
    RunOrPause,
    Step,
    Back,
    EndOfEpisode,
    NextEpisode,
    Reset,
    /// Take this action yourself, if the level has it.
    Act(Act),
    GoTo(Target),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Chosen,
    /// The run has done its episodes.
    Finished,
    Breakpoint(Fired),
}

#[derive(Resource, Default)]
pub struct Playback {
    pub pause: Option<Pause>,
}

/// Pauses for this reason, or with none, runs.
#[derive(Event)]
pub(super) struct SetPause(pub Option<Pause>);

impl Playback {
    pub fn is_running(&self) -> bool {
        self.pause.is_none()
    }
}

impl Pause {
    /// The reason to give where the user has brought the run.
    pub(super) fn at(progress: &Progress, last_episode: u64) -> Self {
        let is_finished = progress.just_closed().map_or(last_episode == 0, |closed| closed.number == last_episode);
        if is_finished { Self::Finished } else { Self::Chosen }
    }
}

fn set_pause(set: On<SetPause>, mut playback: ResMut<Playback>) {
    playback.pause = set.0;
}

fn run_or_pause(command: On<PlaybackCommand>, playback: Res<Playback>, mut commands: Commands) {
    if *command == PlaybackCommand::RunOrPause {
        commands.trigger(SetPause(playback.is_running().then_some(Pause::Chosen)));
    }
}

fn pause_if_running(playback: Res<Playback>, mut commands: Commands) {
    if playback.is_running() {
        commands.trigger(SetPause(Some(Pause::Chosen)));
    }
}

/// It goes on running or stays paused, except that a new level resumes a run that had only finished.
fn follow_new_run(began: On<RunBegan>, playback: Res<Playback>, tab: Res<State<Tab>>, mut commands: Commands) {
    let pause = Pause::at(began.run.progress(), began.run.settings().episodes);
    let resumes = playback.pause == Some(Pause::Finished) && began.cause != Beginning::Reset && *tab == Tab::Learn;
    let runs =
        (playback.is_running() || resumes) && pause != Pause::Finished && began.cause != Beginning::SavedRunOpened;
    commands.trigger(SetPause((!runs).then_some(pause)));
}

fn follow_episodes(
    _: On<EpisodesChanged>,
    playback: Res<Playback>,
    hyperparameters: Res<Hyperparameters>,
    statistics: Res<Statistics>,
    tab: Res<State<Tab>>,
    mut commands: Commands,
) {
    if statistics.episodes() >= hyperparameters.episodes {
        commands.trigger(SetPause(Some(Pause::Finished)));
    } else if playback.pause == Some(Pause::Finished) {
        commands.trigger(SetPause((*tab != Tab::Learn).then_some(Pause::Chosen)));
    }
}
