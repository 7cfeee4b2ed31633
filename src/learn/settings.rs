//! The settings of a run: a level's `learning` block.

use serde::{Deserialize, Serialize};

use super::{Algorithm, Explorer, Field, Value};
use crate::words::number;

/// The largest reward or initial value, either side of zero.
pub const MAX_MAGNITUDE: f64 = 1e12;

/// How the agent picks its actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exploration {
    /// Any action with chance ε, else a best one.
    EpsilonGreedy,
    /// Each action in proportion to exp(Q / temperature).
    Softmax,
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
    /// How actions are picked.
    pub explorer: Explorer,
}

impl Settings {
    /// The step at which an episode is cut, on a map of so many cells.
    #[inline(always)]
    pub fn step_limit(&self, cells: usize) -> u64 {
        self.max_steps.unwrap_or((100 * cells as u64).max(10_000))
    }

    /// The same settings, with the step limit written out.
    pub fn resolved(&self, cells: usize) -> Self {
        Self { max_steps: Some(self.step_limit(cells)), ..*self }
    }

    /// The algorithm and the settings that shape its learning, in one line. A rate that has decayed after so many
    /// finished episodes is given both as it began and as it is now.
    pub fn describe_after(&self, episodes: u64) -> String {
        let Rates { alpha, explorer, .. } = self.rates(episodes);
        let now = |field: &Field| {
            let (first, present) = match field.name {
                "alpha" => (self.alpha, alpha),
                "epsilon" => (self.epsilon, explorer.epsilon()),
                "temperature" => (self.temperature, explorer.temperature().unwrap_or(0.0)),
                _ => return None,
            };
            (number(present) != number(first)).then(|| format!(", now {}", number(present)))
        };
        let is_shown = |field: &&Field| match field.name {
            "algorithm" | "episodes" | "exploration" => false,
            "alpha" | "gamma" | "epsilon" | "temperature" | "lambda" | "planning_steps" | "seed" => field.matters(self),
            _ => field.matters(self) && (field.get)(self) != (field.get)(&Self::default()),
        };
        let shown = Field::ALL.iter().filter(is_shown).map(|field| {
            format!(", {} {}{}", field.label.to_lowercase(), (field.get)(self), now(field).unwrap_or_default())
        });
        shown.fold(self.algorithm.about().title.to_owned(), |line, part| line + &part)
    }

    /// The first setting whose value no file or flag could have given.
    pub(crate) fn out_of_range(&self) -> Option<&'static Field> {
        let is_allowed = |field: &Field, value| value == Value::Automatic || field.kind.allows(value);
        Field::ALL.iter().find(|field| !is_allowed(field, (field.get)(self)))
    }

    /// The rates after so many finished episodes.
    pub fn rates(&self, episodes: u64) -> Rates {
        let decayed = |start: f64, decay: f64, floor: f64| match decay < 1.0 {
            true => (start * decay.powf(episodes as f64)).max(floor.min(start)),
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
        Rates { alpha, gamma: self.gamma, lambda: self.lambda, planning_steps: self.planning_steps, explorer }
    }

    /// Whether any rate changes from one episode to the next.
    pub fn has_schedule(&self) -> bool {
        self.alpha_decay < 1.0 || self.epsilon_decay < 1.0 || self.temperature_decay < 1.0
    }

    /// The ε whose best ε-soft policy this run should approach: on-policy learning with a constant ε has one.
    pub fn soft_epsilon(&self) -> Option<f64> {
        let constant = self.exploration == Exploration::EpsilonGreedy && self.epsilon_decay == 1.0;
        (self.algorithm.about().on_policy && constant && self.epsilon > 0.0).then_some(self.epsilon)
    }

    /// Whether a run with these settings can go on under `other`, or has to begin again.
    pub fn continues_as(&self, other: &Self) -> bool {
        (self.algorithm, self.seed, self.initial_q) == (other.algorithm, other.seed, other.initial_q)
    }

    /// Whether the two make the same steps. They may differ in how long they go on.
    pub fn learns_as(&self, other: &Self) -> bool {
        *self == Self { episodes: self.episodes, ..*other }
    }

    /// Roughly how many values one step updates.
    pub fn effort(&self) -> u64 {
        match self.algorithm.about().uses {
            Some("planning_steps") => 2 + 4 * self.planning_steps,
            Some(_) => 30,
            None => 1,
        }
    }
}
