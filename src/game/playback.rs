//! Running and pausing: how many steps each frame takes, and what stops them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::demo::{self, Demo};
use super::simulation::{Environment, Record, Stats, Table, Tuning};
use super::stage::Stage;
use super::stops::Reach;
use super::truth::Truth;
use super::{Frame, Mode, planning, timeline};
use crate::run::{Breakpoints, Fired, Target, Watch};
use crate::solve::Solution;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Playback>().add_systems(Update, (play, measure_rate, survey_stops).chain().in_set(Frame::Play));
}

/// The watchable speeds, in steps a second.
const SPEEDS: [u32; 10] = [1, 2, 4, 8, 15, 30, 60, 150, 400, 1000];
/// The time that full speed takes of a frame. The rest of a sixtieth of a second is left for input and drawing.
const FRAME_BUDGET: Duration = Duration::from_millis(13);

/// Why the run is not running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Chosen,
    /// It has done the level's episodes.
    Finished,
    Breakpoint(Fired),
}

/// A journey along the timeline, which may take several frames.
#[derive(Clone, Copy, Debug)]
pub struct Seek {
    pub from: u64,
    pub target: Target,
    /// Whether a stop on the way ends it.
    heeds_stops: bool,
}

#[derive(Resource)]
pub struct Playback {
    pub pause: Option<Pause>,
    pub is_full_speed: bool,
    pub seek: Option<Seek>,
    pub breakpoints: Breakpoints,
    pub reach: Reach,
    /// Steps a second, as measured.
    pub rate: f64,
    /// Whether there is no graphics card. Frames are then long anyway, and full speed takes more of each.
    pub is_drawing_slow: bool,
    speed: usize,
    /// Steps that are due, or if negative, a wait.
    owed: f64,
    watch: Option<Watch>,
    /// What full speed took of the last frame.
    pub busy: Duration,
}

impl Default for Playback {
    fn default() -> Self {
        let breakpoints = Breakpoints::default();
        Self {
            pause: None,
            is_full_speed: false,
            seek: None,
            breakpoints,
            reach: Reach::default(),
            rate: 0.0,
            is_drawing_slow: false,
            speed: 4,
            owed: 0.0,
            watch: None,
            busy: Duration::ZERO,
        }
    }
}

impl Playback {
    pub fn is_running(&self) -> bool {
        self.pause.is_none()
    }

    /// The chosen watchable speed.
    pub fn steps_a_second(&self) -> u32 {
        SPEEDS[self.speed]
    }

    pub(super) fn faster(&mut self) {
        self.is_full_speed |= self.speed + 1 == SPEEDS.len();
        self.speed = (self.speed + usize::from(!self.is_full_speed)).min(SPEEDS.len() - 1);
    }

    pub(super) fn slower(&mut self) {
        self.speed = if self.is_full_speed { SPEEDS.len() - 1 } else { self.speed.saturating_sub(1) };
        self.is_full_speed = false;
    }

    pub(super) fn resume(&mut self) {
        (self.pause, self.owed) = (None, 0.9);
    }

    /// To be called when the state has jumped: a watch only knows of the changes that it saw.
    pub(super) fn forget_watch(&mut self) {
        self.watch = None;
    }
}

pub(super) fn pause(world: &mut World) {
    let mut playback = world.resource_mut::<Playback>();
    (playback.pause, playback.seek) = (Some(Pause::Chosen), None);
}

/// Pauses, after a step that the user asked for. If that closed the level's last episode, the window says so.
pub(super) fn pause_here(world: &mut World) {
    let last = world.resource::<Stats>().just_closed().map(|episode| episode.number);
    let is_finished = last == Some(world.resource::<Stage>().episodes);
    world.resource_mut::<Playback>().pause = Some(if is_finished { Pause::Finished } else { Pause::Chosen });
}

/// Pauses, and goes to a place on the timeline.
pub(super) fn seek(world: &mut World, target: Target) {
    pause(world);
    start_seek(world, target);
    continue_seek(world, Instant::now() + FRAME_BUDGET);
}

