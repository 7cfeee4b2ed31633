//! The clock, and how much of a frame the simulation may take.

use std::time::Duration;

pub use bevy::platform::time::Instant;
use bevy::prelude::*;

/// The time that full speed takes of a frame.
#[derive(Resource, Clone, Copy, PartialEq, Deref)]
pub struct FrameBudget(Duration);

impl FrameBudget {
    /// The rest of a sixtieth of a second is left for input and drawing.
    pub const USUAL: Self = Self(Duration::from_millis(13));
    /// With no graphics card frames are long anyway, so full speed takes more of each.
    pub const SOFTWARE_DRAWING: Self = Self(Duration::from_millis(65));
}
