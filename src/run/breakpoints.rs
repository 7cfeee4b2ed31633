//! Conditions that stop a run on the very step at which they come true.

use serde::{Deserialize, Serialize};

use crate::mdp::{ActionSet, State};

/// What to stop on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakpoints {
    /// The agent comes into this state.
    pub enters: Option<State>,
    /// The run's first goal or positive tile reward.
    pub first_reward: bool,
    /// The close of this episode.
    pub episode: Option<u64>,
    /// This state's best actions change.
    pub best_changes: Option<State>,
    /// The greedy policy becomes optimal, as [`is_optimal`](crate::solve::Solution::is_optimal) has it.
    pub optimal: bool,
}

/// The breakpoint that stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fired {
    /// The agent came into this state.
    Entered(State),
    /// The first reward was found.
    FirstReward,
    /// This episode closed.
    Episode(u64),
    /// This state's best actions changed from the first set to the second.
    BestChanged(State, ActionSet, ActionSet),
    /// The greedy policy became optimal.
    Optimal,
}
