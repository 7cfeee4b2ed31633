//! Some runs of one combination, on one thread.

use std::ops::Range;
use std::sync::Arc;

use super::{EpisodeSummary, Summary};
use crate::learn::{AnyLearner, Learner, Log, QTable, Settings, Visitor};
use crate::run::{Episode, Observer, Run, Until, train_abreast};
use crate::solve::Budget;
use crate::world::World;

/// How many runs are trained side by side.
pub(super) const LANES: usize = 2;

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
        AnyLearner::new(&QTable::new(0, 0.0), &self.settings).specialise(self)
    }

    /// Trains the runs abreast for as long as they all have episodes to go, and then each to its end.
    fn train<L: Learner, const N: usize>(
        &self,
        runs: &mut [Run<L>; N],
        episodes: u64,
        tally: &mut Tally,
    ) -> Option<()> {
        let until = Until::episodes(episodes);
        let done = |runs: &[Run<L>]| runs.iter().map(|run| run.progress().episodes()).sum::<u64>();
        while let Some(behind) = runs.iter().position(|run| !until.is_reached(run.progress())) {
            let (before, stretch) = (done(runs), until.next_stretch(runs[behind].progress(), &self.settings));
            match N == 1 || runs.iter().any(|run| until.is_reached(run.progress())) {
                true => drop(runs[behind].parts().train(stretch, tally)),
                false => train_abreast(runs, stretch, tally),
            }
            (self.go_on)(done(runs) - before).then_some(())?;
        }
        Some(())
    }

    fn add_runs<L: Learner, const N: usize>(&self, first: u64, summary: &mut Summary) -> Option<()> {
        let mut runs: [Run<L>; N] =
            std::array::from_fn(|lane| Run::with_learner(self.world.clone(), summary.settings_of(first + lane as u64)));
        let before_final = self.settings.episodes - summary.final_episodes();
        let mut tally = Tally { episodes: &mut summary.episodes };
        let total = |run: &Run<L>| run.progress().curve().latest(u64::MAX).total_reward;
        self.train(&mut runs, before_final, &mut tally)?;
        let earlier = runs.each_ref().map(total);
        self.train(&mut runs, self.settings.episodes, &mut tally)?;
        for (run, earlier) in runs.iter().zip(earlier) {
            summary.add_run(run, [total(run), total(run) - earlier], self.grading);
        }
        Some(())
    }
}

impl Visitor for Batch<'_> {
    type Output = Option<Summary>;

    fn visit<L: Learner>(self, _: &mut L) -> Option<Summary> {
        let mut summary = Summary::empty(self.settings, self.world.cells());
        let mut next = self.runs.start;
        while self.runs.end - next >= LANES as u64 {
            self.add_runs::<L, LANES>(next, &mut summary)?;
            next += LANES as u64;
        }
        (next..self.runs.end).try_for_each(|run| self.add_runs::<L, 1>(run, &mut summary))?;
        Some(summary)
    }
}
