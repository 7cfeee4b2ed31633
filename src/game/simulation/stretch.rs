//! Many steps at once, for full speed and for replay. The core's loop makes them, from the same functions that the
//! systems of a single step call.

use bevy::prelude::*;

use super::state::{LatestStep, RunMut};
use super::timeline::Timeline;
use crate::run::{Observer, Target, Watch};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ActiveWatch>();
}

/// Single updates in a stretch: about half a millisecond.
const UPDATES: u64 = 50_000;

/// What ends a stretch on the very step at which a stop fires.
#[derive(Resource, Default)]
pub(in crate::game) struct ActiveWatch(pub Option<Watch>);

pub(in crate::game) struct Stretch {
    /// Where the run is heading.
    pub target: Target,
    /// The episode at whose close it ends anyway, so that other features can look at the run there.
    pub last_episode: u64,
}

/// The learning system at full speed.
pub(in crate::game) fn train_stretch(
    In(Stretch { target, last_episode }): In<Stretch>,
    mut run: RunMut,
    mut timeline: ResMut<Timeline>,
    mut watch: ResMut<ActiveWatch>,
    mut latest: ResMut<LatestStep>,
) {
    let parts = &mut run.parts();
    // The watch holds the run against one map's answer, so a stretch ends where the map changes.
    let to_change = parts.world.next_change(parts.progress.steps()).map(|at_step| at_step - parts.progress.steps());
    let steps = (1 + UPDATES / parts.settings.effort()).min(to_change.unwrap_or(u64::MAX));
    let most = Target { moment: parts.progress.moment() + steps, episodes: last_episode };
    // Keeping a record is slower, so only the last part of the way has one.
    let almost = Target { moment: target.moment - 1, episodes: target.episodes - 1 };
    let is_recorded = watch.0.is_none() && almost.is_reached(parts.progress);
    latest.journal.begin();
    latest.is_unrecorded = !is_recorded;
    match &mut watch.0 {
        Some(watch) => timeline.history.advance(parts, target.or_sooner(most), watch),
        None if is_recorded => timeline.history.advance(parts, target.or_sooner(most), &mut latest.journal),
        None => timeline.history.advance(parts, almost.or_sooner(most), &mut ()),
    };
    timeline.catch_up(parts.progress);
}
