//! "Show what it learned": one greedy episode, with dice of its own, that leaves the run as it was.

use bevy::prelude::*;
use rand::SeedableRng;

use super::playback;
use super::simulation::{Environment, Stats, Table, Tuning};
use crate::grid::State;
use crate::learn::Explorer;
use crate::random::Generator;
use crate::run::step::{self, Move};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Demo>();
}

#[derive(Resource, Default)]
pub struct Demo(pub Option<GreedyEpisode>);

pub struct GreedyEpisode {
    pub at: State,
    pub last_move: Option<Move>,
    pub steps: u64,
    pub total_reward: f64,
    pub is_over: bool,
    rng: Generator,
}

impl Demo {
    pub fn is_playing(&self) -> bool {
        self.0.as_ref().is_some_and(|episode| !episode.is_over)
    }
}

pub(super) fn toggle(world: &mut World) {
    if world.resource::<Demo>().is_playing() {
        return stop(world);
    }
    if world.resource::<playback::Playback>().is_running() {
        playback::pause(world);
    }
    // Showing it again goes on with the same dice, so that a slippery world shows another episode.
    let earlier = world.resource_mut::<Demo>().0.take().map(|episode| episode.rng);
    let mut rng = earlier.unwrap_or_else(|| {
        Generator::seed_from_u64(world.resource::<Tuning>().seed ^ !world.resource::<Stats>().moment())
    });
    let at = world.resource::<Environment>().start(&mut rng);
    world.resource_mut::<Demo>().0 =
        Some(GreedyEpisode { at, last_move: None, steps: 0, total_reward: 0.0, is_over: false, rng });
}

pub(super) fn stop(world: &mut World) {
    world.resource_mut::<Demo>().0 = None;
}

/// Takes one greedy step. Returns whether there are more to take.
pub(super) fn step(world: &mut World) -> bool {
    world.resource_scope(|world, mut demo: Mut<Demo>| {
        let Some(episode) = demo.0.as_mut().filter(|episode| !episode.is_over) else { return false };
        let grid = world.resource::<Environment>();
        let choice = Explorer::epsilon_greedy(0.0).choose(world.resource::<Table>(), episode.at, &mut episode.rng);
        let made = step::act(grid, &mut episode.at, choice, &mut episode.rng);
        episode.last_move = Some(made);
        episode.steps += 1;
        episode.total_reward += made.outcome.reward;
        episode.is_over =
            made.outcome.link.ends() || episode.steps >= world.resource::<Tuning>().step_limit(grid.cells());
        !episode.is_over
    })
}
