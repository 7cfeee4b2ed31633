//! What watches a pair of runs, and adds what it sees to their summary.

use std::sync::Arc;

use super::error::{self, SquaredErrors};
use super::{EpisodeSummary, Mean, Measure};
use crate::learn::{Learner, Log, QTable, Reference, Update};
use crate::mdp::Policy;
use crate::run::{Episode, Observer, Run, Taken};
use crate::solve::{self, Budget, Exhausted, Values};
use crate::world::World;

/// Adds episodes to a summary as they close.
pub(super) struct Tally<'a> {
    pub episodes: &'a mut [EpisodeSummary],
}

impl Log for Tally<'_> {}

impl Observer for Tally<'_> {
    #[inline(always)]
    fn episode(&mut self, episode: &Episode) {
        if let Some(summary) = self.episodes.get_mut(episode.number as usize - 1) {
            summary.total_reward.add(episode.total_reward);
            summary.steps += episode.steps;
        }
    }
}

/// Where the values of the measure that was asked for go.
pub(super) struct Readings<'a> {
    pub series: &'a mut [Mean],
    /// The sum for each run of the pair, since it was last taken.
    pub sums: [f64; 2],
}

impl Readings<'_> {
    #[inline]
    pub fn after_episode(&mut self, run: usize, number: u64, value: f64) {
        self.sums[run] += value;
        self.series.get_mut(number as usize - 1).into_iter().for_each(|mean| mean.add_any(value));
    }
}

/// Reads the error after each episode, in runs that may take turns.
pub(super) struct ErrorGauge<'a, 'b> {
    pub tally: Tally<'a>,
    pub readings: &'a mut Readings<'b>,
    pub errors: &'a mut [SquaredErrors<'b>],
    pub run: usize,
}

impl Log for ErrorGauge<'_, '_> {
    #[inline(always)]
    fn note(&mut self, update: &Update, q: &QTable) {
        self.errors[self.run].note(update, q);
    }
}

impl Observer for ErrorGauge<'_, '_> {
    #[inline(always)]
    fn turn(&mut self, run: usize) {
        self.run = run;
    }

    #[inline(always)]
    fn episode(&mut self, episode: &Episode) {
        self.tally.episode(episode);
        self.readings.after_episode(self.run, episode.number, self.errors[self.run].root_mean_square());
    }
}

/// Reads the total reward of one run after each step.
pub(super) struct RewardGauge<'a> {
    pub tally: Tally<'a>,
    /// The means of the steps to come.
    pub series: std::slice::IterMut<'a, Mean>,
    pub total: &'a mut f64,
}

impl Log for RewardGauge<'_> {}

impl Observer for RewardGauge<'_> {
    #[inline(always)]
    fn episode(&mut self, episode: &Episode) {
        self.tally.episode(episode);
    }

    #[inline(always)]
    fn step(&mut self, taken: &Taken, _: &QTable) -> bool {
        *self.total += taken.made.outcome.reward;
        self.series.next().into_iter().for_each(|mean| mean.add(*self.total));
        false
    }
}

/// Evaluates one run's policy between episodes, unless neither the policy nor the map has changed.
#[derive(Default)]
pub(super) struct PolicyGauge {
    world: Option<Arc<World>>,
    start_value: Option<(Policy, f64)>,
    values: Option<(Reference, Values)>,
}

impl PolicyGauge {
    /// The greedy value or the error, under the map of the episode's last step.
    pub fn read<L: Learner>(&mut self, measure: Measure, run: &Run<L>, budget: &mut Budget) -> Result<f64, Exhausted> {
        let (world, gamma) = (run.first_world().at_step(run.progress().steps() - 1), run.settings().gamma);
        if !self.world.as_ref().is_some_and(|last| Arc::ptr_eq(last, world)) {
            *self = Self { world: Some(world.clone()), ..Self::default() };
        }
        if measure == Measure::GreedyValue {
            let policy = run.policy();
            let known = match self.start_value.take().filter(|known| known.0 == *policy) {
                Some(known) => known,
                None => (policy.as_ref().clone(), solve::start_value(world, gamma, &policy, budget)?),
            };
            return Ok(self.start_value.insert(known).1);
        }
        let reference = run.learner().reference(run.q(), run.settings());
        let values = match self.values.take().filter(|known| known.0 == reference) {
            Some((_, values)) => values,
            None => reference.values(world, gamma, budget)?,
        };
        Ok(error::of_states(run, &self.values.insert((reference, values)).1))
    }
}
