//! One step of learning, as a chain of systems over the agent entity and the Q-table resource.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::state::{
    Agent, Environment, Hyperparameters, LatestStep, Learner, Position, QTable, Rng, RunMut, Statistics, StepInProgress,
};
use super::timeline::{self, Timeline};
use crate::learn::{Context, Rates};
use crate::run::{Ending, Intervention, Journal, Observer, step};

pub(super) fn plugin(app: &mut App) {
    let one_step = (choose_action, move_agent, update_q, count_step).chain().run_if(not(is_restart));
    let change_of_map = (enter_new_map, learn_from_cut).chain().run_if(not(is_restart));
    let learning = (one_step, learn_from_episode, reset_agent, change_of_map).chain().run_if(not(is_recording));
    app.add_systems(
        TrainingStep,
        (begin_step, learning, play_step.run_if(is_recording), timeline::record_step).chain(),
    );
    // Tiny systems in a row gain nothing from threads.
    app.edit_schedule(TrainingStep, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
}

/// Runs once for each step.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct TrainingStep;

/// Looks up what the user does at this moment, or did the last time that the run came by.
fn begin_step(
    mut step: Single<&mut StepInProgress>,
    mut latest: ResMut<LatestStep>,
    timeline: Res<Timeline>,
    statistics: Res<Statistics>,
) {
    let intervention = timeline.history.intervention(statistics.moment());
    let users_action = if let Some(Intervention::Act(action)) = intervention { Some(action) } else { None };
    // The user's R takes the place of a step, and truncates the episode.
    let is_restart = intervention == Some(Intervention::Restart);
    let ending = (is_restart && statistics.episode_steps() > 0).then_some(Ending::Cut);
    **step = StepInProgress { users_action, is_restart, ending, ..default() };
    latest.journal.begin();
    latest.is_unrecorded = false;
}

/// The policy: it reads the Q-table, and changes nothing but the generator.
fn choose_action(
    agent: Single<(&Position, &mut StepInProgress), With<Agent>>,
    q: Res<QTable>,
    learner: Res<Learner>,
    hyperparameters: Res<Hyperparameters>,
    statistics: Res<Statistics>,
    mut rng: ResMut<Rng>,
) {
    let (position, mut step) = agent.into_inner();
    let rates = hyperparameters.rates(statistics.episodes());
    step.choice = Some(step::choose(step.users_action, &learner.0, &q, position.0, &rates, &mut rng.0));
}

/// The environment system: it moves the agent, and knows nothing of the Q-table.
fn move_agent(
    agent: Single<(&mut Position, &mut StepInProgress), With<Agent>>,
    environment: Res<Environment>,
    mut rng: ResMut<Rng>,
) {
    let (mut position, mut step) = agent.into_inner();
    step.transition = step.choice.map(|choice| step::act(&environment, &mut position.0, choice, &mut rng.0));
}

/// The learning system: it updates the Q-table, and knows nothing of the environment.
fn update_q(
    mut step: Single<&mut StepInProgress>,
    mut q: ResMut<QTable>,
    mut learner: ResMut<Learner>,
    statistics: Res<Statistics>,
    mut learning: Learning,
) {
    let Some(transition) = step.transition else { return };
    let rates = learning.hyperparameters.rates(statistics.episodes());
    step.learned = Some(step::learn(&mut learner.0, transition, &mut learning.context(&mut q, &rates)));
}

/// Counts the step, and notes whether the episode ends with it.
fn count_step(
    mut step: Single<&mut StepInProgress>,
    environment: Res<Environment>,
    hyperparameters: Res<Hyperparameters>,
    mut statistics: ResMut<Statistics>,
    mut latest: ResMut<LatestStep>,
) {
    let Some(learned) = step.learned else { return };
    let (limit, rates) =
        (hyperparameters.step_limit(environment.places()), hyperparameters.rates(statistics.episodes()));
    let taken = step::count(learned, limit, &mut statistics.0, &rates);
    (step.ending, latest.journal.taken) = (taken.ending(), Some(taken));
}

/// The other learning system. Monte Carlo makes all its updates here, when the episode is over.
fn learn_from_episode(
    agent: Single<(&Position, &StepInProgress), With<Agent>>,
    mut q: ResMut<QTable>,
    mut learner: ResMut<Learner>,
    statistics: Res<Statistics>,
    mut learning: Learning,
) {
    let (position, step) = agent.into_inner();
    let Some(ending) = step.ending else { return };
    let rates = learning.hyperparameters.rates(statistics.episodes());
    step::learn_from_episode(ending, position.0, &mut learner.0, &mut learning.context(&mut q, &rates));
}

/// The other environment system: when the episode is over, it puts the agent on a start.
fn reset_agent(
    agent: Single<(&mut Position, &StepInProgress), With<Agent>>,
    environment: Res<Environment>,
    mut statistics: ResMut<Statistics>,
    mut rng: ResMut<Rng>,
) {
    let (mut position, step) = agent.into_inner();
    if let Some(ending) = step.ending {
        step::reset(ending, &environment, &mut position.0, &mut statistics.0, &mut rng.0);
    }
    if step.is_restart {
        statistics.0.count_restart();
    }
}

/// If the map changes with this step, the agent may have to leave the cell that it is on.
fn enter_new_map(
    agent: Single<(&mut Position, &mut StepInProgress), With<Agent>>,
    environment: Res<Environment>,
    statistics: Res<Statistics>,
    mut rng: ResMut<Rng>,
) {
    let (mut position, mut step) = agent.into_inner();
    let new = environment.first().change_at(statistics.steps());
    step.displaced_from = new.and_then(|new| step::enter_world(new, &mut position.0, &statistics, &mut rng.0));
}

/// To the learner, being moved off a cell is a cut in the episode.
fn learn_from_cut(
    step: Single<&StepInProgress>,
    mut q: ResMut<QTable>,
    mut learner: ResMut<Learner>,
    statistics: Res<Statistics>,
    mut learning: Learning,
) {
    let Some(left) = step.displaced_from else { return };
    let rates = learning.hyperparameters.rates(statistics.episodes());
    step::learn_from_displacement(left, &mut learner.0, &mut learning.context(&mut q, &rates));
}

/// A recording has its steps already, so this takes the place of all that choose, move and learn.
fn play_step(mut run: RunMut, mut latest: ResMut<LatestStep>) {
    run.parts().step(None, &mut latest.journal);
}

fn is_recording(environment: Res<Environment>) -> bool {
    environment.recording().is_some()
}

fn is_restart(step: Single<&StepInProgress>) -> bool {
    step.is_restart
}

/// What an update needs beside the Q-table and the learner.
#[derive(SystemParam)]
struct Learning<'w> {
    hyperparameters: Res<'w, Hyperparameters>,
    rng: ResMut<'w, Rng>,
    latest: ResMut<'w, LatestStep>,
}

impl Learning<'_> {
    fn context<'a>(&'a mut self, q: &'a mut QTable, rates: &'a Rates) -> Context<'a, Journal> {
        Context { q: &mut q.0, rates, rng: &mut self.rng.0, log: &mut self.latest.journal }
    }
}
