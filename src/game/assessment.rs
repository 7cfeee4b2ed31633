//! How the run stands against the exact answer: the grade of its policy, and its findings.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::background::{Background, JobSlot};
use super::exact::ExactAnswer;
use super::frame::Frame;
use super::playback::Playback;
use super::simulation::state::{Hyperparameters, QTable, RunBegan, RunState, Statistics};
use super::simulation::timeline::Branched;
use super::travel::PendingSeek;
use crate::jobs::{AssessRun, Assessment};
use crate::learn::Settings;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(forget).add_observer(outdate).add_systems(Update, assess.in_set(Frame::Assess));
}

/// On a larger map, copying the run would make frames stutter, so a run is only assessed while it is paused.
const MOST_STATES_WHILE_MOVING: usize = 100_000;

#[derive(Resource)]
pub struct RunAssessment {
    latest: Option<Option<Assessment>>,
    waits_for_pause: bool,
    /// Asked by moment and settings.
    job: JobSlot<AssessRun, (u64, Settings)>,
}

#[derive(Clone, Copy)]
pub enum Standing<'a> {
    WaitsForPause,
    Pending,
    TooMuchWork,
    /// It lags a little while the run goes on.
    Known(&'a Assessment),
}

impl RunAssessment {
    pub fn under(&self, gamma: f64) -> Standing<'_> {
        match &self.latest {
            _ if self.waits_for_pause => Standing::WaitsForPause,
            Some(Some(assessment)) if assessment.gamma == gamma => Standing::Known(assessment),
            Some(None) => Standing::TooMuchWork,
            _ => Standing::Pending,
        }
    }
}

impl<'a> Standing<'a> {
    pub fn known(self) -> Option<&'a Assessment> {
        if let Self::Known(assessment) = self { Some(assessment) } else { None }
    }
}

fn forget(began: On<RunBegan>, mut commands: Commands) {
    let patience = if began.run.q().states() > MOST_STATES_WHILE_MOVING { 500 } else { 50 };
    commands.insert_resource(RunAssessment {
        latest: None,
        waits_for_pause: false,
        job: JobSlot::with_patience(patience),
    });
}

fn outdate(_: On<Branched>, mut assessment: ResMut<RunAssessment>) {
    assessment.job.outdate();
}

#[derive(SystemParam)]
struct Subject<'w, 's> {
    state: RunState<'w, 's>,
    q: Res<'w, QTable>,
    statistics: Res<'w, Statistics>,
    hyperparameters: Res<'w, Hyperparameters>,
}

fn assess(
    mut assessment: ResMut<RunAssessment>,
    run: Subject,
    exact: Res<ExactAnswer>,
    playback: Res<Playback>,
    pending_seek: Res<PendingSeek>,
    mut background: Background,
) {
    if let Some(latest) = assessment.bypass_change_detection().job.collect(&mut background) {
        assessment.latest = Some(latest);
    }
    // Only a new answer counts as a change, since the board is looked over again after each.
    let assessment = assessment.bypass_change_detection();
    let (settings, is_moving) = (**run.hyperparameters, playback.is_running() || pending_seek.is_some());
    assessment.waits_for_pause = is_moving && run.q.states() > MOST_STATES_WHILE_MOVING;
    let is_due = !assessment.waits_for_pause && (!is_moving || assessment.job.has_rested());
    if let Some(solution) = exact.solution(&settings).filter(|_| is_due) {
        assessment.job.ask((run.statistics.moment(), settings), &background, || {
            let mut run = run.state.to_run(settings);
            AssessRun { solution: solution.clone(), is_recorded: run.recording.take().is_some(), run }
        });
    }
}
