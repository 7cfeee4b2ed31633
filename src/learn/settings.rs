//! The settings of a run: a level's `learning` block.

use serde::{Deserialize, Serialize};

use super::{Algorithm, Explorer, Ties};

/// How the agent picks its actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exploration {
    /// Any action with chance ε, else a best one.
    EpsilonGreedy,
    /// Each action in proportion to exp(Q / temperature).
    Softmax,
}

/// What a planner remembers of an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModelKind {
    /// Every outcome, and how often it came.
    Counts,
    /// The last outcome, as in the book.
    Last,
}

/// Everything that decides a run, beside the world. [`Field::ALL`](super::Field::ALL) describes each setting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Learning", default, deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Settings {
    pub algorithm: Algorithm,
    pub alpha: f64,
    pub gamma: f64,
    pub epsilon: f64,
    pub initial_q: f64,
    pub lambda: f64,
    pub planning_steps: u64,
    pub episodes: u64,
    pub max_steps: Option<u64>,
    pub seed: u64,
    pub exploration: Exploration,
    pub temperature: f64,
    pub alpha_decay: f64,
    pub alpha_min: f64,
    pub epsilon_decay: f64,
    pub epsilon_min: f64,
    pub temperature_decay: f64,
    pub temperature_min: f64,
    pub n: u64,
    pub kappa: f64,
    pub critic_alpha: f64,
    pub ties: Ties,
    pub model: ModelKind,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::QLearning,
            alpha: 0.1,
            gamma: 0.9,
            epsilon: 0.1,
            initial_q: 0.0,
            lambda: 0.9,
            planning_steps: 10,
            episodes: 1000,
            max_steps: None,
            seed: 0,
            exploration: Exploration::EpsilonGreedy,
            temperature: 1.0,
            alpha_decay: 1.0,
            alpha_min: 0.0,
            epsilon_decay: 1.0,
            epsilon_min: 0.0,
            temperature_decay: 1.0,
            temperature_min: 0.0,
            n: 4,
            kappa: 0.001,
            critic_alpha: 0.1,
            ties: Ties::Random,
            model: ModelKind::Counts,
        }
    }
}

/// The settings in force during one episode, with the schedules applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// The step size.
    pub alpha: f64,
    /// The discount.
    pub gamma: f64,
    /// The decay of traces.
    pub lambda: f64,
    /// Updates from the model for each real step.
    pub planning_steps: u64,
    /// What the model remembers.
    pub model: ModelKind,
    /// The weight of Dyna-Q+'s bonus.
    pub kappa: f64,
    /// The rewards in an n-step return.
    pub n: u64,
    /// The step size of V, in a policy gradient.
    pub critic_alpha: f64,
    /// How actions are picked.
    pub explorer: Explorer,
}

impl Settings {
    /// The step at which an episode is cut, in a world of so many [places](crate::world::World::places).
    #[inline(always)]
    pub fn step_limit(&self, places: usize) -> u64 {
        self.max_steps.unwrap_or((100 * places as u64).max(10_000))
    }

    /// The same settings, with the step limit written out.
    pub fn resolved(&self, places: usize) -> Self {
        Self { max_steps: Some(self.step_limit(places)), ..*self }
    }

    /// The rates after so many finished episodes.
    pub fn rates(&self, episodes: u64) -> Rates {
        let decayed = |start: f64, decay: f64, floor: f64| match decay < 1.0 {
            true => (start * pxfm::f_pow(decay, episodes as f64)).max(floor.min(start)),
            false => start,
        };
        let explorer = match self.exploration {
            Exploration::EpsilonGreedy => {
                Explorer::epsilon_greedy(decayed(self.epsilon, self.epsilon_decay, self.epsilon_min))
            }
            Exploration::Softmax => {
                Explorer::softmax(decayed(self.temperature, self.temperature_decay, self.temperature_min))
            }
        };
        let alpha = decayed(self.alpha, self.alpha_decay, self.alpha_min);
        let Self { gamma, lambda, planning_steps, model, kappa, n, critic_alpha, .. } = *self;
        Rates { alpha, gamma, lambda, planning_steps, model, kappa, n, critic_alpha, explorer }
    }

    /// Whether any rate changes from one episode to the next.
    pub fn has_schedule(&self) -> bool {
        self.alpha_decay < 1.0 || self.epsilon_decay < 1.0 || self.temperature_decay < 1.0
    }

    /// ε, if the agent explores with the same one, above 0, for ever.
    pub fn constant_epsilon(&self) -> Option<f64> {
        let is_constant = self.exploration == Exploration::EpsilonGreedy && self.epsilon_decay == 1.0;
        Some(self.epsilon).filter(|&epsilon| is_constant && epsilon > 0.0)
    }

    /// Whether a run with these settings can go on under `other`, or has to begin again.
    pub fn continues_as(&self, other: &Self) -> bool {
        (self.algorithm, self.seed, self.initial_q, self.ties)
            == (other.algorithm, other.seed, other.initial_q, other.ties)
    }

    /// Whether the two make the same steps. They may differ in how long they go on.
    pub fn learns_as(&self, other: &Self) -> bool {
        *self == Self { episodes: self.episodes, ..*other }
    }
}
