//! All the state of a run, owned or borrowed.

use std::sync::Arc;

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use super::{Progress, RecordedRun};
use crate::learn::{AnyLearner, Counterparts, Field, Learner, Overrides, QTable, Settings};
use crate::mdp::{Policy, State};
use crate::random::Generator;
use crate::world::World;

/// All the state of a run. Two equal runs take the same steps from here on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run<L = AnyLearner> {
    /// The one that it began in.
    pub(crate) world: Arc<World>,
    pub(crate) settings: Settings,
    pub(crate) q: QTable,
    pub(crate) learner: L,
    pub(crate) rng: Generator,
    /// The state that the next step is taken from.
    pub(crate) at: State,
    pub(crate) progress: Progress,
    /// What it plays in place of learning. It is too large to go with a job to a worker.
    #[serde(skip)]
    pub(crate) recording: Option<Arc<RecordedRun>>,
}

impl Run {
    /// A run of the built-in algorithm that the settings name.
    pub fn new(world: Arc<World>, settings: Settings) -> Self {
        Self::with_learner(world, settings)
    }

    /// A run that starts from all that another has learned, in another world: its values, except those that have
    /// diverged, and with the same algorithm, its model too.
    pub fn carrying_over(world: Arc<World>, settings: Settings, old: &Self) -> Self {
        let mut counterparts = counterparts(&old.world, &world);
        let has_diverged = |state: State| !old.q.values(state).iter().all(|value| value.abs() < 1e100);
        (0..old.q.states()).filter(|&state| has_diverged(state)).for_each(|state| counterparts.states[state] = None);
        let mut q = QTable::new(world.shape(), settings.initial_q);
        q.carry_over(&old.q, &counterparts);
        let mut run = Self::with_table(world, settings, q);
        run.learner.carry_over(&old.learner, &counterparts);
        run.following_from(&old.world, old.learner.given())
    }

    /// As [`Run::following`], for a policy of another world.
    pub fn following_from(self, world: &World, policy: Option<&Arc<Policy>>) -> Self {
        let carried =
            policy.map(|policy| Arc::new(counterparts(world, &self.world).policy(policy, self.world.shape())));
        self.following(carried.as_ref())
    }

    /// Puts flags in force on a saved run. Their `episodes` asks for that many more.
    pub fn resume_with(&mut self, overrides: &Overrides) -> Result<(), String> {
        if self.recording.is_some() && !overrides.0.is_empty() {
            return Err(format!("this run takes no settings: {}", RecordedRun::CANNOT_BRANCH));
        }
        let mut settings = overrides.apply(self.settings);
        if !self.settings.continues_as(&settings) {
            return Err(
                "a saved run keeps its algorithm, seed, ties and initial values; start a new run to change them".into(),
            );
        }
        if overrides.has(Field::EPISODES) {
            settings.episodes = settings.episodes.saturating_add(self.progress.episodes());
        }
        self.settings = settings;
        Ok(())
    }
}

fn counterparts(old: &World, new: &World) -> Counterparts {
    let (from, to) = (old.layout(), new.layout());
    let action = |old| new.all_actions().iter().find(|&new| to.action_name(new) == from.action_name(old));
    Counterparts {
        states: (0..old.states()).map(|state| from.counterpart(state, to)).collect(),
        actions: old.all_actions().iter().map(action).collect(),
    }
}

impl<L: Learner> Run<L> {
    /// A run of your own algorithm: `Run::<Mine>::with_learner(world, settings)`.
    pub fn with_learner(world: Arc<World>, settings: Settings) -> Self {
        let q = QTable::new(world.shape(), settings.initial_q);
        Self::with_table(world, settings, q)
    }

    fn with_table(world: Arc<World>, settings: Settings, q: QTable) -> Self {
        let (q, mut rng) = (q.breaking_ties(settings.ties), Generator::seed_from_u64(settings.seed));
        let (at, learner) = (world.start(&mut rng), L::new(&q, &settings));
        Self { world, settings, q, learner, rng, at, progress: Progress::default(), recording: None }
    }

    /// Hands a run that has not begun the policy whose values it is to predict, in place of the random one.
    pub fn following(mut self, policy: Option<&Arc<Policy>>) -> Self {
        policy.into_iter().for_each(|policy| self.learner.follow(policy));
        self
    }

    /// The state, borrowed piece by piece, to train it under an [`Observer`](super::Observer).
    pub fn parts(&mut self) -> Parts<'_, L> {
        let Self { world, settings, q, learner, rng, at, progress, recording } = self;
        Parts { world, settings, q, learner, rng, at, progress, recording: recording.as_ref() }
    }

    /// The world that is in force now.
    pub fn world(&self) -> &Arc<World> {
        self.world.at_step(self.progress.steps())
    }

    /// The world that the run began in, which knows of the changes that follow.
    pub fn first_world(&self) -> &Arc<World> {
        &self.world
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What was learned.
    pub fn q(&self) -> &QTable {
        &self.q
    }

    /// The algorithm's own state.
    pub fn learner(&self) -> &L {
        &self.learner
    }

    /// The recording that it plays, if it does not learn by itself.
    pub fn recording(&self) -> Option<&Arc<RecordedRun>> {
        self.recording.as_ref()
    }

    /// Counts and statistics.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}

/// The state of a run, borrowed from wherever it is kept: a [`Run`], or the window's entities and resources.
#[allow(missing_docs)]
pub struct Parts<'a, L = AnyLearner> {
    /// The one that the run began in.
    pub world: &'a Arc<World>,
    pub settings: &'a mut Settings,
    pub q: &'a mut QTable,
    pub learner: &'a mut L,
    pub rng: &'a mut Generator,
    pub at: &'a mut State,
    pub progress: &'a mut Progress,
    pub recording: Option<&'a Arc<RecordedRun>>,
}

impl<L: Clone> Parts<'_, L> {
    /// A copy of the whole state.
    pub fn to_run(&self) -> Run<L> {
        Run {
            world: self.world.clone(),
            settings: *self.settings,
            q: self.q.clone(),
            learner: self.learner.clone(),
            rng: self.rng.clone(),
            at: *self.at,
            progress: self.progress.clone(),
            recording: self.recording.cloned(),
        }
    }

    /// Takes on the state of another run in the same world.
    pub fn restore(&mut self, run: &Run<L>) {
        (*self.settings, *self.at) = (run.settings, run.at);
        self.q.clone_from(&run.q);
        self.learner.clone_from(&run.learner);
        self.rng.clone_from(&run.rng);
        self.progress.clone_from(&run.progress);
    }
}
