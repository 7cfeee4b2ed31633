//! The interface's plugins, and Bevy's own.

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::{PowerPreference, WgpuSettings};

use super::{board, egui_input, keyboard, keys, picture, screen, sleep, survey, window};

/// The part of the interface that needs no window: the keys, and what the panels remember.
pub fn headless_plugin(app: &mut App) {
    app.add_plugins((screen::plugin, survey::plugin, keyboard::plugin, keys::plugin, picture::plugin));
}

/// The whole interface.
pub(super) fn plugin(app: &mut App) {
    app.add_plugins((headless_plugin, window::plugin, sleep::plugin, egui_input::plugin, board::plugin));
}

pub(super) fn engine(window: Window) -> PluginGroupBuilder {
    let window = Window { title: "qgrid".into(), name: Some("qgrid".into()), ..window };
    // A grid needs no discrete graphics card, which would drain a laptop's battery.
    let power_preference = PowerPreference::from_env().unwrap_or(PowerPreference::LowPower);
    DefaultPlugins.set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() }).set(
        RenderPlugin {
            render_creation: WgpuSettings { power_preference, ..default() }.into(),
            // A sleeping window would not wake for a pipeline that became ready later.
            synchronous_pipeline_compilation: true,
            ..default()
        },
    )
}
