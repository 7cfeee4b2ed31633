//! Stops: conditions that pause the run on the very step at which they come true.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::exact::ExactAnswer;
use super::simulation::state::{Hyperparameters, LatestStep, QTable, RunBegan, Statistics, WorldChanged};
use super::simulation::stretch::ActiveWatch;
use super::simulation::timeline::{Branched, Rewind, Timeline};
use crate::learn::{Estimand, Settings};
use crate::run::{Breakpoints, Fired, Progress, Watch};
use crate::words::count;
use crate::world::World;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stops>()
        .add_observer(set_stops)
        .add_observer(follow_world)
        .add_observer(drop_watch::<SetStops>)
        .add_observer(drop_watch::<RunBegan>)
        .add_observer(drop_watch::<Rewind>)
        .add_observer(drop_watch::<Branched>);
}

#[derive(Resource, Default, Deref)]
pub struct Stops {
    #[deref]
    breakpoints: Breakpoints,
    /// Whether any step can find a reward, and whether any can enter the watched cell.
    has_reward: bool,
    can_enter: bool,
}

#[derive(Event)]
pub(super) struct SetStops(pub Breakpoints);

impl Stops {
    /// A stop can fire if it can under any of the level's maps.
    fn new(breakpoints: Breakpoints, first: &World) -> Self {
        let later = first.changes().iter().map(|(_, world)| Self::under_map(breakpoints, world));
        later.fold(Self::under_map(breakpoints, first), |a, b| Self {
            has_reward: a.has_reward || b.has_reward,
            can_enter: a.can_enter || b.can_enter,
            ..a
        })
    }

    fn under_map(breakpoints: Breakpoints, world: &World) -> Self {
        let moves =
            || world.live_states().flat_map(|state| world.row(state).transitions.iter().map(move |it| (state, it)));
        let enters = |cell| {
            let lands = moves().any(|(state, it)| state != cell && it.landing() == cell);
            // Otherwise only a restart or a teleport can put the agent there.
            lands
                || (world.is_live(cell)
                    && world.predecessors(cell).any(|node| node != cell && world.predecessors(node).next().is_some()))
        };
        let has_reward = breakpoints.first_reward && moves().any(|(_, it)| it.link.rewards());
        Self { breakpoints, has_reward, can_enter: breakpoints.enters.is_some_and(enters) }
    }

    /// A sentence for each stop that cannot fire. `is_optimal` is of the greedy policy.
    pub fn obstacles(&self, settings: &Settings, progress: &Progress, is_optimal: bool) -> Vec<String> {
        let is_past = self.episode.filter(|&episode| episode <= progress.episodes());
        let awaits_learning = self.optimal || self.best_changes.is_some();
        let cases = [
            (
                self.first_reward && progress.found_reward(),
                "The stop at the first reward cannot fire: this run has found it.",
            ),
            (self.first_reward && !self.has_reward, "The stop at the first reward cannot fire: no reward is in reach."),
            (self.enters.is_some() && !self.can_enter, "The stop on entering cannot fire: no step leads to that cell."),
            (
                awaits_learning && settings.rates(progress.episodes()).alpha == 0.0,
                "A stop on the policy cannot fire: α is 0.",
            ),
            (
                awaits_learning && settings.algorithm.about().estimates == Estimand::GivenPolicy,
                "A stop on the policy cannot fire: prediction never changes it.",
            ),
            (
                self.optimal && is_optimal,
                "The policy is optimal already, so that stop waits for it to lapse and recover.",
            ),
        ];
        let past =
            is_past.map(|episode| format!("The stop at episode {} cannot fire: that one is over.", count(episode)));
        cases.into_iter().filter(|case| case.0).map(|case| case.1.into()).chain(past).collect()
    }
}

fn set_stops(set: On<SetStops>, mut stops: ResMut<Stops>, timeline: Res<Timeline>) {
    let world = timeline.history().origin().first_world();
    let on_map = |state: Option<usize>| state.filter(|&state| state < world.states());
    *stops = Stops::new(
        Breakpoints { enters: on_map(set.0.enters), best_changes: on_map(set.0.best_changes), ..set.0 },
        world,
    );
}

fn follow_world(change: On<WorldChanged>, stops: Res<Stops>, mut commands: Commands) {
    let without_cells = Breakpoints { enters: None, best_changes: None, ..**stops };
    commands.trigger(SetStops(if change.is_renumbered { without_cells } else { **stops }));
}

/// A watch knows only of the changes that it saw, so it is made again after any other.
fn drop_watch<E: Event>(_: On<E>, mut watch: ResMut<ActiveWatch>) {
    watch.0 = None;
}

/// Holds the run against its stops, before and after it advances.
#[derive(SystemParam)]
pub(super) struct StopCheck<'w> {
    pub stops: Res<'w, Stops>,
    watch: ResMut<'w, ActiveWatch>,
    exact: Res<'w, ExactAnswer>,
    hyperparameters: Res<'w, Hyperparameters>,
    q: Res<'w, QTable>,
    statistics: Res<'w, Statistics>,
    latest: Res<'w, LatestStep>,
}

impl StopCheck<'_> {
    /// Returns whether the run may go on. To stop on the very step, it may have to wait for the exact answer.
    pub fn begin_watching(&mut self) -> bool {
        if self.watch.0.is_some() || (Breakpoints { episode: None, ..**self.stops }) == Breakpoints::default() {
            return true;
        }
        let solution = self.exact.solution(&self.hyperparameters).cloned();
        if self.stops.optimal && solution.is_none() {
            return false;
        }
        self.watch.0 = Some(Watch::new(&self.stops, &self.q, &self.statistics, solution));
        true
    }

    pub fn stop_watching(&mut self) {
        self.watch.0 = None;
    }

    /// The stop that fired in the latest step or stretch, which began after so many episodes.
    pub fn fired(&mut self, episodes_before: u64) -> Option<Fired> {
        // A stretch runs under the watch itself. A single step leaves a record to look through.
        if let Some(watch) = self.watch.0.as_mut().filter(|_| !self.latest.is_unrecorded) {
            watch.review(&self.latest, &self.q);
        }
        let closed =
            self.stops.episode.filter(|&episode| episode > episodes_before && episode == self.statistics.episodes());
        self.watch.0.take_if(|watch| watch.fired.is_some()).and_then(|watch| watch.fired).or(closed.map(Fired::Episode))
    }
}
