//! The game, as Bevy plugins. It needs no window: the interface reads its resources and sends it [`Command`]s.
//!
//! Most files are the plugin of one feature. A feature reads what it needs, and hears of the others by their events.

pub mod activity;
pub mod advance;
pub mod assessment;
mod background;
pub mod commands;
pub mod comparison;
pub mod curves;
pub mod demo;
pub mod documents;
pub mod editor;
pub mod exact;
pub mod facts;
pub mod frame;
pub mod grades;
pub mod lesson_guard;
mod lesson_pages;
pub mod lessons;
pub mod level;
pub mod link;
pub mod notice;
pub mod planning;
pub mod playback;
pub mod preferences;
pub mod query;
mod recording;
mod remedies;
pub mod selection;
pub mod sharing;
pub mod shown;
pub mod simulation;
pub mod speed;
pub mod stops;
pub mod submission;
pub mod tabs;
pub mod travel;
pub mod view;

use bevy::prelude::*;

pub use commands::Command;

/// Adds the game to an app that has a clock and a platform, and opens a level in it.
pub fn install(app: &mut App, level: level::OpenLevel, is_paused: bool) {
    app.add_plugins((frame::plugin, tabs::plugin, commands::plugin, notice::plugin, preferences::plugin, view::plugin));
    app.add_plugins((
        simulation::plugin,
        playback::plugin,
        speed::plugin,
        travel::plugin,
        stops::plugin,
        advance::plugin,
    ));
    app.add_plugins((
        exact::plugin,
        assessment::plugin,
        remedies::plugin,
        curves::plugin,
        selection::plugin,
        demo::plugin,
        submission::plugin,
        recording::plugin,
    ));
    app.add_plugins((
        level::plugin,
        editor::plugin,
        documents::plugin,
        planning::plugin,
        comparison::plugin,
        sharing::plugin,
        lessons::plugin,
        lesson_pages::plugin,
    ));
    app.insert_resource(playback::Playback { pause: is_paused.then_some(playback::Pause::Chosen) });
    app.world_mut().trigger(level);
    app.world_mut().flush();
}
