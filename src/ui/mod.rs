//! The window. It reads the game's state and sends it commands, and keeps only what is about looking.

mod board;
pub mod controls;
pub mod egui_input;
pub mod engine;
pub mod keyboard;
pub mod keys;
mod layout;
mod panels;
mod picture;
mod preferences;
pub mod scene;
pub mod screen;
pub mod theme;
mod window;

use bevy::prelude::*;

pub use layout::show;
pub use preferences::own_folder;

use crate::files::Output;
use crate::game::{self, Launch};

/// Why the window did not do its job.
#[derive(Debug)]
pub enum WindowError {
    /// There can be no window here. Says why, and what to install.
    Unavailable(String),
    Failed(String),
}

/// The game with its window, ready to run.
pub fn app(launch: Launch) -> Result<App, WindowError> {
    let mut app = App::new();
    engine::start(&mut app).map_err(WindowError::Unavailable)?;
    window::connect_waker(&mut app);
    game::install(&mut app, launch);
    app.add_plugins((
        screen::plugin,
        window::plugin,
        preferences::plugin,
        keys::plugin,
        egui_input::plugin,
        board::plugin,
        picture::plugin,
    ));
    Ok(app)
}

/// Opens the window and runs it until it is closed, or with `picture`, until that is taken.
pub fn run(launch: Launch, picture: Option<Output>) -> Result<(), WindowError> {
    let mut app = app(launch)?;
    let failure = picture.map(|output| picture::take_when_trained(app.world_mut(), output));
    let exit = app.run();
    match failure
        .map(|failure| failure.try_recv().unwrap_or(Some("the window closed before the picture was taken".into())))
    {
        Some(Some(cause)) => Err(WindowError::Failed(cause)),
        _ if exit.is_error() => Err(WindowError::Failed("the window stopped after an error".into())),
        _ => Ok(()),
    }
}
