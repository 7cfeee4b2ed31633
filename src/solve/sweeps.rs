//! Sweeping a plan to its end, or to a horizon.

use std::sync::Arc;

use super::planner::{Method, Phase, Planner};
use crate::words::count;
use crate::world::World;

/// No plan is taken further than this.
pub const MOST_SWEEPS: u64 = 10_000_000;

/// Why sweeping was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsettled {
    /// The plan came back to where it had been.
    #[error("the values go round in a cycle, and never settle")]
    Cycle,
    /// It reached [`MOST_SWEEPS`].
    #[error("the values are still changing after {} sweeps", count(MOST_SWEEPS))]
    TooLong,
}

impl Planner {
    /// Sweeps until the plan is done, and returns the largest change of each sweep.
    pub fn finish(&mut self) -> Result<Vec<f64>, Unsettled> {
        // Brent's way to find a cycle: hold each sweep against the last whose number was a power of two.
        let (mut changes, mut earlier) = (Vec::new(), self.clone());
        while !self.status().is_done {
            if self.status().sweeps >= MOST_SWEEPS {
                return Err(Unsettled::TooLong);
            }
            self.sweep();
            changes.push(self.status().largest_change);
            if !self.status().is_done && self.repeats(&earlier) {
                return Err(Unsettled::Cycle);
            }
            if self.status().sweeps.is_power_of_two() {
                earlier = self.clone();
            }
        }
        Ok(changes)
    }

    /// The best values with so many steps left: as many sweeps of value iteration.
    pub fn best_within(world: Arc<World>, gamma: f64, steps: u64) -> Result<Self, Unsettled> {
        Self::new(world, gamma, Method::ValueIteration).look_ahead(Phase::Maximise, steps)
    }

    /// The random policy's values with so many steps left.
    pub fn random_within(world: Arc<World>, gamma: f64, steps: u64) -> Result<Self, Unsettled> {
        Self::new(world, gamma, Method::PolicyIteration).look_ahead(Phase::Evaluate, steps)
    }

    fn look_ahead(mut self, phase: Phase, steps: u64) -> Result<Self, Unsettled> {
        for made in 0..steps {
            if made == MOST_SWEEPS {
                return Err(Unsettled::TooLong);
            }
            self.sweep_in(phase);
            if self.status().largest_change == 0.0 {
                break;
            }
        }
        Ok(self)
    }
}
