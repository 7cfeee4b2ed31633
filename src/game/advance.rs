//! Moves the run forward: a step at a time at the watchable speeds, and in stretches at full speed or during a seek.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::curves::Curves;
use super::frame::Frame;
use super::playback::{Pause, Playback, SetPause};
use super::simulation::state::{Environment, Hyperparameters, LatestStep, Statistics, follow_steps};
use super::simulation::step::TrainingStep;
use super::simulation::stretch::{Stretch, train_stretch};
use super::simulation::timeline::Advanced;
use super::speed::{Speed, StepTimer};
use super::stops::StopCheck;
use super::tabs::Tab;
use super::travel::{PendingSeek, SeekMode, StartSeek};
use crate::platform::{FrameBudget, Instant};
use crate::run::Target;

pub(super) fn plugin(app: &mut App) {
    let each_frame = (begin_frame, advance, measure).chain().run_if(in_state(Tab::Learn));
    app.init_resource::<Throughput>()
        .insert_resource(Pacing { timer: default(), began: Instant::now(), deadline: Instant::now() })
        .add_observer(restart_timer)
        .add_systems(Update, each_frame.in_set(Frame::Train));
}

/// How the run is going forward, as measured.
#[derive(Resource, Default)]
pub struct Throughput {
    pub steps_a_second: f64,
    /// What advancing took of the last frame.
    pub busy: Duration,
}

#[derive(Resource)]
struct Pacing {
    timer: StepTimer,
    began: Instant,
    deadline: Instant,
}

/// The next way forward.
struct Stride {
    /// With none, it is a single step.
    stretch: Option<Stretch>,
    heeds_stops: bool,
    episodes_before: u64,
}

/// Takes strides until the run is where it should be, or the frame's time is up.
fn advance(world: &mut World) -> Result {
    loop {
        // A replay may begin on an earlier map, and the other features need not hear of that.
        if !world.run_system_cached(is_replaying)? {
            world.run_system_cached(follow_steps)?;
        }
        let Some(mut stride) = world.run_system_cached(plan_stride)? else { return Ok(()) };
        match stride.stretch.take() {
            Some(stretch) => world.run_system_cached_with(train_stretch, stretch)?,
            None => world.run_schedule(TrainingStep),
        }
        world.trigger(Advanced);
        world.run_system_cached_with(review_stride, stride)?;
    }
}

fn is_replaying(pending_seek: Res<PendingSeek>, statistics: Res<Statistics>) -> bool {
    pending_seek.is_some_and(|seek| seek.mode == SeekMode::Replay && !seek.target.is_reached(&statistics))
}

/// Begins a seek at once, so that the next command finds the run where this one has sent it.
pub(super) fn follow_command(world: &mut World) -> Result {
    if world.run_system_cached(begin_seek)? { advance(world) } else { Ok(()) }
}

fn begin_seek(pending_seek: Res<PendingSeek>, mut pacing: ResMut<Pacing>) -> bool {
    pacing.deadline = Instant::now() + *FrameBudget::USUAL;
    pending_seek.is_some()
}

fn begin_frame(
    mut pacing: ResMut<Pacing>,
    budget: Res<FrameBudget>,
    time: Res<Time>,
    speed: Res<Speed>,
    playback: Res<Playback>,
) {
    (pacing.began, pacing.deadline) = (Instant::now(), Instant::now() + **budget);
    if playback.is_running() {
        pacing.timer.tick(time.delta(), speed.steps_a_second());
    }
}

fn restart_timer(_: On<SetPause>, mut pacing: ResMut<Pacing>) {
    pacing.timer = default();
}

/// Whether and where the run is going.
#[derive(SystemParam)]
struct Motion<'w> {
    pending_seek: ResMut<'w, PendingSeek>,
    playback: Res<'w, Playback>,
    speed: Res<'w, Speed>,
    hyperparameters: Res<'w, Hyperparameters>,
    statistics: Res<'w, Statistics>,
    latest: Res<'w, LatestStep>,
    environment: Res<'w, Environment>,
}

impl Motion<'_> {
    fn is_recording_over(&self) -> bool {
        self.environment.recording().is_some_and(|recorded| recorded.is_over(&self.statistics))
    }
}

