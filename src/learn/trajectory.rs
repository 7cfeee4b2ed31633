//! The steps of an episode that still wait for their returns.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::loaded::Loaded;
use super::{Cause, Internals, Mark, Next, Quantity, Step, Update};
use crate::mdp::{Action, Shape, State};
use crate::words::counted;

/// An episode may last for ever, so no more steps than this wait for its end.
const MOST_WAITING: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Trajectory {
    /// Oldest first.
    waiting: VecDeque<Return>,
}

/// A step, and the rewards from it on: R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ. While it waits, it has only its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Return {
    state: u32,
    pub action: Action,
    rewards: f64,
    /// n, and γⁿ.
    steps: u32,
    discount: f64,
}

impl Return {
    #[inline(always)]
    pub fn state(&self) -> State {
        self.state as State
    }

    /// Moves a value towards G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ `next`.
    #[inline(always)]
    pub fn update(&self, quantity: Quantity, old: f64, next: Next, alpha: f64) -> Update {
        let g = self.rewards + self.discount * next.value;
        let update = Update::of(quantity, old, g, (self.state(), self.action), self.rewards, next, alpha);
        Update { cause: Cause::Steps(self.steps.into()), ..update }
    }

    /// The return of an earlier step, of which this one's is the rest.
    #[inline(always)]
    fn after(self, earlier: &Self, gamma: f64) -> Self {
        let (rewards, discount) = (earlier.rewards + gamma * self.rewards, discounted(self.discount, gamma));
        Self { rewards, steps: self.steps + 1, discount, ..*earlier }
    }

    const NOTHING: Self = Self { state: 0, action: Action::new(0), rewards: 0.0, steps: 0, discount: 1.0 };
}

/// γ times a power of γ. Sums with subnormal numbers are slow, so it falls to 0 before it becomes one.
#[inline(always)]
pub(super) fn discounted(power: f64, gamma: f64) -> f64 {
    Some(power * gamma).filter(|&power| power >= 1e-200).unwrap_or(0.0)
}

impl Trajectory {
    #[inline(always)]
    pub fn push(&mut self, step: &Step) {
        self.waiting.push_back(Return {
            state: step.state as u32,
            action: step.action,
            rewards: step.reward,
            ..Return::NOTHING
        });
    }

    /// Whether the steps so far must be treated as an episode that was cut.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MOST_WAITING
    }

    /// Takes out the oldest step, if it has n rewards by now.
    #[inline(always)]
    pub fn pop_after(&mut self, n: u64, gamma: f64) -> Option<Return> {
        if (self.waiting.len() as u64) < n {
            return None;
        }
        let oldest = self.waiting.iter().rev().fold(Return::NOTHING, |rest, step| rest.after(step, gamma));
        self.waiting.pop_front().map(|_| oldest)
    }

    /// Takes out every step, oldest first, with all the rewards that have followed it.
    #[inline(always)]
    pub fn drain(&mut self, gamma: f64) -> impl Iterator<Item = Return> {
        self.waiting.iter_mut().rev().fold(Return::NOTHING, |rest, step| {
            *step = rest.after(step, gamma);
            *step
        });
        self.waiting.drain(..)
    }

    pub fn internals(&self) -> Internals<'_> {
        let recent = self.waiting.iter().rev().take(Internals::MAX_MARKS);
        Internals {
            summary: format!("{} waiting for a return", counted(self.waiting.len() as u64, "step")),
            marks: recent.map(|step| Mark { state: step.state(), action: step.action, strength: 0.6 }).collect(),
            mark_means: "awaits its return",
            tables: None,
            bytes: self.waiting.len() * size_of::<Return>(),
        }
    }
}

impl Loaded for Trajectory {
    fn is_sound(&self, shape: Shape) -> bool {
        self.waiting.len() <= MOST_WAITING
            && self.waiting.iter().all(|step| shape.has(step.state(), step.action) && step.rewards.is_finite())
    }
}
