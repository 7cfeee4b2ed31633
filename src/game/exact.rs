//! The exact answer to the level in play, under the settings in force.

use std::sync::Arc;

use bevy::prelude::*;

use super::background::{Background, JobSlot};
use super::frame::Frame;
use super::simulation::state::{Environment, Hyperparameters, WorldChanged};
use crate::jobs::{LevelAnswer, SolveLevel};
use crate::learn::Settings;
use crate::solve::Solution;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ExactAnswer>()
        .insert_resource(Solver(JobSlot::with_patience(0)))
        .add_observer(forget_answer)
        .add_systems(Update, solve_level.in_set(Frame::Solve));
}

/// The settings that the answer depends on.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    gamma: f64,
    soft_epsilon: Option<f64>,
    max_steps: Option<u64>,
}

impl Question {
    fn new(settings: &Settings) -> Self {
        Self { gamma: settings.gamma, soft_epsilon: settings.soft_epsilon(), max_steps: settings.max_steps }
    }
}

#[derive(Resource, Default)]
pub struct ExactAnswer(Option<(Question, LevelAnswer)>);

#[derive(Resource)]
struct Solver(JobSlot<SolveLevel, Question>);

impl ExactAnswer {
    /// The answer under these settings, if it is ready.
    pub fn under(&self, settings: &Settings) -> Option<&LevelAnswer> {
        self.0.as_ref().filter(|(question, _)| *question == Question::new(settings)).map(|(_, answer)| answer)
    }

    pub fn solution(&self, settings: &Settings) -> Option<&Arc<Solution>> {
        self.under(settings).map(|answer| &answer.solution)
    }
}

fn forget_answer(_: On<WorldChanged>, mut answer: ResMut<ExactAnswer>, mut solver: ResMut<Solver>) {
    answer.0 = None;
    solver.0.cancel();
}

fn solve_level(
    mut answer: ResMut<ExactAnswer>,
    mut solver: ResMut<Solver>,
    environment: Res<Environment>,
    hyperparameters: Res<Hyperparameters>,
    mut background: Background,
) {
    let (question, settings) = (Question::new(&hyperparameters), **hyperparameters);
    // Asking first drops the job for an older question, so whatever is collected answers this one.
    solver.0.ask(question, &background, || SolveLevel {
        world: Arc::clone(&environment),
        settings,
        soft_epsilon: question.soft_epsilon,
    });
    if let Some(solved) = solver.0.collect(&mut background) {
        answer.0 = Some((question, solved));
    }
}
