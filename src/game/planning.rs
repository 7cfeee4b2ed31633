//! Value iteration and policy iteration, moved through with the same keys as a run.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::editor::{ChangeDraft, EditCommand, PlayDraft};
use super::exact::ExactAnswer;
use super::frame::Frame;
use super::playback::{Pause, Playback, PlaybackCommand, SetPause};
use super::simulation::state::{Environment, Hyperparameters, WorldChanged};
use super::simulation::tuning::Tune;
use super::speed::{Speed, StepTimer};
use super::tabs::Tab;
use crate::platform::{FrameBudget, Instant};
use crate::solve::{MOST_SWEEPS, Method, Phase, PlanOptions, Planner, Solution};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Planning::by(Method::ValueIteration, default()))
        .add_observer(choose_method)
        .add_observer(choose_options)
        .add_observer(forget_plan)
        .add_observer(edit_level.run_if(in_state(Tab::Plan)))
        .add_observer(note_tuning.run_if(in_state(Tab::Plan)))
        .add_observer(move_through_plan.run_if(in_state(Tab::Plan)))
        .add_systems(Update, (begin_plan, play).chain().run_if(in_state(Tab::Plan)).in_set(Frame::Play));
}

/// A plan that has no end goes this much further when it is asked for one.
const SWEEPS_IN_PLACE_OF_AN_END: u64 = 100;
/// A power of two.
const SWEEPS_BETWEEN_SNAPSHOTS: u64 = 32;

#[derive(Resource)]
pub struct Planning {
    /// Made when the tab is first shown, and again when the world or γ changes.
    pub planner: Option<Planner>,
    pub method: Method,
    pub options: PlanOptions,
    /// The largest change of each sweep so far. Going back leaves the later ones here.
    pub changes: Vec<f64>,
    target: Option<Target>,
    /// Whether γ or the level was changed from this tab in this frame.
    is_tuned: bool,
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
    End,
}

#[derive(Event)]
pub(super) struct PlanBy(pub Method);

#[derive(Event)]
pub(super) struct PlanWith(pub PlanOptions);

impl Planning {
    fn by(method: Method, options: PlanOptions) -> Self {
        let (changes, snapshots) = default();
        Self { planner: None, method, options, changes, target: None, is_tuned: false, snapshots }
    }

    fn forget(&mut self) {
        *self = Self { is_tuned: self.is_tuned, ..Self::by(self.method, self.options) };
    }

    pub fn is_on_its_way(&self) -> bool {
        self.target.is_some()
    }

    pub fn sweeps(&self) -> u64 {
        self.planner.as_ref().map_or(0, |planner| planner.status().sweeps)
    }

    /// Whether the plan has come to its end. Values that have no bound can seem to settle, and at γ 1 only the exact
    /// answer can tell.
    pub fn is_done(&self, exact: Option<&Solution>) -> bool {
        let is_bounded = |gamma: f64| gamma < 1.0 || exact.is_some_and(|exact| exact.values.is_bounded());
        self.planner.as_ref().is_some_and(|planner| planner.status().is_done && is_bounded(planner.task().1))
    }

    fn has_arrived(&self, is_endless: bool) -> bool {
        let (Some(target), Some(planner)) = (self.target, &self.planner) else { return true };
        let status = planner.status();
        let is_at_end =
            |after: u64| if is_endless { status.sweeps >= after + SWEEPS_IN_PLACE_OF_AN_END } else { status.is_done };
        match target {
            Target::Sweep(sweeps) => status.sweeps >= sweeps,
            Target::EndOfPhase { after } => {
                is_at_end(after)
                    || (status.sweeps > after && (planner.has_evaluated() || status.phase == Phase::Improve))
            }
            Target::End => is_at_end(0),
        }
    }

    fn sweep(&mut self) {
        let Some(planner) = &mut self.planner else { return };
        planner.sweep();
        let now = planner.status().sweeps;
        if now > self.changes.len() as u64 {
            self.changes.push(planner.status().largest_change);
        }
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
        self.target = Some(Target::Sweep(sweeps.min(MOST_SWEEPS)));
    }
}

fn choose_method(method: On<PlanBy>, mut planning: ResMut<Planning>) {
    *planning = Planning::by(method.0, planning.options);
}

