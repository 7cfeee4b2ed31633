//! The best policy, by modified policy iteration.
//!
//! Values start below the truth and only rise. Sweeps raise them cheaply; then the policy found so far is evaluated
//! exactly; and when no action improves on that, it is the best. An action is replaced only by a strictly better one,
//! so at γ 1 a free loop that merely ties with the way out never takes its place.

use std::collections::BinaryHeap;

use super::bellman::{Bellman, largest, tied_for_best};
use super::evaluate::evaluate;
use super::sure::{prune, way_out};
use super::{Budget, Exhausted, evenly, ties, wave};
use crate::grid::{Action, ActionSet, State};
use crate::world::Link;

/// A gain below this share of a value is rounding.
pub(super) const ROUNDING: f64 = 1e-13;
/// On a map of more cells, sweeps that have settled are taken as they are. Their error is at most `ROUNDING` of the
/// largest value for each step of an episode.
const ALWAYS_EVALUATE: usize = 20_000;

pub(super) struct Optimum {
    pub values: Vec<f64>,
    pub best: Vec<ActionSet>,
    pub policy: Vec<Action>,
    pub culprit: Option<State>,
}

struct Search<'a> {
    bellman: &'a Bellman<'a>,
    values: Vec<f64>,
    /// `None` stops there, for nothing.
    policy: Vec<Option<Action>>,
    culprit: Option<State>,
}

pub(super) fn optimise(bellman: &Bellman, budget: &mut Budget) -> Result<Optimum, Exhausted> {
    let world = bellman.world;
    budget.spend(world.nodes() * 400)?;
    let mut search = if bellman.gamma < 1.0 { discounted(bellman, budget)? } else { undiscounted(bellman, budget)? };
    search.average_hubs();
    let Search { values, policy, culprit, .. } = search;

    let mut best = vec![ActionSet::NONE; world.cells()];
    world.live_states().for_each(|state| best[state] = tied_for_best(bellman.action_values(state, &values)));
    if 0.0 < bellman.gamma && bellman.gamma < 1.0 {
        ties::break_false_ties(bellman, &values, &mut best, budget)?;
    }
    let ending = way_out(bellman, best.clone(), &vec![false; world.cells()], budget)?;
    let choose = |state: State| match values[state] {
        f64::INFINITY => policy[state],
        _ => ending[state].or(policy[state].filter(|_| bellman.gamma == 1.0)),
    };
    let policy = (0..world.cells()).map(|state| choose(state).unwrap_or(best[state].first())).collect();
    Ok(Optimum { values, best, policy, culprit })
}

/// The best values, for γ below 1, given a value to start each node from.
pub(super) fn discounted_values(
    bellman: &Bellman,
    known: impl Fn(usize) -> f64,
    budget: &mut Budget,
) -> Result<Vec<f64>, Exhausted> {
    let mut search = below_the_best(bellman);
    // A head start pays only where sweeps do all the work. Elsewhere it would cost the last digits.
    if bellman.turns.can_slip() && bellman.world.cells() > ALWAYS_EVALUATE {
        bellman.world.live_nodes().for_each(|node| search.values[node] = search.values[node].max(known(node)));
    }
    search.improve(usize::MAX, budget)?;
    search.average_hubs();
    Ok(search.values)
}

fn discounted<'a>(bellman: &'a Bellman<'a>, budget: &mut Budget) -> Result<Search<'a>, Exhausted> {
    let mut search = below_the_best(bellman);
    search.improve(usize::MAX, budget)?;
    Ok(search)
}

/// Values to start from, for γ below 1.
fn below_the_best<'a>(bellman: &'a Bellman<'a>) -> Search<'a> {
    // Always taking the best-paying action earns at least the worst cell's best pay on every step.
    let best_pay = |state| largest(bellman.turns.mix(bellman.rewards(state)));
    let floor = bellman.world.live_states().map(best_pay).fold(0.0, f64::min) / (1.0 - bellman.gamma);
    let mut search = Search::new(bellman, floor, Some(Action::Up));

    // Most cells can be sure never to be paid worse than for a plain step. Starting them there saves most sweeps.
    let plain = bellman.step_reward().min(0.0) * (1.0 + 4.0 * f64::EPSILON);
    let no_worse = |state| {
        let pay = bellman.turns.mix(bellman.rewards(state));
        ActionSet::matching(|action| pay[action.index()] >= plain)
    };
    let mut safe: Vec<_> = (0..bellman.world.cells()).map(no_worse).collect();
    prune(bellman, &mut safe, &vec![false; bellman.world.cells()]);
    for state in bellman.world.live_states().filter(|&state| !safe[state].is_empty()) {
        search.values[state] = floor.max(plain / (1.0 - bellman.gamma));
    }
    search
}

