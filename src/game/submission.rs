//! A policy or a Q-table from a file, graded against the level in play. It leaves the run as it was.

use std::sync::Arc;

use bevy::prelude::*;

use super::background::{Background, JobSlot};
use super::exact::ExactAnswer;
use super::frame::Frame;
use super::level::OpenLevel;
use super::notice::Notice;
use super::simulation::state::{Beginning, Environment, Hyperparameters, RunBegan, WorldChanged};
use super::tabs::{SwitchTab, Tab};
use crate::jobs::{GradeFile, GradedFile};
use crate::learn::{Algorithm, Estimand, Settings};
use crate::run::Run;
use crate::words::printable;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Submitted>()
        .add_observer(open)
        .add_observer(|_: On<CloseSubmission>, mut submitted: ResMut<Submitted>| submitted.0 = None)
        .add_observer(|_: On<OpenLevel>, mut submitted: ResMut<Submitted>| submitted.0 = None)
        .add_observer(grade_again)
        .add_observer(predict)
        .add_systems(Update, grade.in_set(Frame::Assess));
}

/// The file that is open, if one is.
#[derive(Resource, Default, Deref)]
pub struct Submitted(Option<SubmittedFile>);

pub struct SubmittedFile {
    pub name: String,
    /// The submission and its score, once they are known for the world in force.
    pub graded: Option<GradedFile>,
    /// They are kept because a changed level may number its states and actions differently.
    bytes: Arc<[u8]>,
    /// Asked by γ and the step limit.
    job: JobSlot<GradeFile, (f64, u64)>,
}

#[derive(Event)]
pub(super) struct Submit {
    pub name: String,
    pub bytes: Arc<[u8]>,
}

#[derive(Event)]
pub(super) struct CloseSubmission;

/// Begins a run that predicts the values of the file's policy, or of the random one.
#[derive(Event)]
pub(super) struct Predict {
    pub follows_file: bool,
}

fn predict(
    predict: On<Predict>,
    submitted: Res<Submitted>,
    environment: Res<Environment>,
    hyperparameters: Res<Hyperparameters>,
    mut commands: Commands,
) {
    let graded = submitted.0.as_ref().and_then(|file| file.graded.as_ref()).filter(|_| predict.follows_file);
    let predicts = hyperparameters.algorithm.about().estimates == Estimand::GivenPolicy;
    let settings =
        Settings { algorithm: if predicts { hyperparameters.algorithm } else { Algorithm::Td }, ..**hyperparameters };
    let policy = graded.map(|graded| Arc::new(graded.submission.policy.clone()));
    let run = Run::new(environment.first().clone(), settings).following(policy.as_ref());
    commands.trigger(RunBegan { run: Arc::new(run), cause: Beginning::Reset });
    commands.trigger(CloseSubmission);
}

fn open(submit: On<Submit>, mut submitted: ResMut<Submitted>, mut commands: Commands) {
    let (name, bytes) = (printable(&submit.name), submit.bytes.clone());
    submitted.0 = Some(SubmittedFile { name, graded: None, bytes, job: JobSlot::with_patience(0) });
    commands.trigger(SwitchTab(Tab::Learn));
}

fn grade_again(_: On<WorldChanged>, mut submitted: ResMut<Submitted>) {
    if let Some(file) = &mut submitted.0 {
        file.graded = None;
        file.job.cancel();
    }
}

fn grade(
    mut submitted: ResMut<Submitted>,
    exact: Res<ExactAnswer>,
    environment: Res<Environment>,
    hyperparameters: Res<Hyperparameters>,
    mut background: Background,
    mut commands: Commands,
) {
    let Some(file) = &mut submitted.bypass_change_detection().0 else { return };
    let Some(solution) = exact.solution(&hyperparameters) else { return };
    let step_limit = hyperparameters.step_limit(environment.places());
    let job = || GradeFile { solution: solution.clone(), step_limit, bytes: file.bytes.clone() };
    file.job.ask((hyperparameters.gamma, step_limit), &background, job);
    match file.job.collect(&mut background) {
        None => return,
        Some(Ok(graded)) => file.graded = Some(graded),
        Some(Err(cause)) => {
            commands.trigger(Notice::failure(format!("{} cannot be graded on this level: {cause}.", file.name)));
            commands.trigger(CloseSubmission);
        }
    }
    submitted.set_changed();
}
