//! The window itself: the camera, the title, and sleeping when nothing moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{RequestRedraw, WindowCloseRequested, WindowEvent};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};

use super::scene::Scene;
use super::screen::Screen;
use super::{layout, theme};
use crate::game::documents::FileCommand;
use crate::game::playback::Playback;
use crate::game::task::Waker;
use crate::game::{Command, Frame, Inbox};

pub(super) fn plugin(app: &mut App) {
    let asleep = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.add_plugins(EguiPlugin::default())
        .insert_resource(WinitSettings { focused_mode: asleep, unfocused_mode: asleep })
        .add_systems(Startup, (spawn_camera, notice_software_drawing))
        .add_systems(Update, (open_dropped_files, ask_to_close).chain().in_set(Frame::Input))
        .add_systems(EguiPrimaryContextPass, draw_panels)
        .add_systems(PostUpdate, set_title)
        .add_systems(Last, (note_wake_ups, stay_awake).chain());
    set_title(app.world_mut());
    // The systems are tiny, and handing them to other threads costs more than they do.
    for label in [First.intern(), PreUpdate.intern(), Update.intern(), PostUpdate.intern(), Last.intern()] {
        app.edit_schedule(label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    }
}

/// Whether work in the background has asked for a frame.
#[derive(Resource)]
struct Woken(Arc<AtomicBool>);

pub(super) fn connect_waker(app: &mut App) {
    let woken = Arc::new(AtomicBool::new(false));
    app.insert_resource(Woken(woken.clone()));
    let proxy = std::sync::Mutex::new((**app.world().resource::<EventLoopProxyWrapper>()).clone());
    app.insert_resource(Waker(Arc::new(move || {
        woken.store(true, Ordering::Relaxed);
        // It fails only when the window has closed.
        let _ = proxy.lock().map(|proxy| proxy.send_event(WinitUserEvent::WakeUp));
    })));
}

fn spawn_camera(mut commands: Commands) {
    // Edges are either straight or smoothed in their textures, so multisampling would only cost time.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, PrimaryEguiContext));
}

fn notice_software_drawing(adapter: Res<RenderAdapterInfo>, mut playback: ResMut<Playback>) {
    // Bevy does not export the type, so it can only be read by name.
    playback.is_drawing_slow = format!("{:?}", adapter.device_type) == "Cpu";
}

fn draw_panels(world: &mut World, mut is_styled: Local<bool>) -> Result {
    let ctx = world.query::<&mut EguiContext>().single_mut(world)?.get_mut().clone();
    if !std::mem::replace(&mut *is_styled, true) {
        // Fonts arrive with the next pass.
        theme::install(&ctx);
        ctx.request_discard("fonts");
        return Ok(());
    }
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect());
    layout::show(&mut egui::Ui::new(ctx, "window".into(), builder), world);
    Ok(())
}

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut inbox: ResMut<Inbox>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            inbox.push(Command::File(FileCommand::Open(path_buf.clone())));
        }
    }
}

fn ask_to_close(mut requests: MessageReader<WindowCloseRequested>, mut inbox: ResMut<Inbox>) {
    inbox.extend(requests.read().last().map(|_| Command::File(FileCommand::Quit)));
}

fn set_title(world: &mut World) {
    let title = Scene::new(world).title();
    for mut window in world.query::<&mut Window>().iter_mut(world).filter(|window| window.title != title) {
        window.title.clone_from(&title);
    }
}

fn note_wake_ups(woken: Res<Woken>, mut events: MessageReader<WindowEvent>, mut screen: ResMut<Screen>) {
    screen.wants_frame |= (events.read().count() > 0) | woken.0.swap(false, Ordering::Relaxed);
}

/// Whatever wakes the window gets some frames more: a panel finds its height, a new glyph reaches the screen and a
/// title reaches the window only in the frames after the change.
fn stay_awake(world: &mut World, mut frames_owed: Local<u32>) {
    let is_busy = Scene::new(world).is_moving() || !world.resource::<Inbox>().is_empty();
    let is_unfinished = std::mem::take(&mut world.resource_mut::<Screen>().wants_frame);
    let has_news = world.query::<Ref<Window>>().iter(world).any(|window| window.is_changed());
    *frames_owed = if is_busy || is_unfinished || has_news { 3 } else { frames_owed.saturating_sub(1) };
    if *frames_owed > 0 {
        world.write_message(RequestRedraw);
    }
}
