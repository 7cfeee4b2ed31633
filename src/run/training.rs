//! The training loop.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::step::{close_episode, whole_step};
use super::{Ending, Observer, Progress, Run};
use crate::grid::{Action, State};
use crate::learn::{AnyLearner, Context, Learner, QTable, Rates, Settings, Visitor};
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

    /// Whether a run is there.
    pub fn is_reached(self, progress: &Progress) -> bool {
        progress.steps() >= self.steps || progress.episodes() >= self.episodes
    }

    /// The part of the way there that takes a few milliseconds, so that a caller can look up in between.
    pub fn next_stretch(self, progress: &Progress, settings: &Settings) -> Self {
        Self { steps: self.steps.min(progress.steps() + 1 + 500_000 / settings.effort()), ..self }
    }
}

/// The state of a run, borrowed from wherever it is kept: a [`Run`], or the window's entities and resources.
#[allow(missing_docs)]
pub struct Parts<'a, L = AnyLearner> {
    pub world: &'a Arc<World>,
    pub settings: &'a mut Settings,
    pub q: &'a mut QTable,
    pub learner: &'a mut L,
    pub rng: &'a mut Generator,
    pub at: &'a mut State,
    pub progress: &'a mut Progress,
}

impl<L: Learner> Parts<'_, L> {
    /// Trains. Returns whether the observer stopped it.
    pub fn train(&mut self, until: Until, observer: &mut impl Observer) -> bool {
        let Self { world, settings, q, learner, rng, at, progress } = self;
        learner.specialise(Training { world, settings, q, rng, at, progress, until, observer })
    }

    /// Takes one step: the given action, or else the agent's own. Returns whether the observer asked to stop.
    pub fn step(&mut self, yours: Option<Action>, observer: &mut impl Observer) -> bool {
        let rates = self.settings.rates(self.progress.episodes());
        let limit = self.settings.step_limit(self.world.cells());
        let mut cx = Context { q: self.q, rates: &rates, rng: self.rng, log: observer };
        whole_step(yours, self.world, limit, self.learner, (self.at, self.progress), &mut cx).1
    }

    /// Cuts the episode short and begins the next. After an episode that has just closed, it only begins the next.
    /// Returns whether the observer asked to stop.
    pub fn restart(&mut self, observer: &mut impl Observer) -> bool {
        observer.begin();
        if self.progress.episode_steps() > 0 {
            let rates = self.settings.rates(self.progress.episodes());
            let mut cx = Context { q: self.q, rates: &rates, rng: self.rng, log: observer };
            close_episode(Ending::Cut, self.world, self.learner, (self.at, self.progress), &mut cx);
        }
        self.progress.count_restart();
        observer.restarted(self.q)
    }

    /// A copy of the whole state.
    pub fn to_run(&self) -> Run<L>
    where
        L: Clone,
    {
        Run {
            world: self.world.clone(),
            settings: *self.settings,
            q: self.q.clone(),
            learner: self.learner.clone(),
            rng: self.rng.clone(),
            at: *self.at,
            progress: self.progress.clone(),
        }
    }

    /// Takes on the state of another run in the same world.
    pub fn restore(&mut self, run: &Run<L>)
    where
        L: Clone,
    {
        (*self.settings, *self.at) = (run.settings, run.at);
        self.q.clone_from(&run.q);
        self.learner.clone_from(&run.learner);
        self.rng.clone_from(&run.rng);
        self.progress.clone_from(&run.progress);
    }
}

/// A request to train, on its way to the loop that was compiled for the run's algorithm.
struct Training<'a, O> {
    world: &'a World,
    settings: &'a Settings,
    q: &'a mut QTable,
    rng: &'a mut Generator,
    at: &'a mut State,
    progress: &'a mut Progress,
    until: Until,
    observer: &'a mut O,
}

impl<O: Observer> Visitor for Training<'_, O> {
    type Output = bool;

    fn visit<L: Learner>(self, learner: &mut L) -> bool {
        let Self { world, settings, q, rng, at, progress, until, observer } = self;
        !until.is_reached(progress) && train_alone((world, settings, until), learner, q, (rng, at), progress, observer)
    }
}

/// What runs of one experiment have in common.
struct Course<'a> {
    world: &'a World,
    settings: &'a Settings,
    step_limit: u64,
    has_schedule: bool,
    last_episode: u64,
}

/// The part of a run that changes on every step, copied out so that it can live in registers.
struct Lane {
    rng: Generator,
    at: State,
    rates: Rates,
}

impl<'a> Course<'a> {
    #[inline(always)]
    fn new(world: &'a World, settings: &'a Settings, until: Until) -> Self {
        let (step_limit, has_schedule) = (settings.step_limit(world.cells()), settings.has_schedule());
        Self { world, settings, step_limit, has_schedule, last_episode: until.episodes }
    }

    /// One step. Breaks after the last episode, or with `true` if the observer asks.
    #[inline(always)]
    fn step(
        &self,
        lane: &mut Lane,
        learner: &mut impl Learner,
        q: &mut QTable,
        progress: &mut Progress,
        observer: &mut impl Observer,
    ) -> ControlFlow<bool> {
        let mut cx = Context { q, rates: &lane.rates, rng: &mut lane.rng, log: observer };
        let (taken, stop) = whole_step(None, self.world, self.step_limit, learner, (&mut lane.at, progress), &mut cx);
        if stop || (taken.closes() && progress.episodes() >= self.last_episode) {
            return ControlFlow::Break(stop);
        }
        if taken.closes() && self.has_schedule {
            lane.rates = self.settings.rates(progress.episodes());
        }
        ControlFlow::Continue(())
    }
}

// As separate arguments of a function of its own, the compiler knows that the parts do not overlap.
#[inline(never)]
fn train_alone(
    (world, settings, until): (&World, &Settings, Until),
    learner: &mut impl Learner,
    q: &mut QTable,
    (rng, at): (&mut Generator, &mut State),
    progress: &mut Progress,
    observer: &mut impl Observer,
) -> bool {
    let course = Course::new(world, settings, until);
    let mut lane = Lane { rng: rng.clone(), at: *at, rates: settings.rates(progress.episodes()) };
    let mut stopped = false;
    for _ in progress.steps()..until.steps {
        if let ControlFlow::Break(asked) = course.step(&mut lane, learner, q, progress, observer) {
            stopped = asked;
            break;
        }
    }
    (*rng, *at) = (lane.rng, lane.at);
    stopped
}

/// Trains runs that differ only in their seeds, a step of each in turn, until one of them gets there.
///
/// A step is a chain of look-ups, each waiting for the last. With several chains the processor always has work.
#[inline(never)]
pub(crate) fn train_abreast<L: Learner, const N: usize>(
    runs: &mut [Run<L>; N],
    until: Until,
    observer: &mut impl Observer,
) {
    let (world, settings) = (runs[0].world.clone(), runs[0].settings);
    let course = Course::new(&world, &settings, until);
    let mut lanes = runs.each_ref().map(|run| Lane {
        rng: run.rng.clone(),
        at: run.at,
        rates: settings.rates(run.progress.episodes()),
    });
    'training: for _ in runs[0].progress.steps()..until.steps {
        macro_rules! go { ($($i:literal)*) => { $( if $i < N { let (run, lane) = (&mut runs[$i % N], &mut lanes[$i % N]);
            if course.step(lane, &mut run.learner, &mut run.q, &mut run.progress, observer).is_break() {
                break 'training;
            } } )* } }
        go!(0 1 2 3);
    }
    for (run, lane) in runs.iter_mut().zip(lanes) {
        (run.rng, run.at) = (lane.rng, lane.at);
    }
}
