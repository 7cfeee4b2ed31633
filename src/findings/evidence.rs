//! What findings about a run are drawn from.

use std::borrow::Cow;
use std::sync::Arc;

use crate::learn::{Estimand, Learner, QTable, Rates, Settings};
use crate::mdp::{Policy, State};
use crate::run::{Progress, Run};
use crate::solve::{Grade, Solution};
use crate::world::World;

/// Before this many episodes, a poor policy is put down to too little training, unless no reward was found or it loops.
const EARLY_EPISODES: u64 = 20;

pub(super) struct Evidence<'a, L> {
    pub solution: &'a Solution,
    /// For a learner of the exploring policy's values, the best ε-soft policy at the ε that is in force now.
    pub soft: Option<Solution>,
    pub run: &'a Run<L>,
    pub settings: &'a Settings,
    pub rates: Rates,
    pub q: &'a QTable,
    pub progress: &'a Progress,
    /// The policy that was learned.
    pub policy: Cow<'a, Policy>,
    pub grade: Grade,
    pub is_optimal: bool,
    /// Whether a fresh run with other settings would be a run of the same algorithm.
    pub may_try: bool,
}

impl<'a, L: Learner> Evidence<'a, L> {
    pub fn new(solution: &'a Solution, run: &'a Run<L>, grade: Grade) -> Self {
        let (settings, progress, policy) = (run.settings(), run.progress(), run.policy());
        let (rates, is_optimal) = (settings.rates(progress.episodes()), solution.is_optimal(&policy));
        Self {
            solution,
            soft: None,
            run,
            settings,
            rates,
            q: run.q(),
            progress,
            policy,
            grade,
            is_optimal,
            may_try: true,
        }
    }

    pub fn estimates(&self) -> Estimand {
        self.run.learner().about().estimates
    }

    pub fn is_on_policy(&self) -> bool {
        self.estimates().is_on_policy()
    }

    /// What to call the policy that was learned.
    pub fn policy_name(&self) -> &'static str {
        self.estimates().policy_name()
    }

    pub fn is_early(&self) -> bool {
        self.progress.episodes() < EARLY_EPISODES
    }

    pub fn world(&self) -> &Arc<World> {
        self.solution.values.world()
    }

    pub fn best(&self) -> f64 {
        self.solution.values.start()
    }

    /// The policy that this run should approach.
    pub fn aim(&self) -> &Solution {
        self.soft.as_ref().unwrap_or(self.solution)
    }

    /// The states on the learned policy's way where none of its best actions is best.
    pub fn wrong_turns(&self, reference: &Solution) -> Vec<State> {
        let reached = self.world().reached(|state| self.policy.actions(state));
        let is_wrong =
            |&state: &State| reached[state] && self.policy.actions(state).and(reference.best(state)).is_empty();
        self.world().live_states().filter(is_wrong).collect()
    }
}
