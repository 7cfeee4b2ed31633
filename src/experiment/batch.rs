//! Some runs of one combination, on one thread.

use std::ops::Range;
use std::sync::Arc;

use super::error::{SquaredErrors, Targets};
use super::gauges::{ErrorGauge, PolicyGauge, Readings, RewardGauge, Tally};
use super::summary::Part;
use super::{EpisodeSummary, Measure, Summary};
use crate::learn::{AnyLearner, Learner, QTable, Visitor};
use crate::mdp::{Policy, Shape};
use crate::run::{Observer, Progress, Run, Until, train_interleaved};
use crate::solve::Budget;
use crate::world::World;

/// A run whose policy is evaluated after each episode reports its progress after so many.
const EVALUATIONS_A_STRETCH: u64 = 64;

pub(super) struct Batch<'a> {
    pub world: &'a Arc<World>,
    pub policy: Option<&'a Arc<Policy>>,
    /// Empty, and of the size to fill.
    pub summary: Summary,
    /// For an error against values that stay put.
    pub targets: Option<&'a Targets>,
    pub runs: Range<u64>,
    pub grading: &'a Budget,
    pub go_on: &'a dyn Fn(u64) -> bool,
}

/// One or two runs, and what is kept to measure them.
struct Pair<'a, L> {
    runs: Vec<Run<L>>,
    gauge: Gauge<'a>,
    episodes: &'a mut [EpisodeSummary],
    readings: Readings<'a>,
}

enum Gauge<'a> {
    None,
    Error(Vec<SquaredErrors<'a>>),
    TotalReward([f64; 2]),
    Policy(Measure, Box<[PolicyGauge; 2]>, Budget),
}

impl Batch<'_> {
    /// `None` if it was called off.
    pub fn run(self) -> Option<Summary> {
        let no_table = QTable::new(Shape { states: 0, ..self.world.shape() }, 0.0);
        AnyLearner::new(&no_table, &self.summary.settings).specialise(self)
    }
}

impl<L: Learner> Pair<'_, L> {
    /// Trains each run to `until`, and returns what each did on the way.
    fn train(&mut self, until: Until, go_on: &dyn Fn(u64) -> bool) -> Option<Vec<Part>> {
        let count = if until.steps == u64::MAX { Progress::episodes } else { Progress::steps };
        let done = |runs: &[Run<L>]| runs.iter().map(|run| count(run.progress())).sum::<u64>();
        let before: Vec<Part> = self.totals().collect();
        while let Some(behind) = self.runs.iter().position(|run| !until.is_reached(run.progress())) {
            let earlier = done(&self.runs);
            self.train_a_stretch(behind, until)?;
            go_on(done(&self.runs) - earlier).then_some(())?;
        }
        let parts = self.totals().zip(before).map(|(now, before)| now.since(before)).collect();
        self.readings.sums = [0.0; 2];
        Some(parts)
    }

    fn totals(&self) -> impl Iterator<Item = Part> {
        let measured = if let Gauge::TotalReward(totals) = self.gauge { totals } else { self.readings.sums };
        self.runs.iter().zip(measured).map(|(run, measured)| Part::of(run.progress(), measured))
    }

    fn train_a_stretch(&mut self, behind: usize, until: Until) -> Option<()> {
        let Self { runs, gauge, episodes, readings } = self;
        let (run, mut tally) = (&mut runs[behind], Tally { episodes });
        let (steps, mut stretch) = (run.progress().steps(), until.next_stretch(run.progress(), run.settings()));
        match gauge {
            Gauge::None => train_in_turn(&mut runs[behind..], stretch, &mut tally),
            Gauge::Error(errors) => {
                stretch.steps = stretch.steps.min(run.first_world().next_change(steps).unwrap_or(u64::MAX));
                errors[behind].follow_map(steps, run.q());
                train_in_turn(&mut runs[behind..], stretch, &mut ErrorGauge { tally, readings, errors, run: behind });
            }
            Gauge::TotalReward(totals) => {
                let series = readings.series.get_mut(steps as usize..).unwrap_or_default().iter_mut();
                run.parts().train(stretch, &mut RewardGauge { tally, series, total: &mut totals[behind] });
            }
            Gauge::Policy(measure, gauges, budget) => {
                let closed = run.progress().episodes();
                for episodes in closed + 1..=until.episodes.min(closed + EVALUATIONS_A_STRETCH) {
                    run.parts().train(Until { episodes, ..stretch }, &mut tally);
                    if run.progress().episodes() < episodes {
                        break;
                    }
                    readings.after_episode(behind, episodes, gauges[behind].read(*measure, run, budget).ok()?);
                }
            }
        }
        Some(())
    }
}

/// Trains the first run, in turn with a second for as long as that has episodes to go too.
fn train_in_turn<L: Learner>(runs: &mut [Run<L>], stretch: Until, observer: &mut impl Observer) {
    match runs {
        [first, second] if !stretch.is_reached(second.progress()) && first.first_world().changes().is_empty() => {
            train_interleaved([first, second], stretch, observer)
        }
        _ => _ = runs[0].parts().train(stretch, observer),
    }
}

impl Visitor for Batch<'_> {
    type Output = Option<Summary>;

    fn visit<L: Learner>(self, _: &mut L) -> Option<Summary> {
        let Self { world, policy, mut summary, targets, runs: numbers, grading, go_on } = self;
        let begin = |settings| Run {
            progress: Progress::of_totals(),
            ..Run::with_learner(world.clone(), settings).following(policy)
        };
        let [before_last_tenth, end] = summary.stops();
        for first in numbers.clone().step_by(2) {
            let runs: Vec<Run<L>> = (first..numbers.end).take(2).map(|run| begin(summary.settings_of(run))).collect();
            let gauge = match (summary.measure, targets) {
                (Measure::Return | Measure::Length, _) => Gauge::None,
                (Measure::TotalReward, _) => Gauge::TotalReward([0.0; 2]),
                (Measure::Error, Some(targets)) => {
                    Gauge::Error(runs.iter().map(|run| SquaredErrors::new(targets, 0, run.q())).collect())
                }
                (measure, _) => Gauge::Policy(measure, Box::default(), grading.without_limit()),
            };
            let readings = Readings { series: &mut summary.measured, sums: [0.0; 2] };
            let mut pair = Pair { runs, gauge, episodes: &mut summary.episodes, readings };
            let (early, late) = (pair.train(before_last_tenth, go_on)?, pair.train(end, go_on)?);
            let runs = pair.runs;
            for ((run, early), late) in runs.iter().zip(early).zip(late) {
                summary.add_run(run, early, late, grading);
            }
        }
        Some(summary)
    }
}
