//! Findings: why a level will surprise, or why a run is not learning.
//!
//! Each is computed from the model or shown by a trial, never guessed from the settings alone. A remedy is offered
//! only after it was tried and helped.

mod candidates;
mod change;
mod exploring;
mod level;
mod map;
mod random_walk;
mod remedies;
mod rewards;
mod run;
mod shortfall;
mod step_size;
mod trial;

pub use change::{Change, Reward};
pub use level::of_level;
pub use run::{of_finished_run, of_run};

use crate::grid::State;

/// Something that the user should know. In its evidence and advice, a name in backticks is one of the level file.
#[derive(Clone, Debug)]
pub struct Finding {
    /// A name for scripts, which stays the same.
    pub code: &'static str,
    /// What is the matter, in one sentence.
    pub claim: String,
    /// The numbers that show it.
    pub evidence: String,
    /// Changes that were tried and helped, the best first (one or two).
    pub remedies: Vec<Remedy>,
    /// What to do where no change can be tried (open a way through walls), or what was tried in vain. May be empty.
    pub advice: String,
    /// The cells concerned.
    pub cells: Vec<State>,
}

/// A change that was tried and helped.
#[derive(Clone, Debug)]
pub struct Remedy {
    /// What to change.
    pub change: Change,
    /// What came of trying it, as a sentence with numbers.
    pub result: String,
}

impl Finding {
    fn new(code: &'static str, claim: String, evidence: String, cells: Vec<State>) -> Self {
        Self { code, claim, evidence, remedies: Vec::new(), advice: String::new(), cells }
    }

    fn advising(self, advice: &str) -> Self {
        Self { advice: advice.into(), ..self }
    }

    /// The claim, the evidence, the remedies and the advice as one paragraph.
    pub fn message(&self) -> String {
        let remedies: String =
            self.remedies.iter().map(|it| format!("{}. {} ", it.change.label(), it.result)).collect();
        format!("{} {} {remedies}{}", self.claim, self.evidence, self.advice).trim_end().into()
    }
}

/// Whether `value` falls short of `best` by more than a twentieth.
fn falls_short(value: f64, best: f64) -> bool {
    best.is_finite() && (value.is_nan() || value < best - 0.05 * best.abs())
}

/// Whether going from `before` to `after` makes up a third of the way to `best`.
fn makes_up_enough(before: f64, after: f64, best: f64) -> bool {
    if before.is_finite() { after > before && after - before >= (best - before) / 3.0 } else { after.is_finite() }
}

/// The advice of a finding for which no remedy was found.
fn in_vain(verdict: &str, tried: &[String]) -> String {
    match tried {
        [] => "No change could be tried: that would be too much work here.".into(),
        _ => format!("These changes were tried, and {verdict}: {}.", tried.join("; ")),
    }
}
