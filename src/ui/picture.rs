//! Saving the board as a PNG.

use std::error::Error;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use super::panels::dialogs::file_stem;
use super::scene::Scene;
use super::screen::Screen;
use crate::export;
use crate::files::Output;
use crate::game::documents::Desk;
use crate::game::{self, Command, Frame, Inbox};
use crate::run::Target;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sitting>().add_systems(Update, pose.after(Frame::Background));
}

/// Frames for menus to close and for the board to be drawn.
const POSING_FRAMES: u32 = 8;

#[derive(Resource, Default)]
struct Sitting {
    frames: u32,
    /// The file that the command line named, and where to say how it went.
    order: Option<(Output, Sender<Option<String>>)>,
}

/// Trains to the last episode, takes the picture and quits. The receiver hears of any failure.
pub(super) fn take_when_trained(world: &mut World, output: Output) -> Receiver<Option<String>> {
    let (sender, receiver) = mpsc::channel();
    let scene = Scene::new(world);
    let last = Target::episodes(scene.stage.episodes.max(scene.progress.episodes()));
    world.resource_mut::<Inbox>().push(Command::GoTo(last));
    world.resource_mut::<Sitting>().order = Some((output, sender));
    world.resource_mut::<Screen>().wants_picture = true;
    receiver
}

fn pose(world: &mut World) {
    let is_ordered = world.resource::<Sitting>().order.is_some();
    let is_unready = is_ordered && !Scene::new(world).is_at_rest();
    let mut screen = world.resource_mut::<Screen>();
    screen.is_posing = screen.wants_picture;
    if !screen.wants_picture {
        return;
    }
    screen.wants_frame = true;
    let is_unready = is_unready || (is_ordered && screen.scale.is_stale());
    let mut sitting = world.resource_mut::<Sitting>();
    sitting.frames += u32::from(!is_unready);
    if !is_unready && sitting.frames == POSING_FRAMES {
        world.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(
    captured: On<ScreenshotCaptured>,
    mut sitting: ResMut<Sitting>,
    mut screen: ResMut<Screen>,
    mut desk: ResMut<Desk>,
    stage: Res<game::stage::Stage>,
    mut exit: MessageWriter<AppExit>,
) {
    (screen.wants_picture, sitting.frames) = (false, 0);
    let write = |output: Output| -> Result<(), Box<dyn Error>> {
        let area = screen.viewport.picture_area().ok_or("the window is too small to show the board")?;
        let whole = captured.image.clone().try_into_dynamic()?;
        let board =
            whole.crop_imm(area.min.x as u32, area.min.y as u32, area.width() as u32, area.height() as u32).to_rgb8();
        Ok(output.finish(|out| export::png(board.as_raw(), board.dimensions(), out))?)
    };
    if let Some((output, report)) = sitting.order.take() {
        // Nobody listens only if the program is ending anyway.
        let _ = report.send(write(output).err().map(|cause| cause.to_string()));
        exit.write(AppExit::Success);
        return;
    }
    let mut names = (1..).map(|number| PathBuf::from(format!("{}-{number}.png", file_stem(&stage))));
    let path = names.find(|path| !path.exists()).unwrap_or_default();
    let written = Output::create(&path, &[]).map_err(Into::into).and_then(write);
    desk.tell(written.map(|()| format!("Saved {}", std::path::absolute(&path).unwrap_or(path).display())));
}
