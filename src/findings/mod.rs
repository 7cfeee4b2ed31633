//! Findings: why a level will surprise, or why a run is not learning.
//!
//! Each is computed from the model or shown by a trial, never guessed from the settings alone.

mod exploring;
mod level;
mod random_walk;
mod run;
mod step_size;
mod trial;

pub use level::of_level;
pub use run::of_run;

use crate::grid::State;

/// Something that the user should know.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// A name for scripts, which stays the same.
    pub code: &'static str,
    /// What is the matter, in one sentence.
    pub claim: String,
    /// The numbers that show it.
    pub evidence: String,
    /// What to do.
    pub remedy: String,
    /// The cells concerned.
    pub cells: Vec<State>,
}

impl Finding {
    /// The claim, the evidence and the remedy as one paragraph.
    pub fn message(&self) -> String {
        format!("{} {} {}", self.claim, self.evidence, self.remedy)
    }
}

/// Whether `value` falls short of `best` by more than a twentieth.
fn falls_short(value: f64, best: f64) -> bool {
    best.is_finite() && (value.is_nan() || value < best - 0.05 * best.abs() - 1e-12)
}
