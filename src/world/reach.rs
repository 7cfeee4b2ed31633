//! Reachability: graph searches that ask only which transitions are possible, not how likely.

use std::collections::VecDeque;

use super::{Link, World};
use crate::mdp::{Action, ActionSet, State};

impl World {
    /// The way that a policy goes from a state if nothing slips, until it ends, meets a hub or comes back on itself.
    pub fn path(&self, from: State, policy: impl Fn(State) -> Option<Action>) -> Vec<(State, Action)> {
        let mut seen = std::collections::HashSet::new();
        let (mut path, mut at) = (Vec::new(), from);
        while let Some(action) = (at < self.states() && seen.insert(at)).then(|| policy(at)).flatten() {
            path.push((at, action));
            let link = self.row(at).intended(action).link;
            if link.ends() {
                break;
            }
            at = link.node();
        }
        path
    }

    /// For each node, the fewest steps in which a policy, at best, takes a link that passes the test.
    pub(crate) fn steps_to(
        &self,
        policy: impl Fn(State) -> ActionSet,
        test: impl Fn(Link) -> bool,
    ) -> Vec<Option<u32>> {
        self.steps_through(|_| true, policy, test)
    }

    /// The same, by way of only those nodes that are open.
    pub(crate) fn steps_through(
        &self,
        is_open: impl Fn(usize) -> bool,
        policy: impl Fn(State) -> ActionSet,
        test: impl Fn(Link) -> bool,
    ) -> Vec<Option<u32>> {
        let takes = |state: State, actions: ActionSet| !policy(state).and(actions).is_empty();
        let mut steps = vec![None; self.nodes()];
        let mut open: VecDeque<usize> =
            self.live_states().filter(|&state| takes(state, self.row(state).actions_where(&test))).collect();
        open.iter().for_each(|&state| steps[state] = Some(1));
        while let Some(node) = open.pop_front() {
            for earlier in self.predecessors(node) {
                if steps[earlier].is_some() || !is_open(earlier) {
                    continue;
                }
                // Passing through a hub takes no step.
                if earlier >= self.states() {
                    steps[earlier] = steps[node];
                    open.push_front(earlier);
                } else if takes(earlier, self.row(earlier).actions_where(|link| link.leads_to(node))) {
                    steps[earlier] = steps[node].map(|steps: u32| steps + 1);
                    open.push_back(earlier);
                }
            }
        }
        steps
    }

    /// The states that a policy can lead to and never end the episode from. If there is none, it is sure to end.
    pub fn endless_states(&self, policy: impl Fn(State) -> ActionSet) -> Vec<State> {
        let (reached, to_end) = (self.reached(&policy), self.steps_to(&policy, Link::ends));
        self.live_states().filter(|&state| reached[state] && to_end[state].is_none()).collect()
    }

    /// The endless states without the paths that merely lead into the loops.
    pub(crate) fn looping_states(&self, policy: impl Fn(State) -> ActionSet) -> Vec<State> {
        let (mut states, policy) = (self.endless_states(&policy), &policy);
        let mut ways_in = vec![0u32; self.nodes()];
        states.iter().for_each(|&state| self.each_successor(state, policy, |next| ways_in[next] += 1));
        let hubs: Vec<usize> = (self.states()..self.nodes()).filter(|&hub| ways_in[hub] > 0).collect();
        hubs.into_iter().for_each(|hub| self.each_successor(hub, policy, |next| ways_in[next] += 1));
        let mut leading_in: Vec<usize> = states.iter().copied().filter(|&state| ways_in[state] == 0).collect();
        while let Some(node) = leading_in.pop() {
            self.each_successor(node, policy, |next| {
                ways_in[next] -= 1;
                leading_in.extend((ways_in[next] == 0).then_some(next));
            });
        }
        states.retain(|&state| ways_in[state] > 0);
        states
    }
}
