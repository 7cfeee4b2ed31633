//! The lesson that is being taken, and those taken before. `lesson_pages` puts its pages on screen.

pub mod progress;
pub mod requests;
pub mod state;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((state::plugin, progress::plugin));
}
