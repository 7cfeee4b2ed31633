//! Value iteration and policy iteration, moved through with the same keys as a run.

use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;

use super::commands::Transport;
use super::playback::{self, Playback};
use super::simulation::{Environment, Tuning};
use crate::solve::{Method, Phase, Planner};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Planning { planner: None, method: Method::ValueIteration, errand: None });
}

#[derive(Resource)]
pub struct Planning {
    /// Made when the tab is first shown, and again when the world or γ changes.
    pub planner: Option<Planner>,
    pub method: Method,
    errand: Option<Errand>,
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
    pub fn is_hurrying(&self) -> bool {
        self.errand.is_some()
    }
}

/// The planner for the world, γ and method as they are now.
fn planner(world: &mut World) -> &mut Planner {
    let (grid, gamma) = (world.resource::<Environment>().0.clone(), world.resource::<Tuning>().gamma);
    let Planning { planner, method, .. } = world.resource_mut::<Planning>().into_inner();
    planner.take_if(|planner| {
        !Arc::ptr_eq(planner.task().0, &grid) || (planner.task().1, planner.task().2) != (gamma, *method)
    });
    planner.get_or_insert_with(|| Planner::new(grid, gamma, *method))
}

pub(super) fn choose(world: &mut World, method: Method) {
    world.insert_resource(Planning { planner: None, method, errand: None });
}

pub(super) fn transport(world: &mut World, transport: Transport) {
    let (made, is_running) = (planner(world).progress().sweeps, world.resource::<Playback>().is_running());
    let mut planning = world.resource_mut::<Planning>();
    let sweeps = if let Some(Errand::ToSweep(target)) = planning.errand.take() { target } else { made };
    match transport {
        Transport::RunOrPause if !is_running => return world.resource_mut::<Playback>().resume(),
        Transport::RunOrPause => {}
        Transport::Step => planning.errand = Some(Errand::ToSweep(sweeps + 1)),
        // A plan has no randomness, so going back is planning again and stopping sooner.
        Transport::Back => {
            (planning.planner, planning.errand) = (None, Some(Errand::ToSweep(sweeps.saturating_sub(1))))
        }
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
    let hurrying = planner(world);
    while !is_there(hurrying) && Instant::now() < deadline {
        hurrying.sweep();
    }
    if is_there(hurrying) {
        world.resource_mut::<Planning>().errand = None;
    }
    if is_running && !is_full_speed {
        playback::pace(world, deadline, |world| {
            planner(world).sweep();
            true
        });
    }
    if is_running && planner(world).progress().is_done {
        playback::pause(world);
    }
}
