//! All that the game needs from the machine: files, what it remembers, the clock, and work in the background.
//!
//! `game` and `ui` reach the outside only through the names here. The desktop and the browser each supply them.

mod clock;
mod documents;
mod waker;

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

#[cfg(target_family = "wasm")]
pub use browser::{Pending, Workers, files, page, plugin, storage, watcher};
pub use clock::{FrameBudget, Instant};
#[cfg(not(target_family = "wasm"))]
pub use desktop::{Pending, Workers, files, page, plugin, storage, watcher};
pub use waker::Waker;
