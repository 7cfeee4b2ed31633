//! A mistake in a loop, and the words for it.

use super::sample::Sample;
pub use crate::run::Mistake;
use crate::words::significant;

/// The update of Q-learning, as a line of Python.
pub(super) const UPDATE: &str = "Q[s, a] += alpha * (r + gamma * (0 if terminated else Q[s2].max()) - Q[s, a])";

/// The code of a mistake that has none of its own.
pub(super) const UNEXPLAINED: &str = "unexplained-update";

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
        let (state, next) = (self.spaces.state_name(self.state), self.spaces.state_name(self.next));
        let (action, reward) = (self.spaces.action_number(self.action), figure(self.reward));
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
        self.spaces.entry(self.pair())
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
