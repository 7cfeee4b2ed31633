//! Level files: text to a valid [`Level`], with errors that point at the text, and back.

mod actions;
mod bare;
mod brush;
pub mod builtin;
mod canvas;
mod description;
mod draft;
mod flaw;
pub(crate) mod format;
mod hints;
mod import;
mod item;
mod limits;
mod patch;
pub(crate) mod problem;
mod rewrite;
mod rules;
mod shape;
mod source;
pub(crate) mod syntax;
mod tile;
pub(crate) mod tokens;
pub(crate) mod tree;
mod validate;

pub use actions::Actions;
pub use brush::{Brush, Terrain};
pub use description::Level;
pub use draft::{Draft, Edit};
pub use flaw::Flaw;
pub use import::Legend;
pub use item::Item;
pub use limits::{MAX_CHANGES, MAX_STATES};
pub use problem::LevelError;
pub use rules::{MAX_SIDE, MapChange, Passenger, Rules};
pub use source::{Encoding, MAX_FILE_BYTES, Source};
pub use tile::{Effect, Fence, Ground, Role, Slip, Tile, Trigger, WALL, Wind};
