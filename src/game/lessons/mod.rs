//! Taking a lesson. The core plays it in the background, and each scene is then opened as a link is.

pub mod guard;
pub mod progress;
pub mod requests;
pub mod state;
mod turning;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((state::plugin, progress::plugin, turning::plugin));
}