/// Pauses, and goes to the close of the episode, or to a stop that fires before it.
pub(super) fn finish_episode(world: &mut World) {
    pause(world);
    let stats = world.resource::<Stats>();
    let seek = Seek { from: stats.moment(), target: Target::episodes(stats.episodes() + 1), heeds_stops: true };
    world.resource_mut::<Playback>().seek = Some(seek);
    continue_seek(world, Instant::now() + FRAME_BUDGET);
}

fn start_seek(world: &mut World, target: Target) {
    timeline::rewind(world, target);
    let from = world.resource::<Stats>().moment();
    world.resource_mut::<Playback>().seek = Some(Seek { from, target, heeds_stops: false });
}

fn continue_seek(world: &mut World, deadline: Instant) {
    let Some(Seek { target, heeds_stops, .. }) = world.resource::<Playback>().seek else { return };
    if heeds_stops {
        return learn(world, deadline, Some(target));
    }
    timeline::hurry(world, target, None, deadline);
    if target.is_reached(world.resource::<Stats>()) {
        world.resource_mut::<Playback>().seek = None;
        if world.resource::<Playback>().pause == Some(Pause::Chosen) {
            pause_here(world);
        }
    }
}

fn play(world: &mut World) {
    let (began, elapsed) = (Instant::now(), world.resource::<Time>().delta());
    let (mode, is_demo) = (*world.resource::<Mode>(), world.resource::<Demo>().is_playing());
    let mut playback = world.resource_mut::<Playback>();
    let deadline = began + if playback.is_drawing_slow { 5 * FRAME_BUDGET } else { FRAME_BUDGET };
    if playback.is_running() || is_demo {
        let speed = if is_demo { playback.steps_a_second().min(8) } else { playback.steps_a_second() };
        // The first frame after a pause is told of all the time asleep.
        playback.owed =
            (playback.owed + elapsed.as_secs_f64().min(0.1) * f64::from(speed)).min(1.0 + f64::from(speed) / 10.0);
    }
    let (is_running, is_seeking) = (playback.is_running(), playback.seek.is_some());
    match mode {
        _ if is_seeking => continue_seek(world, deadline),
        Mode::Learn if is_demo => pace(world, deadline, demo::step),
        Mode::Learn if is_running => learn(world, deadline, None),
        Mode::Plan => planning::play(world, deadline),
        _ => {}
    }
    world.resource_mut::<Playback>().busy = began.elapsed();
}

/// Takes the steps that are due. `step` returns whether to go on.
pub(super) fn pace(world: &mut World, deadline: Instant, mut step: impl FnMut(&mut World) -> bool) {
    while world.resource::<Playback>().owed >= 1.0 {
        world.resource_mut::<Playback>().owed -= 1.0;
        if !step(world) || Instant::now() >= deadline {
            break;
        }
    }
}

