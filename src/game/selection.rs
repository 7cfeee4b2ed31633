//! The selected cell, and its values over the run.

use std::time::Duration;

use bevy::prelude::*;

use super::Frame;
use super::simulation::{Stats, Table};
use super::task::{Latest, Waker};
use super::timeline::Timeline;
use crate::grid::State;
use crate::solve::Budget;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>().add_systems(Update, follow_cell.in_set(Frame::Background));
}

/// A cell's four values, by moment.
type Samples = Vec<(u64, [f64; 4])>;

#[derive(Resource, Default)]
pub struct Selection {
    pub state: Option<State>,
    /// Its past comes from a replay, and each frame adds the present.
    pub values: Samples,
    /// Asked by cell and timeline version.
    replay: Latest<(State, u64), Samples>,
    is_replay_taken: bool,
}

impl Selection {
    pub(super) fn select(&mut self, state: Option<State>) {
        *self = Self { state, ..default() };
    }

    pub(super) fn is_working(&self) -> bool {
        self.replay.is_working()
    }
}

fn follow_cell(
    selection: ResMut<Selection>,
    timeline: Res<Timeline>,
    table: Res<Table>,
    stats: Res<Stats>,
    waker: Res<Waker>,
) {
    let Selection { state: Some(state), values, replay, is_replay_taken } = selection.into_inner() else { return };
    let (state, key) = (*state, (*state, timeline.version));
    let latest = values.last().map_or(0, |sample| sample.0);
    if *is_replay_taken && stats.moment() > latest + 20 + latest / 10 {
        // Full speed has left a hole in the curve, which only a replay can fill.
        replay.forget();
    }
    replay.ask(key, Duration::from_millis(100), &waker, || {
        let history = timeline.history.clone();
        move |called_off| {
            let mut samples =
                history.replay_values(state, &mut Budget::unlimited().until(called_off)).unwrap_or_default();
            let replayed = samples.last().map_or(0, |sample| sample.0);
            samples.extend(history.snapshot_values(state).filter(|sample| sample.0 > replayed));
            samples
        }
    });
    let was_taken = std::mem::replace(is_replay_taken, replay.answer_to(&key).is_some());
    match replay.answer_to(&key) {
        Some(replayed) if !was_taken => {
            values.clone_from(replayed);
            values.extend(
                values
                    .last()
                    .is_some_and(|last| last.0 < stats.moment())
                    .then(|| (stats.moment(), table.values(state))),
            );
        }
        Some(_) if stats.moment() > latest + latest / 500 => values.push((stats.moment(), table.values(state))),
        _ => {}
    }
}
