//! The exact answer beside the learned one, kept up to date in the background.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::Frame;
use super::playback::Playback;
use super::simulation::{Environment, Stats, Table, Tuning};
use super::stage::Stage;
use super::task::{Latest, Rest, Waker};
use super::timeline::Timeline;
use crate::findings::{self, Finding};
use crate::solve::{self, Budget, Grade, Solution};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Truth>().add_systems(Update, (solve_level, assess_run).chain().in_set(Frame::Background));
}

/// A few seconds: the most that one look at a run may cost.
const ASSESSING: u64 = 4_000_000_000;
/// On a larger map, copying the Q-table would make frames stutter, so a run is only assessed while it is paused.
const MOST_CELLS_WHILE_RUNNING: usize = 100_000;

/// The world's version, γ, the ε of the soft policy, and the step limit.
type LevelKey = (u64, f64, Option<f64>, Option<u64>);
/// The timeline's version, the moment, and the episodes to train for.
type RunKey = (u64, u64, u64);

/// The exact answer to a level.
pub struct Answer {
    pub solution: Arc<Solution>,
    /// The best ε-soft policy, for on-policy learning with a constant ε.
    pub soft: Option<Arc<Solution>>,
    pub findings: Vec<Finding>,
}

/// How a run stands.
pub struct Assessment {
    pub grade: Grade,
    pub is_optimal: bool,
    pub findings: Vec<Finding>,
}

#[derive(Resource, Default)]
pub struct Truth {
    level_key: LevelKey,
    answer: Latest<LevelKey, Option<Answer>>,
    assessment: Latest<(LevelKey, RunKey), Option<Assessment>>,
    rest: Rest,
    is_outdated: bool,
}

impl Truth {
    /// The answer to the level as it is now.
    pub fn answer(&self) -> Option<&Answer> {
        self.answer.answer_to(&self.level_key)?.as_ref()
    }

    pub fn solution(&self) -> Option<&Arc<Solution>> {
        self.answer().map(|answer| &answer.solution)
    }

    /// The latest look at the run, which lags a little while it runs. The inner `None` was too much work.
    pub fn assessment(&self) -> Option<Option<&Assessment>> {
        let (_, assessment) = self.assessment.latest().filter(|((level, _), _)| *level == self.level_key)?;
        Some(assessment.as_ref())
    }

    /// The level's findings, then the run's.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        let of_run = self.assessment().flatten().into_iter().flat_map(|assessment| &assessment.findings);
        self.answer().into_iter().flat_map(|answer| &answer.findings).chain(of_run)
    }

    /// Whether the assessment is of an earlier moment, and no other is under way.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated
    }

    pub(super) fn is_working(&self) -> bool {
        self.answer.is_working() || self.assessment.is_working()
    }
}

fn solve_level(
    mut truth: ResMut<Truth>,
    stage: Res<Stage>,
    environment: Res<Environment>,
    tuning: Res<Tuning>,
    waker: Res<Waker>,
) {
    let (grid, settings) = (environment.0.clone(), tuning.0);
    let key = (stage.version, settings.gamma, settings.soft_epsilon(), settings.max_steps);
    truth.level_key = key;
    truth.answer.ask(key, Duration::ZERO, &waker, || {
        move |called_off| {
            let budget = &mut Budget::unlimited().until(called_off);
            let solution = Arc::new(solve::solve(&grid, settings.gamma, budget).ok()?);
            let soft = settings.soft_epsilon().map(|epsilon| solve::solve_soft(&grid, settings.gamma, epsilon, budget));
            let findings = findings::of_level(&solution, &settings, budget).ok()?;
            Some(Answer { solution, soft: soft.transpose().ok()?.map(Arc::new), findings })
        }
    });
}

fn assess_run(
    truth: ResMut<Truth>,
    (table, stats, tuning): (Res<Table>, Res<Stats>, Res<Tuning>),
    stage: Res<Stage>,
    timeline: Res<Timeline>,
    playback: Res<Playback>,
    waker: Res<Waker>,
) {
    let truth = truth.into_inner();
    let Some(solution) = truth.solution().cloned() else { return };
    let settings = stage.in_force(&tuning);
    let key = (truth.level_key, (timeline.version, stats.moment(), settings.episodes));
    let is_moving = playback.is_running() || playback.seek.is_some();
    let is_large = table.states() > MOST_CELLS_WHILE_RUNNING;
    truth.assessment.collect();
    let has_rested = truth.rest.is_over(truth.assessment.is_working());
    truth.is_outdated = is_moving && is_large;
    if is_moving && (is_large || !has_rested) {
        return;
    }
    truth.assessment.ask(key, Duration::from_millis(if is_large { 500 } else { 50 }), &waker, || {
        truth.rest.begin_work();
        let (q, progress) = (table.0.clone(), stats.0.clone());
        move |called_off| {
            let budget = &mut Budget::of(ASSESSING).until(called_off);
            let grade = solve::grade(solution.values.world(), settings.gamma, q.greedy_policy(), budget).ok()?;
            let findings = findings::of_run(&solution, &settings, &q, &progress, grade, budget).unwrap_or_default();
            Some(Assessment { grade, is_optimal: solution.is_optimal(q.greedy_policy()), findings })
        }
    });
}