fn plan_stride(
    mut motion: Motion,
    mut pacing: ResMut<Pacing>,
    mut check: StopCheck,
    curves: Res<Curves>,
) -> Option<Stride> {
    motion.pending_seek.0.take_if(|seek| seek.target.is_reached(&motion.statistics));
    if let Some(seek) = &mut motion.pending_seek.0 {
        seek.from = seek.from.min(motion.statistics.moment());
    }
    let (done, has_time) = (motion.statistics.episodes(), Instant::now() < pacing.deadline);
    let ahead = |episode: u64| Some(episode).filter(|&episode| episode > done).unwrap_or(u64::MAX);
    let target = match motion.pending_seek.0 {
        Some(seek) if seek.mode == SeekMode::Step => None,
        Some(seek) => Some(has_time.then_some(seek.target)?),
        None if !motion.playback.is_running() || motion.is_recording_over() => return None,
        None if !motion.speed.is_full => (has_time && pacing.timer.take_step()).then_some(None)?,
        None if has_time => {
            Some(Target::episodes(ahead(motion.hyperparameters.episodes).min(ahead(check.stops.episode.unwrap_or(0)))))
        }
        // The frame's last step goes through the systems, which leaves a record to show.
        None => motion.latest.is_unrecorded.then_some(None)?,
    };
    let heeds_stops =
        motion.playback.is_running() || motion.pending_seek.0.is_some_and(|seek| seek.mode == SeekMode::UnderStops);
    match heeds_stops {
        true => check.begin_watching().then_some(())?,
        false => check.stop_watching(),
    }
    let stretch = target.map(|target| Stretch { target, last_episode: curves.grades.next_episode().max(done + 1) });
    Some(Stride { stretch, heeds_stops, episodes_before: done })
}

/// Pauses the run if a stop has fired, or it has got where it was going.
fn review_stride(
    In(stride): In<Stride>,
    motion: Motion,
    mut pacing: ResMut<Pacing>,
    mut check: StopCheck,
    mut commands: Commands,
) {
    let (statistics, last_episode) = (&motion.statistics, motion.hyperparameters.episodes);
    let has_closed = statistics.episodes() > stride.episodes_before;
    if has_closed && !motion.speed.is_full && motion.speed.steps_a_second() <= 60 {
        // A short wait, to see where the episode ended.
        pacing.timer.delay(motion.speed.steps_a_second().min(6));
    }
    let fired = stride.heeds_stops.then(|| check.fired(stride.episodes_before)).flatten();
    let has_arrived = motion.pending_seek.0.is_some_and(|seek| seek.target.is_reached(statistics));
    let pause = match (fired, motion.playback.pause) {
        (Some(fired), _) => Pause::Breakpoint(fired),
        (None, None) if motion.is_recording_over() => Pause::Finished,
        (None, None) if has_closed && statistics.episodes() == last_episode => Pause::Finished,
        (None, Some(Pause::Chosen)) if has_arrived => Pause::at(statistics, last_episode),
        _ => return,
    };
    commands.trigger(SetPause(Some(pause)));
    if motion.latest.is_unrecorded {
        // The step that it stopped on is made again, to have its record.
        commands.trigger(StartSeek { target: Target::moment(statistics.moment()), mode: SeekMode::Replay });
    }
}

fn measure(
    mut throughput: ResMut<Throughput>,
    pacing: Res<Pacing>,
    motion: Motion,
    time: Res<Time>,
    mut since: Local<Option<(u64, f64)>>,
) {
    throughput.busy = pacing.began.elapsed();
    let (is_running, steps_now, now) =
        (motion.playback.is_running(), motion.statistics.steps(), time.elapsed_secs_f64());
    let Some((steps, seconds)) = since.filter(|since| is_running && since.0 <= steps_now) else {
        (throughput.steps_a_second, *since) = (0.0, is_running.then_some((steps_now, now)));
        return;
    };
    if now - seconds >= if motion.speed.is_full { 0.5 } else { 1.0 } {
        (throughput.steps_a_second, *since) = ((steps_now - steps) as f64 / (now - seconds), Some((steps_now, now)));
    }
}
