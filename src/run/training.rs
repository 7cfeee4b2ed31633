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
        !until.is_reached(progress) && train_alone(world, (settings, until), learner, q, (rng, at), progress, observer)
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

    #[inline(always)]
    fn lane(&self, q: &QTable, (rng, at): (&Generator, State), progress: &Progress) -> Lane {
        // Knowing this, the compiler checks a state against one length and not against four.
        assert!(
            self.world.has_rows(self.world.cells()) && q.has_rows(self.world.cells()),
            "the table is of another world"
        );
        Lane { rng: rng.clone(), at, rates: self.settings.rates(progress.episodes()) }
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
    world: &World,
    (settings, until): (&Settings, Until),
    learner: &mut impl Learner,
    q: &mut QTable,
    (rng, at): (&mut Generator, &mut State),
    progress: &mut Progress,
    observer: &mut impl Observer,
) -> bool {
    let course = Course::new(world, settings, until);
    let mut lane = course.lane(q, (rng, *at), progress);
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

/// Trains two runs that differ only in their seeds, a step of each in turn, until one of them gets there.
///
/// A step is a chain of look-ups, each waiting for the last. With two chains the processor always has work.
pub(crate) fn train_abreast<L: Learner>(runs: [&mut Run<L>; 2], until: Until, observer: &mut impl Observer) {
    let [Run { world, settings, q, learner, rng, at, progress }, other] = runs;
    let rest = [(learner, rng, at), (&mut other.learner, &mut other.rng, &mut other.at)];
    take_turns(world, (settings, until), q, &mut other.q, (progress, &mut other.progress), rest, observer);
}

// The tables are arguments of their own for the same reason as in `train_alone`.
#[inline(never)]
fn take_turns<L: Learner>(
    world: &World,
    (settings, until): (&Settings, Until),
    left_q: &mut QTable,
    right_q: &mut QTable,
    (left_progress, right_progress): (&mut Progress, &mut Progress),
    [left, right]: [(&mut L, &mut Generator, &mut State); 2],
    observer: &mut impl Observer,
) {
    let course = Course::new(world, settings, until);
    let mut left_lane = course.lane(left_q, (left.1, *left.2), left_progress);
    let mut right_lane = course.lane(right_q, (right.1, *right.2), right_progress);
    for _ in left_progress.steps()..until.steps {
        if course.step(&mut left_lane, left.0, left_q, left_progress, observer).is_break()
            || course.step(&mut right_lane, right.0, right_q, right_progress, observer).is_break()
        {
            break;
        }
    }
    (*left.1, *left.2, *right.1, *right.2) = (left_lane.rng, left_lane.at, right_lane.rng, right_lane.at);
}
