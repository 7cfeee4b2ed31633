//! What the curves need beside the run's statistics: the greedy policy's grades, and the run that was last left behind
//! by a branch or a reset.

use bevy::prelude::*;

use super::background::Background;
use super::frame::Frame;
use super::grades::Grades;
use super::playback::Playback;
use super::simulation::state::{Beginning, Hyperparameters, Learner, QTable, RunBegan, Statistics};
use super::simulation::timeline::{Advanced, Branched, Timeline};
use crate::learn::Learner as _;
use crate::run::{Curve, Progress};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(begin_curves)
        .add_observer(branch)
        .add_observer(sample)
        .add_systems(Update, grade.in_set(Frame::Assess));
}

/// A run that was left with fewer episodes of its own is no curve to compare with, and replaces none.
const LEAST_EPISODES: u64 = 10;

#[derive(Resource)]
pub struct Curves {
    pub grades: Grades,
    pub old_run: Option<OldRun>,
    /// The run's curve at some earlier lengths. A long curve merges its first episodes, and these keep them apart.
    early: Vec<(u64, Curve)>,
}

pub struct OldRun {
    pub episodes: u64,
    pub grades: Grades,
    curve: Curve,
    early: Vec<(u64, Curve)>,
    /// The episodes that it shares with the present run, if that branched off it.
    shared: Option<u64>,
}

impl Curves {
    /// Forgets what came after the shared episodes, and makes the old run of it.
    fn leave(&mut self, reached: &Progress, shared: Option<u64>) {
        let (early, grades) = (self.early.clone(), self.grades.branch_at(shared.unwrap_or(0)));
        self.early.retain(|&(episodes, _)| Some(episodes) <= shared);
        let left = OldRun { episodes: reached.episodes(), grades, curve: reached.curve().clone(), early, shared };
        let own_episodes = left.episodes - shared.unwrap_or(0);
        self.old_run = match self.old_run.take() {
            // Another try at the same branch is held against the same original.
            Some(older) if shared.is_some() && shared <= older.shared => Some(older),
            Some(older) if own_episodes < LEAST_EPISODES => {
                Some(OldRun { shared: older.shared.filter(|_| shared.is_some()), ..older })
            }
            _ => (own_episodes > 0).then_some(left),
        };
    }
}

impl OldRun {
    /// Its curve, in as much detail as there is for the episodes up to this one.
    pub fn curve_up_to(&self, episode: u64) -> &Curve {
        self.early.iter().find(|(episodes, _)| *episodes >= episode).map_or(&self.curve, |(_, curve)| curve)
    }
}

fn begin_curves(
    began: On<RunBegan>,
    curves: Option<ResMut<Curves>>,
    timeline: Option<Res<Timeline>>,
    statistics: Option<Res<Statistics>>,
    mut commands: Commands,
) {
    let old_run = match (began.cause, curves, timeline, statistics) {
        (Beginning::Reset | Beginning::LevelEdited, Some(mut curves), Some(timeline), Some(statistics)) => {
            curves.leave(timeline.furthest(&statistics), None);
            curves.old_run.take()
        }
        _ => None,
    };
    commands.insert_resource(Curves {
        grades: Grades::new(began.run.first_world().clone()),
        old_run,
        early: Vec::new(),
    });
}

fn branch(branched: On<Branched>, mut curves: ResMut<Curves>, statistics: Res<Statistics>) {
    if let Some(abandoned) = &branched.abandoned {
        curves.leave(abandoned, Some(statistics.episodes()));
    }
}

fn sample(
    _: On<Advanced>,
    mut curves: ResMut<Curves>,
    statistics: Res<Statistics>,
    q: Res<QTable>,
    learner: Res<Learner>,
) {
    curves.grades.sample(&statistics, || learner.policy(&q).into_owned());
    if statistics.episodes() >= curves.early.last().map_or(4000, |(episodes, _)| episodes.saturating_mul(16)) {
        curves.early.push((statistics.episodes(), statistics.curve().clone()));
    }
}

fn grade(
    curves: ResMut<Curves>,
    hyperparameters: Res<Hyperparameters>,
    playback: Res<Playback>,
    mut background: Background,
) {
    let Curves { grades, old_run, .. } = curves.into_inner();
    for grades in [grades].into_iter().chain(old_run.as_mut().map(|old| &mut old.grades)) {
        grades.work(hyperparameters.gamma, playback.is_running(), &mut background);
    }
}
