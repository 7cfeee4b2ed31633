//! Trial runs. Each is the very run that the user gets with the change: fresh, and from the same seed.

use std::sync::Arc;

use super::evidence::Evidence;
use super::finding::falls_short;
use super::{Change, Remedy};
use crate::learn::{Field, Learner, Updates, Value};
use crate::mdp::Policy;
use crate::run::{Bucket, Progress, Run, Until};
use crate::solve::{self, Budget, Exhausted, Grade};

/// The most work for all the trials of a run.
pub(super) const WORK: u64 = 300_000_000;

/// How a trial stood after some episodes.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub episodes: u64,
    pub grade: Grade,
    pub is_optimal: bool,
    /// The learner's estimate of the value of the starts.
    pub start_estimate: f64,
    pub recent: Bucket,
}

/// Roughly what a step costs, in the units of a [`Budget`].
fn step_cost(run: &Run<impl Learner>) -> u64 {
    let (world, settings) = (run.world(), run.settings());
    let softmax = if settings.rates(0).explorer.temperature().is_some() { 60 } else { 0 };
    // Where actions slip, a planner's queue is never empty.
    let update = match run.learner().about().updates {
        Updates::QueuedPlanning if world.can_slip() => 90,
        Updates::QueuedPlanning => 20,
        _ => 7,
    };
    8 + update * settings.effort() + softmax
}

/// Trains a trial on until it has closed so many episodes.
pub(super) fn train(trial: &mut Run<impl Learner>, episodes: u64, budget: &mut Budget) -> Result<(), Exhausted> {
    let cost = step_cost(trial);
    while trial.progress().episodes() < episodes {
        let (before, steps) = (trial.progress().steps(), (budget.left().min(1_000_000) / cost).max(1));
        trial.train(Until { steps: before + steps, episodes });
        budget.spend(((trial.progress().steps() - before) * cost) as usize)?;
    }
    Ok(())
}

impl<L: Learner> Evidence<'_, L> {
    /// The length of run that a trial is compared at.
    pub(super) fn episodes(&self) -> u64 {
        self.progress.episodes().max(1)
    }

    /// Roughly what the run itself has cost.
    pub(super) fn cost_of_run(&self) -> u64 {
        self.progress.steps().saturating_mul(step_cost(self.run))
    }

    pub(super) fn begin_trial(&self, change: &Change, budget: &mut Budget) -> Result<Run<L>, Exhausted> {
        budget.spend(self.world().states() * 60)?;
        Ok(Run::with_learner(self.run.first_world().clone(), change.settings.apply(*self.settings)))
    }

    /// How a trial stands.
    pub(super) fn outcome(&self, trial: &Run<L>, budget: &mut Budget) -> Result<Outcome, Exhausted> {
        let (grade, is_optimal) = match Arc::ptr_eq(trial.world(), self.run.world()) {
            true => self.grade_policy(&trial.policy(), budget)?,
            // It stands under another of the level's maps, so its policy is no better and no worse.
            false => (Grade { value: f64::NAN, may_never_end: true }, false),
        };
        Ok(Outcome {
            episodes: trial.progress().episodes(),
            grade,
            is_optimal,
            start_estimate: self.world().mean_over_starts(|start| trial.learner().state_value(trial.q(), start)),
            recent: trial.progress().curve().latest(Progress::RECENT),
        })
    }

    /// A policy's grade, and whether it is optimal.
    pub(super) fn grade_policy(&self, policy: &Policy, budget: &mut Budget) -> Result<(Grade, bool), Exhausted> {
        budget.spend(self.world().nodes() * 60)?;
        Ok((solve::grade(self.world(), self.settings.gamma, policy, budget)?, self.solution.is_optimal(policy)))
    }

    /// A change as it was tried: with its episodes, unless the settings ask for as many.
    pub(super) fn as_tried(&self, change: &Change, episodes: u64) -> Change {
        match episodes == self.settings.episodes && !change.settings.0.is_empty() {
            true => change.clone(),
            false => change.clone().and(Field::EPISODES, Value::Count(episodes)),
        }
    }

    /// For a run whose policy is good: the first change that leaves it as good, and for which `gain` has a result.
    pub(super) fn first_harmless(
        &self,
        changes: Vec<Change>,
        budget: &mut Budget,
        gain: impl Fn(&Outcome) -> Option<String>,
    ) -> Option<Remedy> {
        budget.within(WORK, |budget| {
            changes.iter().find_map(|change| {
                if self.cost_of_run() > budget.left() {
                    return None;
                }
                let mut trial = self.begin_trial(change, budget).ok()?;
                train(&mut trial, self.episodes(), budget).ok()?;
                let outcome = self.outcome(&trial, budget).ok()?;
                let is_no_worse = !self.is_optimal && outcome.grade.value >= self.grade.value;
                let is_harmless = outcome.is_optimal || (is_no_worse && !falls_short(outcome.grade.value, self.best()));
                let result = gain(&outcome).filter(|_| is_harmless)?;
                Some(Remedy { change: self.as_tried(change, outcome.episodes), result })
            })
        })
    }
}
