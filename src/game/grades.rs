//! The exact value of the greedy policy over a run, graded in the background.

use std::sync::Arc;

use super::background::{Background, JobSlot};
use crate::jobs::GradePolicies;
use crate::mdp::Policy;
use crate::run::Progress;
use crate::solve::Grade;
use crate::world::World;

/// The states of all the policies that are kept, and of those that are graded in one job.
const KEPT_STATES: usize = 2_000_000;
const STATES_IN_JOB: usize = 200_000;

/// The greedy policy at the close of an episode. It is kept so that it can be graded again under another γ.
#[derive(Clone)]
struct Sample {
    episode: u64,
    /// The steps by then, which say which map was in force.
    steps: u64,
    policy: Arc<Policy>,
    grade: Option<Grade>,
}

/// The greedy policy's value at some episodes: each one at first, then fewer as the run grows.
pub struct Grades {
    world: Arc<World>,
    gamma: f64,
    samples: Vec<Sample>,
    /// Doubles whenever every second sample has to go.
    spacing: u64,
    next_episode: u64,
    job: JobSlot<GradePolicies>,
}

impl Grades {
    pub(super) fn new(world: Arc<World>) -> Self {
        Self { world, gamma: 0.0, samples: Vec::new(), spacing: 1, next_episode: 0, job: JobSlot::with_patience(0) }
    }

    /// The grades by episode that are ready under this discount.
    pub fn under(&self, gamma: f64) -> impl Iterator<Item = (u64, Grade)> {
        let samples = if self.gamma == gamma { self.samples.as_slice() } else { &[] };
        samples.iter().filter_map(|sample| Some((sample.episode, sample.grade?)))
    }

    pub(super) fn next_episode(&self) -> u64 {
        self.next_episode
    }

    /// Keeps a copy of the greedy policy, if one is due.
    pub(super) fn sample(&mut self, progress: &Progress, policy: impl FnOnce() -> Policy) {
        let (episode, steps) = (progress.episodes(), progress.steps());
        if episode < self.next_episode {
            return;
        }
        if self.samples.len() >= (KEPT_STATES / self.world.states()).max(8) {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
        self.next_episode = episode.saturating_add(self.spacing.saturating_mul(1 + episode / 50));
        self.samples.push(Sample { episode, steps, policy: Arc::new(policy()), grade: None });
    }

    /// Forgets what came after an episode, and returns the grades as they were.
    pub(super) fn branch_at(&mut self, episode: u64) -> Self {
        let whole = Self { gamma: self.gamma, samples: self.samples.clone(), ..Self::new(self.world.clone()) };
        self.samples.retain(|sample| sample.episode <= episode);
        self.next_episode = episode + 1;
        self.job.cancel();
        whole
    }

    /// Takes in finished grades, and starts on more. While a run goes on, it rests between jobs.
    pub(super) fn work(&mut self, gamma: f64, is_running: bool, background: &mut Background) {
        if std::mem::replace(&mut self.gamma, gamma) != gamma {
            self.samples.iter_mut().for_each(|sample| sample.grade = None);
            self.job.cancel();
        }
        if let Some(grades) = self.job.collect(background) {
            grades.into_iter().for_each(|(episode, grade)| self.take_in(episode, grade));
            self.job.outdate();
        }
        let waiting = || self.samples.iter().filter(|sample| sample.grade.is_none());
        if (is_running && !self.job.has_rested()) || waiting().next().is_none() {
            return;
        }
        self.job.ask((), background, || {
            // A job's samples are spread over the run, so that the whole curve takes shape at once.
            let jobs = (waiting().count() * self.world.states()).div_ceil(STATES_IN_JOB);
            let policies =
                waiting().step_by(jobs).map(|sample| (sample.episode, sample.steps, sample.policy.clone())).collect();
            GradePolicies { world: self.world.clone(), gamma, policies }
        });
    }

    fn take_in(&mut self, episode: u64, grade: Option<Grade>) {
        match (self.samples.binary_search_by_key(&episode, |sample| sample.episode), grade) {
            (Ok(index), Some(_)) => self.samples[index].grade = grade,
            // It was too much work.
            (Ok(index), None) => drop(self.samples.remove(index)),
            (Err(_), _) => {}
        }
    }
}
