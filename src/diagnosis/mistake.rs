//! A mistake in a loop, and the words for it.

use serde::{Deserialize, Serialize};

use super::sample::Sample;
use crate::words::significant;

/// Something that a loop does wrong, at the step where it first shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// A name for scripts, which stays the same.
    pub code: String,
    /// What is wrong, the numbers of that step, and on its last line what to write.
    pub message: String,
    /// The step's episode, from 1.
    pub episode: u64,
    /// Its place in the episode, from 1.
    pub step: u64,
    /// The steps of the whole run by then, this one included.
    pub moment: u64,
}

/// The update of Q-learning, as a line of Python.
pub(super) const UPDATE: &str = "Q[s, a] += alpha * (r + gamma * (0 if terminated else Q[s2].max()) - Q[s, a])";

/// A number with enough digits to check by hand.
pub(super) fn figure(value: f64) -> String {
    significant(value, 6)
}

/// The same, where it follows an operator.
pub(super) fn operand(value: f64) -> String {
    if value < 0.0 { format!("({})", figure(value)) } else { figure(value) }
}

impl Sample<'_> {
    pub fn mistake(&self, code: &str, claim: &str, numbers: &str, remedy: &str) -> Mistake {
        let (state, action, reward, next) = (self.state, self.action.index(), figure(self.reward), self.next);
        let step = format!("In state {state} it took action {action}, was paid {reward} and came to state {next}.");
        Mistake {
            code: code.into(),
            message: format!("{claim}\n{step}\n{numbers}\n{remedy}"),
            episode: self.episode,
            step: self.step,
            moment: self.index as u64 + 1,
        }
    }

    /// Its entry of the table, as Python writes it.
    pub fn entry(&self) -> String {
        format!("Q[{}, {}]", self.state, self.action.index())
    }

    /// What the right rule gives for some α, reward, γ and X, and what the table got.
    pub fn against_rule(&self, [alpha, reward, gamma, x]: [f64; 4]) -> String {
        let right = figure(self.old + alpha * (reward + gamma * x - self.old));
        format!(
            "The rule gives {} + {} × ({} + {} × {} − {}) = {right}, but {} became {}.",
            figure(self.old),
            figure(alpha),
            figure(reward),
            figure(gamma),
            operand(x),
            operand(self.old),
            self.entry(),
            figure(self.new)
        )
    }
}
