//! The short cut for sampling a world whose states all have the same chances.

use super::Chances;
use crate::mdp::{Action, MAX_ACTIONS};
use crate::random::{Chance, Uniform};

/// How a step finds its transition. Each gives what [`Chances::sample`] would, the first two with fewer look-ups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sampler {
    /// In every state, each action takes the transition of its own number.
    Certain,
    /// In every state, each action has the same chances for its branches, of which there are at most four.
    Shared {
        /// The chance of taking a branch after the first, after the second, and after the third.
        onwards: [Chance; 3],
        /// By branch and action.
        transitions: [[u8; MAX_ACTIONS]; 4],
    },
    /// Any other world: each step looks up the chances of its state.
    ByState,
}

impl Sampler {
    pub fn new(all: &[Chances]) -> Self {
        let [chances] = all else { return Self::ByState };
        let (first, actions) = (&chances.branches[0], 0..chances.actions());
        let is_like_first =
            |action: usize| chances.branches[action].iter().map(|it| it.onwards).eq(first.iter().map(|it| it.onwards));
        if chances.transitions() != chances.actions() || first.len() > 4 || !actions.clone().all(is_like_first) {
            return Self::ByState;
        }
        let mut transitions = [[0; MAX_ACTIONS]; 4];
        for action in actions.clone() {
            for (rank, branch) in chances.branches[action].iter().enumerate() {
                transitions[rank][action] = branch.transition as u8;
            }
        }
        if first.len() == 1 && actions.into_iter().all(|action| usize::from(transitions[0][action]) == action) {
            return Self::Certain;
        }
        let onwards = [1, 2, 3].map(|rank| first.get(rank).map_or(Chance::new(0.0), |branch| branch.onwards));
        Self::Shared { onwards, transitions }
    }

    /// The number of the transition, if it is the same in every state. Each state then has as many as it has actions.
    #[inline(always)]
    pub fn sample(&self, action: Action, noise: Uniform) -> Option<usize> {
        match self {
            Self::Certain => Some(action.index()),
            Self::Shared { onwards, transitions } => {
                let branch: usize = onwards.iter().map(|&chance| usize::from(noise.is_below(chance))).sum();
                Some(transitions[branch][action.index()].into())
            }
            Self::ByState => None,
        }
    }
}
