//! All that the game needs from the machine: files, what it remembers, the clock, and work in the background.
//!
//! `game` and `ui` reach the outside only through the names here. Another platform supplies the same names.

mod clock;
mod desktop;
mod waker;

pub use clock::{FrameBudget, Instant};
pub use desktop::workers::{Pending, Workers};
pub use desktop::{files, plugin, storage, watcher};
pub use waker::Waker;
