//! Many runs of several settings, on all cores.
//!
//! Runs are gathered in batches whose size depends only on the number of runs, and batches are merged in order.
//! So the results are the same, to the last bit, on any number of threads.

mod batch;
mod curves;
mod results;
mod statistics;
mod summary;
mod sweep;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use curves::{Measure, Point, readable_range};
pub use results::{labels, results_table};
pub use statistics::Mean;
pub use summary::{EpisodeSummary, Means, Summary};
pub use sweep::{Sweep, TooLarge};

use self::batch::Batch;
use crate::learn::Settings;
use crate::solve::Budget;
use crate::words::count;
use crate::world::World;

/// Combinations × episodes, and combinations × runs, may each be this many.
const MOST_POINTS: u64 = 10_000_000;
/// The memory for batches that wait to be merged.
const WAITING_BYTES: usize = 512 << 20;

/// Some combinations of settings, each to be run several times. Run `i` uses the seed plus `i`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Experiment {
    world: Arc<World>,
    combinations: Vec<Settings>,
    runs: u64,
}

impl Experiment {
    /// An experiment, if its results can be held.
    pub fn new(world: Arc<World>, combinations: Vec<Settings>, runs: u64) -> Result<Self, TooLarge> {
        let episodes = combinations.iter().fold(0u64, |sum, settings| sum.saturating_add(settings.episodes));
        for (size, what) in [(episodes, "episodes"), (runs.saturating_mul(combinations.len() as u64), "runs")] {
            if size > MOST_POINTS {
                return Err(TooLarge(format!(
                    "combinations × {what} is {}, and the limit is {}",
                    count(size),
                    count(MOST_POINTS)
                )));
            }
        }
        Ok(Self { world, combinations, runs })
    }

    /// The episodes of all the runs together.
    pub fn total_episodes(&self) -> u64 {
        self.combinations.iter().map(|settings| settings.episodes * self.runs).sum()
    }

    /// Up to `parts` experiments that share its runs, in order. Each has results of the full size, so one with very
    /// many episodes is divided into fewer.
    pub(crate) fn split(&self, parts: usize) -> Vec<Self> {
        let points: u64 = self.combinations.iter().map(|settings| settings.episodes).sum();
        let parts = (parts as u64).min(self.runs).min(MOST_POINTS / 10 / points.max(1)).max(1);
        let part = |index| {
            let [first, end] = [index, index + 1].map(|index| self.runs * index / parts);
            let later = |settings: &Settings| Settings { seed: settings.seed.wrapping_add(first), ..*settings };
            Self {
                world: self.world.clone(),
                combinations: self.combinations.iter().map(later).collect(),
                runs: end - first,
            }
        };
        (0..parts).map(part).collect()
    }

    /// Runs it on the current rayon pool. `grading` is the budget for grading each run.
    /// `go_on` is told of episodes as they are done, and calls the work off by returning `false`.
    pub fn run(&self, grading: &Budget, go_on: &(dyn Fn(u64) -> bool + Sync)) -> Option<Vec<Summary>> {
        let batch_size = if self.runs < 16 { 1 } else { 2 * (self.runs / 32).clamp(1, 8) };
        let batches = (0..self.combinations.len()).flat_map(|index| {
            (0..self.runs)
                .step_by(batch_size as usize)
                .map(move |first| (index, first..self.runs.min(first + batch_size)))
        });
        let mut batches = batches.enumerate().peekable();
        let longest = self.combinations.iter().map(|settings| settings.episodes).max().unwrap_or(0) as usize;
        let wave_size =
            (WAITING_BYTES / (1 + longest * size_of::<EpisodeSummary>())).clamp(1, 16 * rayon::current_num_threads());

        let gathered = Mutex::new(Gathered::default());
        // Waves bound how many batches can be left waiting for a slow one.
        while batches.peek().is_some() {
            batches.by_ref().take(wave_size).par_bridge().try_for_each(|(place, (combination, runs))| {
                let settings = self.combinations[combination];
                let batch = Batch { world: &self.world, settings, runs, grading, go_on }.run()?;
                gathered.lock().ok().map(|mut gathered| gathered.take_in(place, combination, batch))
            })?;
        }
        gathered.into_inner().ok().map(|gathered| gathered.summaries)
    }
}

/// The batches that are done. Each is merged as soon as all before it are, which frees its memory for the next.
#[derive(Default)]
struct Gathered {
    summaries: Vec<Summary>,
    merged: usize,
    /// By place in the order, each with its combination.
    waiting: BTreeMap<usize, (usize, Summary)>,
}

impl Gathered {
    fn take_in(&mut self, place: usize, combination: usize, batch: Summary) {
        self.waiting.insert(place, (combination, batch));
        while let Some((combination, batch)) = self.waiting.remove(&self.merged) {
            match self.summaries.get_mut(combination) {
                Some(summary) => summary.merge(batch),
                None => self.summaries.push(batch),
            }
            self.merged += 1;
        }
    }
}
