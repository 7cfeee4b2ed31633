//! What the diagnosis of a loop found, as its recording keeps it.

use serde::{Deserialize, Serialize};

use crate::learn::{Basis, Explorer, Next, QTable};
use crate::mdp::{Action, State};

/// The rule that a loop follows, and where it goes wrong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    /// Its rule, in a sentence.
    pub summary: String,
    /// The rule that it follows or means to, if that decides the target of a step.
    pub rule: Option<UpdateRule>,
    /// Whether the run's γ is the loop's own, and no stand-in.
    pub knows_gamma: bool,
    /// The root cause first.
    pub mistakes: Vec<Mistake>,
}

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

/// Q(S,A) ← Q(S,A) + α [R + γ X − Q(S,A)].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UpdateRule {
    /// What it takes for X.
    pub bootstrap: Bootstrap,
    /// The step size, if it is constant.
    pub alpha: Option<f64>,
    /// The discount.
    pub gamma: f64,
}

/// What a rule takes for the value of the next state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bootstrap {
    /// max Q(S′, ·).
    Max,
    /// Q(S′, A′), for the action that is then taken.
    Taken,
    /// The expectation under ε-greedy, with this ε.
    Expected(f64),
}

impl Bootstrap {
    /// The value of S′, unless it needs an A′ that was never taken.
    pub(super) fn of(self, q: &QTable, next: State, next_action: Option<Action>) -> Option<Next> {
        Some(match self {
            Self::Max => Next::best(q, next),
            Self::Taken => Next::action(q, next, next_action?),
            Self::Expected(epsilon) => {
                Next { value: Explorer::epsilon_greedy(epsilon).expected_value(q, next), basis: Basis::Expected(next) }
            }
        })
    }
}

impl Verdict {
    /// Whether its numbers are possible, in a recording of so many steps.
    pub(super) fn is_sound(&self, steps: u64) -> bool {
        let is_possible = |rule: UpdateRule| {
            !matches!(rule.bootstrap, Bootstrap::Expected(epsilon) if !(0.0..=1.0).contains(&epsilon))
                && rule.alpha.is_none_or(f64::is_finite)
                && rule.gamma.is_finite()
        };
        self.rule.is_none_or(is_possible) && self.mistakes.iter().all(|mistake| (1..=steps).contains(&mistake.moment))
    }
}
