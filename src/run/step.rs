//! One step, in four stages: choose, move, learn, count. The last step of an episode then closes it.
//!
//! The window runs each stage as a system of its own. Full speed, replay and the command line loop over the same
//! functions, in [`Parts::train`](super::Parts::train).

use super::{Ending, Episode, Progress};
use crate::learn::{Choice, Context, Learner, Log, QTable, Rates, Settings, Step};
use crate::mdp::{Action, State};
use crate::random::Generator;
use crate::world::{Outcome, World};

/// Stage 1: choose A. It is the user's action, or the A′ that SARSA chose in the last step, or a fresh choice.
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
        (None, None) => learner.choose(q, at, rates, rng),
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

/// Stage 2: take A, and observe R and S′. The world moves the agent.
#[inline(always)]
pub fn act(world: &World, at: &mut State, choice: Choice, rng: &mut Generator) -> Move {
    let outcome = world.step(*at, choice.action, choice.noise, rng);
    Move { state: std::mem::replace(at, outcome.next), choice, outcome }
}

/// A move that was learned from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Learned {
    /// The move.
    pub made: Move,
    /// What the Q-table held for its action before.
    pub q_before: f64,
}

/// Stage 3: the learner updates Q from (S, A, R, S′).
#[inline(always)]
pub fn learn(learner: &mut impl Learner, made: Move, cx: &mut Context<impl Log>) -> Learned {
    let Move { state, choice: Choice { action, .. }, outcome: Outcome { reward, next, link, .. } } = made;
    let q_before = cx.q.get(state, action);
    cx.q.count_try(state, action);
    learner.learn(&Step { state, action, reward, next, terminated: link.ends() }, cx);
    Learned { made, q_before }
}

/// Stage 4: counts the step, and says whether it ends the episode or reaches the step limit.
#[inline(always)]
pub fn count(Learned { made, q_before }: Learned, step_limit: u64, progress: &mut Progress, rates: &Rates) -> Taken {
    progress.count(made.outcome.reward, made.outcome.link.rewards());
    let (episode, step) = (progress.episodes() + 1, progress.episode_steps());
    let truncated = !made.outcome.link.ends() && step >= step_limit;
    Taken { made, episode, step, truncated, q_before, rates: *rates }
}

/// At the end of an episode: the learner finishes it. `at` is where the agent stands.
#[inline(always)]
pub fn learn_from_episode(ending: Ending, at: State, learner: &mut impl Learner, cx: &mut Context<impl Log>) {
    learner.end_episode((ending == Ending::Cut).then_some(at), cx);
}

/// After that, the episode is recorded and the agent is put on a start.
#[inline(always)]
pub fn reset(ending: Ending, world: &World, at: &mut State, progress: &mut Progress, rng: &mut Generator) -> Episode {
    let episode = progress.close(ending, *at);
    *at = world.start(rng);
    episode
}

/// After the step with which another world comes into force: the agent is put on a start if it cannot stay where it
/// is, or if its episode has no step yet. Returns the state that it had to leave in the middle of an episode.
pub fn enter_world(new: &World, at: &mut State, progress: &Progress, rng: &mut Generator) -> Option<State> {
    if progress.episode_steps() == 0 {
        *at = new.start(rng);
        return None;
    }
    new.displace(*at, rng).map(|start| std::mem::replace(at, start))
}

/// The learner's next step will not follow from its last, so it treats the steps so far as an episode that was cut.
pub fn learn_from_displacement(left: State, learner: &mut impl Learner, cx: &mut Context<impl Log>) {
    learn_from_episode(Ending::Cut, left, learner, cx);
}

/// The world's side of a run: where the agent is, and how far its episode has come.
pub(super) struct EpisodeState<'a> {
    pub world: &'a World,
    pub step_limit: u64,
    pub at: &'a mut State,
    pub progress: &'a mut Progress,
}

impl<'a> EpisodeState<'a> {
    /// Its episodes are truncated as the settings say.
    pub fn new(world: &'a World, settings: &Settings, at: &'a mut State, progress: &'a mut Progress) -> Self {
        Self { world, step_limit: settings.step_limit(world.places()), at, progress }
    }
}

#[inline(always)]
pub(super) fn close_episode(
    ending: Ending,
    env: &mut EpisodeState,
    learner: &mut impl Learner,
    cx: &mut Context<impl Observer>,
) {
    learn_from_episode(ending, *env.at, learner, cx);
    cx.log.episode(&reset(ending, env.world, env.at, env.progress, cx.rng));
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

    /// How its episode closed, if it was the last.
    #[inline(always)]
    pub fn ending(&self) -> Option<Ending> {
        let success = self.made.outcome.link.succeeds();
        self.closes().then_some(if self.truncated { Ending::Cut } else { Ending::Ended { success } })
    }
}

/// Watches a run. `()` watches nothing, at no cost.
pub trait Observer: Log {
    /// A step, or a restart, is about to be made.
    #[inline(always)]
    fn begin(&mut self) {}

    /// Where two runs take turns, the next step is of the first (0) or of the second (1).
    #[doc(hidden)]
    #[inline(always)]
    fn turn(&mut self, _run: usize) {}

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

/// All four stages. Also returns whether the observer asked to stop.
#[inline(always)]
pub(super) fn whole_step(
    yours: Option<Action>,
    env: &mut EpisodeState,
    learner: &mut impl Learner,
    cx: &mut Context<impl Observer>,
) -> (Taken, bool) {
    cx.log.begin();
    let choice = choose(yours, learner, cx.q, *env.at, cx.rates, cx.rng);
    let made = act(env.world, env.at, choice, cx.rng);
    let learned = learn(learner, made, cx);
    let taken = count(learned, env.step_limit, env.progress, cx.rates);
    if let Some(ending) = taken.ending() {
        close_episode(ending, env, learner, cx);
    }
    (taken, cx.log.step(&taken, cx.q))
}
