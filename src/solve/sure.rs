//! What a policy can do with probability 1: stay among some states (safety), or end the episode (a proper policy).

use std::collections::VecDeque;

use super::bellman::Bellman;
use super::{Budget, Exhausted};
use crate::mdp::{Action, ActionSet};
use crate::world::{Link, Row};

/// Takes away every action that risks a state with no action left, until none does.
/// States where the agent may stop are always safe.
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
            if earlier < world.states() {
                allowed[earlier] =
                    allowed[earlier].without(bellman.row(earlier).actions_where(|link| link.leads_to(node)));
            }
            if earlier >= world.states() || (allowed[earlier].is_empty() && !may_stop[earlier]) {
                is_lost[earlier] = true;
                lost.push(earlier);
            }
        }
    }
}

/// For each state from which `allowed` actions can be sure to end the episode or reach a state where the agent may
/// stop, an action of a policy that does so.
pub(super) fn way_out(
    bellman: &Bellman,
    mut allowed: Vec<ActionSet>,
    may_stop: &[bool],
    budget: &mut Budget,
) -> Result<Vec<Option<Action>>, Exhausted> {
    let world = bellman.world;
    loop {
        budget.spend(world.nodes() * 60)?;
        prune(bellman, &mut allowed, may_stop);
        let mut policy = vec![None; world.states()];
        let mut is_out = vec![false; world.nodes()];
        let mut open = VecDeque::new();
        for state in world.live_states() {
            policy[state] = likeliest(bellman.row(state), allowed[state], Link::ends).filter(|_| !may_stop[state]);
            is_out[state] = may_stop[state] || policy[state].is_some();
            open.extend(is_out[state].then_some(state));
        }
        while let Some(node) = open.pop_front() {
            for earlier in world.predecessors(node) {
                if is_out[earlier] {
                    continue;
                }
                if earlier < world.states() {
                    policy[earlier] = likeliest(bellman.row(earlier), allowed[earlier], |link| link.leads_to(node));
                }
                is_out[earlier] = earlier >= world.states() || policy[earlier].is_some();
                open.extend(is_out[earlier].then_some(earlier));
            }
        }
        // A state with no way out makes the actions that risk it unsafe, and then the search must be made again.
        let stuck: Vec<_> = world.live_states().filter(|&s| !is_out[s] && !allowed[s].is_empty()).collect();
        if stuck.is_empty() {
            return Ok(policy);
        }
        stuck.into_iter().for_each(|state| allowed[state] = ActionSet::NONE);
    }
}

/// The allowed action that is likeliest to take a link that passes the test, if any can.
#[inline]
fn likeliest(row: Row, allowed: ActionSet, test: impl Fn(Link) -> bool) -> Option<Action> {
    let chance = |action: Action| row.chance(action, |it| test(it.link));
    allowed.and(row.actions_where(&test)).iter().min_by(|&a, &b| chance(b).total_cmp(&chance(a)))
}
