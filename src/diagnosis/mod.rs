//! Diagnosing a learning loop that runs elsewhere, from its steps and from what they do to its table.
//!
//! A [`Recorder`] is shown both. Its [`Report`] names the update rule that explains the changes, and any [`Mistake`]. A
//! loop is accused only where a wrong rule explains it and the right one does not.

mod endings;
mod exploring;
mod fit;
mod gymnasium;
mod mistake;
mod patterns;
mod recorder;
mod regression;
mod report;
mod rule;
mod sample;
mod saving;
mod shared_alphas;
mod spaces;
mod step_size;
mod wrong_rules;

pub use mistake::Mistake;
pub use recorder::{MAX_RECORDED_CHANGES, MAX_RECORDED_STEPS, Recorder};
pub use report::{Report, Standing};
pub use saving::{SaveError, level_to_draw, replay, save, table_on_level};
pub use spaces::Spaces;
