//! What a policy can make certain, whatever the slips: to stay among some cells, or to end the episode.

use std::collections::VecDeque;

use super::bellman::Bellman;
use super::{Budget, Exhausted};
use crate::grid::{Action, ActionSet};
use crate::world::Link;

/// Takes away every action that risks a cell with no action left, until none does.
/// Cells where the agent may stop are always safe.
pub(super) fn prune(bellman: &Bellman, allowed: &mut [ActionSet], may_stop: &[bool]) {
    let world = bellman.world;
    let mut is_lost = vec![false; world.nodes()];
    let mut lost: Vec<usize> = world.live_states().filter(|&s| allowed[s].is_empty() && !may_stop[s]).collect();
    lost.iter().for_each(|&state| is_lost[state] = true);
    while let Some(node) = lost.pop() {
        for earlier in world.predecessors(node) {
            if is_lost[earlier] {
                continue;
            }
            if earlier < world.cells() {
                allowed[earlier] = allowed[earlier].without(bellman.turns.spread(world.directions_to(earlier, node)));
            }
            if earlier >= world.cells() || (allowed[earlier].is_empty() && !may_stop[earlier]) {
                is_lost[earlier] = true;
                lost.push(earlier);
            }
        }
    }
}

/// For each cell from which `allowed` actions can be sure to end the episode or reach a cell where the agent may
/// stop, an action of a policy that does so.
pub(super) fn way_out(
    bellman: &Bellman,
    mut allowed: Vec<ActionSet>,
    may_stop: &[bool],
    budget: &mut Budget,
) -> Result<Vec<Option<Action>>, Exhausted> {
    let Bellman { world, turns, .. } = bellman;
    loop {
        budget.spend(world.nodes() * 60)?;
        prune(bellman, &mut allowed, may_stop);
        // The allowed action that is likeliest to go in one of these directions, if any can.
        let towards = |state: usize, directions: ActionSet| {
            let chance = |action: Action| directions.iter().map(|to| turns.chance(action, to)).sum::<f64>();
            allowed[state].and(turns.spread(directions)).iter().min_by(|&a, &b| chance(b).total_cmp(&chance(a)))
        };
        let mut policy = vec![None; world.cells()];
        let mut is_out = vec![false; world.nodes()];
        let mut open = VecDeque::new();
        for state in world.live_states() {
            policy[state] = towards(state, world.directions_where(state, Link::ends)).filter(|_| !may_stop[state]);
            is_out[state] = may_stop[state] || policy[state].is_some();
            open.extend(is_out[state].then_some(state));
        }
        while let Some(node) = open.pop_front() {
            for earlier in world.predecessors(node) {
                if is_out[earlier] {
                    continue;
                }
                if earlier < world.cells() {
                    policy[earlier] = towards(earlier, world.directions_to(earlier, node));
                }
                is_out[earlier] = earlier >= world.cells() || policy[earlier].is_some();
                open.extend(is_out[earlier].then_some(earlier));
            }
        }
        // A cell with no way out makes the actions that risk it unsafe, and then the search must be made again.
        let stuck: Vec<_> = world.live_states().filter(|&s| !is_out[s] && !allowed[s].is_empty()).collect();
        if stuck.is_empty() {
            return Ok(policy);
        }
        stuck.into_iter().for_each(|state| allowed[state] = ActionSet::NONE);
    }
}
