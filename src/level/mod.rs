//! Level files: text to a valid [`Level`], with errors that point at the text, and back.

mod bare;
mod brush;
pub mod builtin;
mod description;
mod draft;
mod format;
mod hints;
mod import;
mod problem;
mod rewrite;
mod rules;
mod shape;
mod source;
mod syntax;
mod tile;
mod tokens;
mod tree;
mod validate;

pub use brush::Brush;
pub use description::Level;
pub use draft::{Draft, Edit};
pub use import::Legend;
pub use problem::LevelError;
pub use rules::{MAX_SIDE, Rules};
pub use source::{Encoding, MAX_FILE_BYTES, Source};
pub use tile::{Effect, Role, Slip, Tile, Trigger, WALL, Wind};
pub use validate::Flaw;
