//! The exact values of a policy in every state.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bellman::Bellman;
use super::{Budget, Exhausted};
use crate::mdp::{ActionSet, PerAction, Policy, State};
use crate::world::World;

/// The exact expected discounted return from every state, under some policy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Values {
    pub(super) world: Arc<World>,
    pub(super) gamma: f64,
    pub(super) by_node: Vec<f64>,
    /// A state on a loop that makes values unbounded.
    pub(super) culprit: Option<State>,
}

impl Values {
    /// The world that they are for.
    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// The discount that they are for.
    pub fn gamma(&self) -> f64 {
        self.gamma
    }

    /// V(s), for a live state.
    pub fn v(&self, state: State) -> f64 {
        self.by_node[state]
    }

    /// Q(s, ·): take the action, then follow the policy.
    pub fn q(&self, state: State) -> PerAction {
        Bellman::new(&self.world, self.gamma).action_values(state, &self.by_node)
    }

    /// The actions with the largest Q in a state, to within rounding.
    pub fn greedy(&self, state: State) -> ActionSet {
        Bellman::new(&self.world, self.gamma).greedy(state, &self.by_node)
    }

    /// The mean value of the starts.
    pub fn start(&self) -> f64 {
        self.by_node[self.world.start_node()]
    }

    /// Whether every value has a bound.
    pub fn is_bounded(&self) -> bool {
        self.culprit.is_none()
    }

    /// If any value is unbounded, a state that is to blame and the reason in words.
    pub fn unbounded(&self) -> Option<(State, String)> {
        let state = self.culprit?;
        let name = self.world.layout().state_name(state);
        let reason = match self.v(state) {
            f64::INFINITY => format!("a loop through {name} earns more each time round, and γ is 1"),
            f64::NEG_INFINITY => format!("from {name} the episode never ends and the costs never stop, and γ is 1"),
            _ => format!("from {name} the episode never ends and the total never settles, and γ is 1"),
        };
        Some((state, reason))
    }
}

/// Finds the values of a policy.
pub fn evaluate(world: &Arc<World>, gamma: f64, policy: &Policy, budget: &mut Budget) -> Result<Values, Exhausted> {
    let (by_node, culprit) =
        super::evaluate::evaluate(&Bellman::new(world, gamma), policy, world.live_nodes(), budget)?;
    Ok(Values { world: world.clone(), gamma, by_node, culprit })
}
