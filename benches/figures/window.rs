//! The real window, driven by a script. It needs a display; memory and processor time are read only on Linux.
//! `SIDE` and `SLIP` in the environment choose the first map, and `FULL_SPEED_SECONDS` how long it is trained.
//!
//! A frame's own time runs from the first system to the last. It leaves out the renderer, and full speed's budget.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_egui::egui;
use qgrid::game::Command;
use qgrid::game::advance::Throughput;
use qgrid::game::comparison::{Comparison, Design};
use qgrid::game::documents::requests::{Departure, FileCommand, Reply};
use qgrid::game::editor::EditCommand;
use qgrid::game::level::OpenLevel;
use qgrid::game::playback::PlaybackCommand;
use qgrid::game::simulation::state::Statistics;
use qgrid::game::speed::{Speed, SpeedCommand};
use qgrid::game::tabs::{Panel, Tab};
use qgrid::game::view::{View, ViewCommand};
use qgrid::grid::Cell;
use qgrid::learn::Algorithm;
use qgrid::level::Edit;
use qgrid::platform::{FrameBudget, Waker, Workers, files};
use qgrid::ui::screen::Screen;

use crate::field_text;

/// Called on each frame, with the frame's number.
type Action = Box<dyn FnMut(&mut World, usize) + Send + Sync>;

/// A part of the script. It lasts so many seconds, or else until the work in the background is done.
struct Act {
    name: String,
    seconds: Option<f64>,
    action: Action,
}

#[derive(Resource)]
struct Script {
    acts: VecDeque<Act>,
    frame_began: Instant,
    /// The time, the run's steps and the processor's seconds when the act began.
    began: (Instant, u64, f64),
    own_times: Vec<Duration>,
}

fn send(world: &mut World, commands: impl IntoIterator<Item = Command>) {
    world.write_message_batch(commands);
}

fn once(commands: Vec<Command>) -> Action {
    Box::new(move |world, frame| send(world, commands.iter().filter(|_| frame == 0).cloned()))
}

fn pan_and_zoom(world: &mut World, frame: usize) {
    let factor = if frame % 100 < 50 { 1.11 } else { 0.9 };
    let mut screen = world.resource_mut::<Screen>();
    screen.viewport.adjust(factor, egui::pos2(400.0, 300.0), egui::vec2(2.0, 1.0));
    screen.wants_frame = true;
}

fn every_view_and_tab(world: &mut World, frame: usize) {
    let view = [View::Learned, View::Values, View::Exact, View::Error, View::Visits][frame / 6 % 5];
    let panel = [Panel::Run, Panel::Table, Panel::Cell, Panel::Stops, Panel::Settings, Panel::Findings][frame / 5 % 6];
    send(world, [Command::View(ViewCommand::Fit), Command::View(ViewCommand::Show(view)), Command::ShowPanel(panel)]);
    world.resource_mut::<Screen>().wants_frame = true;
}

fn paint(world: &mut World, frame: usize) {
    let cell = Cell { row: 5 + frame / 20 % 20, col: 5 + frame % 20 };
    send(world, [Command::Edit(EditCommand::Make(Edit::Paint(cell, cell, 'X')))]);
}

fn write(folder: &Path, side: usize, slip: f64) -> PathBuf {
    let path = folder.join(format!("{side}-{slip}.ron"));
    std::fs::write(&path, field_text(side, slip, 0.99)).unwrap();
    path
}

/// A number from the environment.
fn setting(name: &str, otherwise: f64) -> f64 {
    std::env::var(name).map_or(otherwise, |value| value.parse().expect(name))
}

