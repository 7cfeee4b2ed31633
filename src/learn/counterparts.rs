//! How what was learned in one world is carried over to another.

use crate::mdp::{Action, State};

/// For each state and action of one world, the one that stands for the same thing in another, if there is one.
#[derive(Clone, Debug)]
pub struct Counterparts {
    /// By the old state.
    pub states: Vec<Option<State>>,
    /// By the old action.
    pub actions: Vec<Option<Action>>,
}

impl Counterparts {
    /// The counterpart of a pair.
    pub fn pair(&self, state: State, action: Action) -> Option<(State, Action)> {
        self.states[state].zip(self.actions[action.index()])
    }
}
