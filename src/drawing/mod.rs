//! What a board shows, decided once as plain shapes. The window draws them with Bevy and egui, and
//! [`picture`](crate::picture) writes them as SVG or PNG.
//!
//! From the bottom up: the `ground`, the `sprites`, the `marks`, the `labels` and the `axes`.

pub mod axes;
pub mod canvas;
pub mod contents;
pub mod ground;
pub mod key;
pub mod labels;
pub mod look;
pub mod marks;
pub mod miniature;
pub mod palette;
pub mod placement;
pub mod scale;
pub mod scenery;
pub mod shown;
pub mod signs;
mod slots;
pub mod sprites;
pub mod survey;
