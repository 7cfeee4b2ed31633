//! Moving through time: forward a step or a stretch, back, and off on a branch.

use std::time::Instant;

use bevy::prelude::*;

use super::ghost::{EarlyCurves, Ghost};
use super::grades::Grades;
use super::simulation::{self, Stats, with_parts};
use crate::learn::Settings;
use crate::run::{History, Intervention, Journal, Observer, Parts, Progress, Run, Target, Watch};

/// Single updates between two looks at the clock: about half a millisecond.
const STRETCH: u64 = 50_000;

/// The run's history, and the curves that go with it.
#[derive(Resource)]
pub struct Timeline {
    pub history: History,
    /// The statistics at the latest moment reached, while the present is earlier.
    pub future: Option<Progress>,
    pub ghost: Option<Ghost>,
    /// Changes whenever the same moment may come to mean another state.
    pub version: u64,
    /// The greedy policy's value over time.
    pub grades: Grades,
    early_curves: EarlyCurves,
}

impl Timeline {
    /// The statistics at the latest moment reached.
    pub fn furthest<'a>(&'a self, present: &'a Progress) -> &'a Progress {
        self.future.as_ref().unwrap_or(present)
    }

    pub(super) fn is_working(&self) -> bool {
        self.grades.is_working() || self.ghost.as_ref().is_some_and(|ghost| ghost.grades.is_working())
    }

    fn leave_future_behind(&mut self, has_branched: bool, present: &Progress) {
        if let Some(future) = self.future.take_if(|_| has_branched) {
            let shared = present.episodes();
            let left =
                Ghost::new(&future, self.early_curves.branch_at(shared), self.grades.branch_at(shared), Some(shared));
            self.ghost = left.or_older(self.ghost.take());
        }
        self.version += 1;
    }

    fn arrived(&mut self, parts: &mut Parts) {
        let mut settings = *parts.settings;
        self.history.arrive(parts.progress, &mut settings, |settings| Run { settings, ..parts.to_run() });
        *parts.settings = settings;
        self.grades.sample(parts);
        self.early_curves.sample(parts.progress);
        self.future.take_if(|future| future.moment() <= parts.progress.moment());
    }

    fn advance(&mut self, parts: &mut Parts, target: Target, observer: &mut impl Observer) -> bool {
        let moment = target.moment.min(parts.progress.moment() + 1 + STRETCH / parts.settings.effort());
        let episodes = target.episodes.min(self.grades.next_episode().max(parts.progress.episodes() + 1));
        let stopped = self.history.advance(parts, Target { moment, episodes }, observer);
        self.arrived(parts);
        stopped
    }

    /// Goes a stretch towards the target. Only the last part of the way is recorded, since recording is slower.
    fn approach(&mut self, parts: &mut Parts, target: Target, journal: &mut Journal) {
        let near = Target { moment: target.moment - 1, episodes: target.episodes - 1 };
        if near.is_reached(parts.progress) {
            self.advance(parts, target, journal);
        } else {
            journal.begin();
            self.advance(parts, near, &mut ());
        }
    }
}

/// Begins a new timeline with this run. The old curve stays to compare with, if `keep_ghost`.
pub(super) fn begin(world: &mut World, run: Run, keep_ghost: bool) {
    let old = world.remove_resource::<Timeline>();
    let version = old.as_ref().map_or(0, |old| old.version + 1);
    let ghost = old.filter(|_| keep_ghost).and_then(|old| {
        let reached = old.future.as_ref().unwrap_or(world.resource::<Stats>());
        Ghost::new(reached, old.early_curves, old.grades, None).or_older(old.ghost)
    });
    world.insert_resource(Timeline {
        history: History::new(run.clone()),
        future: None,
        ghost,
        version,
        grades: Grades::new(run.world().clone()),
        early_curves: default(),
    });
    simulation::install(world, run);
}

/// Goes one moment forward. A step runs through the systems; in the past, what the user did is done again.
pub(super) fn step(world: &mut World) {
    let moment = world.resource::<Stats>().moment();
    match world.resource::<Timeline>().history.intervention(moment) {
        Some(Intervention::Restart) => drop(with_parts(world, |parts, _, journal| parts.restart(journal))),
        Some(Intervention::Act(action)) => simulation::run_step(world, Some(action)),
        None => simulation::run_step(world, None),
    }
    with_parts(world, |parts, timeline, _| timeline.arrived(parts));
}

/// Does something in place of the agent's own step.
pub(super) fn intervene(world: &mut World, intervention: Intervention) {
    with_parts(world, |parts, timeline, _| {
        let has_branched = timeline.history.intervene(parts.progress.moment(), intervention);
        timeline.leave_future_behind(has_branched, parts.progress);
    });
    step(world);
}

/// Changes the settings from now on.
pub(super) fn retune(world: &mut World, settings: Settings) {
    with_parts(world, |parts, timeline, _| {
        let has_branched = timeline.history.retune(parts.progress, settings);
        *parts.settings = settings;
        timeline.leave_future_behind(has_branched, parts.progress);
    });
}

/// Jumps to the snapshot from which the target is soonest reached.
pub(super) fn rewind(world: &mut World, target: Target) {
    with_parts(world, |parts, timeline, journal| {
        if timeline.future.is_none() {
            timeline.future = Some(parts.progress.clone());
        }
        timeline.history.rewind(parts, target);
        timeline.future.take_if(|future| future.moment() <= parts.progress.moment());
        journal.begin();
    });
}

/// Goes forward at full speed until the target or the deadline. Returns whether the watch stopped it first.
pub(super) fn hurry(world: &mut World, target: Target, mut watch: Option<&mut Watch>, deadline: Instant) -> bool {
    with_parts(world, |parts, timeline, journal| {
        while !target.is_reached(parts.progress) {
            match &mut watch {
                Some(watch) => {
                    if timeline.advance(parts, target, *watch) {
                        return true;
                    }
                }
                None => timeline.approach(parts, target, journal),
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        false
    })
}
