//! The best policy, and its values.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bellman::Bellman;
use super::optimal::{Search, optimise};
use super::sure::way_out;
use super::{Budget, Exhausted, Values, ties};
use crate::mdp::{Action, ActionSet, Policy, State};
use crate::world::{Link, World};

/// The best policy, and its values.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solution {
    /// V* and Q*.
    pub values: Values,
    best: Vec<ActionSet>,
    policy: Vec<Action>,
}

impl Solution {
    /// Every action that is best in a state, to within rounding.
    pub fn best(&self, state: State) -> ActionSet {
        self.best[state]
    }

    /// One best action. Following these ends the episode whenever some best policy is sure to.
    pub fn action(&self, state: State) -> Action {
        self.policy[state]
    }

    /// The policy that takes that one action in each state.
    pub fn policy(&self) -> Policy {
        Policy::among(self.policy.iter().copied().map(ActionSet::only))
    }

    /// Whether, in every state that the policy can reach from a start, every action that it can take is a best one (and
    /// at γ 1 it does not stay for ever in a tie where the best policy ends). Where the best value has no bound, no
    /// policy counts as optimal.
    pub fn is_optimal(&self, policy: &Policy) -> bool {
        let (world, policy) = (self.values.world(), |state: State| policy.actions(state));
        let reached = world.reached(policy);
        let mut visited = world.live_states().filter(|&state| reached[state]);
        let takes_best = visited.clone().all(|state| policy(state).without(self.best[state]).is_empty());
        if !takes_best || self.values.gamma < 1.0 {
            return takes_best;
        }
        // Undiscounted, a free loop ties with the way on. Staying in it is right only where nothing is left to gain,
        // and the best policy stays too.
        let to_more = world.steps_to(policy, |link| link.ends() || self.values.by_node[link.node()] != 0.0);
        let best_to_end = world.steps_to(|state| ActionSet::only(self.policy[state]), Link::ends);
        let may_stay = |node: usize| to_more[node].is_none() && best_to_end[node].is_none();
        let to_finish = world.steps_to(policy, |link| link.ends() || may_stay(link.node()));
        self.values.start().is_finite() && visited.all(|state| to_finish[state].is_some())
    }
}

/// Finds the best policy.
pub fn solve(world: &Arc<World>, gamma: f64, budget: &mut Budget) -> Result<Solution, Exhausted> {
    best_policy(world, &Bellman::new(world, gamma), budget)
}

/// Finds the best policy among those that take a random action with chance `epsilon`.
pub fn solve_soft(world: &Arc<World>, gamma: f64, epsilon: f64, budget: &mut Budget) -> Result<Solution, Exhausted> {
    let chances: Vec<_> = world.chances().iter().map(|chances| chances.exploring(epsilon)).collect();
    best_policy(world, &Bellman::new(world, gamma).under(&chances), budget)
}

fn best_policy(world: &Arc<World>, bellman: &Bellman, budget: &mut Budget) -> Result<Solution, Exhausted> {
    let Search { values, policy, culprit, .. } = optimise(bellman, budget)?;

    let mut best = vec![ActionSet::NONE; world.states()];
    world.live_states().for_each(|state| best[state] = bellman.greedy(state, &values));
    if 0.0 < bellman.gamma && bellman.gamma < 1.0 {
        ties::break_false_ties(bellman, &values, &mut best, budget)?;
    }
    let ending = way_out(bellman, best.clone(), &vec![false; world.states()], budget)?;
    let choose = |state: State| match values[state] {
        f64::INFINITY => policy[state],
        _ => ending[state].or(policy[state].filter(|_| bellman.gamma == 1.0)),
    };
    let policy = (0..world.states()).map(|state| choose(state).unwrap_or(best[state].first())).collect();
    Ok(Solution {
        values: Values { world: world.clone(), gamma: bellman.gamma, by_node: values, culprit },
        best,
        policy,
    })
}
