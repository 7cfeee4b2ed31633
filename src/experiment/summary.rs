//! What the runs of one combination came to, gathered a run at a time.

use serde::{Deserialize, Serialize};

use super::{Mean, Measure};
use crate::learn::{Learner, Settings};
use crate::run::{Progress, Run, Until};
use crate::solve::{Budget, Grade, chance_of_success};
use crate::world::World;

/// Nobody can read the arrows of a larger map side by side.
const MOST_STATES_WITH_VOTES: usize = 2_500;

/// What the runs of one combination came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The combination.
    pub settings: Settings,
    /// How many runs.
    pub runs: u64,
    /// Their steps, all together.
    pub steps: u64,
    /// The steps of each run, if that is what ended it.
    pub steps_each: Option<u64>,
    /// Each episode that every run closed, over the runs.
    pub episodes: Vec<EpisodeSummary>,
    /// What was measured. Returns and lengths always are.
    pub measure: Measure,
    /// Any other measure, after each episode or step that every run reached.
    pub measured: Vec<Mean>,
    /// A run's means over all its episodes.
    pub overall: Means,
    /// A run's means over the last tenth of its episodes, or of `steps_each`.
    pub last_tenth: Means,
    /// The grade of each run's policy, if all could be graded within the budget.
    pub grades: Option<Vec<Grade>>,
    /// The exact chance that a run's policy succeeds within the step limit, if that was little work for every run.
    pub success: Option<Mean>,
    /// In a small world: for each state and action, in how many runs the learned policy can take it.
    pub votes: Vec<Vec<u32>>,
    has_ending: bool,
}

/// A run's mean return and length over some of its episodes, over the runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Means {
    /// The return.
    pub total_reward: Mean,
    /// The length.
    pub length: Mean,
    /// Any other measure. The total reward is a sum, and no mean.
    pub measured: Mean,
}

impl Means {
    /// That of a measure.
    pub fn of(&self, measure: Measure) -> Mean {
        match measure {
            Measure::Return => self.total_reward,
            Measure::Length => self.length,
            _ => self.measured,
        }
    }

    fn add(&mut self, part: Part, measure: Measure) {
        self.total_reward.add_any(part.total_reward / part.episodes);
        self.length.add_any(part.steps / part.episodes);
        self.measured.add_any(part.measured / if measure == Measure::TotalReward { 1.0 } else { part.episodes });
    }

    fn merge(&mut self, other: &Self) {
        self.total_reward.merge(&other.total_reward);
        self.length.merge(&other.length);
        self.measured.merge(&other.measured);
    }
}

/// The sums over a part of one run.
#[derive(Clone, Copy)]
pub(super) struct Part {
    episodes: f64,
    steps: f64,
    total_reward: f64,
    measured: f64,
}

impl Part {
    pub fn of(progress: &Progress, measured: f64) -> Self {
        let all = progress.curve().latest(u64::MAX);
        Self { episodes: all.episodes as f64, steps: all.steps as f64, total_reward: all.total_reward, measured }
    }

    pub fn since(self, earlier: Self) -> Self {
        self.combined(earlier, |now, earlier| now - earlier)
    }

    fn combined(self, other: Self, with: fn(f64, f64) -> f64) -> Self {
        Self {
            episodes: with(self.episodes, other.episodes),
            steps: with(self.steps, other.steps),
            total_reward: with(self.total_reward, other.total_reward),
            measured: with(self.measured, other.measured),
        }
    }
}

/// How far an experiment's runs go, and how much of them is kept.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub measure: Measure,
    pub steps_each: Option<u64>,
    pub episodes: usize,
    pub measured: usize,
}

impl Extent {
    pub fn bytes(self) -> usize {
        self.episodes * size_of::<EpisodeSummary>() + self.measured * size_of::<Mean>()
    }
}

/// One episode, over the runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EpisodeSummary {
    /// Its return.
    pub total_reward: Mean,
    /// Its steps in all the runs together.
    pub steps: u64,
}

impl Summary {
    pub(super) fn empty(settings: Settings, world: &World, extent: Extent) -> Self {
        let states = world.states();
        Self {
            settings,
            runs: 0,
            steps: 0,
            episodes: vec![EpisodeSummary::default(); extent.episodes],
            steps_each: extent.steps_each,
            measure: extent.measure,
            measured: vec![Mean::default(); extent.measured],
            overall: Means::default(),
            last_tenth: Means::default(),
            grades: Some(Vec::new()),
            success: world.has_ending().then(Mean::default),
            has_ending: world.has_ending(),
            votes: vec![vec![0; world.actions()]; if states <= MOST_STATES_WITH_VOTES { states } else { 0 }],
        }
    }

