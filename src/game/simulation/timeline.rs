//! The run's history: recording it, going back in it, and branching off it.

use bevy::prelude::*;

use super::state::{Hyperparameters, LatestStep, RunBegan, RunMut, RunState, Statistics};
use crate::learn::Settings;
use crate::run::{History, Intervention, Progress, Target};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(begin_timeline).add_observer(rewind).add_observer(intervene).add_observer(import);
}

#[derive(Resource)]
pub struct Timeline {
    pub(super) history: History,
    /// The statistics at the latest moment reached, while the present is earlier.
    future: Option<Progress>,
}

/// Restores the snapshot from which the target is soonest reached.
#[derive(Event)]
pub(in crate::game) struct Rewind(pub Target);

/// Makes the next step the user's.
#[derive(Event)]
pub(in crate::game) struct Intervene(pub Intervention);

/// Lays down what another user did, on a timeline that has just begun.
#[derive(Event)]
pub(in crate::game) struct ImportHistory {
    pub interventions: Vec<(u64, Intervention)>,
    /// Each with the moment from which it holds, and the episodes closed by then.
    pub settings: Vec<(u64, u64, Settings)>,
}

/// The run has gone forward, by a step or by a stretch.
#[derive(Event)]
pub(in crate::game) struct Advanced;

/// From here on, the same moments may hold other states.
#[derive(Event)]
pub struct Branched {
    /// The statistics of the future that was left behind, if the present was in the past.
    pub abandoned: Option<Progress>,
}

impl Timeline {
    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn is_in_past(&self) -> bool {
        self.future.is_some()
    }

    /// The statistics at the latest moment reached.
    pub fn furthest<'a>(&'a self, present: &'a Progress) -> &'a Progress {
        self.future.as_ref().unwrap_or(present)
    }

    pub(super) fn catch_up(&mut self, present: &Progress) {
        self.future.take_if(|future| future.moment() <= present.moment());
    }

    pub(super) fn branched(&mut self, has_left_future: bool) -> Branched {
        Branched { abandoned: self.future.take_if(|_| has_left_future) }
    }
}

fn begin_timeline(began: On<RunBegan>, mut commands: Commands) {
    let future = began.run.recording().map(|recorded| recorded.end().clone());
    commands.insert_resource(Timeline { history: History::new(began.run.clone()), future });
}

/// Takes a snapshot if one is due. In the past, it also puts in force the settings that were chosen at this moment.
pub(super) fn record_step(
    mut timeline: ResMut<Timeline>,
    mut hyperparameters: ResMut<Hyperparameters>,
    statistics: Res<Statistics>,
    run: RunState,
) {
    timeline.history.arrive(&statistics, &mut hyperparameters.0, |settings| run.to_run(settings));
    timeline.catch_up(&statistics);
}

fn rewind(rewind: On<Rewind>, mut timeline: ResMut<Timeline>, mut run: RunMut, mut latest: ResMut<LatestStep>) {
    let parts = &mut run.parts();
    timeline.future.get_or_insert_with(|| parts.progress.clone());
    timeline.history.rewind(parts, rewind.0);
    timeline.catch_up(parts.progress);
    *latest = LatestStep::default();
}

fn intervene(
    intervene: On<Intervene>,
    mut timeline: ResMut<Timeline>,
    statistics: Res<Statistics>,
    mut commands: Commands,
) {
    let has_left_future = timeline.history.intervene(statistics.moment(), intervene.0);
    commands.trigger(timeline.branched(has_left_future));
}

fn import(import: On<ImportHistory>, mut timeline: ResMut<Timeline>) {
    timeline.history.import(&import.interventions, &import.settings);
}
