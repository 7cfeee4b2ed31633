//! The simulation as a Bevy app. It needs no window: the interface reads its state and sends it [`Command`]s.

pub mod commands;
pub mod demo;
pub mod documents;
pub mod editor;
mod exports;
pub mod ghost;
pub mod grades;
pub mod lab;
pub mod planning;
pub mod playback;
pub mod recovery;
pub mod selection;
pub mod simulation;
pub mod stage;
pub mod stops;
pub mod task;
pub mod timeline;
pub mod truth;
pub mod view;
mod watcher;

use bevy::prelude::*;

pub use commands::{Command, Inbox, Mode};
pub use stage::Opened;

use crate::learn::Overrides;

/// What the game starts with.
pub struct Launch {
    pub opened: Opened,
    pub overrides: Overrides,
    pub paused: bool,
    /// Where to keep a copy of unsaved edits.
    pub recovery_folder: Option<std::path::PathBuf>,
}

/// The order of a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Frame {
    /// Keys and dropped files become commands.
    Input,
    /// A saved level file is taken in.
    Reload,
    /// Commands are carried out, in order.
    Commands,
    /// Time passes: steps, sweeps, or a stretch at full speed.
    Play,
    /// Copies of the greedy policy go to be graded.
    Grade,
    /// Other background work is started, and its results are collected.
    Background,
}

/// Adds the game to an app that has a clock.
pub fn install(app: &mut App, Launch { opened, overrides, paused, recovery_folder }: Launch) {
    app.configure_sets(
        Update,
        (Frame::Input, Frame::Reload, Frame::Commands, Frame::Play, Frame::Grade, Frame::Background).chain(),
    );
    app.init_resource::<task::Waker>();
    app.add_plugins((
        simulation::plugin,
        commands::plugin,
        playback::plugin,
        stage::plugin,
        documents::plugin,
        truth::plugin,
        grades::plugin,
        selection::plugin,
        planning::plugin,
        demo::plugin,
        editor::plugin,
        lab::plugin,
        recovery::plugin,
    ));
    if let Some(folder) = recovery_folder {
        app.insert_resource(recovery::Recovery::new(&folder));
    }
    stage::open(app.world_mut(), opened, overrides);
    if paused {
        playback::pause(app.world_mut());
    }
}

/// Whether work in the background is still to come in.
pub fn is_working(world: &World) -> bool {
    world.resource::<truth::Truth>().is_working()
        || world.resource::<editor::Editor>().is_working()
        || world.resource::<timeline::Timeline>().is_working()
        || world.resource::<selection::Selection>().is_working()
        || world.resource::<lab::Lab>().is_working()
        || world.get_resource().is_some_and(recovery::Recovery::is_working)
}
