//! Some runs of one combination, on one thread.

use std::ops::Range;
use std::sync::Arc;

use super::{EpisodeSummary, Summary};
use crate::learn::{AnyLearner, Learner, Log, QTable, Settings, Visitor};
use crate::mdp::Shape;
use crate::run::{Episode, Observer, Progress, Run, Until, train_interleaved};
use crate::solve::Budget;
use crate::world::World;

pub(super) struct Batch<'a> {
    pub world: &'a Arc<World>,
    pub settings: Settings,
    pub runs: Range<u64>,
    pub grading: &'a Budget,
    pub go_on: &'a dyn Fn(u64) -> bool,
}

/// Adds episodes to a summary as they close.
struct Tally<'a> {
    episodes: &'a mut [EpisodeSummary],
}

impl Log for Tally<'_> {}

impl Observer for Tally<'_> {
    #[inline(always)]
    fn episode(&mut self, episode: &Episode) {
        let summary = &mut self.episodes[episode.number as usize - 1];
        summary.total_reward.add(episode.total_reward);
        summary.steps += episode.steps;
    }
}

impl Batch<'_> {
    /// `None` if it was called off.
    pub fn run(self) -> Option<Summary> {
        AnyLearner::new(&QTable::new(Shape { states: 0, ..self.world.shape() }, 0.0), &self.settings).specialise(self)
    }

    /// Trains a pair of runs in turn for as long as both have episodes to go, and then each to its end.
    fn train<L: Learner>(&self, runs: &mut [Run<L>], episodes: u64, tally: &mut Tally) -> Option<()> {
        let until = Until::episodes(episodes);
        let done = |runs: &[Run<L>]| runs.iter().map(|run| run.progress().episodes()).sum::<u64>();
        while let Some(behind) = runs.iter().position(|run| !until.is_reached(run.progress())) {
            let (before, stretch) = (done(runs), until.next_stretch(runs[behind].progress(), &self.settings));
            match &mut runs[behind..] {
                [first, second] if !until.is_reached(second.progress()) && self.world.changes().is_empty() => {
                    train_interleaved([first, second], stretch, tally)
                }
                rest => _ = rest[0].parts().train(stretch, tally),
            }
            (self.go_on)(done(runs) - before).then_some(())?;
        }
        Some(())
    }
}

impl Visitor for Batch<'_> {
    type Output = Option<Summary>;

    fn visit<L: Learner>(self, _: &mut L) -> Option<Summary> {
        let mut summary = Summary::empty(self.settings, self.world);
        let before_final = self.settings.episodes - summary.final_episodes();
        let begin =
            |settings| Run { progress: Progress::of_totals(), ..Run::with_learner(self.world.clone(), settings) };
        for first in self.runs.clone().step_by(2) {
            let pair = (first..self.runs.end).take(2).map(|run| summary.settings_of(run));
            let mut runs: Vec<Run<L>> = pair.map(begin).collect();
            let mut tally = Tally { episodes: &mut summary.episodes };
            self.train(&mut runs, before_final, &mut tally)?;
            let earlier: Vec<_> = runs.iter().map(|run| run.progress().curve().latest(u64::MAX)).collect();
            self.train(&mut runs, self.settings.episodes, &mut tally)?;
            for (run, earlier) in runs.iter().zip(earlier) {
                summary.add_run(run, earlier, self.grading);
            }
        }
        Some(summary)
    }
}
