//! The run itself: the agent, its Q-table and its history.
//!
//! Everything else may read the agent and the Q-table, but only the systems in this folder can write them.

pub mod state;
pub mod step;
pub mod stretch;
pub mod timeline;
pub mod tuning;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((state::plugin, timeline::plugin, step::plugin, stretch::plugin, tuning::plugin));
}
