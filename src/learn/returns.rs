//! An episode, kept so that the return after each first visit can be worked out when it closes.
//!
//! Repeat visits get no update, so only their discounted rewards are kept. An episode of any length then keeps at most
//! one entry for each pair.

use serde::{Deserialize, Serialize};

use super::loaded::Loaded;
use super::trajectory::discounted;
use super::{Internals, Mark, Step};
use crate::mdp::{Action, PerPair, Shape, State};
use crate::words::counted;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FirstVisits {
    first_visits: Vec<Visit>,
    visited: PerPair<bool>,
}

/// A first visit, and the repeat visits just after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Visit {
    pub state: State,
    pub action: Action,
    pub reward: f64,
    /// The discounted rewards of the repeat visits.
    later_rewards: f64,
    /// γ to the number of repeat visits.
    later_discount: f64,
}

impl Visit {
    /// The return from the step after this one, given the return from the next first visit.
    pub fn return_after(&self, from_next_visit: f64) -> f64 {
        self.later_rewards + self.later_discount * from_next_visit
    }
}

impl FirstVisits {
    pub fn new(shape: Shape) -> Self {
        Self { first_visits: Vec::new(), visited: PerPair::new(shape, false) }
    }

    #[inline(always)]
    pub fn record(&mut self, &Step { state, action, reward, .. }: &Step, gamma: f64) {
        let is_repeat = std::mem::replace(&mut self.visited[(state, action)], true);
        match self.first_visits.last_mut() {
            Some(visit) if is_repeat => {
                visit.later_rewards += visit.later_discount * reward;
                visit.later_discount = discounted(visit.later_discount, gamma);
            }
            _ => self.first_visits.push(Visit { state, action, reward, later_rewards: 0.0, later_discount: 1.0 }),
        }
    }

    /// Takes out the latest first visit.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Visit> {
        self.first_visits.pop().inspect(|visit| self.visited[(visit.state, visit.action)] = false)
    }

    pub fn internals(&self) -> Internals<'_> {
        let recent = self.first_visits.iter().rev().take(Internals::MAX_MARKS);
        Internals {
            summary: format!("{} waiting for a return", counted(self.first_visits.len() as u64, "first visit")),
            marks: recent.map(|visit| Mark { state: visit.state, action: visit.action, strength: 0.6 }).collect(),
            mark_means: "awaits its return",
            tables: None,
            bytes: size_of_val(self.first_visits.as_slice()) + self.visited.bytes(),
        }
    }
}

impl Loaded for FirstVisits {
    fn is_sound(&self, shape: Shape) -> bool {
        let mut visited = PerPair::new(shape, false);
        let is_first = |&Visit { state, action, .. }: &Visit| {
            shape.has(state, action) && !std::mem::replace(&mut visited[(state, action)], true)
        };
        let has_sums = |visit: &Visit| {
            visit.reward.is_finite() && visit.later_rewards.is_finite() && (0.0..=1.0).contains(&visit.later_discount)
        };
        self.first_visits.iter().all(is_first) && visited == self.visited && self.first_visits.iter().all(has_sums)
    }
}
