//! Whether a changing policy is optimal, and which states must change before the answer can.

use std::sync::Arc;

use crate::mdp::Policy;
use crate::solve::Solution;

const UNSEEN: u32 = u32::MAX;

pub(super) struct Optimality {
    solution: Arc<Solution>,
    pub holds: bool,
    /// The states that decide the matter: a path to a wrong state, or if there is none, all that the policy reaches.
    pub witnesses: Vec<u32>,
    came_from: Vec<u32>,
}

impl Optimality {
    pub fn new(solution: Arc<Solution>) -> Self {
        let came_from = vec![UNSEEN; solution.values.world().nodes()];
        Self { solution, holds: true, witnesses: Vec::new(), came_from }
    }

    /// Searches outward from the starts, and stops at the first wrong state. That is usually near.
    pub fn check(&mut self, policy: &Policy) {
        let (world, actions) = (self.solution.values.world(), |state| policy.actions(state));
        let is_wrong =
            |node: usize| node < world.states() && !actions(node).without(self.solution.best(node)).is_empty();
        let mut seen = vec![world.start_node() as u32];
        self.came_from[world.start_node()] = seen[0];
        let (mut next_to_visit, mut wrong) = (0, None);
        while let Some(&node) = seen.get(next_to_visit).filter(|_| wrong.is_none()) {
            next_to_visit += 1;
            world.each_successor(node as usize, actions, |next| {
                if self.came_from[next] == UNSEEN && wrong.is_none() {
                    self.came_from[next] = node;
                    seen.push(next as u32);
                    wrong = is_wrong(next).then_some(next as u32);
                }
            });
        }
        self.holds = wrong.is_none() && self.solution.is_optimal(policy);
        let step_back = |&node: &u32| Some(self.came_from[node as usize]).filter(|&earlier| earlier != node);
        self.witnesses = if wrong.is_none() { seen.clone() } else { std::iter::successors(wrong, step_back).collect() };
        self.witnesses.retain(|&node| (node as usize) < world.states());
        seen.iter().for_each(|&node| self.came_from[node as usize] = UNSEEN);
    }
}
