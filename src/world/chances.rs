//! The chance of each of a state's transitions under each action.

use super::Lists;
use crate::mdp::{Action, ActionSet, PerAction};
use crate::random::{Chance, Uniform};

/// A transition that an action can take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Branch {
    pub transition: u32,
    pub chance: f64,
    /// The chance of this branch or a later one.
    pub onwards: Chance,
}

/// p(transition | action), for all the states that share it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chances {
    /// By action. None has the chance 0.
    pub(super) branches: Lists<Branch>,
    /// By transition: the actions that can take it, each with its chance of that.
    pub(super) sources: Lists<(Action, f64)>,
    /// By transition: the same actions, as a set.
    pub(super) taken_by: Vec<ActionSet>,
    /// By action: the transition that it takes if it does not slip.
    pub(super) intended: Vec<u32>,
    /// See [`Chances::four_by_four`].
    columns: Vec<([u8; 4], [f64; 4])>,
}

impl Chances {
    /// From each action's list of transitions and their chances. The first in a list is the intended one.
    pub fn new(transitions: usize, by_action: &[Vec<(usize, f64)>]) -> Self {
        let possible = |listed: &Vec<(usize, f64)>| {
            let (mut branches, mut sum) = (Vec::new(), 0.0);
            for &(transition, chance) in listed.iter().rev().filter(|&&(_, chance)| chance > 0.0) {
                sum += chance;
                branches.push(Branch { transition: transition as u32, chance, onwards: Chance::new(sum) });
            }
            branches.reverse();
            branches
        };
        let branches: Vec<Vec<Branch>> = by_action.iter().map(possible).collect();
        let longest = branches.iter().map(Vec::len).max().unwrap_or(0);
        let sources = Lists::gather(transitions, |add| {
            for (rank, action) in (0..longest).flat_map(|rank| (0..branches.len()).map(move |it| (rank, it))).rev() {
                if let Some(branch) = branches[action].get(rank) {
                    add(branch.transition as usize, (Action::new(action), branch.chance));
                }
            }
        });
        let is_four_by_four = (transitions, branches.len()) == (4, 4) && branches.iter().all(|it| it.len() == longest);
        let column = |rank: usize| {
            let column = [0, 1, 2, 3].map(|action| branches[action][rank]);
            (column.map(|branch| branch.transition as u8), column.map(|branch| branch.chance))
        };
        Self {
            taken_by: (0..transitions).map(|it| sources[it].iter().map(|&(action, _)| action).collect()).collect(),
            intended: by_action.iter().map(|listed| listed[0].0 as u32).collect(),
            columns: (0..longest).filter(|_| is_four_by_four).map(column).collect(),
            branches: branches.into_iter().collect(),
            sources,
        }
    }

    /// The chances in a world that swaps the action for a random one with chance `epsilon`. The best policy there is
    /// the best ε-soft policy here (Sutton & Barto, section 5.4).
    pub fn exploring(&self, epsilon: f64) -> Self {
        let at_random = |transition: usize| {
            self.sources[transition].iter().map(|&(_, chance)| chance).sum::<f64>() / self.actions() as f64
        };
        let mixed = |action: usize| {
            let mut chances: Vec<_> = (0..self.transitions()).map(|it| (it, epsilon * at_random(it))).collect();
            for branch in &self.branches[action] {
                chances[branch.transition as usize].1 += (1.0 - epsilon) * branch.chance;
            }
            chances
        };
        let by_action: Vec<_> = (0..self.actions()).map(mixed).collect();
        Self { intended: self.intended.clone(), ..Self::new(self.transitions(), &by_action) }
    }

    #[inline(always)]
    pub fn actions(&self) -> usize {
        self.intended.len()
    }

    #[inline(always)]
    pub fn transitions(&self) -> usize {
        self.taken_by.len()
    }

    /// Whether any action can take a transition.
    #[inline]
    pub fn is_possible(&self, transition: usize) -> bool {
        !self.taken_by[transition].is_empty()
    }

    /// Whether some action can take more than one transition.
    pub fn is_stochastic(&self) -> bool {
        (0..self.actions()).any(|action| self.branches[action].len() > 1)
    }

    /// The transition that an action takes, for a random number.
    #[inline(always)]
    pub(super) fn sample(&self, action: Action, noise: Uniform) -> usize {
        let branches = &self.branches[action.index()];
        branches[branches[1..].partition_point(|branch| noise.is_below(branch.onwards))].transition as usize
    }

    /// For each action, the expectation of a number that each transition has.
    #[inline(never)]
    pub(super) fn expectations(&self, number: impl Fn(usize) -> f64) -> PerAction {
        PerAction::from_fn(self.actions(), |action| {
            self.branches[action.index()].iter().fold(0.0, |sum, it| sum + it.chance * number(it.transition as usize))
        })
    }

    /// [`Chances::expectations`] for the usual shape, four actions over four transitions, in a form that vectorises.
    #[inline(always)]
    pub(super) fn four_by_four(&self, numbers: [f64; 4]) -> [f64; 4] {
        let mut sums = [0.0; 4];
        for (transitions, chances) in &self.columns {
            for action in 0..4 {
                sums[action] += chances[action] * numbers[usize::from(transitions[action] % 4)];
            }
        }
        sums
    }

    #[inline(always)]
    pub(super) fn is_four_by_four(&self) -> bool {
        !self.columns.is_empty()
    }
}