    /// The settings of one of its runs.
    pub fn settings_of(&self, run: u64) -> Settings {
        Settings { seed: self.settings.seed.wrapping_add(run), ..self.settings }
    }

    /// Where a run's last tenth begins, and where it ends.
    pub(super) fn stops(&self) -> [Until; 2] {
        let stops = |end: u64| [end - end.div_ceil(10), end];
        self.steps_each
            .map_or(stops(self.settings.episodes).map(Until::episodes), |steps| stops(steps).map(Until::steps))
    }

    /// Takes in a finished run, whose curves were added as it went. `late` is its last tenth, and `early` the rest.
    pub(super) fn add_run<L: Learner>(&mut self, run: &Run<L>, early: Part, late: Part, grading: &Budget) {
        self.overall.add(early.combined(late, |early, late| early + late), self.measure);
        self.last_tenth.add(late, self.measure);
        let progress = run.progress();
        let readings = if self.measure == Measure::TotalReward { progress.steps() } else { progress.episodes() };
        self.shorten(progress.episodes() as usize, readings.min(self.measured.len() as u64) as usize);
        self.runs += 1;
        self.steps += run.progress().steps();

        let policy = run.policy();
        for (state, votes) in self.votes.iter_mut().enumerate() {
            policy.actions(state).iter().for_each(|action| votes[action.index()] += 1);
        }
        self.grades = self.grades.take().and_then(|mut grades| {
            grades.push(run.grade(&mut grading.clone()).ok()?);
            Some(grades)
        });
        self.success = self.success.and_then(|mut success| {
            // It may cost about half of what the run did.
            let (world, work) = (run.world(), 300_000 + 3 * progress.steps());
            let chance =
                |budget: &mut _| chance_of_success(world, &policy, self.settings.step_limit(world.places()), budget);
            success.add(grading.clone().within(work, chance).ok()?);
            Some(success)
        });
    }

    fn shorten(&mut self, episodes: usize, measured: usize) {
        self.episodes.truncate(episodes);
        self.episodes.shrink_to_fit();
        self.measured.truncate(measured);
        self.measured.shrink_to_fit();
    }

    /// Takes in the runs that follow its own.
    pub(crate) fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.steps += other.steps;
        self.shorten(other.episodes.len(), other.measured.len());
        self.measured.iter_mut().zip(&other.measured).for_each(|(ours, theirs)| ours.merge(theirs));
        for (ours, theirs) in self.episodes.iter_mut().zip(&other.episodes) {
            ours.total_reward.merge(&theirs.total_reward);
            ours.steps += theirs.steps;
        }
        self.success = self.success.zip(other.success).map(|(mut ours, theirs)| {
            ours.merge(&theirs);
            ours
        });
        self.overall.merge(&other.overall);
        self.last_tenth.merge(&other.last_tenth);
        self.grades = self.grades.take().zip(other.grades).map(|(mut ours, theirs)| {
            ours.extend(theirs);
            ours
        });
        for (ours, theirs) in self.votes.iter_mut().flatten().zip(other.votes.iter().flatten()) {
            *ours += theirs;
        }
    }

    /// Whether it holds a measure.
    pub fn has(&self, measure: Measure) -> bool {
        measure.is_free() || measure == self.measure
    }

    /// For each episode or step, the mean of a measure that it holds, and half the width of the 95% interval.
    pub fn series(&self, measure: Measure) -> impl ExactSizeIterator<Item = (f64, Option<f64>)> {
        let with_interval = |mean: &Mean| (mean.mean(), mean.ci95());
        let length = if measure.is_free() { self.episodes.len() } else { self.measured.len() };
        (0..length).map(move |index| match measure {
            Measure::Return => with_interval(&self.episodes[index].total_reward),
            Measure::Length => (self.episodes[index].steps as f64 / self.runs as f64, None),
            _ => with_interval(&self.measured[index]),
        })
    }

    /// Each episode's mean length.
    pub fn mean_lengths(&self) -> impl Iterator<Item = f64> {
        self.series(Measure::Length).map(|(mean, _)| mean)
    }

    /// The median exact value of the runs' greedy policies. One that never settles counts as the lowest.
    pub fn median_greedy_value(&self) -> Option<f64> {
        let mut values: Vec<f64> =
            self.grades.as_ref()?.iter().map(|grade| grade.value.max(f64::NEG_INFINITY)).collect();
        values.sort_by(f64::total_cmp);
        Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
    }

    /// The share of the runs whose greedy policy may never end the episode. A continuing task has none.
    pub fn never_ending_share(&self) -> Option<f64> {
        let grades = self.grades.as_ref().filter(|_| self.has_ending)?;
        Some(grades.iter().filter(|grade| grade.may_never_end).count() as f64 / self.runs as f64)
    }
}
