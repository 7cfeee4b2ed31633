//! Policy evaluation, by solving the Bellman equation as a linear system.
//!
//! A group is a strongly connected component of the policy's Markov chain. It depends only on the groups that it leads
//! to, so each is one system, solved as Tarjan's search finishes it. Without slip, most groups are single states.

use super::bellman::Bellman;
use super::eliminate::System;
use super::{Budget, Exhausted};
use crate::mdp::{Policy, State};

const UNSEEN: u32 = 0;
const SOLVED: u32 = u32::MAX;

struct Chain<'a> {
    bellman: &'a Bellman<'a>,
    policy: &'a Policy,
    values: Vec<f64>,
    /// `UNSEEN`, `SOLVED`, or else the node's place on the stack of open nodes, from 1.
    marks: Vec<u32>,
    culprit: Option<State>,
}

/// The values of the nodes that `roots` lead to, and a state on a loop that makes any of them unbounded.
/// A policy that gives every action the chance 0 stops there, with the value 0.
pub(super) fn evaluate(
    bellman: &Bellman,
    policy: &Policy,
    roots: impl Iterator<Item = usize>,
    budget: &mut Budget,
) -> Result<(Vec<f64>, Option<State>), Exhausted> {
    let nodes = bellman.world.nodes();
    let mut chain = Chain { bellman, policy, values: vec![0.0; nodes], marks: vec![UNSEEN; nodes], culprit: None };
    let mut open: Vec<u32> = Vec::new();
    // For each node being searched: the node, its next edge, and the earliest open node that it can reach.
    let mut searching: Vec<(u32, u32, u32)> = Vec::new();
    for root in roots {
        let mut discovered = Some(root).filter(|&root| chain.marks[root] == UNSEEN);
        loop {
            if let Some(node) = discovered.take() {
                budget.spend(100)?;
                open.push(node as u32);
                chain.marks[node] = open.len() as u32;
                searching.push((node as u32, 0, open.len() as u32));
            }
            let Some((node, edge, earliest)) = searching.last_mut() else { break };
            discovered = chain.next_unseen(*node as usize, edge, earliest);
            if discovered.is_some() {
                continue;
            }
            let (node, earliest) = (*node as usize, *earliest);
            searching.pop();
            if earliest == chain.marks[node] {
                chain.solve_group(&mut open[earliest as usize - 1..], budget)?;
                open.truncate(earliest as usize - 1);
            } else if let Some(parent) = searching.last_mut() {
                parent.2 = parent.2.min(earliest);
            }
        }
    }
    Ok((chain.values, chain.culprit))
}

impl Chain<'_> {
    /// Goes on through a node's edges, from the number `edge`, until one leads to a node that was never seen.
    /// Lowers `earliest` to the marks of those that it passes.
    #[inline]
    fn next_unseen(&self, node: usize, edge: &mut u32, earliest: &mut u32) -> Option<usize> {
        let first = *edge as usize;
        let mut visit = |number: usize, next: usize| {
            *edge = number as u32 + 1;
            if self.marks[next] != UNSEEN {
                *earliest = self.marks[next].min(*earliest);
            }
            (self.marks[next] == UNSEEN).then_some(next)
        };
        match self.bellman.world.hub(node) {
            Some(hub) => (first..hub.states().len()).find_map(|number| visit(number, hub.states()[number] as usize)),
            None => {
                let possible = self.bellman.row(node).possible_from(first, self.policy.actions(node));
                possible.filter(|(_, it)| !it.link.ends()).find_map(|(number, it)| visit(number, it.link.node()))
            }
        }
    }

    /// A node's equation, V = constant + Σ weight · V(unsolved node). Passes on each unsolved node and its weight,
    /// and returns the constant and the leak: 1 − Σ weight, lost to the discount, to endings and to solved nodes.
    #[inline]
    fn equation(&self, node: usize, mut unsolved: impl FnMut(usize, f64)) -> (f64, f64) {
        let Bellman { world, gamma, .. } = *self.bellman;
        let (mut constant, mut leak) = (0.0, 0.0);
        let mut lead_to = |next: usize, weight: f64| match self.marks[next] {
            SOLVED => (constant, leak) = (constant + weight * self.values[next], leak + weight),
            _ => unsolved(next, weight),
        };
        let (mut reward, mut lost) = (0.0, 0.0);
        if let Some(hub) = world.hub(node) {
            hub.chances().for_each(|(state, chance)| lead_to(state, chance));
        } else {
            let row = self.bellman.row(node);
            for (number, transition) in row.possible_from(0, self.policy.actions(node)) {
                let (chance, link) =
                    (row.chance_under(number, |action| self.policy.chance(node, action)), transition.link);
                reward += chance * self.bellman.reward(transition);
                lost += chance * if link.ends() { 1.0 } else { 1.0 - gamma };
                if !link.ends() && chance > 0.0 {
                    lead_to(link.node(), chance * gamma);
                }
            }
        }
        (constant + reward, leak + lost)
    }

    fn solve_group(&mut self, group: &mut [u32], budget: &mut Budget) -> Result<(), Exhausted> {
        let is_closed = if let [node] = *group {
            let (constant, leak) = self.equation(node as usize, |_, _| {});
            self.values[node as usize] = if constant == 0.0 { 0.0 } else { constant / leak };
            leak == 0.0
        } else {
            group.sort_unstable();
            group.iter().zip(1..).for_each(|(&node, place)| self.marks[node as usize] = place);
            let mut system = System::default();
            for &node in group.iter() {
                let mut terms = std::mem::take(&mut system.terms);
                let equation = self.equation(node as usize, |next, weight| terms.push((self.marks[next] - 1, weight)));
                system.terms = terms;
                let world = self.bellman.world;
                let state = Some(node as State).filter(|&node| node < world.states());
                system.close_row(equation, state.and_then(|state| world.layout().position(state)));
            }
            let values = system.solve(budget)?;
            group.iter().zip(values).for_each(|(&node, value)| self.values[node as usize] = value);
            system.is_closed()
        };
        group.iter().for_each(|&node| self.marks[node as usize] = SOLVED);
        if is_closed && !self.values[group[0] as usize].is_finite() {
            self.culprit.get_or_insert(group[0] as State);
        }
        Ok(())
    }
}
