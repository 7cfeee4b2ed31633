//! The window itself: its camera, its panels, its title, and what the desktop asks of it.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::WindowCloseRequested;
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext, egui};

use super::scene::SceneParam;
use super::screen::Screen;
use super::{layout, panels, theme};
use crate::game::Command;
use crate::game::documents::requests::{Departure, FileCommand};
use crate::game::frame::Frame;
use crate::platform::FrameBudget;
use crate::platform::page::{self, Clipboard};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .add_systems(Startup, (spawn_camera, notice_software_drawing, set_title))
        .add_systems(Update, (open_dropped_files, ask_to_close).chain().in_set(Frame::Input))
        .add_systems(EguiPrimaryContextPass, draw_panels)
        .add_systems(PostUpdate, set_title)
        .add_systems(Last, tell_page);
    // The systems are tiny, and handing them to other threads costs more than they do.
    for label in [First.intern(), PreUpdate.intern(), Update.intern(), PostUpdate.intern(), Last.intern()] {
        app.edit_schedule(label, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    }
}

fn spawn_camera(mut commands: Commands) {
    // Edges are either straight or smoothed in their textures, so multisampling would only cost time.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, PrimaryEguiContext));
}

fn notice_software_drawing(adapter: Res<RenderAdapterInfo>, mut budget: ResMut<FrameBudget>) {
    // Bevy does not export the type, so it can only be read by name.
    if format!("{:?}", adapter.device_type) == "Cpu" {
        *budget = FrameBudget::SOFTWARE_DRAWING;
    }
}

fn draw_panels(
    mut context: Single<&mut EguiContext>,
    scene: SceneParam,
    mut screen: ResMut<Screen>,
    mut commands: MessageWriter<Command>,
    mut clipboard: Clipboard,
    mut is_styled: Local<bool>,
) {
    let ctx = context.get_mut().clone();
    if !std::mem::replace(&mut *is_styled, true) {
        // Fonts arrive with the next pass.
        theme::install(&ctx);
        return ctx.request_discard("fonts");
    }
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(ctx.viewport_rect());
    commands.write_batch(layout::show(
        &mut egui::Ui::new(ctx.clone(), "window".into(), builder),
        scene.into_scene(),
        &mut screen,
    ));
    for command in ctx.output_mut(|output| std::mem::take(&mut output.commands)) {
        if let egui::OutputCommand::CopyText(text) = command {
            clipboard.copy(&text);
        }
    }
}

fn open_dropped_files(mut drops: MessageReader<FileDragAndDrop>, mut commands: MessageWriter<Command>) {
    let arrivals = std::iter::from_fn(page::next_arrival);
    commands.write_batch(arrivals.map(|path| Command::File(FileCommand::Leave(Departure::to(path)))));
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            commands.write(Command::File(FileCommand::Leave(Departure::Open(path_buf.clone()))));
        }
    }
}

fn ask_to_close(mut requests: MessageReader<WindowCloseRequested>, mut commands: MessageWriter<Command>) {
    commands.write_batch(requests.read().last().map(|_| Command::File(FileCommand::Leave(Departure::Quit))));
}

fn set_title(scene: SceneParam, window: Single<&mut Window>) {
    let mut title = window.into_inner().map_unchanged(|window| &mut window.title);
    if title.set_if_neq(scene.into_scene().title()) {
        page::set_title(&title);
    }
}

/// Tells the page what a screen reader should say, and whether a touch screen should show its keyboard.
fn tell_page(scene: SceneParam, screen: Res<Screen>, mut told: Local<(String, bool)>) {
    let scene = scene.into_scene();
    let now = (panels::lesson::in_words(&scene) + &panels::explain::in_words(&scene), screen.is_typing);
    if now.0 != told.0 {
        page::announce(&now.0);
    }
    if now.1 != told.1 {
        page::set_typing(now.1);
    }
    *told = now;
}
