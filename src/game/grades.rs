//! The exact value of the greedy policy over a run, graded in the background.

use bevy::prelude::*;

use super::Frame;
use super::playback::Playback;
use super::simulation::Environment;
use super::task::{Rest, Task, Waker};
use super::timeline::Timeline;
use crate::grid::ActionSet;
use crate::run::Parts;
use crate::solve::{self, Budget, Grade};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, grade_samples.in_set(Frame::Grade));
}

/// About a second: the most that one sample may cost.
const GRADING: u64 = 1_000_000_000;

/// The greedy policy's value at some episodes: each one at first, then fewer as the run grows.
#[derive(Default)]
pub struct Grades {
    pub by_episode: Vec<(u64, Grade)>,
    waiting: Vec<(u64, Vec<ActionSet>)>,
    task: Option<Task<Vec<(u64, Grade)>>>,
    rest: Rest,
    next_episode: u64,
    gamma: f64,
}

impl Grades {
    pub(super) fn is_working(&self) -> bool {
        self.task.is_some()
    }

    pub(super) fn next_episode(&self) -> u64 {
        self.next_episode
    }

    /// Keeps a copy of the greedy policy, if one is due.
    pub(super) fn sample(&mut self, parts: &Parts) {
        let episode = parts.progress.episodes();
        if self.gamma != parts.settings.gamma {
            // Values under another discount cannot be compared.
            *self = Self { gamma: parts.settings.gamma, ..default() };
        }
        if episode < self.next_episode {
            return;
        }
        self.next_episode = episode + 1 + episode / 50;
        if self.waiting.len() > 200_000 / parts.q.states() {
            // Grading has fallen behind, so every second sample goes.
            self.waiting = std::mem::take(&mut self.waiting).into_iter().skip(1).step_by(2).collect();
        }
        self.waiting.push((episode, parts.q.greedy_policy().to_vec()));
    }

    pub(super) fn forget_after(&mut self, episode: u64) {
        self.by_episode.retain(|sample| sample.0 <= episode);
        self.waiting.retain(|sample| sample.0 <= episode);
        (self.task, self.next_episode) = (None, episode + 1);
    }
}

fn grade_samples(
    mut timeline: ResMut<Timeline>,
    environment: Res<Environment>,
    playback: Res<Playback>,
    waker: Res<Waker>,
) {
    let grades = &mut timeline.grades;
    grades.by_episode.extend(Task::collect(&mut grades.task).into_iter().flatten());
    let has_rested = grades.rest.is_over(grades.task.is_some());
    if grades.task.is_none() && !grades.waiting.is_empty() && (has_rested || !playback.is_running()) {
        grades.rest.begin_work();
        let (grid, gamma, samples) = (environment.0.clone(), grades.gamma, std::mem::take(&mut grades.waiting));
        grades.task = Some(Task::spawn(&waker, move |called_off| {
            let budget = Budget::of(GRADING).until(called_off);
            let grade = |(episode, greedy): (u64, Vec<_>)| {
                Some((episode, solve::grade(&grid, gamma, &greedy, &mut budget.clone()).ok()?))
            };
            samples.into_iter().filter_map(grade).collect()
        }));
    }
}
