//! Findings about a run: why it has learned what it has.

use super::evidence::Evidence;
use super::finding::{falls_short, reconcile};
use super::{Finding, rewards};
use crate::learn::{Estimand, Learner};
use crate::run::Run;
use crate::solve::{self, Budget, Exhausted, Grade, Solution};

/// A first episode that is still open is not expected to have found the reward before so many steps.
const EARLY_STEPS: u64 = 1000;

/// Why a run has learned what it has. `solution` is the best policy, and `grade` that of the run's own.
///
/// A run that has only just begun is not told that its policy is poor. Trials do as much as the budget allows, and
/// the only error is to be called off.
pub fn of_run<L: Learner>(
    solution: &Solution,
    run: &Run<L>,
    grade: Grade,
    budget: &mut Budget,
) -> Result<Vec<Finding>, Exhausted> {
    Evidence::new(solution, run, grade).findings(run.progress().episodes() >= run.settings().episodes, budget)
}

/// As [`of_run`], for a run that will go no further, however short it was.
pub fn of_finished_run<L: Learner>(
    solution: &Solution,
    run: &Run<L>,
    grade: Grade,
    budget: &mut Budget,
) -> Result<Vec<Finding>, Exhausted> {
    Evidence::new(solution, run, grade).findings(true, budget)
}

/// As [`of_run`], for the table of an agent that ran elsewhere. A trial would be a run of some other program, so none
/// is made, and no cause is named that only a trial could show.
pub fn without_trials<L: Learner>(
    solution: &Solution,
    run: &Run<L>,
    grade: Grade,
    budget: &mut Budget,
) -> Result<Vec<Finding>, Exhausted> {
    let is_finished = run.progress().episodes() >= run.settings().episodes;
    Evidence { may_try: false, ..Evidence::new(solution, run, grade) }.findings(is_finished, budget)
}

impl<L: Learner> Evidence<'_, L> {
    /// A check that runs out of work finds nothing, and the others go on.
    fn findings(mut self, is_finished: bool, budget: &mut Budget) -> Result<Vec<Finding>, Exhausted> {
        budget.spend(0)?;
        let has_begun = self.progress.episodes() > 0 || self.progress.steps() >= EARLY_STEPS;
        let estimates = self.estimates();
        if estimates == Estimand::GivenPolicy {
            // A policy that was given is not meant to be the best one.
            return Ok(Vec::from_iter(has_begun.then(|| self.reward_never_found(budget)).flatten()));
        }
        let mut seen = has_begun.then(|| self.reward_never_found(budget).or_else(|| self.greedy_loop())).flatten();
        if self.is_optimal && seen.is_some() || !self.best().is_finite() {
            return Ok(Vec::from_iter(seen));
        }
        let is_settled = seen.is_none() && !self.is_early();
        let epsilon = self.rates.explorer.epsilon();
        if is_settled && estimates == Estimand::ExploringQ && epsilon > 0.0 {
            self.soft = solve::solve_soft(self.world(), self.settings.gamma, epsilon, budget).ok();
            seen = self.detour_for_safety(budget).ok().flatten();
        }
        let mut findings = Vec::new();
        if seen.is_some() || (self.falls_short() && (is_finished || is_settled)) {
            // With too little experience, a loop or a poor policy is only a symptom.
            let is_symptom = self.progress.found_reward() && self.falls_short() && (is_finished || !self.is_early());
            let cause = is_symptom.then(|| self.too_many_states()).flatten().or(seen);
            findings.push(self.explain_shortfall(cause, budget));
        } else if is_settled && self.may_try && !estimates.is_of_states() {
            findings.extend(self.values_lag(budget).ok().flatten());
            findings.extend(self.price_of_exploring(budget).ok().flatten());
        }
        reconcile(&mut findings, self.settings, self.world());
        budget.spend(0)?;
        Ok(findings)
    }

    /// Where γ is too small, values say nothing of how far a policy is from the best.
    fn falls_short(&self) -> bool {
        !self.is_optimal
            && (falls_short(self.grade.value, self.best()) || rewards::gamma_too_small(self.solution).is_some())
    }
}
