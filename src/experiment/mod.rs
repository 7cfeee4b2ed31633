//! Many runs of several settings, on all cores.
//!
//! Runs are gathered in batches whose size depends only on the number of runs, and batches are merged in order.
//! So the results are the same, to the last bit, on any number of threads.

mod axis;
mod batch;
mod curves;
mod error;
mod figure;
mod gauges;
mod measure;
mod results;
mod statistics;
mod summary;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use axis::{Axis, round_ticks};
pub use curves::Point;
pub use figure::{Figure, Line, Look, MOST_SMOOTHED, parse_range};
pub use measure::Measure;
pub use results::{Row, results_table};
pub use statistics::Mean;
pub use summary::{EpisodeSummary, Means, Summary};
pub use sweep::{Sweep, TooLarge, lines, originals};

use self::batch::Batch;
use self::error::{Aim, Targets};
use self::summary::Extent;
use crate::learn::Settings;
use crate::mdp::Policy;
use crate::run::Run;
use crate::solve::Budget;
use crate::words::count;
use crate::world::World;

/// Combinations × episodes, and combinations × runs, may each be this many.
const MOST_POINTS: u64 = 10_000_000;
/// Where only the runs can tell how long a curve is, it stops after so many episodes or steps.
const LONGEST_OPEN_CURVE: u64 = 100_000;
/// The memory for batches that wait to be merged.
const WAITING_BYTES: usize = 512 << 20;

/// Some combinations of settings, each to be run several times. Run `i` uses the seed plus `i`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Experiment {
    world: Arc<World>,
    combinations: Vec<Settings>,
    runs: u64,
    measure: Measure,
    steps_each: Option<u64>,
    policy: Option<Arc<Policy>>,
}

impl Experiment {
    /// An experiment on returns and lengths, if its results can be held.
    pub fn new(world: Arc<World>, combinations: Vec<Settings>, runs: u64) -> Result<Self, TooLarge> {
        Self::measuring(Measure::Return, None, world, combinations, runs)
    }

    /// An experiment that takes a measure as well. With `steps_each`, a run is so many steps long, whatever its
    /// `episodes`.
    pub fn measuring(
        measure: Measure,
        steps_each: Option<u64>,
        world: Arc<World>,
        combinations: Vec<Settings>,
        runs: u64,
    ) -> Result<Self, TooLarge> {
        let for_each = |amount: u64| amount.saturating_mul(combinations.len() as u64);
        let points = match steps_each {
            None => (combinations.iter().fold(0u64, |sum, settings| sum.saturating_add(settings.episodes)), "episodes"),
            Some(steps) => (if measure == Measure::TotalReward { for_each(steps) } else { 0 }, "steps"),
        };
        for (size, what) in [points, (for_each(runs), "runs")] {
            if size > MOST_POINTS {
                return Err(TooLarge(format!(
                    "combinations × {what} is {}, and the limit is {}",
                    count(size),
                    count(MOST_POINTS)
                )));
            }
        }
        let measure = if measure.is_free() { Measure::Return } else { measure };
        Ok(Self { world, combinations, runs, measure, steps_each, policy: None })
    }

    /// Gives the prediction algorithms a policy to follow, in place of the uniform one.
    pub fn following(self, policy: Option<&Arc<Policy>>) -> Self {
        Self { policy: policy.cloned(), ..self }
    }

    /// The episodes of all the runs together, or their steps if that is what ends them.
    pub fn total_work(&self) -> u64 {
        let originals = originals(&self.combinations);
        let distinct = self.combinations.iter().enumerate().filter(|&(index, _)| originals[index] == index);
        let work = distinct.map(|(_, settings)| self.steps_each.unwrap_or(settings.episodes).saturating_mul(self.runs));
        work.fold(0, u64::saturating_add)
    }

    fn extent(&self, settings: &Settings) -> Extent {
        let open = LONGEST_OPEN_CURVE.min(MOST_POINTS / self.combinations.len() as u64);
        let episodes = self.steps_each.map_or(settings.episodes, |steps| steps.min(open)) as usize;
        let measured = match self.measure {
            Measure::Return | Measure::Length => 0,
            Measure::Error | Measure::GreedyValue => episodes,
            Measure::TotalReward => self.steps_each.unwrap_or(open) as usize,
        };
        Extent { measure: self.measure, steps_each: self.steps_each, episodes, measured }
    }

