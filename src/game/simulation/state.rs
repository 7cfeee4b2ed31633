//! A run, spread over an entity and some resources.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::learn::{self, AnyLearner, Choice, Estimand, Learner as _, Settings};
use crate::mdp::{Action, Policy, State};
use crate::random::Generator;
use crate::run::step::{Learned, Move};
use crate::run::{Ending, Journal, Parts, Progress, RecordedRun, Run};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(install_run).world_mut().spawn((Agent, Position(0), StepInProgress::default()));
}

#[derive(Component)]
pub struct Agent;

/// The state that the agent takes its next step from.
#[derive(Component, Deref)]
pub struct Position(pub(super) State);

/// What one system of a step hands to the next.
#[derive(Component, Default)]
pub struct StepInProgress {
    pub(super) users_action: Option<Action>,
    pub(super) is_restart: bool,
    pub(super) choice: Option<Choice>,
    pub(super) transition: Option<Move>,
    pub(super) learned: Option<Learned>,
    pub(super) ending: Option<Ending>,
    /// The state that a change of map has taken the agent out of.
    pub(super) displaced_from: Option<State>,
}

/// The world that the agent acts in.
#[derive(Resource, Deref)]
pub struct Environment {
    #[deref]
    pub(super) in_force: Arc<crate::world::World>,
    first: Arc<crate::world::World>,
    given_policy: Option<Arc<Policy>>,
    recording: Option<Arc<RecordedRun>>,
}

impl Environment {
    /// The world that a run begins in, which knows of the changes that follow.
    pub fn first(&self) -> &Arc<crate::world::World> {
        &self.first
    }

    /// The recording that the run plays, if it does not learn by itself.
    pub fn recording(&self) -> Option<&RecordedRun> {
        self.recording.as_deref()
    }

    /// The policy that prediction follows here, in place of the random one.
    pub fn given_policy(&self) -> Option<&Arc<Policy>> {
        self.given_policy.as_ref()
    }
}

/// The environment is another one.
#[derive(Event)]
pub struct WorldChanged {
    /// Whether a state's number now means another state.
    pub is_renumbered: bool,
}

#[derive(Resource, Deref)]
pub struct QTable(pub(super) learn::QTable);

/// The algorithm, and what it holds beside the Q-table.
#[derive(Resource, Deref)]
pub struct Learner(pub(super) AnyLearner);

/// The settings in force, in every tab.
#[derive(Resource, Deref)]
pub struct Hyperparameters(pub(super) Settings);

/// The run's one generator.
#[derive(Resource)]
pub struct Rng(pub(super) Generator);

#[derive(Resource, Deref)]
pub struct Statistics(pub(super) Progress);

/// The record of the latest step, for explaining it.
#[derive(Resource, Default, Deref)]
pub struct LatestStep {
    #[deref]
    pub(super) journal: Journal,
    /// Whether the step was made at full speed, which keeps no record.
    pub(in crate::game) is_unrecorded: bool,
}

/// A run has taken the place of the one before. Each feature sets itself up for it.
#[derive(Event)]
pub struct RunBegan {
    pub run: Arc<Run>,
    pub cause: Beginning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beginning {
    Reset,
    LevelEdited,
    LevelOpened,
    SavedRunOpened,
}

impl RunBegan {
    /// A run from its first step, in the same world.
    pub(in crate::game) fn reset(environment: &Environment, settings: Settings) -> Self {
        let run = Run::new(environment.first.clone(), settings).following(environment.given_policy());
        Self { run: Arc::new(run), cause: Beginning::Reset }
    }
}

// The resources are replaced by commands, so that the event's other observers still see the old run.
fn install_run(
    began: On<RunBegan>,
    agent: Single<Entity, With<Agent>>,
    before: Option<Res<Environment>>,
    mut commands: Commands,
) {
    let Run { world, settings, q, learner, rng, at, progress, recording } = Run::clone(&began.run);
    commands.entity(*agent).insert(Position(at));
    // A run of another kind of algorithm leaves the given policy for the next run that predicts.
    let before = before.filter(|before| Arc::ptr_eq(&before.first, &world));
    let given_policy = match learner.about().estimates {
        Estimand::GivenPolicy => learner.given().cloned(),
        _ => before.as_ref().and_then(|before| before.given_policy.clone()),
    };
    commands.insert_resource(Environment {
        in_force: began.run.world().clone(),
        first: world,
        given_policy,
        recording,
    });
    commands.insert_resource(Hyperparameters(settings));
    commands.insert_resource(QTable(q));
    commands.insert_resource(Learner(learner));
    commands.insert_resource(Rng(rng));
    commands.insert_resource(Statistics(progress));
    commands.insert_resource(LatestStep::default());
    if before.is_some_and(|before| !Arc::ptr_eq(&before.in_force, began.run.world())) {
        commands.trigger(WorldChanged { is_renumbered: false });
    }
}

/// Puts the world in force that belongs to the run's count of steps.
pub(in crate::game) fn follow_steps(
    mut environment: ResMut<Environment>,
    statistics: Res<Statistics>,
    mut commands: Commands,
) {
    let due = environment.first.at_step(statistics.steps());
    if !Arc::ptr_eq(due, &environment.in_force) {
        environment.in_force = due.clone();
        commands.trigger(WorldChanged { is_renumbered: false });
    }
}

/// What the agent has learned and where it is, to be copied.
#[derive(SystemParam)]
pub struct RunState<'w, 's> {
    environment: Res<'w, Environment>,
    q: Res<'w, QTable>,
    learner: Res<'w, Learner>,
    rng: Res<'w, Rng>,
    statistics: Res<'w, Statistics>,
    position: Single<'w, 's, &'static Position, With<Agent>>,
}

impl RunState<'_, '_> {
    pub fn to_run(&self, settings: Settings) -> Run {
        Run {
            world: self.environment.first.clone(),
            settings,
            q: self.q.0.clone(),
            learner: self.learner.0.clone(),
            rng: self.rng.0.clone(),
            at: self.position.0,
            progress: self.statistics.0.clone(),
            recording: self.environment.recording.clone(),
        }
    }
}

/// The whole run, to be trained by the core's own loop.
#[derive(SystemParam)]
pub struct RunMut<'w, 's> {
    environment: Res<'w, Environment>,
    hyperparameters: ResMut<'w, Hyperparameters>,
    q: ResMut<'w, QTable>,
    learner: ResMut<'w, Learner>,
    rng: ResMut<'w, Rng>,
    statistics: ResMut<'w, Statistics>,
    position: Single<'w, 's, &'static mut Position, With<Agent>>,
}

impl RunMut<'_, '_> {
    pub(super) fn parts(&mut self) -> Parts<'_> {
        Parts {
            world: &self.environment.first,
            settings: &mut self.hyperparameters.0,
            q: &mut self.q.0,
            learner: &mut self.learner.0,
            rng: &mut self.rng.0,
            at: &mut self.position.0,
            progress: &mut self.statistics.0,
            recording: self.environment.recording.as_ref(),
        }
    }
}
