//! Starts the game on the desktop, and fits its window to the screen.

use std::panic::{self, AssertUnwindSafe};

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryMonitor};

use super::{plugins, sleep};
use crate::game::lessons::requests::LessonCommand;
use crate::game::{self, level::OpenLevel};
use crate::platform::{self, Workers, storage};
use crate::words::printable;

const SIZE: UVec2 = UVec2::new(1280, 720);
/// What a title bar and a task bar take of a screen's height, at most.
const BARS: f32 = 90.0;

/// Why the window did not do its job.
#[derive(Debug)]
pub enum WindowError {
    /// There can be no window here. Says why, and what to install.
    Unavailable(String),
    Failed(String),
}

/// The game with its window, ready to run. `folder` is where it keeps what it remembers.
pub fn app(level: OpenLevel, is_paused: bool, folder: Option<std::path::PathBuf>) -> Result<App, WindowError> {
    let mut app = App::new();
    start_engine(&mut app).map_err(WindowError::Unavailable)?;
    let waker = sleep::connect_waker(&mut app);
    app.add_plugins(platform::plugin(folder, waker));
    game::install(&mut app, level, is_paused);
    app.add_plugins(plugins::plugin);
    Ok(app)
}

/// Opens the window and runs it until it is closed.
pub fn run(level: OpenLevel, is_paused: bool, lesson: Option<LessonCommand>) -> Result<(), WindowError> {
    let mut app = app(level, is_paused, storage::users_folder())?;
    app.world_mut().write_message_batch(lesson.map(game::Command::Lesson));
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(WindowError::Failed("the window stopped after an error".into())),
    }
}

/// Adds the engine, or says why there can be no window. Bevy panics then, and offers no way to ask first.
fn start_engine(app: &mut App) -> Result<(), String> {
    let plugins = plugins::engine(Window { resolution: SIZE.into(), ..default() })
        .set(LogPlugin { level: Level::ERROR, filter: String::new(), ..default() })
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>();

    Workers::start_threads();
    // The first panic is the cause. Bevy wraps it in others, which only name the plugin.
    let (usual_hook, (report, causes)) = (panic::take_hook(), std::sync::mpsc::channel());
    panic::set_hook(Box::new(move |panic| drop(report.send(panic.payload_as_str().unwrap_or_default().to_owned()))));
    let added = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(usual_hook);
    added.map_err(|_| explain_panic(&causes.try_recv().unwrap_or_default()))?;
    app.add_systems(First, fit_to_screen);
    Ok(())
}

/// What to tell the user of a panic at start-up.
pub fn explain_panic(message: &str) -> String {
    if message.contains("Unable to find a GPU") {
        "no graphics adapter was found; install your graphics driver (on Debian or Ubuntu: libvulkan1 \
         mesa-vulkan-drivers)"
            .into()
    } else if message.contains("Failed to build event loop") || message.contains("could not be loaded") {
        "no display could be opened; the window needs a desktop (on Debian or Ubuntu: X11 or XWayland, and \
         libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)"
            .into()
    } else {
        format!("the window could not start ({})", printable(message))
    }
}

/// On a screen with no room for the usual size, the window is maximised: only the desktop knows what is free.
pub fn fit_to_screen(
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut window: Single<&mut Window>,
    mut is_done: Local<bool>,
) {
    let Some((monitor, _)) = monitors.iter().max_by_key(|monitor| monitor.1).filter(|_| !*is_done) else { return };
    *is_done = true;
    let screen = monitor.physical_size().as_vec2() / monitor.scale_factor as f32;
    if screen.x < SIZE.x as f32 || screen.y < SIZE.y as f32 + BARS {
        let size = screen.min(SIZE.as_vec2());
        window.resolution.set(size.x, size.y);
        window.set_maximized(true);
    }
}
