//! The Bellman equation of a world.

use crate::mdp::{Action, ActionSet, PerAction, State};
use crate::world::{Chances, Link, Row, Transition, World};

/// Q(s, a) = Σ p [r + γ V(s′)], for a world and a discount.
#[derive(Clone, Copy)]
pub(super) struct Bellman<'a> {
    pub world: &'a World,
    pub gamma: f64,
    /// The world's own, or those of an agent that explores in it.
    chances: &'a [Chances],
    /// If set, these endings pay 1 and all else 0, which makes a value the chance of such an ending.
    counted_endings: Option<fn(Link) -> bool>,
    /// Taken off the reward of every step, which lowers all values by `baseline` / (1 − γ) and changes no policy.
    baseline: f64,
    /// What an ending is worth from then on: 0, lowered like all values.
    after_ending: f64,
}

impl<'a> Bellman<'a> {
    pub fn new(world: &'a World, gamma: f64) -> Self {
        Self { world, gamma, chances: world.chances(), counted_endings: None, baseline: 0.0, after_ending: 0.0 }
    }

    /// The same equation with other chances in place of the world's.
    pub fn under(self, chances: &'a [Chances]) -> Self {
        Self { chances, ..self }
    }

    /// The equation for the chance of an ending that passes the test.
    pub fn counting(world: &'a World, test: fn(Link) -> bool) -> Self {
        Self { counted_endings: Some(test), ..Self::new(world, 1.0) }
    }

    /// The equation for V(s) − `baseline` / (1 − γ). γ must be below 1.
    pub fn relative_to(&self, baseline: f64) -> Self {
        Self { baseline, after_ending: -baseline / (1.0 - self.gamma), ..*self }
    }

    #[inline(always)]
    pub fn row(&self, state: State) -> Row<'a> {
        self.world.row_under(self.chances, state)
    }

    /// Whether an action can take more than one transition.
    pub fn can_slip(&self) -> bool {
        self.chances.iter().any(Chances::is_stochastic)
    }

    /// What an ordinary step pays.
    pub fn usual_reward(&self) -> f64 {
        self.world.usual_reward() - self.baseline
    }

    /// What a transition pays.
    #[inline(always)]
    pub fn reward(&self, &Transition { reward, link, .. }: &Transition) -> f64 {
        match self.counted_endings {
            None => reward - self.baseline + self.gamma * if link.ends() { self.after_ending } else { 0.0 },
            Some(counts) => f64::from(u8::from(link.ends() && counts(link))),
        }
    }

    /// The largest expected reward of a state's actions.
    pub fn best_reward(&self, state: State) -> f64 {
        self.row(state).expectations(|it| self.reward(it), largest)
    }

    /// The actions whose expected reward passes a test.
    pub fn actions_paying(&self, state: State, test: impl Fn(f64) -> bool) -> ActionSet {
        self.row(state).expectations(|it| self.reward(it), |rewards| ActionSet::of_row(rewards, &test))
    }

    /// Works out Q(s, a) = Σ p [r + γ V(s′)] for each action, and hands them to `then`.
    #[inline(always)]
    pub fn with_action_values<T>(&self, row: Row, values: &[f64], then: impl Fn(&[f64]) -> T) -> T {
        row.expectations(
            #[inline(always)]
            |&Transition { reward, link, .. }| {
                let future = if link.ends() { self.after_ending } else { values[link.node()] };
                reward - self.baseline + self.gamma * future
            },
            then,
        )
    }

    /// Q(s, ·).
    pub fn action_values(&self, state: State, values: &[f64]) -> PerAction {
        self.with_action_values(self.row(state), values, |row| row.into())
    }

    /// The actions with the largest Q, to within rounding.
    pub fn greedy(&self, state: State, values: &[f64]) -> ActionSet {
        self.with_action_values(self.row(state), values, tied_for_best)
    }

    /// A hub is worth the mean of its states.
    pub fn hub_value(&self, node: usize, values: &[f64]) -> f64 {
        self.world.hub(node).map_or(values[node], |hub| hub.mean(|state| values[state]))
    }
}

/// The largest of some values, ignoring NaN.
#[inline(always)]
pub(super) fn largest(values: &[f64]) -> f64 {
    values.iter().fold(f64::NEG_INFINITY, |max, &value| if value > max { value } else { max })
}

/// The largest value, and the first action that has it.
#[inline(always)]
pub(super) fn best_action(values: &[f64]) -> (f64, Action) {
    let max = largest(values);
    (max, ActionSet::of_row(values, |value| value == max).first())
}

/// The actions whose values equal the largest, to within rounding.
#[inline(always)]
pub(super) fn tied_for_best(values: &[f64]) -> ActionSet {
    let max = largest(values);
    let least = if max.is_finite() { max - 1e-11 * max.abs() } else { max };
    ActionSet::of_row(values, |value| value >= least || max == f64::NEG_INFINITY)
}
