//! Exact answers: the values of the best policy, or of any given one.
//!
//! Values ignore `max_steps`. At γ 1, looping for ever at no reward is worth 0; a total that grows or falls without
//! bound is infinite, and one that never settles is NaN (or, where a best policy is sought, −∞).

mod bellman;
mod budget;
mod eliminate;
mod evaluate;
mod optimal;
mod planner;
mod sure;
mod ties;
mod wave;

use std::sync::Arc;

pub use budget::{Budget, Exhausted};
pub use planner::{Backup, Method, Phase, Planner, Progress};

use self::bellman::Bellman;
use crate::grid::{Action, ActionSet, State};
use crate::world::{Link, World};

/// The exact expected discounted return from every cell, under some policy.
#[derive(Clone, Debug)]
pub struct Values {
    world: Arc<World>,
    gamma: f64,
    by_node: Vec<f64>,
    /// A cell on a loop that makes values unbounded.
    culprit: Option<State>,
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

    /// V(s), for a live cell.
    pub fn v(&self, state: State) -> f64 {
        self.by_node[state]
    }

    /// Q(s, ·): take the action, then follow the policy.
    pub fn q(&self, state: State) -> [f64; 4] {
        Bellman::new(&self.world, self.gamma).action_values(state, &self.by_node)
    }

    /// The actions with the largest Q in a cell, to within rounding.
    pub fn greedy(&self, state: State) -> ActionSet {
        bellman::tied_for_best(self.q(state))
    }

    /// The mean value of the starts.
    pub fn start(&self) -> f64 {
        self.by_node[self.world.start_node()]
    }

    /// If any value is unbounded, a cell that is to blame and the reason in words.
    pub fn unbounded(&self) -> Option<(State, String)> {
        let state = self.culprit?;
        let cell = self.world.cell(state);
        let reason = match self.v(state) {
            f64::INFINITY => format!("a loop through {cell} earns more each time round, and γ is 1"),
            f64::NEG_INFINITY => format!("from {cell} the episode never ends and the costs never stop, and γ is 1"),
            _ => format!("from {cell} the episode never ends and the total never settles, and γ is 1"),
        };
        Some((state, reason))
    }
}

/// The best policy, and its values.
#[derive(Clone, Debug)]
pub struct Solution {
    /// V* and Q*.
    pub values: Values,
    best: Vec<ActionSet>,
    policy: Vec<Action>,
}

impl Solution {
    /// Every action that is best in a cell, to within rounding.
    pub fn best(&self, state: State) -> ActionSet {
        self.best[state]
    }

    /// One best action. Following these ends the episode whenever some best policy is sure to.
    pub fn action(&self, state: State) -> Action {
        self.policy[state]
    }

    /// Whether, in every cell that the policy can reach from a start, every action that it can take is a best one (and
    /// at γ 1 it does not dawdle for ever in a tie where the best policy ends). Where the best value has no bound, no
    /// policy counts as optimal.
    pub fn is_optimal(&self, greedy: &[ActionSet]) -> bool {
        let (world, policy) = (self.values.world(), |state: State| greedy[state]);
        let reached = world.reached(policy);
        let mut visited = world.live_states().filter(|&state| reached[state]);
        let takes_best = visited.clone().all(|state| greedy[state].without(self.best[state]).is_empty());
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
    solve_soft(world, gamma, 0.0, budget)
}

/// Finds the best policy among those that take a random action with chance `epsilon`.
pub fn solve_soft(world: &Arc<World>, gamma: f64, epsilon: f64, budget: &mut Budget) -> Result<Solution, Exhausted> {
    let bellman = Bellman::new(world, gamma).exploring(epsilon);
    let optimal::Optimum { values, best, policy, culprit } = optimal::optimise(&bellman, budget)?;
    Ok(Solution { values: Values { world: world.clone(), gamma, by_node: values, culprit }, best, policy })
}

/// Finds the values of a policy, given as the chance of each action in each cell.
pub fn evaluate(
    world: &Arc<World>,
    gamma: f64,
    policy: impl Fn(State) -> [f64; 4],
    budget: &mut Budget,
) -> Result<Values, Exhausted> {
    let (by_node, culprit) = evaluate::evaluate(&Bellman::new(world, gamma), &policy, world.live_nodes(), budget)?;
    Ok(Values { world: world.clone(), gamma, by_node, culprit })
}

/// The value of a policy from the start. Quicker than [`evaluate`], since it skips the cells that it never visits.
pub fn start_value(
    world: &World,
    gamma: f64,
    policy: impl Fn(State) -> [f64; 4],
    budget: &mut Budget,
) -> Result<f64, Exhausted> {
    let start = world.start_node();
    Ok(evaluate::evaluate(&Bellman::new(world, gamma), &policy, [start].into_iter(), budget)?.0[start])
}

/// For each cell, the chance that a policy ends the episode in a way that passes the test.
pub(crate) fn chance_of_ending(
    world: &World,
    policy: impl Fn(State) -> [f64; 4],
    test: fn(Link) -> bool,
    budget: &mut Budget,
) -> Result<Vec<f64>, Exhausted> {
    let bellman = Bellman::counting(world, test);
    Ok(evaluate::evaluate(&bellman, &policy, [world.start_node()].into_iter(), budget)?.0)
}

/// The chances of a policy that shares evenly among some actions.
#[inline]
pub fn evenly(actions: ActionSet) -> [f64; 4] {
    Action::ALL.map(|action| if actions.contains(action) { actions.share() } else { 0.0 })
}

/// How good it is to always take a best action of some Q-table, with ties shared evenly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    /// The exact expected discounted return from the start.
    pub value: f64,
    /// Whether there is a chance that it never ends the episode, on a level that has endings.
    pub may_never_end: bool,
}

impl Grade {
    /// Whether its value is this one, to within rounding. That does not make it optimal: see [`Solution::is_optimal`].
    pub fn matches(&self, value: f64) -> bool {
        self.value == value || (value.is_finite() && (self.value - value).abs() <= 1e-7 * value.abs())
    }
}

/// Grades a greedy policy, given as the best actions of each cell.
pub fn grade(world: &World, gamma: f64, greedy: &[ActionSet], budget: &mut Budget) -> Result<Grade, Exhausted> {
    budget.spend(world.nodes() * 60)?;
    let value = start_value(world, gamma, |state| evenly(greedy[state]), budget)?;
    Ok(Grade { value, may_never_end: world.has_ending() && !world.endless_states(|state| greedy[state]).is_empty() })
}
