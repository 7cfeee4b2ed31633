//! Picking actions: ε-greedy and softmax.

use std::hint::select_unpredictable;

use super::{Choice, QTable, Reason};
use crate::mdp::{Action, ActionSet, PerAction, State, unrolled};
use crate::random::{Chance, Draw, Generator};

/// The behaviour policy: the one that the agent follows while it learns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explorer {
    epsilon: f64,
    explores: Chance,
    temperature: Option<f64>,
}

impl Explorer {
    /// Any action with chance `epsilon`, else a best one.
    pub fn epsilon_greedy(epsilon: f64) -> Self {
        Self { epsilon, explores: Chance::new(epsilon), temperature: None }
    }

    /// Each action in proportion to exp(Q / `temperature`). At 0 that is greedy.
    pub fn softmax(temperature: f64) -> Self {
        Self { temperature: (temperature > 0.0).then_some(temperature), ..Self::epsilon_greedy(0.0) }
    }

    /// ε, which is 0 under softmax.
    pub fn epsilon(&self) -> f64 {
        self.epsilon
    }

    /// The temperature, under softmax.
    pub fn temperature(&self) -> Option<f64> {
        self.temperature
    }

    /// Picks an action.
    #[inline(always)]
    pub fn choose(&self, q: &QTable, state: State, rng: &mut Generator) -> Choice {
        let draw = Draw::new(rng);
        let (best, noise) = (q.best(state), draw.for_world());
        if let Some(temperature) = self.temperature {
            let action = sample_softmax(q.values(state), temperature, draw);
            return Choice { action, reason: Reason::Softmax, best, noise };
        }
        // With probability ε any action, or else a greedy one. `select_unpredictable` is an `if` without a branch.
        let explores = draw.for_agent().is_below(self.explores);
        let among = select_unpredictable(explores, ActionSet::all(q.actions()), best);
        // A pick among more than four actions takes longer than a branch round it.
        let action = if q.actions() > 4 && among.is_single() { among.first() } else { draw.pick(among) };
        Choice { action, reason: if explores { Reason::Exploring } else { Reason::Greedy }, best, noise }
    }

    /// The chance of each action: π(· | s).
    pub fn chances(&self, q: &QTable, state: State) -> PerAction {
        match self.temperature {
            Some(temperature) => softmax(q.values(state), temperature),
            None => PerAction::from_fn(q.actions(), self.epsilon_greedy_chance(q.best(state), q.actions())),
        }
    }

    /// Σ π(a | s) Q(s, a).
    #[inline(always)]
    pub fn expected_value(&self, q: &QTable, state: State) -> f64 {
        if let Some(temperature) = self.temperature {
            let chances = softmax(q.values(state), temperature);
            return weighted_sum(q.values(state), |action| chances[action.index()]);
        }
        unrolled(
            q.values(state),
            #[inline(always)]
            |values| weighted_sum(values, self.epsilon_greedy_chance(q.best(state), values.len())),
        )
    }

    /// π(a | s) = ε / |A| for every action, and the greedy ones share the remaining 1 − ε.
    #[inline(always)]
    fn epsilon_greedy_chance(&self, best: ActionSet, actions: usize) -> impl Fn(Action) -> f64 {
        let (random, greedy) = (self.epsilon / actions as f64, (1.0 - self.epsilon) * best.share());
        move |action| random + select_unpredictable(best.contains(action), greedy, 0.0)
    }
}

#[inline(always)]
fn weighted_sum(values: &[f64], chance: impl Fn(Action) -> f64) -> f64 {
    values.iter().enumerate().map(|(index, value)| chance(Action::new(index)) * value).sum()
}

#[inline(always)]
pub(super) fn softmax(values: &[f64], temperature: f64) -> PerAction {
    // Subtracting the largest value changes no chance, and keeps exp from overflowing.
    let max = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut weights =
        PerAction::from_fn(values.len(), |action| pxfm::f_exp((values[action.index()] - max) / temperature));
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

#[cold]
fn sample_softmax(values: &[f64], temperature: f64, draw: Draw) -> Action {
    unrolled(
        values,
        #[inline(always)]
        |values| draw.weighted(&softmax(values, temperature)),
    )
}
