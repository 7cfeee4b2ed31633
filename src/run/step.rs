//! One step, in four stages: choose, move, learn, close.
//!
//! The window runs each stage as a system of its own. Full speed, replay and the commands loop over the same
//! functions, in [`Parts::train`].

use std::sync::Arc;

use super::{Ending, Episode, Progress, Run};
use crate::grid::{Action, State};
use crate::learn::{AnyLearner, Choice, Context, Learner, Log, QTable, Rates, Settings, Step, Visitor};
use crate::random::Generator;
use crate::world::{Outcome, World};

/// Stage 1: the user's action, or the one that the learner has planned, or a fresh choice.
#[inline(always)]
pub fn choose(
    yours: Option<Action>,
    learner: &impl Learner,
    q: &QTable,
    at: State,
    rates: &Rates,
    rng: &mut Generator,
) -> Choice {
    match (yours, learner.planned()) {
        (Some(action), planned) => Choice::yours(action, planned, q.best(at), rng),
        (None, Some(planned)) => planned,
        (None, None) => rates.explorer.choose(q, at, rng),
    }
}

/// A move that was made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    /// Where from.
    pub state: State,
    /// The action, and why.
    pub choice: Choice,
    /// What came of it.
    pub outcome: Outcome,
}

/// Stage 2: the world moves the agent.
#[inline(always)]
pub fn act(world: &World, at: &mut State, choice: Choice, rng: &mut Generator) -> Move {
    let outcome = world.step(*at, choice.action, choice.luck, rng);
    Move { state: std::mem::replace(at, outcome.next), choice, outcome }
}

/// Stage 3: the learner learns. Returns what the Q-table held for the action before.
#[inline(always)]
pub fn learn(learner: &mut impl Learner, made: &Move, cx: &mut Context<impl Log>) -> f64 {
    let Move { state, choice: Choice { action, .. }, outcome } = *made;
    let q_before = cx.q.get(state, action);
    cx.q.count_try(state, action);
    learner.learn(
        &Step { state, action, reward: outcome.reward, next: outcome.next, terminated: outcome.link.ends() },
        cx,
    );
    q_before
}

/// Stage 4: counts the step, and closes the episode if it ended or reached the step limit.
#[inline(always)]
pub fn close(
    (made, q_before): (Move, f64),
    world: &World,
    step_limit: u64,
    learner: &mut impl Learner,
    (at, progress): (&mut State, &mut Progress),
    cx: &mut Context<impl Observer>,
) -> Taken {
    progress.count(&made.outcome);
    let (episode, step) = (progress.episodes() + 1, progress.episode_steps());
    let link = made.outcome.link;
    let truncated = !link.ends() && step >= step_limit;
    if link.ends() || truncated {
        let ending = if truncated { Ending::Cut } else { Ending::Ended { success: link.succeeds() } };
        close_episode(ending, world, learner, (at, progress), cx);
    }
    Taken { made, episode, step, truncated, q_before, rates: *cx.rates }
}

#[inline(always)]
fn close_episode(
    ending: Ending,
    world: &World,
    learner: &mut impl Learner,
    (at, progress): (&mut State, &mut Progress),
    cx: &mut Context<impl Observer>,
) {
    learner.end_episode((ending == Ending::Cut).then_some(*at), cx);
    cx.log.episode(&progress.close(ending, *at));
    *at = world.start(cx.rng);
}

/// A whole step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Taken {
    /// The move.
    pub made: Move,
    /// Its episode, from 1.
    pub episode: u64,
    /// Its place in the episode, from 1.
    pub step: u64,
    /// Whether the step limit cut the episode here.
    pub truncated: bool,
    /// What the Q-table held for the action before.
    pub q_before: f64,
    /// The rates that it was taken with.
    pub rates: Rates,
}

impl Taken {
    /// Whether it was the last of its episode.
    #[inline(always)]
    pub fn closes(&self) -> bool {
        self.truncated || self.made.outcome.link.ends()
    }
}

/// Watches a run. `()` watches nothing, at no cost.
pub trait Observer: Log {
    /// A step, or a restart, is about to be made.
    #[inline(always)]
    fn begin(&mut self) {}

    /// An episode closed.
    #[inline(always)]
    fn episode(&mut self, _episode: &Episode) {}

    /// A step is complete. Return `true` to stop here.
    #[inline(always)]
    fn step(&mut self, _taken: &Taken, _q: &QTable) -> bool {
        false
    }

    /// The user began the next episode, which may have changed values. Return `true` to stop here.
    fn restarted(&mut self, _q: &QTable) -> bool {
        false
    }
}

impl Observer for () {}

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

#[inline(always)]
fn whole_step(
    yours: Option<Action>,
    world: &World,
    step_limit: u64,
    learner: &mut impl Learner,
    (at, progress): (&mut State, &mut Progress),
    cx: &mut Context<impl Observer>,
) -> (Taken, bool) {
    cx.log.begin();
    let choice = choose(yours, learner, cx.q, *at, cx.rates, cx.rng);
    let made = act(world, at, choice, cx.rng);
    let q_before = learn(learner, &made, cx);
    let taken = close((made, q_before), world, step_limit, learner, (at, progress), cx);
    (taken, cx.log.step(&taken, cx.q))
}

/// The training loop, compiled anew for each algorithm and observer.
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
        train(world, settings, learner, q, rng, at, progress, until, observer)
    }
}

#[inline(never)]
#[allow(clippy::too_many_arguments)]
fn train(
    world: &World,
    settings: &Settings,
    learner: &mut impl Learner,
    q: &mut QTable,
    rng0: &mut Generator,
    at0: &mut State,
    progress: &mut Progress,
    until: Until,
    observer: &mut impl Observer,
) -> bool {
    if until.is_reached(progress) {
        return false;
    }
    let (limit, has_schedule) = (settings.step_limit(world.cells()), settings.has_schedule());
    let mut rates = settings.rates(progress.episodes());
    let (mut r, mut a) = (rng0.clone(), *at0);
    let (rng, at) = (&mut r, &mut a);
    let mut stopped = false;
    for _ in progress.steps()..until.steps {
        let mut cx = Context { q, rates: &rates, rng, log: observer };
        let (taken, stop) = whole_step(None, world, limit, learner, (at, progress), &mut cx);
        if stop {
            stopped = true;
            break;
        }
        if taken.closes() {
            if progress.episodes() >= until.episodes {
                break;
            }
            if has_schedule {
                rates = settings.rates(progress.episodes());
            }
        }
    }
    (*rng0, *at0) = (r, a);
    stopped
}
