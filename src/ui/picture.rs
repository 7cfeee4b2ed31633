//! Saving the board as a PNG.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::screen::Screen;
use crate::export;
use crate::files::Output;
use crate::game::Command;
use crate::game::activity::Activity;
use crate::game::frame::Frame;
use crate::game::level::LevelInPlay;
use crate::game::notice::Notice;
use crate::game::playback::PlaybackCommand;
use crate::game::simulation::state::{Hyperparameters, Statistics};
use crate::game::tabs::Tab;
use crate::game::view::ViewCommand;
use crate::platform::files::{self, Purpose};
use crate::run::Target;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(request.run_if(not(in_state(Tab::Compare))))
        .add_systems(Update, wait_for_board.run_if(resource_exists::<PictureRequest>).after(Frame::Assess));
}

/// Frames for menus to close and for the board to be drawn.
const SETTLING_FRAMES: u32 = 8;

#[derive(Resource, Default)]
struct PictureRequest {
    frames: u32,
    /// The file that the command line named, and where to say how it went.
    order: Option<(Output, Sender<Option<String>>)>,
}

/// Trains to the last episode, takes the picture and quits. The receiver hears of any failure.
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page has no command line"))]
pub(super) fn take_when_trained(app: &mut App, output: Output) -> Receiver<Option<String>> {
    let (sender, receiver) = mpsc::channel();
    let last = app.world().resource::<Hyperparameters>().episodes.max(app.world().resource::<Statistics>().episodes());
    app.world_mut().write_message(Command::Playback(PlaybackCommand::GoTo(Target::episodes(last))));
    app.insert_resource(PictureRequest { frames: 0, order: Some((output, sender)) });
    receiver
}

fn request(command: On<ViewCommand>, mut commands: Commands) {
    if *command == ViewCommand::Picture {
        commands.init_resource::<PictureRequest>();
    }
}

fn wait_for_board(
    mut request: ResMut<PictureRequest>,
    mut screen: ResMut<Screen>,
    activity: Activity,
    mut commands: Commands,
) {
    (screen.is_taking_picture, screen.wants_frame) = (true, true);
    if request.order.is_none() || (activity.is_at_rest() && screen.stale_strips == 0) {
        request.frames += 1;
        if request.frames == SETTLING_FRAMES {
            commands.spawn(Screenshot::primary_window()).observe(save);
        }
    }
}

fn save(
    captured: On<ScreenshotCaptured>,
    mut request: ResMut<PictureRequest>,
    mut screen: ResMut<Screen>,
    level: Res<LevelInPlay>,
    mut exit: MessageWriter<AppExit>,
    mut commands: Commands,
) {
    screen.is_taking_picture = false;
    commands.remove_resource::<PictureRequest>();
    let write = |out: &mut dyn Write| {
        let area =
            screen.viewport.picture_area().ok_or(io::Error::other("the window is too small to show the board"))?;
        let whole = captured.image.clone().try_into_dynamic().map_err(io::Error::other)?;
        let board =
            whole.crop_imm(area.min.x as u32, area.min.y as u32, area.width() as u32, area.height() as u32).to_rgb8();
        export::png(board.as_raw(), board.dimensions(), out)
    };
    if let Some((output, report)) = request.order.take() {
        // Nobody listens only if the program is ending anyway.
        let _ = report.send(output.finish(write).err().map(|cause| cause.to_string()));
        exit.write(AppExit::Success);
        return;
    }
    let mut names = (1..).map(|number| PathBuf::from(format!("{}-{number}.png", level.file_stem())));
    let path = names.find(|path| !files::exists(path)).unwrap_or_default();
    let saved = |()| Notice::success(&format!("Saved {}", files::full_path(&path).display()));
    commands.write_message(Command::Notify(
        files::write(&path, Purpose::Results, None, write).map_or_else(Notice::failure, saved),
    ));
}
