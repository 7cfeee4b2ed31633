//! What the transport's keys do to the run: step, go back, go to a moment, begin again.

use bevy::prelude::*;

use super::playback::{Pause, Playback, SetPause, Transport};
use super::simulation::state::{Environment, Hyperparameters, RunBegan, Statistics};
use super::simulation::timeline::{Branched, Intervene, Rewind, Timeline};
use super::tabs::Tab;
use crate::run::{Intervention, Target};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Journey>()
        .add_observer(move_through_run.run_if(in_state(Tab::Learn)))
        .add_observer(reset.run_if(in_state(Tab::Learn)))
        .add_observer(set_out)
        .add_observer(call_off::<SetPause>)
        .add_observer(call_off::<Branched>)
        .add_systems(OnExit(Tab::Learn), |mut journey: ResMut<Journey>| journey.0 = None);
}

/// Where the user has sent the run, until it gets there. That may take several frames.
#[derive(Resource, Default, Deref)]
pub struct Journey(pub(super) Option<Seek>);

#[derive(Clone, Copy, Debug)]
pub struct Seek {
    /// The earliest moment on the way.
    pub from: u64,
    pub target: Target,
    pub way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// One step, through the systems.
    Step,
    /// From the nearest snapshot, at full speed.
    Replay,
    /// On from the present at full speed, unless a stop fires.
    UnderStops,
}

fn move_through_run(
    transport: On<Transport>,
    environment: Res<Environment>,
    journey: Res<Journey>,
    playback: Res<Playback>,
    statistics: Res<Statistics>,
    timeline: Res<Timeline>,
    mut commands: Commands,
) {
    let now = statistics.moment();
    // A key that is held down counts from where the last press is still heading.
    let heading_for = journey.0.map(|seek| seek.target.moment).filter(|&moment| moment < u64::MAX);
    let (way, target) = match (*transport, heading_for) {
        (Transport::RunOrPause | Transport::Reset, _) => return,
        (Transport::NextEpisode, _) if statistics.shown().1 == 0 => return,
        (Transport::Step, Some(moment)) => (Way::Replay, Target::moment(moment + 1)),
        (Transport::Step | Transport::Act(_) | Transport::NextEpisode, _) => (Way::Step, Target::moment(now + 1)),
        (Transport::Back, _) => {
            (Way::Replay, Target::moment(heading_for.unwrap_or(now).saturating_sub(1).max(timeline.history().span().0)))
        }
        (Transport::EndOfEpisode, _) => (Way::UnderStops, Target::episodes(statistics.episodes() + 1)),
        (Transport::GoTo(target), _) => (Way::Replay, target),
    };
    match *transport {
        Transport::Act(direction) => {
            commands.trigger(Intervene(Intervention::Act(environment.grid().action(direction))))
        }
        Transport::NextEpisode => commands.trigger(Intervene(Intervention::Restart)),
        _ => {}
    }
    let runs_on = *transport == Transport::NextEpisode && playback.is_running();
    commands.trigger(SetPause((!runs_on).then_some(Pause::Chosen)));
    commands.trigger(Travel { target, way });
}

fn reset(
    transport: On<Transport>,
    environment: Res<Environment>,
    hyperparameters: Res<Hyperparameters>,
    mut commands: Commands,
) {
    if *transport == Transport::Reset {
        commands.trigger(RunBegan::reset(&environment, **hyperparameters));
    }
}

/// Sends the run to a place on its timeline.
#[derive(Event)]
pub(super) struct Travel {
    pub target: Target,
    pub way: Way,
}

fn set_out(travel: On<Travel>, mut journey: ResMut<Journey>, statistics: Res<Statistics>, mut commands: Commands) {
    journey.0 = Some(Seek { from: statistics.moment(), target: travel.target, way: travel.way });
    if travel.way == Way::Replay {
        commands.trigger(Rewind(travel.target));
    }
}

fn call_off<E: Event>(_: On<E>, mut journey: ResMut<Journey>) {
    journey.0 = None;
}