fn undiscounted<'a>(bellman: &'a Bellman<'a>, budget: &mut Budget) -> Result<Search<'a>, Exhausted> {
    let Bellman { world, turns, .. } = bellman;
    let going_on = |state: State, pays: fn(f64) -> bool| {
        let pay = turns.mix(bellman.rewards(state));
        let ending = turns.spread(world.directions_where(state, Link::ends));
        ActionSet::matching(|action| pays(pay[action.index()])).without(ending)
    };

    // If the agent could stop anywhere, only a loop that gains would make a value infinite.
    let mut gaining = Search::new(bellman, 0.0, None);
    if world.live_states().any(|state| !going_on(state, |pay| pay > 0.0).is_empty()) {
        gaining.improve(4, budget)?;
    }
    let gains = |state: State| gaining.values[state] == f64::INFINITY;

    // Really it can only "stop" where it can loop for ever at no reward.
    let mut free_loops: Vec<_> = (0..world.cells()).map(|state| going_on(state, |pay| pay == 0.0)).collect();
    prune(bellman, &mut free_loops, &vec![false; world.cells()]);
    let may_stop: Vec<bool> = (0..world.cells()).map(|state| gains(state) || !free_loops[state].is_empty()).collect();

    let way_out = way_out(bellman, vec![ActionSet::ALL; world.cells()], &may_stop, budget)?;
    let mut doomed: Vec<State> = world.live_states().filter(|&s| !may_stop[s] && way_out[s].is_none()).collect();
    let starting_from = |values: Vec<f64>| {
        let mut search = Search { bellman, values, policy: way_out.clone(), culprit: None };
        for state in world.live_states().filter(|&state| gains(state)) {
            (search.values[state], search.policy[state]) = (f64::INFINITY, gaining.policy[state]);
        }
        // No policy is sure to get out from these, and stopping is no choice there.
        for &state in &doomed {
            (search.values[state], search.policy[state]) = (f64::NEG_INFINITY, Some(Action::Up));
        }
        search.average_hubs();
        search
    };

    // The values of the way out are a sure start, but costly on a large map. A low guess does as well if sweeps then
    // raise every cell above it.
    let largest_reward = world.live_states().flat_map(|state| bellman.rewards(state)).map(f64::abs).fold(0.0, f64::max);
    let guess = -10.0 * world.cells().isqrt() as f64 * largest_reward;
    let guesses = (0..world.nodes()).map(|node| if may_stop.get(node) == Some(&true) { 0.0 } else { guess });
    let mut search = starting_from(guesses.collect());
    let is_solved = world.cells() > ALWAYS_EVALUATE
        && search.settles(usize::MAX, budget)?
        && world.live_states().all(|state| search.values[state] != guess);
    if !is_solved {
        search = starting_from(exact_values(bellman, &way_out, budget)?.0);
        search.improve(usize::MAX, budget)?;
    }
    for state in world.live_states() {
        search.policy[state].get_or_insert(free_loops[state].first());
    }
    doomed.retain(|&state| search.values[state] == f64::NEG_INFINITY);
    let sealed_in = || {
        let to_end = world.steps_to(|_| ActionSet::ALL, Link::ends);
        doomed.iter().copied().find(|&state| to_end[state].is_none())
    };
    search.culprit = gaining.culprit.or_else(|| doomed.first().map(|&first| sealed_in().unwrap_or(first)));
    Ok(search)
}

impl<'a> Search<'a> {
    fn new(bellman: &'a Bellman<'a>, value: f64, action: Option<Action>) -> Self {
        let world = bellman.world;
        Self { bellman, values: vec![value; world.nodes()], policy: vec![action; world.cells()], culprit: None }
    }

    /// Raises the values until they are the best. The first round does the work of at most `sweeps` sweeps.
    fn improve(&mut self, mut sweeps: usize, budget: &mut Budget) -> Result<(), Exhausted> {
        while self.spread_gains(budget)? && !self.settles(sweeps, budget)? {
            self.evaluate(budget)?;
            sweeps = sweeps.saturating_mul(4);
        }
        Ok(())
    }

    /// Sweeps a slippery map. Returns whether that made an exact evaluation needless.
    fn settles(&mut self, sweeps: usize, budget: &mut Budget) -> Result<bool, Exhausted> {
        let world = self.bellman.world;
        // About what an exact evaluation costs.
        let most_backups = sweeps.min(30 + 2 * world.cells().isqrt()) * world.cells();
        Ok(self.bellman.turns.can_slip()
            && wave::sweep(world, most_backups, budget, |node| self.back_up(node))?
            && world.cells() > ALWAYS_EVALUATE)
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
        let action_values = self.bellman.action_values(node, &self.values);
        let new = largest(action_values);
        if is_gain(new) {
            let action = ActionSet::matching(|action| action_values[action.index()] == new).first();
            // Where the action may leave the agent in place, the gain comes round again. Summing that series saves
            // many backups, unless it is so long that it would magnify rounding.
            let Bellman { world, gamma, turns, .. } = self.bellman;
            let again = gamma * world.directions_to(node, node).iter().map(|to| turns.chance(action, to)).sum::<f64>();
            let is_series = again > 0.0 && again < 0.95 && old.is_finite();
            // It stops just short, because a value that rounding took too high would never come down.
            self.values[node] = if is_series { new + (new - old) * again / (1.0 - again) * (1.0 - 1e-9) } else { new };
            self.policy[node] = Some(action);
        }
        is_gain(new)
    }

    /// Backs every node up, then passes each gain on to its predecessors, highest value first, as Dijkstra's search
    /// would. One pass carries news through any maze. Returns whether there was any gain.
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
            // A large hub would be averaged once for each of its cells, so it waits for a sweep.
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
        for hub in world.live_nodes().filter(|&node| node >= world.cells()) {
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
    let chances = |state: State| evenly(policy[state].map_or(ActionSet::NONE, ActionSet::only));
    evaluate(bellman, &chances, bellman.world.live_nodes(), budget)
}

/// An integer that sorts as the float does.
fn sortable(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}
