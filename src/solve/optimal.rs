//! The best policy, by modified policy iteration.
//!
//! Values start below V* and only rise. Sweeps raise them cheaply; then the policy found so far is evaluated
//! exactly; and when no action improves on that, it is the best. An action is replaced only by a strictly better one,
//! so at γ 1 a free loop that merely ties with the way out never takes its place.

use std::collections::BinaryHeap;

use super::bellman::{Bellman, best_action};
use super::evaluate::evaluate;
use super::sure::{prune, way_out};
use super::{Budget, Exhausted, wave};
use crate::mdp::{Action, ActionSet, Policy, State};
use crate::world::Link;

/// A gain below this share of a value is rounding.
pub(super) const ROUNDING: f64 = 1e-13;
/// In a world of more states, sweeps that have settled are taken as they are. Their error is at most `ROUNDING` of the
/// largest value for each step of an episode.
const ALWAYS_EVALUATE: usize = 20_000;

pub(super) struct Search<'a> {
    bellman: &'a Bellman<'a>,
    pub values: Vec<f64>,
    /// `None` stops there, with the value 0.
    pub policy: Vec<Option<Action>>,
    pub culprit: Option<State>,
}

pub(super) fn optimise<'a>(bellman: &'a Bellman<'a>, budget: &mut Budget) -> Result<Search<'a>, Exhausted> {
    budget.spend(bellman.world.nodes() * 400)?;
    let mut search = if bellman.gamma < 1.0 { discounted(bellman, budget)? } else { undiscounted(bellman, budget)? };
    search.average_hubs();
    Ok(search)
}

/// The best values, for γ below 1, given a value to start each node from.
pub(super) fn discounted_values(
    bellman: &Bellman,
    known: impl Fn(usize) -> f64,
    budget: &mut Budget,
) -> Result<Vec<f64>, Exhausted> {
    let mut search = lower_bounds(bellman);
    // Starting from known values helps only where sweeps do all the work. Elsewhere it costs the last digits.
    if bellman.can_slip() && bellman.world.states() > ALWAYS_EVALUATE {
        bellman.world.live_nodes().for_each(|node| search.values[node] = search.values[node].max(known(node)));
    }
    search.improve(usize::MAX, budget)?;
    search.average_hubs();
    Ok(search.values)
}

fn discounted<'a>(bellman: &'a Bellman<'a>, budget: &mut Budget) -> Result<Search<'a>, Exhausted> {
    let mut search = lower_bounds(bellman);
    search.improve(usize::MAX, budget)?;
    Ok(search)
}

/// Values to start from, for γ below 1.
fn lower_bounds<'a>(bellman: &'a Bellman<'a>) -> Search<'a> {
    // Always taking the best-paying action earns at least the worst state's best reward on every step.
    let best_reward = |state| bellman.best_reward(state);
    let floor = bellman.world.live_states().map(best_reward).fold(0.0, f64::min) / (1.0 - bellman.gamma);
    let mut search = Search::new(bellman, floor, Some(Action::new(0)));

    // Most states can be sure never to be paid worse than for an ordinary step. Starting them there saves most sweeps.
    let usual = bellman.usual_reward().min(0.0) * (1.0 + 4.0 * f64::EPSILON);
    let no_worse = |state| bellman.actions_paying(state, |reward| reward >= usual);
    let mut safe: Vec<_> = (0..bellman.world.states()).map(no_worse).collect();
    prune(bellman, &mut safe, &vec![false; bellman.world.states()]);
    for state in bellman.world.live_states().filter(|&state| !safe[state].is_empty()) {
        search.values[state] = floor.max(usual / (1.0 - bellman.gamma));
    }
    search
}

