//! The game and its panels with no window, for figures that a slow renderer would hide.

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_egui::egui;
use qgrid::game::activity::Activity;
use qgrid::game::editor::EditCommand;
use qgrid::game::level::OpenLevel;
use qgrid::game::planning::Planning;
use qgrid::game::playback::PlaybackCommand;
use qgrid::game::tabs::{Panel, Tab};
use qgrid::game::{self, Command};
use qgrid::grid::Cell;
use qgrid::level::Edit;
use qgrid::platform::{self, Waker, files};
use qgrid::run::Target;
use qgrid::ui::scene::SceneParam;
use qgrid::ui::screen::Screen;

use crate::{field_text, milliseconds};

fn open(side: usize, slip: f64) -> App {
    let (mut app, file) = (App::new(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, field_text(side, slip, 0.99)).unwrap();
    app.init_resource::<Time>().add_plugins((bevy::input::InputPlugin, platform::plugin(None, Waker::new(|| {}))));
    game::install(&mut app, OpenLevel::of(files::open(file.path()).unwrap(), file.path(), default()).unwrap(), true);
    app.add_plugins(qgrid::ui::headless_plugin).insert_non_send(file);
    app
}

/// Sends a command, and makes frames until all that it set off is done.
fn carry_out(app: &mut App, command: Command) {
    app.world_mut().write_message(command);
    while !app.world_mut().run_system_cached(|activity: Activity| activity.is_at_rest()).unwrap() {
        app.update();
    }
}

pub fn run() {
    [30, 300].into_iter().for_each(painting);
    [(5, 0.0), (100, 0.2), (1000, 0.0), (1000, 0.2)].into_iter().for_each(planning);
    [(5, 0.0), (100, 0.2)].into_iter().for_each(curves);
}

fn painting(side: usize) {
    let mut app = open(side, 0.2);
    carry_out(&mut app, Command::Switch(Tab::Edit));
    let mut cells = (5..).map(|col| Cell { row: 9, col });
    let took = milliseconds(|| {
        let cell = cells.next().unwrap();
        carry_out(&mut app, Command::Edit(EditCommand::Make(Edit::Paint(cell, cell, 'X'))));
    });
    println!("  {side} × {side}, slip 0.2: {took:.1} ms from a brush stroke to the new policy");
}

fn planning((side, slip): (usize, f64)) {
    let mut app = open(side, slip);
    carry_out(&mut app, Command::Switch(Tab::Plan));
    let mut press = |transport| milliseconds(|| carry_out(&mut app, Command::Playback(transport)));
    let (sweep, _) = (press(PlaybackCommand::Step), press(PlaybackCommand::EndOfEpisode));
    let back =
        milliseconds(|| (0..16).for_each(|_| carry_out(&mut app, Command::Playback(PlaybackCommand::Back)))) / 16.0;
    let sweeps = app.world().resource::<Planning>().planner.as_ref().unwrap().status().sweeps;
    println!(
        "  {side} × {side}, slip {slip}: a sweep takes {sweep:.2} ms, and one back {back:.1} ms near sweep {sweeps}"
    );
}

/// The tab with the curves, less the tab that has least in it.
fn curves((side, slip): (usize, f64)) {
    let (mut app, context) = (open(side, slip), egui::Context::default());
    carry_out(&mut app, Command::Playback(PlaybackCommand::GoTo(Target::moment(300_000_000))));
    qgrid::ui::theme::install(&context);
    let [with, without] = [Panel::Run, Panel::Stops].map(|panel| {
        carry_out(&mut app, Command::ShowPanel(panel));
        let (mut scene, mut screen) = (SystemState::<SceneParam>::new(app.world_mut()), Screen::default());
        milliseconds(|| {
            for _ in 0..100 {
                let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
                let input = egui::RawInput { screen_rect, ..default() };
                let mut output = context.run_ui(input, |ui| {
                    drop(qgrid::ui::show(ui, scene.get(app.world()).unwrap().into_scene(), &mut screen))
                });
                output.textures_delta.clear();
                std::hint::black_box(context.tessellate(output.shapes, 1.0));
            }
        }) / 100.0
    });
    println!("  {side} × {side}, slip {slip}: the curves and the explanation take {:.2} ms a frame", with - without);
}
