//! Findings: why a level will surprise, or why a run is not learning.
//!
//! Each is computed from the model or shown by a trial, never guessed from the settings alone. A remedy is offered
//! only after it was tried and helped.

mod assessment;
mod candidates;
mod change;
mod evidence;
mod exploring;
mod finding;
mod level;
mod map;
mod random_walk;
mod remedies;
mod rewards;
mod run;
mod shortfall;
mod states;
mod step_size;
mod trial;

pub use assessment::Assessment;
pub use change::{Change, Reward};
pub use finding::{Finding, Remedy};
pub use level::{Examined, before_any_run, examine, of_level};
pub use run::{of_finished_run, of_run, without_trials};
