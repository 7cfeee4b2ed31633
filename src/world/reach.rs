//! What leads where: searches over the world's table that need no numbers.

use std::collections::VecDeque;

use super::{Link, World};
use crate::grid::{Action, ActionSet, State};

impl World {
    /// The directions from a cell whose links pass a test.
    #[inline]
    pub(crate) fn directions_where(&self, state: State, test: impl Fn(Link) -> bool) -> ActionSet {
        ActionSet::matching(|direction| test(self.link(state, direction)))
    }

    /// The nodes that can follow a node under a policy. An ending leads to none.
    #[inline]
    pub(crate) fn successors(&self, node: usize, policy: impl Fn(State) -> ActionSet) -> impl Iterator<Item = usize> {
        let directions = if node < self.cells() { self.turns.spread(policy(node)) } else { ActionSet::NONE };
        let links = directions.iter().map(move |direction| self.link(node, direction));
        links.filter(|link| !link.ends()).map(Link::node).chain(self.hub(node).iter().map(|&cell| cell as usize))
    }

    /// Which nodes a policy can lead to from the starts.
    pub(crate) fn reached(&self, policy: impl Fn(State) -> ActionSet) -> Vec<bool> {
        let mut reached = vec![false; self.nodes()];
        let mut open = VecDeque::from([self.start_node()]);
        reached[self.start_node()] = true;
        while let Some(node) = open.pop_front() {
            self.successors(node, &policy).for_each(|next| {
                if !std::mem::replace(&mut reached[next], true) {
                    open.push_back(next);
                }
            });
        }
        reached
    }

    /// The way that a policy goes from a cell if nothing slips, until it ends, meets a draw or comes back on itself.
    pub fn path(&self, from: State, policy: impl Fn(State) -> Option<Action>) -> Vec<(State, Action)> {
        let mut seen = std::collections::HashSet::new();
        let (mut path, mut at) = (Vec::new(), from);
        while let Some(action) = (at < self.cells() && seen.insert(at)).then(|| policy(at)).flatten() {
            path.push((at, action));
            let link = self.link(at, action);
            if link.ends() {
                break;
            }
            at = link.node();
        }
        path
    }

    /// The directions from a cell that lead on to a node.
    #[inline]
    pub(crate) fn directions_to(&self, state: State, node: usize) -> ActionSet {
        self.directions_where(state, |link| !link.ends() && link.node() == node)
    }

    /// The live nodes that have a link to a node.
    #[inline]
    pub(crate) fn predecessors(&self, node: usize) -> impl Iterator<Item = usize> {
        let Predecessors { starts, nodes } = self.predecessors.get_or_init(|| Predecessors::new(self));
        nodes[starts[node] as usize..starts[node + 1] as usize].iter().map(|&node| node as usize)
    }

    /// For each node, the fewest steps in which a policy, with the best of luck, takes a link that passes the test.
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
        let takes = |state: State, directions: ActionSet| !self.turns.spread(policy(state)).and(directions).is_empty();
        let mut steps = vec![None; self.nodes()];
        let mut open: VecDeque<usize> =
            self.live_states().filter(|&state| takes(state, self.directions_where(state, &test))).collect();
        open.iter().for_each(|&state| steps[state] = Some(1));
        while let Some(node) = open.pop_front() {
            for earlier in self.predecessors(node) {
                if steps[earlier].is_some() || !is_open(earlier) {
                    continue;
                }
                // Passing through a hub takes no step.
                if earlier >= self.cells() {
                    steps[earlier] = steps[node];
                    open.push_front(earlier);
                } else if takes(earlier, self.directions_to(earlier, node)) {
                    steps[earlier] = steps[node].map(|steps: u32| steps + 1);
                    open.push_back(earlier);
                }
            }
        }
        steps
    }

    /// The cells that a policy can lead to and never end the episode from. If there is none, it is sure to end.
    pub fn endless_states(&self, policy: impl Fn(State) -> ActionSet) -> Vec<State> {
        let (reached, to_end) = (self.reached(&policy), self.steps_to(&policy, Link::ends));
        self.live_states().filter(|&state| reached[state] && to_end[state].is_none()).collect()
    }

    /// The endless cells without the paths that merely lead into the loops.
    pub(crate) fn looping_states(&self, policy: impl Fn(State) -> ActionSet) -> Vec<State> {
        let (mut states, policy) = (self.endless_states(&policy), &policy);
        let successors = |node: usize| self.successors(node, policy);
        let mut ways_in = vec![0u32; self.nodes()];
        states.iter().flat_map(|&state| successors(state)).for_each(|next| ways_in[next] += 1);
        let hubs: Vec<usize> = (self.cells()..self.nodes()).filter(|&hub| ways_in[hub] > 0).collect();
        hubs.into_iter().flat_map(successors).for_each(|next| ways_in[next] += 1);
        let mut leading_in: Vec<usize> = states.iter().copied().filter(|&state| ways_in[state] == 0).collect();
        while let Some(node) = leading_in.pop() {
            for next in successors(node) {
                ways_in[next] -= 1;
                leading_in.extend((ways_in[next] == 0).then_some(next));
            }
        }
        states.retain(|&state| ways_in[state] > 0);
        states
    }
}

/// The links of the live nodes, turned round.
#[derive(Debug)]
pub(super) struct Predecessors {
    /// Where each node's list begins in `nodes`.
    starts: Vec<u32>,
    nodes: Vec<u32>,
}

impl Predecessors {
    fn new(world: &World) -> Self {
        let each_link = |visit: &mut dyn FnMut(usize, usize)| {
            for node in world.live_nodes() {
                world.successors(node, |_| ActionSet::ALL).for_each(|next| visit(node, next));
            }
        };
        let mut starts = vec![0u32; world.nodes() + 1];
        each_link(&mut |_, next| starts[next] += 1);
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut nodes = vec![0; starts[world.nodes()] as usize];
        each_link(&mut |node, next| {
            starts[next] -= 1;
            nodes[starts[next] as usize] = node as u32;
        });
        Self { starts, nodes }
    }
}