fn acts(folder: &Path, side: usize, slip: f64) -> VecDeque<Act> {
    let mut acts = VecDeque::new();
    let mut add =
        |name: &str, seconds: Option<f64>, action: Action| acts.push_back(Act { name: name.into(), seconds, action });
    let open = |path| {
        let leave =
            [FileCommand::Leave(Departure::Open(path)), FileCommand::Answer(Reply::DiscardEdits)].map(Command::File);
        once([leave.to_vec(), vec![Command::Switch(Tab::Learn)]].concat())
    };
    let (run_or_pause, full_speed) =
        (Command::Playback(PlaybackCommand::RunOrPause), Command::Speed(SpeedCommand::ToggleFull));
    add(&format!("{side} × {side}, slip {slip}: first frame"), Some(0.0), once(vec![]));
    add("  solved", None, once(vec![]));
    add("  15 steps a second", Some(3.0), once(vec![run_or_pause.clone()]));
    add("  full speed", Some(setting("FULL_SPEED_SECONDS", 5.0)), once(vec![full_speed.clone()]));
    add("  paused and graded", None, once(vec![full_speed.clone(), run_or_pause.clone(), Command::Select(Some(0))]));
    add("  panning and zooming", Some(6.0), Box::new(pan_and_zoom));
    add("  every view and tab", Some(3.0), Box::new(every_view_and_tab));
    add("  settling", Some(5.0), once(vec![]));
    add("  paused", Some(20.0), once(vec![]));
    for side in [30, 300] {
        add(&format!("{side} × {side}, slip 0.2: opened and solved"), None, open(write(folder, side, 0.2)));
        add("  editor", None, once(vec![Command::Switch(Tab::Edit)]));
        add("  painting", Some(3.0), Box::new(paint));
    }
    add("cliff: opened and solved", None, open("cliff".into()));
    add("  Compare tab", None, once(vec![Command::Switch(Tab::Compare)]));
    let algorithms = vec![Algorithm::QLearning, Algorithm::Sarsa, Algorithm::ExpectedSarsa];
    let change = move |world: &mut World, _| {
        let design =
            Design { algorithms: algorithms.clone(), ..world.resource::<Comparison>().design.clone().unwrap() };
        send(world, [Command::Design(design)]);
    };
    add("  from a change to 3 × 100 new runs", None, Box::new(change));
    acts
}

pub fn run() {
    let (folder, side, slip) = (tempfile::tempdir().unwrap(), setting("SIDE", 5.0) as usize, setting("SLIP", 0.0));
    let (file, now) = (write(folder.path(), side, slip), Instant::now());
    let level = OpenLevel::of(files::open(&file).unwrap(), &file, default()).unwrap();
    let mut app = qgrid::ui::desktop::app(level, true, None).unwrap();
    app.insert_resource(Script {
        acts: acts(folder.path(), side, slip),
        frame_began: now,
        began: (now, 0, processor_seconds()),
        own_times: Vec::new(),
    });
    app.add_systems(First, begin_frame).add_systems(Last, end_frame);
    app.run();
}

fn begin_frame(world: &mut World) {
    world.resource_scope(|world, script: Mut<Script>| {
        let Script { acts, frame_began, own_times, .. } = script.into_inner();
        // Drawing in software takes every core. Waiting for it keeps that out of the frame's own time.
        if *world.resource::<FrameBudget>() == FrameBudget::SOFTWARE_DRAWING
            && !world.resource::<Speed>().is_full
            && acts.front().is_some_and(|act| act.seconds > Some(0.0))
        {
            std::thread::sleep(Duration::from_millis(60));
        }
        *frame_began = Instant::now();
        let Some(act) = acts.front_mut() else { return };
        (act.action)(world, own_times.len());
        if let (Some(seconds), []) = (act.seconds, own_times.as_slice()) {
            let waker = world.resource::<Waker>().clone();
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_secs_f64(seconds));
                waker.wake();
            });
        }
    });
}

fn end_frame(world: &mut World) {
    world.resource_scope(|world, script: Mut<Script>| {
        let Script { acts, frame_began, began, own_times } = script.into_inner();
        let (steps, seconds) = (world.resource::<Statistics>().steps(), began.0.elapsed().as_secs_f64());
        own_times.push(frame_began.elapsed().saturating_sub(world.resource::<Throughput>().busy));
        let is_over = |act: &mut Act| act.seconds.map_or(!world.resource::<Workers>().are_busy(), |lasts| seconds >= lasts);
        let Some(act) = acts.pop_front_if(is_over) else { return };

        own_times.sort();
        let [median, late] = [50, 95].map(|percent| own_times[own_times.len() * percent / 100]);
        let speed = steps.saturating_sub(began.1) as f64 / seconds / 1e6;
        let load = 100.0 * (processor_seconds() - began.2) / seconds;
        println!(
            "  {:44} {seconds:6.3} s, {:5} frames, own time {median:7.1?} (95%: {late:7.1?}), {speed:5.1} M steps/s, {load:5.1}% of a core, peak {} MB",
            act.name,
            own_times.len(),
            peak_megabytes().unwrap_or(0)
        );
        *began = (Instant::now(), steps, processor_seconds());
        own_times.clear();
        world.resource::<Waker>().wake();
        if acts.is_empty() {
            world.write_message(AppExit::Success);
        }
    });
}

fn processor_seconds() -> f64 {
    let fields = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    fields.split(' ').skip(13).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / 100.0
}

fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
