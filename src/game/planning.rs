//! Value iteration and policy iteration, moved through with the same keys as a run.

use std::sync::Arc;

use bevy::prelude::*;

use super::frame::Frame;
use super::playback::{Pause, Playback, PlaybackCommand, SetPause};
use super::simulation::state::{Environment, Hyperparameters, WorldChanged};
use super::speed::{Speed, StepTimer};
use super::tabs::Tab;
use crate::platform::{FrameBudget, Instant};
use crate::solve::{Method, Phase, Planner};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Planning::by(Method::ValueIteration))
        .add_observer(choose_method)
        .add_observer(forget_plan)
        .add_observer(move_through_plan.run_if(in_state(Tab::Plan)))
        .add_systems(Update, (begin_plan, play).chain().run_if(in_state(Tab::Plan)).in_set(Frame::Play));
}

/// A power of two.
const SWEEPS_BETWEEN_SNAPSHOTS: u64 = 32;

#[derive(Resource)]
pub struct Planning {
    /// Made when the tab is first shown, and again when the world or γ changes.
    pub planner: Option<Planner>,
    pub method: Method,
    target: Option<Target>,
    /// The planner at some earlier sweeps, oldest first.
    snapshots: Vec<Planner>,
}

/// Where to sweep to, as fast as may be.
#[derive(Clone, Copy)]
enum Target {
    Sweep(u64),
    /// The end of this evaluation or improvement; in value iteration, the end.
    EndOfPhase {
        after: u64,
    },
}

#[derive(Event)]
pub(super) struct PlanBy(pub Method);

impl Planning {
    fn by(method: Method) -> Self {
        Self { planner: None, method, target: None, snapshots: Vec::new() }
    }

    pub fn is_on_its_way(&self) -> bool {
        self.target.is_some()
    }

    pub fn sweeps(&self) -> u64 {
        self.planner.as_ref().map_or(0, |planner| planner.status().sweeps)
    }

    fn is_done(&self) -> bool {
        self.planner.as_ref().is_none_or(|planner| planner.status().is_done)
    }

    fn has_arrived(&self) -> bool {
        match (self.target, &self.planner) {
            (Some(Target::Sweep(sweeps)), _) => self.sweeps() >= sweeps,
            (Some(Target::EndOfPhase { after }), Some(planner)) => {
                self.sweeps() > after && (planner.has_evaluated() || planner.status().phase == Phase::Improve)
            }
            _ => true,
        }
    }

    fn sweep(&mut self) {
        let Some(planner) = &mut self.planner else { return };
        planner.sweep();
        let now = planner.status().sweeps;
        if now.is_multiple_of(SWEEPS_BETWEEN_SNAPSHOTS) {
            // A snapshot lasts for twice the largest power of two that divides its number, so few are kept.
            let lasts = |sweeps: u64| now - sweeps < 2 << sweeps.trailing_zeros();
            self.snapshots.retain(|snapshot| lasts(snapshot.status().sweeps));
            self.snapshots.push(planner.clone());
        }
    }

    /// A plan has no randomness, so going back is planning again from a snapshot and stopping sooner.
    fn go_to(&mut self, sweeps: u64) {
        if sweeps < self.sweeps() {
            self.snapshots.retain(|snapshot| snapshot.status().sweeps <= sweeps);
            self.planner = self.snapshots.last().cloned();
        }
        self.target = Some(Target::Sweep(sweeps));
    }
}

fn choose_method(method: On<PlanBy>, mut planning: ResMut<Planning>) {
    *planning = Planning::by(method.0);
}

fn forget_plan(_: On<WorldChanged>, mut planning: ResMut<Planning>) {
    *planning = Planning::by(planning.method);
}

fn move_through_plan(command: On<PlaybackCommand>, mut planning: ResMut<Planning>, mut commands: Commands) {
    let made = planning.sweeps();
    // A key that is held down counts from where the last press is still heading.
    let sweeps = if let Some(Target::Sweep(target)) = planning.target.take() { target } else { made };
    match *command {
        PlaybackCommand::Step => planning.go_to(sweeps + 1),
        PlaybackCommand::Back => planning.go_to(sweeps.saturating_sub(1)),
        PlaybackCommand::EndOfEpisode => planning.target = Some(Target::EndOfPhase { after: made }),
        PlaybackCommand::NextEpisode | PlaybackCommand::Reset => return *planning = Planning::by(planning.method),
        PlaybackCommand::GoTo(target) => planning.go_to(target.moment),
        PlaybackCommand::RunOrPause | PlaybackCommand::Act(_) => return,
    }
    commands.trigger(SetPause(Some(Pause::Chosen)));
}

fn begin_plan(mut planning: ResMut<Planning>, environment: Res<Environment>, hyperparameters: Res<Hyperparameters>) {
    if planning.planner.as_ref().is_none_or(|planner| planner.task().1 != hyperparameters.gamma) {
        planning.snapshots.clear();
        planning.planner = Some(Planner::new(Arc::clone(&environment), hyperparameters.gamma, planning.method));
    }
}

fn play(
    mut planning: ResMut<Planning>,
    playback: Res<Playback>,
    speed: Res<Speed>,
    time: Res<Time>,
    budget: Res<FrameBudget>,
    mut timer: Local<StepTimer>,
    mut commands: Commands,
) {
    let deadline = Instant::now() + **budget;
    match playback.is_running() {
        true => timer.tick(time.delta(), speed.steps_a_second()),
        false => *timer = default(),
    }
    while !planning.is_done()
        && Instant::now() < deadline
        && (!planning.has_arrived() || (playback.is_running() && (speed.is_full || timer.take_step())))
    {
        planning.sweep();
    }
    if planning.is_on_its_way() && (planning.has_arrived() || planning.is_done()) {
        planning.target = None;
    }
    if playback.is_running() && planning.is_done() {
        commands.trigger(SetPause(Some(Pause::Chosen)));
    }
}
