//! What the runs of one combination came to, gathered a run at a time.

use serde::{Deserialize, Serialize};

use super::Mean;
use crate::learn::{Learner, Settings};
use crate::run::{Bucket, Run};
use crate::solve::{Budget, Grade};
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
    /// Each episode, over the runs.
    pub episodes: Vec<EpisodeSummary>,
    /// A run's means over all its episodes.
    pub overall: Means,
    /// A run's means over the last tenth of its episodes.
    pub last_tenth: Means,
    /// The grade of each run's policy, if all could be graded within the budget.
    pub grades: Option<Vec<Grade>>,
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
}

impl Means {
    fn add(&mut self, total_reward: f64, steps: u64, episodes: u64) {
        self.total_reward.add(total_reward / episodes as f64);
        self.length.add(steps as f64 / episodes as f64);
    }

    fn merge(&mut self, other: &Self) {
        self.total_reward.merge(&other.total_reward);
        self.length.merge(&other.length);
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
    pub(super) fn empty(settings: Settings, world: &World) -> Self {
        let states = world.states();
        Self {
            settings,
            runs: 0,
            steps: 0,
            episodes: vec![EpisodeSummary::default(); settings.episodes as usize],
            overall: Means::default(),
            last_tenth: Means::default(),
            grades: Some(Vec::new()),
            has_ending: world.has_ending(),
            votes: vec![vec![0; world.actions()]; if states <= MOST_STATES_WITH_VOTES { states } else { 0 }],
        }
    }

    /// The settings of one of its runs.
    pub fn settings_of(&self, run: u64) -> Settings {
        Settings { seed: self.settings.seed.wrapping_add(run), ..self.settings }
    }

    /// Takes in a finished run, whose episodes were added as they closed. `earlier` has its totals before the last
    /// tenth.
    pub(super) fn add_run<L: Learner>(&mut self, run: &Run<L>, earlier: Bucket, grading: &Budget) {
        let all = run.progress().curve().latest(u64::MAX);
        self.overall.add(all.total_reward, all.steps, all.episodes);
        self.last_tenth.add(all.total_reward - earlier.total_reward, all.steps - earlier.steps, self.final_episodes());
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
    }

    /// Takes in the runs that follow its own.
    pub(crate) fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.steps += other.steps;
        for (ours, theirs) in self.episodes.iter_mut().zip(&other.episodes) {
            ours.total_reward.merge(&theirs.total_reward);
            ours.steps += theirs.steps;
        }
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

    /// How many episodes [`Summary::last_tenth`] covers.
    pub fn final_episodes(&self) -> u64 {
        self.settings.episodes.div_ceil(10)
    }

    /// Each episode's mean length.
    pub fn mean_lengths(&self) -> impl Iterator<Item = f64> {
        self.episodes.iter().map(|episode| episode.steps as f64 / self.runs as f64)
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
