//! One step of learning, as a chain of systems over the agent entity and the Q-table resource.

use std::sync::Arc;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::ecs::system::{SystemParam, SystemState};
use bevy::prelude::*;

use super::timeline::Timeline;
use crate::grid::{Action, State};
use crate::learn::{AnyLearner, Choice, Context, QTable, Settings};
use crate::random::Generator;
use crate::run::step::{self, Move};
use crate::run::{Journal, Observer, Parts, Progress, Run};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(TrainingStep, (choose_action, move_agent, update_q, close_episode).chain());
    // Four tiny systems in a row gain nothing from threads.
    app.edit_schedule(TrainingStep, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    app.world_mut().spawn((Agent, Position(0), Turn::default()));
}

/// Runs once for each step.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct TrainingStep;

#[derive(Component)]
pub struct Agent;

/// The cell that the agent takes its next step from.
#[derive(Component, Deref, DerefMut)]
pub struct Position(pub State);

/// The step in progress, handed from one system to the next.
#[derive(Component, Default)]
pub struct Turn {
    yours: Option<Action>,
    choice: Option<Choice>,
    made: Option<Move>,
    q_before: f64,
}

/// The world's rules.
#[derive(Resource, Deref)]
pub struct Environment(pub Arc<crate::world::World>);

/// The Q-table.
#[derive(Resource, Deref, DerefMut)]
pub struct Table(pub QTable);

/// The algorithm and its own state.
#[derive(Resource, Deref, DerefMut)]
pub struct Brain(pub AnyLearner);

/// The settings in force.
#[derive(Resource, Deref, DerefMut)]
pub struct Tuning(pub Settings);

/// The run's one generator.
#[derive(Resource, Deref, DerefMut)]
pub struct Dice(pub Generator);

/// Counts and statistics.
#[derive(Resource, Deref, DerefMut)]
pub struct Stats(pub Progress);

/// The record of the latest step.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Record(pub Journal);

/// What the learning systems share.
#[derive(SystemParam)]
struct Mind<'w> {
    brain: ResMut<'w, Brain>,
    table: ResMut<'w, Table>,
    dice: ResMut<'w, Dice>,
    record: ResMut<'w, Record>,
    stats: ResMut<'w, Stats>,
    tuning: ResMut<'w, Tuning>,
}

fn choose_action(agent: Single<(&Position, &mut Turn), With<Agent>>, mut mind: Mind) {
    let (position, mut turn) = agent.into_inner();
    let rates = mind.tuning.rates(mind.stats.episodes());
    mind.record.begin();
    turn.choice = Some(step::choose(turn.yours.take(), &mind.brain.0, &mind.table, position.0, &rates, &mut mind.dice));
}

/// The environment system.
fn move_agent(
    agent: Single<(&mut Position, &mut Turn), With<Agent>>,
    environment: Res<Environment>,
    mut dice: ResMut<Dice>,
) {
    let (mut position, mut turn) = agent.into_inner();
    turn.made = turn.choice.take().map(|choice| step::act(&environment, &mut position, choice, &mut dice));
}

/// The learning system.
fn update_q(mut turn: Single<&mut Turn, With<Agent>>, mut mind: Mind) {
    let Some(made) = turn.made else { return };
    let rates = mind.tuning.rates(mind.stats.episodes());
    let mut cx = Context { q: &mut mind.table, rates: &rates, rng: &mut mind.dice, log: &mut mind.record.0 };
    turn.q_before = step::learn(&mut mind.brain.0, &made, &mut cx);
}

fn close_episode(
    agent: Single<(&mut Position, &mut Turn), With<Agent>>,
    environment: Res<Environment>,
    mut mind: Mind,
) {
    let (mut position, mut turn) = agent.into_inner();
    let Some(made) = turn.made.take() else { return };
    let (rates, limit) = (mind.tuning.rates(mind.stats.episodes()), mind.tuning.step_limit(environment.cells()));
    let mut cx = Context { q: &mut mind.table, rates: &rates, rng: &mut mind.dice, log: &mut mind.record.0 };
    let place = (&mut position.0, &mut mind.stats.0);
    mind.record.taken =
        Some(step::close((made, turn.q_before), &environment, limit, &mut mind.brain.0, place, &mut cx));
}

/// Takes one step through the systems: the given action, or else the agent's own.
pub(super) fn run_step(world: &mut World, yours: Option<Action>) {
    world.query::<&mut Turn>().iter_mut(world).for_each(|mut turn| turn.yours = yours);
    world.run_schedule(TrainingStep);
}

/// Spreads a run over the agent entity and the resources.
pub(super) fn install(world: &mut World, run: Run) {
    let Run { world: environment, settings, q, learner, rng, at, progress } = run;
    world.insert_resource(Environment(environment));
    world.insert_resource(Tuning(settings));
    world.insert_resource(Table(q));
    world.insert_resource(Brain(learner));
    world.insert_resource(Dice(rng));
    world.insert_resource(Stats(progress));
    world.insert_resource(Record::default());
    world.query::<&mut Position>().iter_mut(world).for_each(|mut position| position.0 = at);
}

/// Lends the same state to the core's loop, for full speed and replay.
pub fn with_parts<T>(world: &mut World, work: impl FnOnce(&mut Parts, &mut Timeline, &mut Journal) -> T) -> T {
    let mut state = SystemState::<(Mind, Res<Environment>, Single<&mut Position>, ResMut<Timeline>)>::new(world);
    let (mut mind, environment, mut position, mut timeline) = state.get_mut(world).expect("a run is always installed");
    let mut parts = Parts {
        world: &environment,
        settings: &mut mind.tuning,
        q: &mut mind.table,
        learner: &mut mind.brain.0,
        rng: &mut mind.dice,
        at: &mut position,
        progress: &mut mind.stats,
    };
    work(&mut parts, &mut timeline, &mut mind.record)
}
