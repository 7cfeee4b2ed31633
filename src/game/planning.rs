//! Value iteration and policy iteration, moved through with the same keys as a run.

use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;

use super::commands::Transport;
use super::playback::{self, Playback};
use super::simulation::{Environment, Tuning};
use crate::solve::{Method, Phase, Planner};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Planning::by(Method::ValueIteration));
}

/// A power of two.
const SWEEPS_BETWEEN_SNAPSHOTS: u64 = 32;

#[derive(Resource)]
pub struct Planning {
    /// Made when the tab is first shown, and again when the world or γ changes.
    pub planner: Option<Planner>,
    pub method: Method,
    errand: Option<Errand>,
    /// The planner at some earlier sweeps, oldest first.
    snapshots: Vec<Planner>,
}

/// Sweeps to make as fast as may be.
#[derive(Clone, Copy)]
enum Errand {
    ToSweep(u64),
    /// To the end of this evaluation or improvement; in value iteration, to the end.
    ToEndOfPhase {
        after: u64,
    },
}

impl Planning {
    fn by(method: Method) -> Self {
        Self { planner: None, method, errand: None, snapshots: Vec::new() }
    }

    pub fn is_hurrying(&self) -> bool {
        self.errand.is_some()
    }

    fn sweeps(&self) -> u64 {
        self.planner.as_ref().map_or(0, |planner| planner.progress().sweeps)
    }

    fn sweep(&mut self) {
        let Some(planner) = self.planner.as_mut().filter(|planner| !planner.progress().is_done) else { return };
        planner.sweep();
        let now = planner.progress().sweeps;
        if now.is_multiple_of(SWEEPS_BETWEEN_SNAPSHOTS) {
            // Like the marks on a ruler: the rounder its number, the longer a snapshot lasts. So few are kept.
            let lasts = |sweeps: u64| now - sweeps < 2 << sweeps.trailing_zeros();
            self.snapshots.retain(|snapshot| lasts(snapshot.progress().sweeps));
            self.snapshots.push(planner.clone());
        }
    }

    /// A plan has no randomness, so going back is planning again from a snapshot and stopping sooner.
    fn go_back_to(&mut self, sweeps: u64) {
        if sweeps < self.sweeps() {
            self.snapshots.retain(|snapshot| snapshot.progress().sweeps <= sweeps);
            self.planner = self.snapshots.last().cloned();
        }
        self.errand = Some(Errand::ToSweep(sweeps));
    }
}

/// The planning, with a planner for the world, γ and method as they are now.
fn current(world: &mut World) -> &mut Planning {
    let (grid, gamma) = (world.resource::<Environment>().0.clone(), world.resource::<Tuning>().gamma);
    let planning = world.resource_mut::<Planning>().into_inner();
    let is_current = |planner: &Planner| Arc::ptr_eq(planner.task().0, &grid) && planner.task().1 == gamma;
    if !planning.planner.as_ref().is_some_and(is_current) {
        planning.snapshots.clear();
        planning.planner = Some(Planner::new(grid, gamma, planning.method));
    }
    planning
}

pub(super) fn choose(world: &mut World, method: Method) {
    world.insert_resource(Planning::by(method));
}

pub(super) fn transport(world: &mut World, transport: Transport) {
    let (made, is_running) = (current(world).sweeps(), world.resource::<Playback>().is_running());
    let mut planning = world.resource_mut::<Planning>();
    let sweeps = if let Some(Errand::ToSweep(target)) = planning.errand.take() { target } else { made };
    match transport {
        Transport::RunOrPause if !is_running => return world.resource_mut::<Playback>().resume(),
        Transport::RunOrPause => {}
        Transport::Step => planning.errand = Some(Errand::ToSweep(sweeps + 1)),
        Transport::Back => planning.go_back_to(sweeps.saturating_sub(1)),
        Transport::EndOfEpisode => planning.errand = Some(Errand::ToEndOfPhase { after: made }),
        Transport::NextEpisode | Transport::Reset => return planning.planner = None,
    }
    playback::pause(world);
}

pub(super) fn play(world: &mut World, deadline: Instant) {
    let (playback, errand) = (world.resource::<Playback>(), world.resource::<Planning>().errand);
    let (is_running, is_full_speed) = (playback.is_running(), playback.is_full_speed);
    let is_there = |planner: &Planner| match errand {
        _ if planner.progress().is_done => true,
        Some(Errand::ToSweep(sweeps)) => planner.progress().sweeps >= sweeps,
        Some(Errand::ToEndOfPhase { after }) => {
            planner.progress().sweeps > after && (planner.has_evaluated() || planner.progress().phase == Phase::Improve)
        }
        None => !(is_running && is_full_speed),
    };
    let planning = current(world);
    while !planning.planner.as_ref().is_some_and(is_there) && Instant::now() < deadline {
        planning.sweep();
    }
    if planning.planner.as_ref().is_some_and(is_there) {
        planning.errand = None;
    }
    if is_running && !is_full_speed {
        playback::pace(world, deadline, |world| {
            current(world).sweep();
            true
        });
    }
    if is_running && current(world).planner.as_ref().is_some_and(|planner| planner.progress().is_done) {
        playback::pause(world);
    }
}
