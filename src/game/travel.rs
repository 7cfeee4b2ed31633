//! What the playback keys do to the run: step, go back, go to a moment, begin again.

use bevy::prelude::*;

use super::playback::{Pause, Playback, PlaybackCommand, SetPause};
use super::simulation::state::{Environment, Hyperparameters, RunBegan, Statistics};
use super::simulation::timeline::{Branched, Intervene, Rewind, Timeline};
use super::tabs::Tab;
use crate::run::{Intervention, Target};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PendingSeek>()
        .add_observer(move_through_run.run_if(in_state(Tab::Learn)))
        .add_observer(reset.run_if(in_state(Tab::Learn)))
        .add_observer(start_seek)
        .add_observer(cancel_seek::<SetPause>)
        .add_observer(cancel_seek::<Branched>)
        .add_systems(OnExit(Tab::Learn), |mut pending_seek: ResMut<PendingSeek>| pending_seek.0 = None);
}

/// Where the user has sent the run, until it gets there. That may take several frames.
#[derive(Resource, Default, Deref)]
pub struct PendingSeek(pub(super) Option<Seek>);

#[derive(Clone, Copy, Debug)]
pub struct Seek {
    /// The earliest moment on the way.
    pub from: u64,
    pub target: Target,
    pub mode: SeekMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeekMode {
    /// One step, through the systems.
    Step,
    /// From the nearest snapshot, at full speed.
    Replay,
    /// On from the present at full speed, unless a stop fires.
    UnderStops,
}

fn move_through_run(
    command: On<PlaybackCommand>,
    environment: Res<Environment>,
    pending_seek: Res<PendingSeek>,
    playback: Res<Playback>,
    statistics: Res<Statistics>,
    timeline: Res<Timeline>,
    mut commands: Commands,
) {
    let now = statistics.moment();
    // A key that is held down counts from where the last press is still heading.
    let heading_for = pending_seek.0.map(|seek| seek.target.moment).filter(|&moment| moment < u64::MAX);
    let (mode, target) = match (*command, heading_for) {
        (PlaybackCommand::Reset, _) if environment.recording().is_some() => (SeekMode::Replay, Target::moment(0)),
        (PlaybackCommand::RunOrPause | PlaybackCommand::Reset, _) => return,
        (PlaybackCommand::Act(act), _) if environment.grid().action(act).is_none() => return,
        (PlaybackCommand::NextEpisode, _) if statistics.shown().1 == 0 => return,
        (PlaybackCommand::Step, Some(moment)) => (SeekMode::Replay, Target::moment(moment + 1)),
        (PlaybackCommand::Step | PlaybackCommand::Act(_) | PlaybackCommand::NextEpisode, _) => {
            (SeekMode::Step, Target::moment(now + 1))
        }
        (PlaybackCommand::Back, _) => (
            SeekMode::Replay,
            Target::moment(heading_for.unwrap_or(now).saturating_sub(1).max(timeline.history().span().0)),
        ),
        (PlaybackCommand::EndOfEpisode, _) => (SeekMode::UnderStops, Target::episodes(statistics.episodes() + 1)),
        (PlaybackCommand::GoTo(target), _) => (SeekMode::Replay, target),
    };
    let intervention = match *command {
        PlaybackCommand::Act(act) => environment.grid().action(act).map(Intervention::Act),
        PlaybackCommand::NextEpisode => Some(Intervention::Restart),
        _ => None,
    };
    intervention.into_iter().for_each(|intervention| commands.trigger(Intervene(intervention)));
    let runs_on = *command == PlaybackCommand::NextEpisode && playback.is_running();
    commands.trigger(SetPause((!runs_on).then_some(Pause::Chosen)));
    commands.trigger(StartSeek { target: timeline.history().within_reach(target), mode });
}

fn reset(
    command: On<PlaybackCommand>,
    environment: Res<Environment>,
    hyperparameters: Res<Hyperparameters>,
    mut commands: Commands,
) {
    if *command == PlaybackCommand::Reset && environment.recording().is_none() {
        commands.trigger(RunBegan::reset(&environment, **hyperparameters));
    }
}

/// Sends the run to a place on its timeline.
#[derive(Event)]
pub(super) struct StartSeek {
    pub target: Target,
    pub mode: SeekMode,
}

fn start_seek(
    start: On<StartSeek>,
    mut pending_seek: ResMut<PendingSeek>,
    statistics: Res<Statistics>,
    mut commands: Commands,
) {
    pending_seek.0 = Some(Seek { from: statistics.moment(), target: start.target, mode: start.mode });
    if start.mode == SeekMode::Replay {
        commands.trigger(Rewind(start.target));
    }
}

fn cancel_seek<E: Event>(_: On<E>, mut pending_seek: ResMut<PendingSeek>) {
    pending_seek.0 = None;
}