/// Trains under the breakpoints: at the chosen speed, or at full speed up to the end of a seek.
fn learn(world: &mut World, deadline: Instant, seek: Option<Target>) {
    let breakpoints = world.resource::<Playback>().breakpoints;
    let mut watch = world.resource_mut::<Playback>().watch.take();
    if watch.is_none() && (Breakpoints { episode: None, ..breakpoints }) != Breakpoints::default() {
        // In the frame in which the level or γ changes, the answer at hand is still the old one.
        let (grid, gamma) = (&world.resource::<Environment>().0, world.resource::<Tuning>().gamma);
        let is_current = |it: &Arc<Solution>| Arc::ptr_eq(it.values.world(), grid) && it.values.gamma() == gamma;
        let solution = world.resource::<Truth>().solution().cloned().filter(is_current);
        if breakpoints.optimal && solution.is_none() {
            return; // To stop on the very step, it must wait for the exact answer.
        }
        let state = (&world.resource::<Table>().0, &world.resource::<Stats>().0);
        watch = Some(Watch::new(&breakpoints, world.resource::<Environment>().0.clone(), state, solution));
    }
    let (done, last) = (world.resource::<Stats>().episodes(), world.resource::<Stage>().episodes);
    let stops = [Some(last), breakpoints.episode].into_iter().flatten();
    let target = seek.unwrap_or(Target::episodes(stops.filter(|&episode| episode > done).min().unwrap_or(u64::MAX)));

    let step = |world: &mut World, watch: &mut Option<Watch>| {
        timeline::step(world);
        let has_fired =
            watch.as_mut().is_some_and(|watch| watch.review(world.resource::<Record>(), world.resource::<Table>()));
        if world.resource::<Stats>().just_closed().is_some() {
            // A beat, to see where it ended.
            let mut playback = world.resource_mut::<Playback>();
            playback.owed -=
                if playback.steps_a_second() <= 60 { playback.steps_a_second().min(6).into() } else { 0.0 };
        }
        !has_fired && !target.is_reached(world.resource::<Stats>())
    };
    let mut is_unrecorded = false;
    if seek.is_some() || world.resource::<Playback>().is_full_speed {
        let has_fired = timeline::hurry(world, target, watch.as_mut(), deadline);
        let has_stopped = has_fired || target.is_reached(world.resource::<Stats>());
        is_unrecorded = has_stopped && watch.is_some();
        if !has_stopped {
            // The frame's last step goes through the systems, which leaves a record to show.
            step(world, &mut watch);
        }
        world.resource_mut::<Playback>().owed = 0.0;
    } else {
        pace(world, deadline, |world| step(world, &mut watch));
    }

    let has_arrived = target.is_reached(world.resource::<Stats>());
    let at_episode =
        breakpoints.episode.filter(|&episode| has_arrived && episode == target.episodes).map(Fired::Episode);
    let fired = watch.as_ref().and_then(|watch| watch.fired).or(at_episode);
    let mut playback = world.resource_mut::<Playback>();
    let has_stopped = fired.is_some() || has_arrived;
    playback.watch = watch.filter(|_| !has_stopped);
    if has_stopped {
        let on_arriving = if target.episodes == last { Pause::Finished } else { Pause::Chosen };
        (playback.pause, playback.seek) = (Some(fired.map_or(on_arriving, Pause::Breakpoint)), None);
    }
    if is_unrecorded {
        // The watch kept no record of the step that it stopped on, so that step is made again.
        start_seek(world, Target::moment(world.resource::<Stats>().moment()));
        continue_seek(world, Instant::now() + FRAME_BUDGET);
    }
}

fn survey_stops(
    mut playback: ResMut<Playback>,
    environment: Res<Environment>,
    stage: Res<Stage>,
    mut surveyed: Local<Option<(u64, Breakpoints)>>,
) {
    let question = (stage.version, playback.breakpoints);
    if surveyed.replace(question) != Some(question) {
        playback.reach = Reach::new(&environment, &playback.breakpoints);
    }
}

fn measure_rate(
    mut playback: ResMut<Playback>,
    stats: Res<Stats>,
    time: Res<Time>,
    mut since: Local<Option<(u64, f64)>>,
) {
    let now = (stats.steps(), time.elapsed_secs_f64());
    let Some((steps, seconds)) = since.filter(|since| playback.is_running() && since.0 <= now.0) else {
        (playback.rate, *since) = (0.0, playback.is_running().then_some(now));
        return;
    };
    if now.1 - seconds >= if playback.is_full_speed { 0.5 } else { 1.0 } {
        (playback.rate, *since) = ((now.0 - steps) as f64 / (now.1 - seconds), Some(now));
    }
}

/// After the run was replaced or restarted: it goes on running or stays paused, but the reason for a pause is gone.
pub(super) fn after_jump(world: &mut World) {
    demo::stop(world);
    let has_finished = world.resource::<Stage>().episodes == 0;
    let mut playback = world.resource_mut::<Playback>();
    (playback.seek, playback.watch, playback.owed) = (None, None, 0.0);
    playback.pause = if has_finished { Some(Pause::Finished) } else { playback.pause.map(|_| Pause::Chosen) };
}
