//! What a world's states and actions stand for.

use std::any::Any;
use std::fmt::Debug;

use crate::mdp::{Action, State};

/// Names a world's states and actions, and says where the states lie. It affects no step, and exact values only in
/// their rounding.
pub trait Layout: Any + Debug + Send + Sync {
    /// A state, for the middle of a sentence.
    fn state_name(&self, state: State) -> String {
        format!("state {state}")
    }

    /// An action, for the middle of a sentence.
    fn action_name(&self, action: Action) -> String {
        format!("action {}", action.index())
    }

    /// How many different positions there are, if states have them.
    fn places(&self) -> Option<usize> {
        None
    }

    /// Where a state lies, if states that lead to each other lie close together. The solver orders its work by it.
    fn position(&self, _state: State) -> Option<[u16; 2]> {
        None
    }

    /// The state of another layout that stands for the same thing, if there is one.
    fn counterpart(&self, _state: State, _other: &dyn Layout) -> Option<State> {
        None
    }
}
