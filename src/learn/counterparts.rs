//! How what was learned in one world is carried over to another.

use crate::mdp::{Action, ActionSet, PerAction, PerPair, Policy, Shape, State};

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

    /// The same policy in the other world. Where it says nothing, it takes any action.
    pub fn policy(&self, old: &Policy, shape: Shape) -> Policy {
        let mut weights = PerPair::new(shape, 0.0);
        for state in 0..self.states.len() {
            for action in ActionSet::all(self.actions.len()).iter() {
                self.pair(state, action).into_iter().for_each(|pair| weights[pair] = old.chance(state, action));
            }
        }
        Policy::from_chances(shape, |state| {
            let total: f64 = weights.row(state).iter().sum();
            let chance =
                |action| if total > 0.0 { weights[(state, action)] / total } else { 1.0 / shape.actions as f64 };
            PerAction::from_fn(shape.actions, chance)
        })
    }
}
