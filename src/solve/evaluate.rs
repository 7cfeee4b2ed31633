//! The values of a given policy.
//!
//! The cells fall into groups that can all reach each other. A group depends only on those after it, so each is one
//! linear system, solved as Tarjan's search finishes it. Without slip, most groups are single cells.

use super::bellman::Bellman;
use super::eliminate::System;
use super::{Budget, Exhausted};
use crate::grid::{Action, State};

const UNSEEN: u32 = 0;
const SOLVED: u32 = u32::MAX;

struct Chain<'a, P> {
    bellman: &'a Bellman<'a>,
    policy: &'a P,
    values: Vec<f64>,
    /// `UNSEEN`, `SOLVED`, or else the node's place on the stack of open nodes, from 1.
    marks: Vec<u32>,
    culprit: Option<State>,
}

/// The values of the nodes that `roots` lead to, and a cell on a loop that makes any of them unbounded.
/// A policy that gives every action the chance 0 stops there, for nothing.
pub(super) fn evaluate(
    bellman: &Bellman,
    policy: &impl Fn(State) -> [f64; 4],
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
            for (index, next) in chain.targets(*node as usize, *edge as usize) {
                *edge = index as u32 + 1;
                if chain.marks[next] == UNSEEN {
                    discovered = Some(next);
                    break;
                }
                *earliest = chain.marks[next].min(*earliest);
            }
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

impl<P: Fn(State) -> [f64; 4]> Chain<'_, P> {
    /// The chance of moving in each direction.
    #[inline]
    fn directions(&self, state: State) -> [f64; 4] {
        self.bellman.turns.mix((self.policy)(state))
    }

    /// The nodes that can come next, numbered, from the edge `first` on.
    #[inline]
    fn targets(&self, node: usize, first: usize) -> impl Iterator<Item = (usize, usize)> {
        let world = self.bellman.world;
        let hub = world.hub(node);
        let chances = if hub.is_empty() { self.directions(node) } else { [0.0; 4] };
        let links = (first..4).filter(move |&edge| chances[edge] > 0.0);
        let links = links.map(move |edge| (edge, world.link(node, Action::from_index(edge))));
        let cells = (first..hub.len()).map(|edge| (edge, hub[edge] as usize));
        links.filter(|(_, link)| !link.ends()).map(|(edge, link)| (edge, link.node())).chain(cells)
    }

    /// A node's equation, V = constant + Σ weight · V(unsolved node). Passes on each unsolved node and its weight,
    /// and returns the constant and the weight that leaks away.
    #[inline]
    fn equation(&self, node: usize, mut unsolved: impl FnMut(usize, f64)) -> (f64, f64) {
        let Bellman { world, gamma, .. } = *self.bellman;
        let (mut constant, mut leak) = (0.0, 0.0);
        let mut lead_to = |next: usize, weight: f64| match self.marks[next] {
            SOLVED => (constant, leak) = (constant + weight * self.values[next], leak + weight),
            _ => unsolved(next, weight),
        };
        let hub = world.hub(node);
        hub.iter().for_each(|&cell| lead_to(cell as usize, 1.0 / hub.len() as f64));
        let (mut reward, mut lost) = (0.0, 0.0);
        if hub.is_empty() {
            let (chances, rewards) = (self.directions(node), self.bellman.rewards(node));
            for edge in (0..4).filter(|&edge| chances[edge] > 0.0) {
                let link = world.link(node, Action::from_index(edge));
                reward += chances[edge] * rewards[edge];
                lost += chances[edge] * if link.ends() { 1.0 } else { 1.0 - gamma };
                if !link.ends() {
                    lead_to(link.node(), chances[edge] * gamma);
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
                system.close_row(equation, ((node as usize) < world.cells()).then(|| world.cell(node as usize)));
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
