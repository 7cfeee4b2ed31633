//! The selected state, and its values over the run.

use bevy::prelude::*;

use super::background::{Background, JobSlot};
use super::frame::Frame;
use super::simulation::state::{Environment, QTable, RunBegan, Statistics, WorldChanged};
use super::simulation::timeline::{Branched, Timeline};
use crate::jobs::ReplayState;
use crate::mdp::{PerAction, State};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Selection::of(None))
        .add_observer(select)
        .add_observer(clear_on_new_map)
        .add_observer(replay_again::<RunBegan>)
        .add_observer(replay_again::<Branched>)
        .add_systems(Update, follow_values.in_set(Frame::Assess));
}

#[derive(Resource)]
pub struct Selection {
    pub state: Option<State>,
    /// Its action values by moment. The past comes from a replay, and each frame adds the present.
    pub values: Vec<(u64, PerAction)>,
    replay: JobSlot<ReplayState>,
}

#[derive(Event)]
pub(super) struct Select(pub Option<State>);

impl Selection {
    fn of(state: Option<State>) -> Self {
        Self { state, values: Vec::new(), replay: JobSlot::with_patience(100) }
    }
}

fn select(select: On<Select>, mut selection: ResMut<Selection>, environment: Res<Environment>) {
    *selection = Selection::of(select.0.filter(|&state| state < environment.states()));
}

fn clear_on_new_map(change: On<WorldChanged>, mut selection: ResMut<Selection>) {
    if change.is_renumbered {
        *selection = Selection::of(None);
    }
}

fn replay_again<E: Event>(_: On<E>, mut selection: ResMut<Selection>) {
    selection.replay.outdate();
}

fn follow_values(
    selection: ResMut<Selection>,
    timeline: Res<Timeline>,
    q: Res<QTable>,
    statistics: Res<Statistics>,
    mut background: Background,
) {
    let Selection { state: Some(state), values, replay } = selection.into_inner() else { return };
    let (state, now) = (*state, statistics.moment());
    if let Some(recorded) = timeline.history().origin().recording() {
        if values.is_empty() {
            *values = recorded.values_over_time(state);
        }
        return;
    }
    let latest = |values: &[(u64, _)]| values.last().map_or(0, |sample| sample.0);
    if let Some(replayed) = replay.collect(&mut background) {
        *values = replayed;
        let replayed_to = latest(values);
        values.extend(timeline.history().snapshot_values(state).filter(|sample| sample.0 > replayed_to));
        values.extend((now > latest(values)).then(|| (now, q.values(state).into())));
    } else if replay.pending().is_none() && !values.is_empty() {
        let latest = latest(values);
        if now > latest + 20 + latest / 10 {
            // Full speed has left a hole in the curve, which only a replay can fill.
            replay.outdate();
        } else if now > latest + latest / 500 {
            values.push((now, q.values(state).into()));
        }
    }
    replay.ask((), &background, || ReplayState { history: timeline.history().for_replay(), state });
}
