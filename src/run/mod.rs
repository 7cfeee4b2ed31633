//! A run: one agent learning one world, with its episodes, statistics and history.

mod breakpoints;
mod curve;
mod history;
mod journal;
mod progress;
pub mod saved;
pub mod step;
mod training;

use std::sync::Arc;

use rand::SeedableRng;

pub use breakpoints::{Breakpoints, Fired, Watch};
pub use curve::{Bucket, Curve};
pub use history::{History, Intervention, Target};
pub use journal::Journal;
pub use progress::{Ending, Episode, Progress};
pub use step::{Observer, Taken};
pub(crate) use training::train_abreast;
pub use training::{Parts, Until};

use crate::grid::{Action, State};
use crate::learn::{AnyLearner, Learner, Overrides, QTable, Settings};
use crate::random::Generator;
use crate::world::World;

/// All the state of a run. Equal states go on equally.
#[derive(Clone, Debug)]
pub struct Run<L = AnyLearner> {
    pub(crate) world: Arc<World>,
    pub(crate) settings: Settings,
    pub(crate) q: QTable,
    pub(crate) learner: L,
    pub(crate) rng: Generator,
    /// The cell that the next step is taken from.
    pub(crate) at: State,
    pub(crate) progress: Progress,
}

impl Run {
    /// A run of the built-in algorithm that the settings name.
    pub fn new(world: Arc<World>, settings: Settings) -> Self {
        Self::with_learner(world, settings)
    }

    /// A run that starts from what was learned on another map, cell by cell. Values that have diverged are left behind.
    pub fn carrying_over(world: Arc<World>, settings: Settings, old_world: &World, old_q: &QTable) -> Self {
        let mut q = QTable::new(world.cells(), settings.initial_q);
        let is_sound = |&old_state: &State| old_q.values(old_state).iter().all(|value| value.abs() < 1e100);
        for state in world.live_states() {
            if let Some(old_state) = old_world.size().state(world.cell(state)).filter(is_sound) {
                q.copy_state(state, old_q, old_state);
            }
        }
        Self::with_table(world, settings, q)
    }

    /// Puts flags in force on a saved run. Their `episodes` asks for that many more.
    pub fn resume_with(&mut self, overrides: &Overrides) -> Result<(), String> {
        let mut settings = overrides.apply(self.settings);
        if !self.settings.continues_as(&settings) {
            return Err(
                "a saved run keeps its algorithm, seed and initial values; start a new run to change them".into()
            );
        }
        if overrides.has("episodes") {
            settings.episodes = settings.episodes.saturating_add(self.progress.episodes());
        }
        self.settings = settings;
        Ok(())
    }
}

impl<L: Learner> Run<L> {
    /// A run of your own algorithm: `Run::<Mine>::with_learner(world, settings)`.
    pub fn with_learner(world: Arc<World>, settings: Settings) -> Self {
        let q = QTable::new(world.cells(), settings.initial_q);
        Self::with_table(world, settings, q)
    }

    fn with_table(world: Arc<World>, settings: Settings, q: QTable) -> Self {
        let mut rng = Generator::seed_from_u64(settings.seed);
        let (at, learner) = (world.start(&mut rng), L::new(&q, &settings));
        Self { world, settings, q, learner, rng, at, progress: Progress::default() }
    }

    /// Trains until a count of steps or episodes is reached.
    pub fn train(&mut self, until: Until) {
        self.parts().train(until, &mut ());
    }

    /// Takes one step: the given action, or else the agent's own. Returns the record of it.
    pub fn step(&mut self, action: Option<Action>) -> Journal {
        let mut journal = Journal::default();
        self.parts().step(action, &mut journal);
        journal
    }

    /// The state, borrowed piece by piece, to train it under an [`Observer`].
    pub fn parts(&mut self) -> Parts<'_, L> {
        let Self { world, settings, q, learner, rng, at, progress } = self;
        Parts { world, settings, q, learner, rng, at, progress }
    }

    /// The world.
    pub fn world(&self) -> &Arc<World> {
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

    /// Counts and statistics.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}

impl<L: PartialEq> PartialEq for Run<L> {
    fn eq(&self, other: &Self) -> bool {
        self.world.rules() == other.world.rules()
            && (&self.settings, &self.q, &self.learner) == (&other.settings, &other.q, &other.learner)
            && (&self.rng, self.at, &self.progress) == (&other.rng, other.at, &other.progress)
    }
}