/// γ 1: a stochastic shortest path problem, in which loops may also gain, or cost nothing.
fn undiscounted<'a>(bellman: &'a Bellman<'a>, budget: &mut Budget) -> Result<Search<'a>, Exhausted> {
    let world = bellman.world;
    let going_on = |state: State, test: fn(f64) -> bool| {
        bellman.actions_paying(state, test).without(bellman.row(state).actions_where(Link::ends))
    };

    // If the agent could stop anywhere, only a loop that gains would make a value infinite.
    let mut gaining = Search::new(bellman, 0.0, None);
    if world.live_states().any(|state| !going_on(state, |reward| reward > 0.0).is_empty()) {
        gaining.improve(4, budget)?;
    }
    let gains = |state: State| gaining.values[state] == f64::INFINITY;

    // Really it can only "stop" where it can loop for ever at no reward.
    let mut free_loops: Vec<_> = (0..world.states()).map(|state| going_on(state, |reward| reward == 0.0)).collect();
    prune(bellman, &mut free_loops, &vec![false; world.states()]);
    let may_stop: Vec<bool> = (0..world.states()).map(|state| gains(state) || !free_loops[state].is_empty()).collect();

    let way_out = way_out(bellman, vec![world.all_actions(); world.states()], &may_stop, budget)?;
    let mut improper: Vec<State> = world.live_states().filter(|&s| !may_stop[s] && way_out[s].is_none()).collect();
    let starting_from = |values: Vec<f64>| {
        let mut search = Search { bellman, values, policy: way_out.clone(), culprit: None };
        for state in world.live_states().filter(|&state| gains(state)) {
            (search.values[state], search.policy[state]) = (f64::INFINITY, gaining.policy[state]);
        }
        // From these no policy is proper, and no free loop lets the agent stop.
        for &state in &improper {
            (search.values[state], search.policy[state]) = (f64::NEG_INFINITY, Some(Action::new(0)));
        }
        search.average_hubs();
        search
    };

    // The values of the proper policy are a lower bound on V*, but costly in a large world. A low guess does as well if
    // sweeps then raise every state above it.
    let transitions = world.live_states().flat_map(|state| world.row(state).transitions);
    let largest_reward = transitions.map(|it| bellman.reward(it).abs()).fold(0.0, f64::max);
    let guess = -10.0 * world.states().isqrt() as f64 * largest_reward;
    let guesses = (0..world.nodes()).map(|node| if may_stop.get(node) == Some(&true) { 0.0 } else { guess });
    let mut search = starting_from(guesses.collect());
    let is_solved = world.states() > ALWAYS_EVALUATE
        && search.settles(usize::MAX, budget)?
        && world.live_states().all(|state| search.values[state] != guess);
    if !is_solved {
        search = starting_from(exact_values(bellman, &way_out, budget)?.0);
        search.improve(usize::MAX, budget)?;
    }
    for state in world.live_states() {
        search.policy[state].get_or_insert(free_loops[state].first());
    }
    improper.retain(|&state| search.values[state] == f64::NEG_INFINITY);
    let cannot_end = || {
        let to_end = world.steps_to(|_| world.all_actions(), Link::ends);
        improper.iter().copied().find(|&state| to_end[state].is_none())
    };
    search.culprit = gaining.culprit.or_else(|| improper.first().map(|&first| cannot_end().unwrap_or(first)));
    Ok(search)
}

impl<'a> Search<'a> {
    fn new(bellman: &'a Bellman<'a>, value: f64, action: Option<Action>) -> Self {
        let world = bellman.world;
        Self { bellman, values: vec![value; world.nodes()], policy: vec![action; world.states()], culprit: None }
    }

    /// Raises the values until they are the best. The first round does the work of at most `sweeps` sweeps.
    fn improve(&mut self, mut sweeps: usize, budget: &mut Budget) -> Result<(), Exhausted> {
        while self.spread_gains(budget)? && !self.settles(sweeps, budget)? {
            self.evaluate(budget)?;
            sweeps = sweeps.saturating_mul(4);
        }
        Ok(())
    }

