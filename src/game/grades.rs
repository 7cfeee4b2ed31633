//! The exact value of the greedy policy over a run, graded in the background.

use std::sync::Arc;

use bevy::prelude::*;

use super::Frame;
use super::playback::Playback;
use super::simulation::Tuning;
use super::task::{Rest, Task, Waker};
use super::timeline::Timeline;
use crate::grid::ActionSet;
use crate::run::Parts;
use crate::solve::{self, Budget, Grade};
use crate::world::World;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, grade_samples.in_set(Frame::Grade));
}

/// About a second: the most that one sample may cost.
const GRADING: u64 = 1_000_000_000;
/// The states of all the policies that are kept, and of those that are graded in one job.
const KEPT_STATES: usize = 2_000_000;
const STATES_IN_JOB: usize = 200_000;

/// The greedy policy at the close of an episode. It is kept so that it can be graded again under another γ.
#[derive(Clone)]
struct Sample {
    episode: u64,
    policy: Arc<[ActionSet]>,
    grade: Option<Grade>,
}

/// An episode, and its grade unless that was too much work.
type Graded = (u64, Option<Grade>);

/// The greedy policy's value at some episodes: each one at first, then fewer as the run grows.
pub struct Grades {
    world: Arc<World>,
    gamma: f64,
    samples: Vec<Sample>,
    /// Doubles whenever every second sample has to go.
    spacing: u64,
    next_episode: u64,
    task: Option<Task<Vec<Graded>>>,
    rest: Rest,
}

impl Grades {
    pub(super) fn new(world: Arc<World>) -> Self {
        Self { world, gamma: 0.0, samples: Vec::new(), spacing: 1, next_episode: 0, task: None, rest: default() }
    }

    /// The grades by episode that are ready under this discount.
    pub fn under(&self, gamma: f64) -> impl Iterator<Item = (u64, Grade)> {
        let samples = if self.gamma == gamma { self.samples.as_slice() } else { &[] };
        samples.iter().filter_map(|sample| Some((sample.episode, sample.grade?)))
    }

    pub(super) fn is_working(&self) -> bool {
        self.task.is_some()
    }

    pub(super) fn next_episode(&self) -> u64 {
        self.next_episode
    }

    /// Keeps a copy of the greedy policy, if one is due.
    pub(super) fn sample(&mut self, parts: &Parts) {
        let episode = parts.progress.episodes();
        if episode < self.next_episode {
            return;
        }
        if self.samples.len() >= (KEPT_STATES / parts.q.states()).max(8) {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
        self.next_episode = episode.saturating_add(self.spacing.saturating_mul(1 + episode / 50));
        self.samples.push(Sample { episode, policy: parts.q.greedy_policy().into(), grade: None });
    }

    /// Forgets what came after an episode, and returns the grades as they were.
    pub(super) fn branch_at(&mut self, episode: u64) -> Self {
        let whole = Self { gamma: self.gamma, samples: self.samples.clone(), ..Self::new(self.world.clone()) };
        self.samples.retain(|sample| sample.episode <= episode);
        (self.task, self.next_episode) = (None, episode + 1);
        whole
    }

    /// Takes in finished grades, and starts on more. While a run goes on, it rests between jobs.
    fn work(&mut self, gamma: f64, is_running: bool, waker: &Waker) {
        if std::mem::replace(&mut self.gamma, gamma) != gamma {
            self.samples.iter_mut().for_each(|sample| sample.grade = None);
            self.task = None;
        }
        for (episode, grade) in Task::collect(&mut self.task).into_iter().flatten() {
            match (self.samples.binary_search_by_key(&episode, |sample| sample.episode), grade) {
                (Ok(index), Some(_)) => self.samples[index].grade = grade,
                // It was too much work.
                (Ok(index), None) => drop(self.samples.remove(index)),
                (Err(_), _) => {}
            }
        }
        let has_rested = self.rest.is_over(self.task.is_some());
        let waiting = || self.samples.iter().filter(|sample| sample.grade.is_none());
        if self.task.is_some() || (is_running && !has_rested) || waiting().next().is_none() {
            return;
        }
        // A job's samples are spread over the run, so that the whole curve takes shape at once.
        let jobs = (waiting().count() * self.world.cells()).div_ceil(STATES_IN_JOB);
        let (world, samples) = (self.world.clone(), Vec::from_iter(waiting().step_by(jobs).cloned()));
        self.rest.begin_work();
        self.task = Some(Task::spawn(waker, move |called_off| {
            let budget = Budget::of(GRADING).until(called_off);
            let grade = |it: Sample| (it.episode, solve::grade(&world, gamma, &it.policy, &mut budget.clone()).ok());
            samples.into_iter().map(grade).collect()
        }));
    }
}

fn grade_samples(timeline: ResMut<Timeline>, tuning: Res<Tuning>, playback: Res<Playback>, waker: Res<Waker>) {
    let Timeline { grades, ghost, .. } = timeline.into_inner();
    for grades in [grades].into_iter().chain(ghost.as_mut().map(|ghost| &mut ghost.grades)) {
        grades.work(tuning.gamma, playback.is_running(), &waker);
    }
}
