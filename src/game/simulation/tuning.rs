//! Changing the settings in force.

use bevy::prelude::*;

use super::state::{Environment, Hyperparameters, RunBegan, Statistics};
use super::timeline::Timeline;
use crate::learn::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(tune);
}

/// Puts settings in force. A new algorithm, seed, initial value or way with ties begins the run again.
#[derive(Event)]
pub(in crate::game) struct Tune(pub Settings);

/// The run is to pause after another episode. That is no part of its history.
#[derive(Event)]
pub(in crate::game) struct EpisodesChanged;

fn tune(
    tune: On<Tune>,
    mut hyperparameters: ResMut<Hyperparameters>,
    mut timeline: ResMut<Timeline>,
    statistics: Res<Statistics>,
    environment: Res<Environment>,
    mut commands: Commands,
) {
    let (before, after) = (hyperparameters.0, tune.0);
    // Only an edit of the level can tune a recording, and that leaves it.
    if !before.continues_as(&after) || (environment.recording().is_some() && before != after) {
        return commands.trigger(RunBegan::reset(&environment, after));
    }
    hyperparameters.0 = after;
    if !before.learns_as(&after) {
        let has_left_future = timeline.history.retune(&statistics, after);
        commands.trigger(timeline.branched(has_left_future));
    }
    if before.episodes != after.episodes {
        commands.trigger(EpisodesChanged);
    }
}