    /// Sweeps a world where actions can slip. Returns whether that made an exact evaluation needless.
    fn settles(&mut self, sweeps: usize, budget: &mut Budget) -> Result<bool, Exhausted> {
        let world = self.bellman.world;
        // About what an exact evaluation costs.
        let most_backups = sweeps.min(30 + 2 * world.states().isqrt()) * world.states();
        Ok(self.bellman.can_slip()
            && wave::sweep(world, most_backups, budget, |node| self.back_up(node))?
            && world.states() > ALWAYS_EVALUATE)
    }

    /// V(s) ← max Q(s, ·), if that is a gain.
    #[inline(always)]
    fn back_up(&mut self, node: usize) -> bool {
        let old = self.values[node];
        let is_gain = |new: f64| new > old && (new - old > ROUNDING * old.abs() || old == f64::NEG_INFINITY);
        if node >= self.policy.len() {
            let mean = self.bellman.hub_value(node, &self.values);
            self.values[node] = old.max(mean);
            return is_gain(mean);
        }
        let row = self.bellman.row(node);
        let (new, action) = self.bellman.with_action_values(row, &self.values, best_action);
        if is_gain(new) {
            // Where the action may leave the agent in place, the gain comes round again. Summing that series saves
            // many backups, unless it is so long that it would magnify rounding.
            let may_stay = row.actions_where(|link| link.leads_to(node)).contains(action);
            let again =
                if may_stay { self.bellman.gamma * row.chance(action, |it| it.link.leads_to(node)) } else { 0.0 };
            let is_series = again > 0.0 && again < 0.95 && old.is_finite();
            // It stops just short, because a value that rounding took too high would never come down.
            self.values[node] = if is_series { new + (new - old) * again / (1.0 - again) * (1.0 - 1e-9) } else { new };
            self.policy[node] = Some(action);
        }
        is_gain(new)
    }

    /// Backs every node up, then passes each gain on to its predecessors, highest value first, as Dijkstra's search
    /// would. One pass carries a gain through any maze. Returns whether there was any gain.
    fn spread_gains(&mut self, budget: &mut Budget) -> Result<bool, Exhausted> {
        let world = self.bellman.world;
        budget.spend(world.nodes() * 12)?;
        let entry = |value: f64, node: usize| (sortable(value), node as u32);
        let raised: Vec<usize> = world.live_nodes().filter(|&node| self.back_up(node)).collect();
        let mut queue: BinaryHeap<_> = raised.into_iter().map(|node| entry(self.values[node], node)).collect();
        let any_gain = !queue.is_empty();
        let mut is_done = vec![false; world.nodes()];
        while let Some((_, node)) = queue.pop() {
            if std::mem::replace(&mut is_done[node as usize], true) {
                continue;
            }
            budget.spend(200)?;
            // A large hub would be averaged once for each of its states, so it waits for a sweep.
            for earlier in world.predecessors(node as usize).filter(|&earlier| !world.is_large_hub(earlier)) {
                if self.back_up(earlier) && !is_done[earlier] {
                    queue.push(entry(self.values[earlier], earlier));
                }
            }
        }
        Ok(any_gain)
    }

    fn average_hubs(&mut self) {
        let world = self.bellman.world;
        for hub in world.live_nodes().filter(|&node| node >= world.states()) {
            self.values[hub] = self.bellman.hub_value(hub, &self.values);
        }
    }

    fn evaluate(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        let (exact, culprit) = exact_values(self.bellman, &self.policy, budget)?;
        self.culprit = self.culprit.or(culprit.filter(|&state| exact[state] == f64::INFINITY));
        self.values.iter_mut().zip(exact).for_each(|(value, exact)| *value = value.max(exact));
        Ok(())
    }
}

fn exact_values(
    bellman: &Bellman,
    policy: &[Option<Action>],
    budget: &mut Budget,
) -> Result<(Vec<f64>, Option<State>), Exhausted> {
    let policy = Policy::among(policy.iter().map(|action| action.map_or(ActionSet::NONE, ActionSet::only)));
    evaluate(bellman, &policy, bellman.world.live_nodes(), budget)
}

/// An integer that sorts as the float does.
fn sortable(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}
