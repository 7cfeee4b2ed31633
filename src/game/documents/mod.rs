//! Opening, saving and exporting, and the questions that keep work from being lost.

pub mod dialog;
mod exports;
mod open;
pub mod recovery;
mod reload;
pub mod requests;
mod save;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((dialog::plugin, exports::plugin, open::plugin, recovery::plugin, reload::plugin, save::plugin));
}
