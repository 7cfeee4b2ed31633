//! The window. It reads the game's resources and sends it commands, and keeps only what drawing needs.

mod arrow;
mod board;
mod context;
mod controls;
pub mod egui_input;
pub mod engine;
pub mod keyboard;
mod keys;
mod layout;
mod panels;
mod picture;
pub mod scene;
pub mod screen;
mod sleep;
mod survey;
pub mod theme;
mod viewport;
mod window;

use bevy::prelude::*;

pub use layout::show;

use crate::files::Output;
use crate::game::level::OpenLevel;
use crate::platform::storage;
use crate::{game, platform};

/// Why the window did not do its job.
#[derive(Debug)]
pub enum WindowError {
    /// There can be no window here. Says why, and what to install.
    Unavailable(String),
    Failed(String),
}

/// The part of the interface that needs no window: the keys, and what the panels remember.
pub fn headless_plugin(app: &mut App) {
    app.add_plugins((screen::plugin, survey::plugin, keyboard::plugin, keys::plugin));
}

/// The game with its window, ready to run. `folder` is where it keeps what it remembers.
pub fn app(level: OpenLevel, is_paused: bool, folder: Option<std::path::PathBuf>) -> Result<App, WindowError> {
    let mut app = App::new();
    engine::start(&mut app).map_err(WindowError::Unavailable)?;
    let waker = sleep::connect_waker(&mut app);
    app.add_plugins(platform::plugin(folder, waker));
    game::install(&mut app, level, is_paused);
    app.add_plugins((
        headless_plugin,
        window::plugin,
        sleep::plugin,
        egui_input::plugin,
        board::plugin,
        picture::plugin,
    ));
    Ok(app)
}

/// Opens the window and runs it until it is closed, or with `picture`, until that is taken.
pub fn run(level: OpenLevel, is_paused: bool, picture: Option<Output>) -> Result<(), WindowError> {
    let mut app = app(level, is_paused, storage::users_folder())?;
    let failure = picture.map(|output| picture::take_when_trained(&mut app, output));
    let exit = app.run();
    match failure
        .map(|failure| failure.try_recv().unwrap_or(Some("the window closed before the picture was taken".into())))
    {
        Some(Some(cause)) => Err(WindowError::Failed(cause)),
        _ if exit.is_error() => Err(WindowError::Failed("the window stopped after an error".into())),
        _ => Ok(()),
    }
}
