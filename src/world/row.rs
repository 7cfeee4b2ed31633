//! All that can follow one state.

use super::{Chances, Link, Transition};
use crate::mdp::{Action, ActionSet, unrolled};

/// A state's transitions, and the chance of each under each action.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Every way for a step from the state to go.
    pub transitions: &'a [Transition],
    pub(super) chances: &'a Chances,
}

impl<'a> Row<'a> {
    /// The transition that an action takes if it does not slip.
    pub fn intended(self, action: Action) -> &'a Transition {
        &self.transitions[self.chances.intended[action.index()] as usize]
    }

    /// The chance that an action takes a transition that passes the test.
    #[inline(always)]
    pub fn chance(self, action: Action, test: impl Fn(&Transition) -> bool) -> f64 {
        let branches = self.chances.branches[action.index()].iter();
        branches.filter(|it| test(&self.transitions[it.transition as usize])).map(|it| it.chance).sum()
    }

    /// The transitions that any of some actions can take.
    #[inline(always)]
    pub fn possible(self, actions: ActionSet) -> impl Iterator<Item = &'a Transition> {
        self.possible_from(0, actions).map(|(_, transition)| transition)
    }

    /// The same with their numbers, from the number `first` on.
    #[inline(always)]
    pub(crate) fn possible_from(
        self,
        first: usize,
        actions: ActionSet,
    ) -> impl Iterator<Item = (usize, &'a Transition)> {
        let is_possible = move |&number: &usize| !self.chances.taken_by[number].and(actions).is_empty();
        (first..self.chances.transitions()).filter(is_possible).map(move |number| (number, &self.transitions[number]))
    }

    /// Σ π(a) p(transition | a).
    #[inline(always)]
    pub(crate) fn chance_under(self, transition: usize, policy: impl Fn(Action) -> f64) -> f64 {
        self.chances.sources[transition].iter().fold(0.0, |sum, &(action, chance)| sum + chance * policy(action))
    }

    /// The actions that can take a link that passes the test.
    #[inline(always)]
    pub(crate) fn actions_where(self, test: impl Fn(Link) -> bool) -> ActionSet {
        unrolled(
            self.transitions,
            #[inline(always)]
            |transitions| {
                let passing = transitions.iter().zip(&self.chances.taken_by[..transitions.len()]);
                passing.fold(ActionSet::NONE, |all, (it, &actions)| {
                    all.or(if test(it.link) { actions } else { ActionSet::NONE })
                })
            },
        )
    }

    /// Works out Σ p · `number` over the transitions of each action, and hands those sums to `then`.
    #[inline(always)]
    pub(crate) fn expectations<T>(self, number: impl Fn(&Transition) -> f64, then: impl Fn(&[f64]) -> T) -> T {
        match self.transitions {
            [a, b, c, d] if self.chances.is_four_by_four() => {
                then(&self.chances.four_by_four([number(a), number(b), number(c), number(d)]))
            }
            transitions => then(&self.chances.expectations(|transition| number(&transitions[transition]))),
        }
    }
}
