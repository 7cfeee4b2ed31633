//! The training loop: it repeats the four stages of `step.rs`, and applies the schedules between episodes.
//!
//! `train` is the loop. The types below it only arrange its variables for speed.

use std::ops::ControlFlow;

use super::step::{EpisodeState, close_episode, enter_world, learn_from_displacement, whole_step};
use super::{Ending, Journal, Observer, Parts, Progress, Run};
use crate::learn::{Context, Learner, QTable, Rates, Settings, Visitor};
use crate::mdp::{Action, State};
use crate::random::Generator;
use crate::world::World;

/// Where training stops: at whichever of the two totals comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Until {
    /// Steps since the run began.
    pub steps: u64,
    /// Closed episodes since the run began.
    pub episodes: u64,
}

impl Until {
    /// Until the run has taken so many steps.
    pub fn steps(steps: u64) -> Self {
        Self { steps, episodes: u64::MAX }
    }

    /// Until the run has closed so many episodes.
    pub fn episodes(episodes: u64) -> Self {
        Self { steps: u64::MAX, episodes }
    }

    /// Whether a run has reached either total.
    pub fn is_reached(self, progress: &Progress) -> bool {
        progress.steps() >= self.steps || progress.episodes() >= self.episodes
    }

    /// An earlier stop that is a few milliseconds of work away, so that a caller can report progress or cancel there.
    pub fn next_stretch(self, progress: &Progress, settings: &Settings) -> Self {
        Self { steps: self.steps.min(progress.steps() + 1 + 500_000 / settings.effort()), ..self }
    }
}

impl<L: Learner> Run<L> {
    /// Trains until a count of steps or episodes is reached.
    pub fn train(&mut self, until: Until) {
        self.parts().train(until, &mut ());
    }

    /// Takes one step: the given action, or else the agent's own. Returns the record of it.
    pub fn step(&mut self, action: Option<Action>) -> Journal {
        let mut journal = Journal::default();
        self.parts().step(action, &mut journal);
        journal
    }
}

impl<L: Learner> Parts<'_, L> {
    /// Trains, or plays a recording no further than its end. Returns whether the observer stopped it.
    pub fn train(&mut self, until: Until, observer: &mut impl Observer) -> bool {
        if let Some(recorded) = self.recording {
            return self.play(recorded, until, observer);
        }
        let mut stopped = false;
        while !stopped && !until.is_reached(self.progress) {
            let Self { world, settings, q, learner, rng, at, progress, .. } = self;
            let steps = until.steps.min(world.next_change(progress.steps()).unwrap_or(u64::MAX));
            let world = world.at_step(progress.steps());
            let (schedule, written) =
                (Schedule::new(world, settings, Until { steps, ..until }), QAndProgress { q, progress });
            stopped = learner.specialise(TrainArguments { world, schedule, written, rng, at, observer });
            self.change_world(observer);
        }
        stopped
    }

    /// To be called after a step, in case another world comes into force with it.
    fn change_world(&mut self, observer: &mut impl Observer) {
        let new = self.world.change_at(self.progress.steps());
        if let Some(left) = new.and_then(|new| enter_world(new, self.at, self.progress, self.rng)) {
            let rates = self.settings.rates(self.progress.episodes());
            learn_from_displacement(
                left,
                self.learner,
                &mut Context { q: self.q, rates: &rates, rng: self.rng, log: observer },
            );
        }
    }

    /// Takes one step: the given action, or else the agent's own. Returns whether the observer asked to stop.
    /// A recording takes its own next step, whatever is given.
    pub fn step(&mut self, yours: Option<Action>, observer: &mut impl Observer) -> bool {
        if let Some(recorded) = self.recording {
            return self.play(recorded, Until::steps(self.progress.steps() + 1), observer);
        }
        assert!(yours.is_none_or(|action| action.index() < self.world.actions()), "the world has no such action");
        let rates = self.settings.rates(self.progress.episodes());
        let mut env =
            EpisodeState::new(self.world.at_step(self.progress.steps()), self.settings, self.at, self.progress);
        let mut cx = Context { q: self.q, rates: &rates, rng: self.rng, log: observer };
        let (_, stopped) = whole_step(yours, &mut env, self.learner, &mut cx);
        self.change_world(observer);
        stopped
    }

    /// Cuts the episode short and begins the next. If the episode has no step yet, it only counts the restart.
    /// Returns whether the observer asked to stop.
    /// A recording cannot be cut, and stays as it is.
    pub fn restart(&mut self, observer: &mut impl Observer) -> bool {
        if self.recording.is_some() {
            return false;
        }
        observer.begin();
        if self.progress.episode_steps() > 0 {
            let rates = self.settings.rates(self.progress.episodes());
            let mut env =
                EpisodeState::new(self.world.at_step(self.progress.steps()), self.settings, self.at, self.progress);
            let mut cx = Context { q: self.q, rates: &rates, rng: self.rng, log: observer };
            close_episode(Ending::Cut, &mut env, self.learner, &mut cx);
        }
        self.progress.count_restart();
        observer.restarted(self.q)
    }
}

