//! The terms of a Markov decision process that worlds, solvers and learners share: states, actions and policies.
//!
//! States and actions are plain numbers. A [`Layout`](crate::world::Layout) says what they stand for.

mod action;
mod per_action;
mod per_pair;
mod policy;

pub use action::{Action, ActionSet, MAX_ACTIONS};
pub use per_action::PerAction;
pub(crate) use per_action::unrolled;
pub(crate) use per_pair::PerPair;
pub use per_pair::{Shape, State};
pub use policy::Policy;
pub(crate) use policy::likeliest;

/// The largest reward or initial value, either side of zero.
pub const MAX_MAGNITUDE: f64 = 1e12;
