//! The editor's brushes.

use serde::{Deserialize, Serialize};

use super::WALL;

/// What a drag on the board does in the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Brush {
    /// Paints a character.
    Paint(char),
    /// Drags a tile to another cell.
    Move,
}

impl Default for Brush {
    fn default() -> Self {
        Self::Paint(WALL)
    }
}
