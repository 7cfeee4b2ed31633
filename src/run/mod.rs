//! A run: one agent learning one world, with its episodes, statistics and history.

mod breakpoints;
mod curve;
mod exact;
mod history;
mod interleave;
mod journal;
mod optimality;
mod packed;
mod progress;
mod recorded;
mod recording;
mod replay;
mod rollout;
pub mod saved;
mod state;
pub mod step;
mod training;
mod verdict;
mod watch;

pub use breakpoints::{Breakpoints, Fired};
pub use curve::{Bucket, Curve};
pub use history::{History, Intervention, Target};
pub(crate) use interleave::train_interleaved;
pub use journal::Journal;
pub use progress::{Ending, Episode, Progress};
pub use recorded::RecordedRun;
pub use recording::{Close, MAX_RECORDED_CHANGES, MAX_RECORDED_STEPS, RecordedStep, Recording, ValueChange};
pub(crate) use rollout::Rollout;
pub use state::{Parts, Run};
pub use step::{Observer, Taken};
pub use training::Until;
pub use verdict::{Bootstrap, Mistake, UpdateRule, Verdict};
pub use watch::Watch;
