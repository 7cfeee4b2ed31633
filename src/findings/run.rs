//! Findings about a run: why it has learned what it has.

use std::sync::Arc;

use super::change::reconcile;
use super::{Finding, falls_short, rewards};
use crate::grid::State;
use crate::learn::{QTable, Rates, Settings};
use crate::run::Progress;
use crate::solve::{self, Budget, Exhausted, Grade, Solution};
use crate::world::World;

/// Before this many episodes, "not yet" is the only honest explanation of anything but a missing reward or a loop.
const EARLY_EPISODES: u64 = 20;
/// A first episode that is still open is not expected to have found the reward before so many steps.
const EARLY_STEPS: u64 = 1000;

/// What findings about a run are drawn from.
pub(super) struct Evidence<'a> {
    pub solution: &'a Solution,
    /// For on-policy learning, the best ε-soft policy at the ε that is in force now.
    pub soft: Option<Solution>,
    pub settings: &'a Settings,
    pub rates: Rates,
    pub q: &'a QTable,
    pub progress: &'a Progress,
    pub grade: Grade,
    pub is_optimal: bool,
}

/// Why a run has learned what it has. `solution` is the best policy, and `grade` that of the run's greedy one.
///
/// A run that has only just begun is not told that its policy is poor. Trials do as much as the budget allows, and
/// the only error is to be called off.
pub fn of_run(
    solution: &Solution,
    settings: &Settings,
    q: &QTable,
    progress: &Progress,
    grade: Grade,
    budget: &mut Budget,
) -> Result<Vec<Finding>, Exhausted> {
    Evidence::new(solution, settings, q, progress, grade).findings(progress.episodes() >= settings.episodes, budget)
}

/// As [`of_run`], for a run that will go no further, however short it was.
pub fn of_finished_run(
    solution: &Solution,
    settings: &Settings,
    q: &QTable,
    progress: &Progress,
    grade: Grade,
    budget: &mut Budget,
) -> Result<Vec<Finding>, Exhausted> {
    Evidence::new(solution, settings, q, progress, grade).findings(true, budget)
}

impl<'a> Evidence<'a> {
    fn new(
        solution: &'a Solution,
        settings: &'a Settings,
        q: &'a QTable,
        progress: &'a Progress,
        grade: Grade,
    ) -> Self {
        let (rates, is_optimal) = (settings.rates(progress.episodes()), solution.is_optimal(q.greedy_policy()));
        Self { solution, soft: None, settings, rates, q, progress, grade, is_optimal }
    }

    /// A look that runs out of work finds nothing, and the others go on.
    fn findings(mut self, is_finished: bool, budget: &mut Budget) -> Result<Vec<Finding>, Exhausted> {
        budget.spend(0)?;
        let has_begun = self.progress.episodes() > 0 || self.progress.steps() >= EARLY_STEPS;
        let mut seen = has_begun.then(|| self.reward_never_found(budget).or_else(|| self.greedy_loop())).flatten();
        if self.is_optimal && seen.is_some() || !self.best().is_finite() {
            return Ok(Vec::from_iter(seen));
        }
        let is_ripe = seen.is_none() && !self.is_early();
        let epsilon = self.rates.explorer.epsilon();
        if is_ripe && self.settings.algorithm.about().on_policy && epsilon > 0.0 {
            self.soft = solve::solve_soft(self.world(), self.settings.gamma, epsilon, budget).ok();
            seen = self.detour_for_safety(budget).ok().flatten();
        }
        let mut findings = Vec::new();
        if seen.is_some() || (self.falls_short() && (is_finished || is_ripe)) {
            findings.push(self.explain_shortfall(seen, budget));
        } else if is_ripe {
            findings.extend(self.values_lag(budget).ok().flatten());
            findings.extend(self.price_of_exploring(budget).ok().flatten());
        }
        reconcile(&mut findings, self.settings, self.world().rules());
        budget.spend(0)?;
        Ok(findings)
    }

    /// Where γ is too small, values say nothing of how far a policy is from the best.
    fn falls_short(&self) -> bool {
        !self.is_optimal
            && (falls_short(self.grade.value, self.best()) || rewards::gamma_too_small(self.solution).is_some())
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

    /// The cells on the greedy policy's way where none of its best actions is best.
    pub fn wrong_turns(&self, reference: &Solution) -> Vec<State> {
        let reached = self.world().reached(|state| self.q.best(state));
        let is_wrong = |&state: &State| reached[state] && self.q.best(state).and(reference.best(state)).is_empty();
        self.world().live_states().filter(is_wrong).collect()
    }
}
