//! Why a stop that is set may never fire.

use crate::grid::Action;
use crate::learn::Settings;
use crate::run::{Breakpoints, Progress};
use crate::words::count;
use crate::world::World;

/// What is known of the world, for the stops that are set. It takes a look at every cell, so it is kept.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    has_reward: bool,
    can_enter: bool,
}

impl Reach {
    pub(super) fn new(world: &World, breakpoints: &Breakpoints) -> Self {
        let moves = || world.live_states().flat_map(|state| Action::ALL.map(|action| (state, action)));
        let enters = |cell| {
            let lands = moves().any(|(state, action)| state != cell && world.landing(state, action) == cell);
            // Otherwise only a restart or a teleport can put the agent there.
            lands
                || (world.is_live(cell)
                    && world.predecessors(cell).any(|node| node != cell && world.predecessors(node).next().is_some()))
        };
        Self {
            has_reward: breakpoints.first_reward && moves().any(|(state, action)| world.link(state, action).rewards()),
            can_enter: breakpoints.enters.is_some_and(enters),
        }
    }

    /// A sentence for each stop that cannot fire. `is_optimal` is of the greedy policy.
    pub fn obstacles(
        self,
        breakpoints: &Breakpoints,
        settings: &Settings,
        progress: &Progress,
        is_optimal: bool,
    ) -> Vec<String> {
        let is_past = breakpoints.episode.filter(|&episode| episode <= progress.episodes());
        let awaits_learning = breakpoints.optimal || breakpoints.best_changes.is_some();
        let cases = [
            (
                breakpoints.first_reward && progress.found_reward(),
                "The stop at the first reward cannot fire: this run has found it.",
            ),
            (
                breakpoints.first_reward && !self.has_reward,
                "The stop at the first reward cannot fire: no reward is in reach.",
            ),
            (
                breakpoints.enters.is_some() && !self.can_enter,
                "The stop on entering cannot fire: no step leads to that cell.",
            ),
            (
                awaits_learning && settings.rates(progress.episodes()).alpha == 0.0,
                "A stop on the policy cannot fire: α is 0.",
            ),
            (
                breakpoints.optimal && is_optimal,
                "The policy is optimal already, so that stop waits for it to lapse and recover.",
            ),
        ];
        let past =
            is_past.map(|episode| format!("The stop at episode {} cannot fire: that one is over.", count(episode)));
        cases.into_iter().filter(|case| case.0).map(|case| case.1.into()).chain(past).collect()
    }
}