    /// Up to `parts` experiments that share its runs, in order. Each has results of the full size, so one with very
    /// many episodes is divided into fewer.
    pub(crate) fn split(&self, parts: usize) -> Vec<Self> {
        let extents = self.combinations.iter().map(|settings| self.extent(settings));
        let points: u64 = extents.map(|extent| extent.episodes.max(extent.measured) as u64).sum();
        let parts = (parts as u64).min(self.runs).min(MOST_POINTS / 10 / points.max(1)).max(1);
        let part = |index| {
            let [first, end] = [index, index + 1].map(|index| self.runs * index / parts);
            let later = |settings: &Settings| Settings { seed: settings.seed.wrapping_add(first), ..*settings };
            Self { combinations: self.combinations.iter().map(later).collect(), runs: end - first, ..self.clone() }
        };
        (0..parts).map(part).collect()
    }

    /// Runs it on the current rayon pool. `grading` is the budget for grading each run at its end; the measure takes
    /// what it needs. `go_on` is told of [work](Self::total_work) as it is done, and calls it off by returning `false`.
    pub fn run(&self, grading: &Budget, go_on: &(dyn Fn(u64) -> bool + Sync)) -> Option<Vec<Summary>> {
        let originals = originals(&self.combinations);
        let batch_size = if self.runs < 16 { 1 } else { 2 * (self.runs / 32).clamp(1, 8) };
        let batches = (0..self.combinations.len()).filter(|&index| originals[index] == index).flat_map(|index| {
            (0..self.runs)
                .step_by(batch_size as usize)
                .map(move |first| (index, first..self.runs.min(first + batch_size)))
        });
        let mut batches = batches.enumerate().peekable();
        let largest = self.combinations.iter().map(|settings| self.extent(settings).bytes()).max().unwrap_or(0);
        let wave_size = (WAITING_BYTES / (1 + largest)).clamp(1, 16 * rayon::current_num_threads());
        let (gathered, mut targets) = (Mutex::new(Gathered::default()), BTreeMap::new());
        // Waves bound how many batches can be left waiting for a slow one.
        while batches.peek().is_some() {
            let wave: Vec<_> = batches.by_ref().take(wave_size).collect();
            targets = self.targets(wave.iter().map(|(_, (combination, _))| *combination), &targets, grading)?;
            wave.into_iter().par_bridge().try_for_each(|(place, (combination, runs))| {
                let (Self { world, policy, .. }, settings) = (self, self.combinations[combination]);
                let summary = Summary::empty(settings, world, self.extent(&settings));
                let targets = targets.get(&combination).map(Arc::as_ref);
                let batch = Batch { world, policy: policy.as_ref(), summary, targets, runs, grading, go_on }.run()?;
                gathered.lock().ok().map(|mut gathered| gathered.take_in(place, combination, batch))
            })?;
        }
        let (mut done, mut summaries) = (gathered.into_inner().ok()?.summaries, Vec::<Summary>::new());
        for (index, &settings) in self.combinations.iter().enumerate().filter(|_| self.runs > 0) {
            let mut summary = done.remove(&index).unwrap_or_else(|| summaries[originals[index]].clone());
            summary.settings = settings;
            summaries.push(summary);
        }
        Some(summaries)
    }

    /// What the error of some combinations is measured against. Those with the same aim share one solution.
    fn targets(
        &self,
        combinations: impl Iterator<Item = usize>,
        known: &BTreeMap<usize, Arc<Targets>>,
        grading: &Budget,
    ) -> Option<BTreeMap<usize, Arc<Targets>>> {
        let mut found = BTreeMap::new();
        for index in BTreeSet::from_iter(combinations.filter(|_| self.measure == Measure::Error)) {
            let run = Run::new(self.world.clone(), self.combinations[index]).following(self.policy.as_ref());
            let Some(aim) = Aim::of(&run) else { continue };
            let targets = match known.values().chain(found.values()).find(|targets| targets.aim == aim) {
                Some(targets) => Arc::clone(targets),
                None => Arc::new(Targets::solve(aim, &self.world, &mut grading.without_limit()).ok()?),
            };
            found.insert(index, targets);
        }
        Some(found)
    }
}

/// The batches that are done. Each is merged as soon as all before it are, which frees its memory for the next.
#[derive(Default)]
struct Gathered {
    summaries: BTreeMap<usize, Summary>,
    merged: usize,
    /// By place in the order, each with its combination.
    waiting: BTreeMap<usize, (usize, Summary)>,
}

impl Gathered {
    fn take_in(&mut self, place: usize, combination: usize, batch: Summary) {
        self.waiting.insert(place, (combination, batch));
        while let Some((combination, batch)) = self.waiting.remove(&self.merged) {
            match self.summaries.get_mut(&combination) {
                Some(summary) => summary.merge(batch),
                None => drop(self.summaries.insert(combination, batch)),
            }
            self.merged += 1;
        }
    }
}
