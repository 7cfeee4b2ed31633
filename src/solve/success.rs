//! The chance that something happens within an episode's step limit, which the values ignore.

use serde::{Deserialize, Serialize};

use super::{Budget, Exhausted, Solution};
use crate::mdp::Policy;
use crate::words::{counted, percent};
use crate::world::{Link, World};

/// Some seconds: the most that one chance may cost under any budget. A huge step limit could make it cost any amount.
const MOST_WORK: u64 = 3_000_000_000;

/// A policy's chance of success, beside the best policy's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Success {
    /// The policy's own.
    pub chance: f64,
    /// That of the policy with the best value. A safer or a hastier one may succeed more often.
    pub best: f64,
    /// The steps that they have.
    pub step_limit: u64,
}

impl Success {
    /// Works out both chances, in the world that was solved.
    pub fn of(policy: &Policy, solution: &Solution, step_limit: u64, budget: &mut Budget) -> Result<Self, Exhausted> {
        let mut chance = |policy: &Policy| chance_of_success(solution.values.world(), policy, step_limit, budget);
        Ok(Self { chance: chance(policy)?, best: chance(&solution.policy())?, step_limit })
    }

    /// Whether either policy ever succeeds.
    pub fn is_possible(&self) -> bool {
        self.chance > 0.0 || self.best > 0.0
    }

    /// Whether even the best policy succeeds only some of the time, so that a rate short of 100% would mislead.
    pub fn takes_luck(&self) -> bool {
        self.best > 0.0 && self.best < 0.995
    }

    /// Both chances in words.
    pub fn describe(&self) -> String {
        let (chance, best, steps) = (percent(self.chance), percent(self.best), counted(self.step_limit, "step"));
        match chance == best {
            true => format!("{chance} within {steps}, as good as the best policy"),
            false => format!("{chance} within {steps}; the best policy has {best}"),
        }
    }
}

/// The exact chance that a policy ends an episode in success within so many steps.
pub fn chance_of_success(
    world: &World,
    policy: &Policy,
    step_limit: u64,
    budget: &mut Budget,
) -> Result<f64, Exhausted> {
    budget.within(MOST_WORK, |budget| chance_within(world, policy, Link::succeeds, step_limit, 1e-14, budget))
}

/// The chance that a policy takes a link that passes the test within so many steps, short by at most `tolerance` of
/// itself. It follows the chance of being in each state, a step at a time.
pub(crate) fn chance_within(
    world: &World,
    policy: &Policy,
    test: fn(Link) -> bool,
    step_limit: u64,
    tolerance: f64,
    budget: &mut Budget,
) -> Result<f64, Exhausted> {
    budget.spend(world.nodes() * 20)?;
    let fewest_steps = world.steps_to(|state| policy.actions(state), test);
    let (mut here, mut next) = (Spread::new(world), Spread::new(world));
    here.add(world.start_node(), 1.0);
    let mut found = 0.0;
    for steps_left in (1..=step_limit).rev() {
        here.pass_through_hubs(world);
        budget.spend(here.nodes.len() * 16 + 16)?;
        let mut going_on = 0.0;
        for (state, chance) in here.drain() {
            if fewest_steps[state].is_none_or(|steps| u64::from(steps) > steps_left) {
                continue;
            }
            let row = world.row(state);
            for (number, transition) in row.possible_from(0, policy.actions(state)) {
                let share = chance * row.chance_under(number, |action| policy.chance(state, action));
                if test(transition.link) {
                    found += share;
                } else if !transition.link.ends() {
                    next.add(transition.link.node(), share);
                    going_on += share;
                }
            }
        }
        std::mem::swap(&mut here, &mut next);
        if going_on <= tolerance * found {
            break;
        }
    }
    // Rounding must not make a sure thing look otherwise.
    Ok(if found > 1.0 - 1e-12 { 1.0 } else { found })
}

/// The chance of being at each node, with a list of those that have any, so that a step costs nothing for the rest.
struct Spread {
    chances: Vec<f64>,
    nodes: Vec<usize>,
}

impl Spread {
    fn new(world: &World) -> Self {
        Self { chances: vec![0.0; world.nodes()], nodes: Vec::new() }
    }

    #[inline]
    fn add(&mut self, node: usize, chance: f64) {
        // Arithmetic on numbers near the smallest is many times slower.
        if chance > 1e-290 {
            if self.chances[node] == 0.0 {
                self.nodes.push(node);
            }
            self.chances[node] += chance;
        }
    }

    fn pass_through_hubs(&mut self, world: &World) {
        for index in 0..self.nodes.len() {
            if let Some(hub) = world.hub(self.nodes[index]) {
                let arriving = std::mem::take(&mut self.chances[self.nodes[index]]);
                hub.chances().for_each(|(state, chance)| self.add(state, arriving * chance));
            }
        }
        self.nodes.retain(|&node| node < world.states());
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, f64)> {
        self.nodes.drain(..).map(|node| (node, std::mem::take(&mut self.chances[node])))
    }
}