/// The plan is made again as far as it had come, to show what the options change.
fn choose_options(chosen: On<PlanWith>, mut planning: ResMut<Planning>) {
    let (least, most) = PlanOptions::TOLERANCES;
    // They may come from a link.
    let options = PlanOptions {
        tolerance: chosen.0.tolerance.filter(|tolerance| (least..=most).contains(tolerance)),
        evaluation_sweeps: chosen.0.evaluation_sweeps.map(|sweeps| sweeps.clamp(1, MOST_SWEEPS)),
        ..chosen.0
    };
    let was_done = planning.planner.as_ref().is_some_and(|planner| planner.status().is_done);
    let target = planning.target.unwrap_or(if was_done { Target::End } else { Target::Sweep(planning.sweeps()) });
    *planning = Planning { target: Some(target), ..Planning::by(planning.method, options) };
}

fn forget_plan(_: On<WorldChanged>, mut planning: ResMut<Planning>) {
    planning.forget();
}

/// An edit from this tab is in play at once.
fn edit_level(command: On<EditCommand>, mut planning: ResMut<Planning>, mut commands: Commands) {
    commands.trigger(ChangeDraft::By(command.clone()));
    if *command != EditCommand::EndGesture {
        planning.is_tuned = true;
        commands.trigger(PlayDraft);
    }
}

fn note_tuning(tune: On<Tune>, mut planning: ResMut<Planning>) {
    if planning.planner.as_ref().is_some_and(|planner| planner.task().1 != tune.0.gamma) {
        planning.is_tuned = true;
    }
}

fn move_through_plan(command: On<PlaybackCommand>, mut planning: ResMut<Planning>, mut commands: Commands) {
    let made = planning.sweeps();
    planning.is_tuned = false;
    // A key that is held down counts from where the last press is still heading.
    let sweeps = if let Some(Target::Sweep(target)) = planning.target.take() { target } else { made };
    match *command {
        PlaybackCommand::Step => planning.go_to(sweeps + 1),
        PlaybackCommand::Back => planning.go_to(sweeps.saturating_sub(1)),
        PlaybackCommand::EndOfEpisode => planning.target = Some(Target::EndOfPhase { after: made }),
        PlaybackCommand::NextEpisode | PlaybackCommand::Reset => return planning.forget(),
        PlaybackCommand::GoTo(target) => planning.go_to(target.moment),
        PlaybackCommand::RunOrPause | PlaybackCommand::Act(_) => return,
    }
    commands.trigger(SetPause(Some(Pause::Chosen)));
}

fn begin_plan(mut planning: ResMut<Planning>, environment: Res<Environment>, hyperparameters: Res<Hyperparameters>) {
    let (gamma, is_tuned) = (hyperparameters.gamma, std::mem::take(&mut planning.bypass_change_detection().is_tuned));
    if planning.planner.as_ref().is_some_and(|planner| planner.task().1 != gamma) {
        planning.forget();
    }
    if planning.planner.is_none() {
        planning.planner = Some(Planner::new(Arc::clone(&environment), gamma, planning.method).with(planning.options));
        planning.target = if is_tuned { Some(Target::End) } else { planning.target };
    }
}

/// How fast, and for how long in this frame, a plan may go on.
#[derive(SystemParam)]
struct Pace<'w> {
    playback: Res<'w, Playback>,
    speed: Res<'w, Speed>,
    time: Res<'w, Time>,
    budget: Res<'w, FrameBudget>,
}

fn play(
    mut planning: ResMut<Planning>,
    pace: Pace,
    exact: Res<ExactAnswer>,
    hyperparameters: Res<Hyperparameters>,
    mut timer: Local<StepTimer>,
    mut commands: Commands,
) {
    let (deadline, is_running) = (Instant::now() + **pace.budget, pace.playback.is_running());
    match is_running {
        true => timer.tick(pace.time.delta(), pace.speed.steps_a_second()),
        false => *timer = default(),
    }
    let is_endless = exact.solution(&hyperparameters).is_some_and(|exact| !exact.values.is_bounded());
    let is_at_limit = |planning: &Planning| planning.sweeps() >= MOST_SWEEPS;
    let is_over = |planning: &Planning| {
        is_at_limit(planning) || (!is_endless && planning.planner.as_ref().is_none_or(|it| it.status().is_done))
    };
    while !is_at_limit(&planning)
        && Instant::now() < deadline
        && (!planning.has_arrived(is_endless)
            || (is_running && !is_over(&planning) && (pace.speed.is_full || timer.take_step())))
    {
        planning.sweep();
    }
    if planning.is_on_its_way() && (planning.has_arrived(is_endless) || is_at_limit(&planning)) {
        planning.target = None;
    }
    if is_running && is_over(&planning) {
        commands.trigger(SetPause(Some(Pause::Chosen)));
    }
}
