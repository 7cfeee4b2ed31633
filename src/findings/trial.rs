//! Trial runs. Each is the very run that the user gets with the change: fresh, and from the same seed.

use rand::SeedableRng;

use super::run::Evidence;
use super::{Change, Remedy, falls_short};
use crate::experiment::Mean;
use crate::grid::{ActionSet, State};
use crate::learn::{Algorithm, Explorer, QTable, Settings, Value};
use crate::random::Generator;
use crate::run::{Bucket, Progress, Run, Until, step};
use crate::solve::{self, Budget, Exhausted, Grade};
use crate::world::World;

/// The most work for all the trials of a run.
pub(super) const WORK: u64 = 300_000_000;

/// How a trial stood after some episodes.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub episodes: u64,
    pub grade: Grade,
    pub is_optimal: bool,
    /// What the table makes of the starts.
    pub start_estimate: f64,
    pub recent: Bucket,
}

/// Roughly what a step costs, in the units of a [`Budget`].
pub(super) fn step_cost(world: &World, settings: &Settings) -> u64 {
    let softmax = if settings.rates(0).explorer.temperature().is_some() { 60 } else { 0 };
    // Prioritized sweeping looks at all that leads to a cell, and where moves slip its queue is never empty.
    let update = match settings.algorithm {
        Algorithm::PrioritizedSweeping if world.turns.can_slip() => 90,
        Algorithm::PrioritizedSweeping => 20,
        _ => 7,
    };
    8 + update * settings.effort() + softmax
}

/// Trains a trial on until it has closed so many episodes.
pub(super) fn train(trial: &mut Run, episodes: u64, budget: &mut Budget) -> Result<(), Exhausted> {
    let cost = step_cost(trial.world(), trial.settings());
    while trial.progress().episodes() < episodes {
        let (before, steps) = (trial.progress().steps(), (budget.left().min(1_000_000) / cost).max(1));
        trial.train(Until { steps: before + steps, episodes });
        budget.spend(((trial.progress().steps() - before) * cost) as usize)?;
    }
    Ok(())
}

impl Evidence<'_> {
    /// The length of run that a trial is compared at.
    pub(super) fn episodes(&self) -> u64 {
        self.progress.episodes().max(1)
    }

    /// Roughly what the run itself has cost.
    pub(super) fn cost_of_run(&self) -> u64 {
        self.progress.steps().saturating_mul(step_cost(self.world(), self.settings))
    }

    pub(super) fn begin_trial(&self, change: &Change, budget: &mut Budget) -> Result<Run, Exhausted> {
        budget.spend(self.world().cells() * 60)?;
        Ok(Run::new(self.world().clone(), change.settings.apply(*self.settings)))
    }

    /// How a trial stands.
    pub(super) fn outcome(&self, trial: &Run, budget: &mut Budget) -> Result<Outcome, Exhausted> {
        let (grade, is_optimal) = self.grade_policy(trial.q().greedy_policy(), budget)?;
        Ok(Outcome {
            episodes: trial.progress().episodes(),
            grade,
            is_optimal,
            start_estimate: mean_over_starts(self.world(), |start| trial.q().max(start)),
            recent: trial.progress().curve().latest(Progress::RECENT),
        })
    }

    /// A greedy policy's grade, and whether it is optimal.
    pub(super) fn grade_policy(&self, greedy: &[ActionSet], budget: &mut Budget) -> Result<(Grade, bool), Exhausted> {
        budget.spend(self.world().nodes() * 60)?;
        Ok((solve::grade(self.world(), self.settings.gamma, greedy, budget)?, self.solution.is_optimal(greedy)))
    }

    /// A change as it was tried: with its episodes, unless the settings ask for as many.
    pub(super) fn as_tried(&self, change: &Change, episodes: u64) -> Change {
        match episodes == self.settings.episodes && !change.settings.0.is_empty() {
            true => change.clone(),
            false => change.clone().and("episodes", Value::Count(episodes)),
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

pub(super) fn mean_over_starts(world: &World, value: impl Fn(State) -> f64) -> f64 {
    world.starts().map(value).sum::<f64>() / world.starts().len() as f64
}

/// The plain returns of simulated episodes that follow a table and learn nothing.
pub(super) fn returns(
    world: &World,
    q: &QTable,
    explorer: Explorer,
    step_limit: u64,
    budget: &mut Budget,
) -> Result<Mean, Exhausted> {
    const STEPS: usize = 200_000;
    budget.spend(STEPS * 10)?;
    let (mut rng, mut returns) = (Generator::seed_from_u64(0), Mean::default());
    let (mut at, mut steps, mut total) = (world.start(&mut rng), 0, 0.0);
    for _ in 0..STEPS {
        let choice = explorer.choose(q, at, &mut rng);
        let outcome = step::act(world, &mut at, choice, &mut rng).outcome;
        (steps, total) = (steps + 1, total + outcome.reward);
        if outcome.link.ends() || steps == step_limit {
            returns.add(total);
            (at, steps, total) = (world.start(&mut rng), 0, 0.0);
        }
    }
    Ok(returns)
}
