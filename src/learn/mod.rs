//! Learning from experience: the Q-table, exploration, and the algorithms.
//!
//! Nothing here knows the rules of the world. A [`Learner`] sees only the steps that it is given.

pub mod algorithms;
mod explore;
mod fields;
pub(crate) mod loaded;
mod model;
mod queue;
mod settings;
mod table;
mod traces;
mod typed;
mod update;

pub use algorithms::{Algorithm, AnyLearner};
pub use explore::{Choice, Explorer, Reason};
pub use fields::{Field, Kind, Overrides, Value};
pub use settings::{Exploration, MAX_MAGNITUDE, Rates, Settings};
pub use table::QTable;
pub use update::{Basis, Cause, Context, Log, Next, Step, Update};

use crate::grid::{Action, State};

/// A learning algorithm. Only [`Learner::new`] and [`Learner::learn`] are needed.
pub trait Learner: Sized {
    /// A learner that starts from this table.
    fn new(q: &QTable, settings: &Settings) -> Self;

    /// Learns from one step.
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>);

    /// Closes an episode. `cut_at` is where the agent stood, if the episode was cut and did not end.
    #[inline(always)]
    fn end_episode(&mut self, _cut_at: Option<State>, _cx: &mut Context<impl Log>) {}

    /// The next action, from an algorithm that had to choose it before its last update.
    #[inline(always)]
    fn planned(&self) -> Option<Choice> {
        None
    }

    /// What the learner holds beside the Q-table.
    fn inner(&self) -> Inner<'_> {
        Inner::default()
    }

    /// Calls `visitor` with the concrete learner, so that a loop is compiled for that algorithm alone.
    #[doc(hidden)]
    #[inline(always)]
    fn specialise<V: Visitor>(&mut self, visitor: V) -> V::Output {
        visitor.visit(self)
    }
}

/// Code that is generic over the algorithm. See [`Learner::specialise`].
#[doc(hidden)]
pub trait Visitor {
    type Output;
    fn visit<L: Learner>(self, learner: &mut L) -> Self::Output;
}

/// A look inside a learner.
#[derive(Default)]
pub struct Inner<'a> {
    /// What it holds, in a few words.
    pub summary: String,
    /// Pairs that it has in mind.
    pub marks: Vec<Mark>,
    /// What a mark stands for.
    pub mark_means: &'static str,
    /// The two tables of which the Q-table is the mean.
    pub tables: Option<[&'a QTable; 2]>,
    /// Roughly the memory that it takes.
    pub bytes: usize,
}

impl Inner<'_> {
    /// More marks than anyone can read are not worth collecting.
    const MAX_MARKS: usize = 2000;
}

/// A pair that a learner has in mind: a trace, a queued update, a visit that awaits its return.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mark {
    /// The pair's state.
    pub state: State,
    /// The pair's action.
    pub action: Action,
    /// From 0 to 1.
    pub strength: f64,
}
