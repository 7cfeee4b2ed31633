//! A policy π(a | s): the chance of each action in each state.

use serde::{Deserialize, Serialize};

use super::{Action, ActionSet, PerAction, PerPair, Shape, State};

/// The chance of each action in each state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    /// For each state, the actions whose chance is above 0.
    support: Vec<ActionSet>,
    /// `None` shares each state's chance evenly among those actions.
    chances: Option<PerPair<f64>>,
}

impl Policy {
    /// The policy that shares evenly among some actions in each state, as a greedy one does among its ties.
    pub fn among(actions: impl IntoIterator<Item = ActionSet>) -> Self {
        Self { support: actions.into_iter().collect(), chances: None }
    }

    /// The policy that takes every action as often as the others.
    pub fn uniform(shape: Shape) -> Self {
        Self::among(vec![ActionSet::all(shape.actions); shape.states])
    }

    /// The policy with these chances, which must add up to 1 in each state.
    pub fn from_chances(shape: Shape, chances_in: impl Fn(State) -> PerAction) -> Self {
        let mut chances = PerPair::new(shape, 0.0);
        (0..shape.states).for_each(|state| chances.row_mut(state).copy_from_slice(&chances_in(state)));
        let support = chances.rows().map(|row| ActionSet::of_row(row, |chance| chance > 0.0)).collect();
        Self { support, chances: Some(chances) }
    }

    /// The same policy, but for a random action with chance `epsilon`.
    pub fn exploring(&self, shape: Shape, epsilon: f64) -> Self {
        let chance = |state, action| (1.0 - epsilon) * self.chance(state, action) + epsilon / shape.actions as f64;
        Self::from_chances(shape, |state| PerAction::from_fn(shape.actions, |action| chance(state, action)))
    }

    /// The actions that it can take in a state.
    #[inline(always)]
    pub fn actions(&self, state: State) -> ActionSet {
        self.support[state]
    }

    /// Those that it takes most often there.
    pub fn likeliest(&self, state: State) -> ActionSet {
        self.chances(state).map_or(self.support[state], likeliest)
    }

    /// π(a | s).
    #[inline(always)]
    pub fn chance(&self, state: State, action: Action) -> f64 {
        match &self.chances {
            Some(chances) => chances[(state, action)],
            None if self.support[state].contains(action) => self.support[state].share(),
            None => 0.0,
        }
    }

    /// π(· | s), unless the policy shares evenly among its actions.
    #[inline(always)]
    pub(crate) fn chances(&self, state: State) -> Option<&[f64]> {
        self.chances.as_ref().map(|chances| chances.row(state))
    }

    /// Changes π(· | s), in a policy that was made from chances.
    #[inline(always)]
    pub(crate) fn set_chances(&mut self, state: State, new: &[f64]) {
        self.chances.iter_mut().for_each(|chances| chances.row_mut(state).copy_from_slice(new));
        self.support[state] = ActionSet::of_row(new, |chance| chance > 0.0);
    }

    /// Whether it is a policy for a world of this shape.
    pub(crate) fn fits(&self, shape: Shape) -> bool {
        let are_chances = |(row, &support): (&[f64], &ActionSet)| {
            row.iter().all(|chance| (0.0..=1.0).contains(chance))
                && (row.iter().sum::<f64>() - 1.0).abs() < 1e-6
                && ActionSet::of_row(row, |chance| chance > 0.0) == support
        };
        self.support.len() == shape.states
            && self.support.iter().all(|actions| actions.without(ActionSet::all(shape.actions)).is_empty())
            && self
                .chances
                .as_ref()
                .is_none_or(|it| it.shape() == shape && it.rows().zip(&self.support).all(are_chances))
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.support.as_slice()) + self.chances.as_ref().map_or(0, PerPair::bytes)
    }

    /// Changes the actions that an even policy shares among in a state.
    #[inline(always)]
    pub(crate) fn set(&mut self, state: State, actions: ActionSet) {
        self.support[state] = actions;
    }

    #[inline(always)]
    pub(crate) fn states(&self) -> usize {
        self.support.len()
    }
}

/// The actions with the largest of some chances.
#[inline(always)]
pub(crate) fn likeliest(chances: &[f64]) -> ActionSet {
    let largest = chances.iter().copied().fold(0.0, f64::max);
    ActionSet::of_row(chances, |chance| chance == largest)
}
