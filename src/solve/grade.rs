//! How good a policy is from the start.

use serde::{Deserialize, Serialize};

use super::bellman::Bellman;
use super::evaluate::evaluate;
use super::{Budget, Exhausted};
use crate::mdp::Policy;
use crate::world::{Link, World};

/// How good a policy is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// The exact expected discounted return from the start.
    pub value: f64,
    /// Whether there is a chance that it never ends the episode, in a world that has endings.
    pub may_never_end: bool,
}

impl Grade {
    /// Whether its value is this one, to within rounding. That does not make it optimal: see
    /// [`Solution::is_optimal`](super::Solution::is_optimal).
    pub fn matches(&self, value: f64) -> bool {
        self.value == value || (value.is_finite() && (self.value - value).abs() <= 1e-7 * value.abs())
    }
}

/// Grades a policy.
pub fn grade(world: &World, gamma: f64, policy: &Policy, budget: &mut Budget) -> Result<Grade, Exhausted> {
    budget.spend(world.nodes() * 60)?;
    let value = start_value(world, gamma, policy, budget)?;
    let may_never_end = world.has_ending() && !world.endless_states(|state| policy.actions(state)).is_empty();
    Ok(Grade { value, may_never_end })
}

/// The value of a policy from the start. It skips the states that the policy never visits.
pub fn start_value(world: &World, gamma: f64, policy: &Policy, budget: &mut Budget) -> Result<f64, Exhausted> {
    let start = world.start_node();
    Ok(evaluate(&Bellman::new(world, gamma), policy, [start].into_iter(), budget)?.0[start])
}

/// For each node, the chance that a policy ends the episode in a way that passes the test.
pub(crate) fn chance_of_ending(
    world: &World,
    policy: &Policy,
    test: fn(Link) -> bool,
    budget: &mut Budget,
) -> Result<Vec<f64>, Exhausted> {
    Ok(evaluate(&Bellman::counting(world, test), policy, [world.start_node()].into_iter(), budget)?.0)
}
