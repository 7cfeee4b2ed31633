//! Learning from experience: the Q-table, exploration, and the algorithms.
//!
//! Nothing here knows the rules of the world. A [`Learner`] sees only the steps that it is given.
//!
//! Begin with `algorithms/q_learning.rs`, and then `update.rs`, which holds Q ← Q + α (target − Q). A *pair* is a
//! state–action pair. An episode *ends* at a terminal state, and is *cut* when it is truncated.

mod about;
mod algorithm;
pub mod algorithms;
mod argmax;
mod choice;
mod counterparts;
mod explore;
mod fields;
mod learner;
pub(crate) mod loaded;
mod model;
mod overrides;
mod policy_gradient;
mod prediction;
mod queue;
mod returns;
mod settings;
mod table;
mod ties;
mod traces;
mod trajectory;
mod typed;
mod update;
mod value;
mod view;

pub use about::{About, Estimand, Internals, Mark, Updates};
pub use algorithm::Algorithm;
pub use algorithms::AnyLearner;
pub use choice::{Choice, Reason};
pub use counterparts::Counterparts;
pub use explore::Explorer;
pub use fields::Field;
pub use learner::{Learner, Reference, Visitor};
pub use overrides::Overrides;
pub use settings::{Exploration, ModelKind, Rates, Settings};
pub use table::QTable;
pub use ties::Ties;
pub use update::{Basis, Cause, Context, Log, Next, Quantity, Step, Update};
pub use value::{Kind, Value};
pub use view::View;

pub use crate::mdp::MAX_MAGNITUDE;