/// The loop: step, until the steps or the episodes are done. Returns whether the observer stopped it first.
// The parts are separate arguments of a function of its own, so that the compiler knows that they do not overlap.
#[inline(never)]
fn train<L: Learner>(
    world: &World,
    schedule: Schedule,
    mut written: QAndProgress,
    learner: &mut L,
    rng: &mut Generator,
    at: &mut State,
    observer: &mut impl Observer,
) -> bool {
    let mut locals = LoopLocals::new(learner, rng, *at, schedule.rates(written.progress));
    let stopped = compiled_for_four(
        world.actions() == 4 && written.q.has_four_actions(),
        #[inline(always)]
        || {
            for _ in written.progress.steps()..schedule.until.steps {
                if let ControlFlow::Break(asked) = locals.step(world, &schedule, &mut written, observer) {
                    return asked;
                }
            }
            false
        },
    );
    (*rng, *at) = (locals.rng, locals.at);
    stopped
}

/// Does `work`, of which a second copy is compiled for the usual four actions: there every row's length is a constant.
#[inline(always)]
pub(super) fn compiled_for_four<T>(has_four_actions: bool, mut work: impl FnMut() -> T) -> T {
    if has_four_actions {
        return work();
    }
    // This keeps the compiler from merging the two copies.
    std::hint::black_box(());
    work()
}

/// When episodes are cut, how the rates change, and when training stops.
#[derive(Clone, Copy)]
pub(super) struct Schedule<'a> {
    settings: &'a Settings,
    step_limit: u64,
    decays: bool,
    pub until: Until,
}

impl<'a> Schedule<'a> {
    pub fn new(world: &World, settings: &'a Settings, until: Until) -> Self {
        Self { settings, step_limit: settings.step_limit(world.places()), decays: settings.has_schedule(), until }
    }

    #[inline(always)]
    pub fn rates(&self, progress: &Progress) -> Rates {
        self.settings.rates(progress.episodes())
    }
}

/// What training writes in place.
pub(super) struct QAndProgress<'a> {
    pub q: &'a mut QTable,
    pub progress: &'a mut Progress,
}

/// A learner, with copies of what changes on every step, which the compiler can then keep in registers.
pub(super) struct LoopLocals<'a, L> {
    learner: &'a mut L,
    pub rng: Generator,
    pub at: State,
    rates: Rates,
}

impl<'a, L: Learner> LoopLocals<'a, L> {
    #[inline(always)]
    pub fn new(learner: &'a mut L, rng: &Generator, at: State, rates: Rates) -> Self {
        Self { learner, rng: rng.clone(), at, rates }
    }

    /// One step. Breaks after the last episode, or with `true` if the observer asks.
    #[inline(always)]
    pub fn step(
        &mut self,
        world: &World,
        schedule: &Schedule,
        QAndProgress { q, progress }: &mut QAndProgress,
        observer: &mut impl Observer,
    ) -> ControlFlow<bool> {
        let mut env = EpisodeState { world, step_limit: schedule.step_limit, at: &mut self.at, progress };
        let mut cx = Context { q, rates: &self.rates, rng: &mut self.rng, log: observer };
        let (taken, stop) = whole_step(None, &mut env, self.learner, &mut cx);
        if stop || (taken.closes() && progress.episodes() >= schedule.until.episodes) {
            return ControlFlow::Break(stop);
        }
        if taken.closes() && schedule.decays {
            self.rates = schedule.rates(progress);
        }
        ControlFlow::Continue(())
    }
}

/// Calls the copy of [`train`] that was compiled for the run's algorithm.
struct TrainArguments<'a, O> {
    world: &'a World,
    schedule: Schedule<'a>,
    written: QAndProgress<'a>,
    rng: &'a mut Generator,
    at: &'a mut State,
    observer: &'a mut O,
}

impl<O: Observer> Visitor for TrainArguments<'_, O> {
    type Output = bool;

    fn visit<L: Learner>(self, learner: &mut L) -> bool {
        train(self.world, self.schedule, self.written, learner, self.rng, self.at, self.observer)
    }
}
