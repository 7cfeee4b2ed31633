//! The exact figures of a run, for the policy and the reference that its learner names.

use std::borrow::Cow;
use std::sync::Arc;

use super::Run;
use crate::learn::{Learner, Reference};
use crate::mdp::{Policy, State};
use crate::solve::{self, Budget, Exhausted, Grade, Values};
use crate::world::World;

impl<L: Learner> Run<L> {
    /// The policy that it has learned. For most algorithms that is the greedy policy of the Q-table.
    pub fn policy(&self) -> Cow<'_, Policy> {
        self.learner.policy(&self.q)
    }

    /// Its estimate of V(s).
    pub fn state_value(&self, state: State) -> f64 {
        self.learner.state_value(&self.q, state)
    }

    /// The behaviour policy now, with its exploration.
    pub fn behaviour(&self) -> Policy {
        let rates = self.settings.rates(self.progress.episodes());
        Policy::from_chances(self.world.shape(), |state| self.learner.behaviour(&self.q, state, &rates))
    }

    /// How good the policy that it has learned is.
    pub fn grade(&self, budget: &mut Budget) -> Result<Grade, Exhausted> {
        solve::grade(self.world(), self.settings.gamma, &self.policy(), budget)
    }

    /// The exact values that its estimates should approach.
    pub fn reference_values(&self, budget: &mut Budget) -> Result<Values, Exhausted> {
        self.learner.reference(&self.q, &self.settings).values(self.world(), self.settings.gamma, budget)
    }

    /// The same, if it estimates the V of its own policy and that is not too much work.
    pub fn own_values(&self, budget: &mut Budget) -> Option<Values> {
        self.learner.about().estimates.is_of_states().then(|| self.reference_values(budget).ok())?
    }
}

impl Values {
    /// The root mean square of an estimate's errors, over the states that a step can be taken from.
    pub fn error_of(&self, estimate: impl Fn(State) -> f64) -> f64 {
        let states = self.world().live_states();
        (states.clone().map(|state| (estimate(state) - self.v(state)).powi(2)).sum::<f64>() / states.count() as f64)
            .sqrt()
    }
}

impl Reference {
    /// Its exact values in a world.
    pub fn values(&self, world: &Arc<World>, gamma: f64, budget: &mut Budget) -> Result<Values, Exhausted> {
        match self {
            Self::Optimal => Ok(solve::solve(world, gamma, budget)?.values),
            Self::EpsilonSoft(epsilon) => Ok(solve::solve_soft(world, gamma, *epsilon, budget)?.values),
            Self::Of(policy) => solve::evaluate(world, gamma, policy, budget),
        }
    }
}
