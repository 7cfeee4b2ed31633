//! What the interface itself remembers: which tab, which view, where the board is.

use bevy::prelude::*;

use super::board::{Scale, Viewport};
use super::preferences::Preferences;
use crate::experiment::Measure;
pub use crate::game::view::View;
use crate::grid::State;

pub fn plugin(app: &mut App) {
    app.init_resource::<Screen>();
}

/// The side panel's tabs while learning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Run,
    Table,
    Cell,
    Stops,
    Settings,
    Findings,
}

/// What a drag on the board does in the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    Paint(char),
    Move,
}

impl Default for Brush {
    fn default() -> Self {
        Self::Paint(crate::level::WALL)
    }
}

#[derive(Resource, Default)]
pub struct Screen {
    pub view: View,
    pub tab: Tab,
    pub brush: Brush,
    pub shows_help: bool,
    pub shows_greedy_curve: bool,
    pub measure: Measure,
    /// Which of the latest step's updates is explained, and the moment for which that was chosen.
    pub explained: (u64, usize),
    /// The cells that a finding points at.
    pub pointed_at: Vec<State>,
    pub viewport: Viewport,
    pub scale: Scale,
    pub preferences: Preferences,
    /// Whether a text field has the keyboard.
    pub is_typing: bool,
    /// Whether Ctrl+S was pressed in a text field, which is left first so that its number is saved too.
    pub saves_after_typing: bool,
    /// Whether keys were used since the pointer last moved. Its tooltip would then only be in the way.
    pub is_pointer_resting: bool,
    /// Set by anything that needs another frame to finish.
    pub wants_frame: bool,
    pub wants_picture: bool,
    /// While a picture is taken, nothing may hover over the board.
    pub is_posing: bool,
}
