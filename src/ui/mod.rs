//! The window. It reads the game's state and sends it commands, and keeps only what is about looking.

mod board;
pub mod controls;
pub mod keys;
mod layout;
mod panels;
mod picture;
mod preferences;
pub mod scene;
pub mod screen;
pub mod theme;
mod window;

use std::panic::{self, AssertUnwindSafe};

use bevy::prelude::*;

pub use layout::show;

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
    add_engine(&mut app).map_err(WindowError::Unavailable)?;
    window::connect_waker(&mut app);
    game::install(&mut app, launch);
    app.add_plugins((
        screen::plugin,
        window::plugin,
        preferences::plugin,
        keys::plugin,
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

/// Bevy panics if it finds no display or no graphics adapter, and offers no way to ask first.
fn add_engine(app: &mut App) -> Result<(), String> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let added = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(window::engine());
    }));
    panic::set_hook(usual_hook);
    added.map_err(|_| match app.world().contains_resource::<bevy::winit::EventLoopProxyWrapper>() {
        true => "no graphics adapter was found; install your graphics driver (on Debian or Ubuntu: libvulkan1 mesa-vulkan-drivers)".into(),
        false => "no display could be opened; the window needs a desktop (on Debian or Ubuntu: X11 or XWayland, and \
                  libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)".into(),
    })
}
