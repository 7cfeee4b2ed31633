use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::returns::FirstVisits;
use crate::learn::{
    About, Basis, Cause, Context, Estimand, Internals, Learner, Log, Next, QTable, Settings, Step, Update, Updates,
};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "Monte Carlo",
    flag: "monte-carlo",
    idea: "Waits for the episode to close, then learns from the rewards that really followed each first visit.",
    next: "G′",
    estimates: Estimand::ExploringQ,
    updates: Updates::AtEpisodeEnd,
};

/// First-visit Monte Carlo control with a constant α (Sutton & Barto, sections 5.4 and 6.1).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MonteCarlo {
    episode: FirstVisits,
}

impl Learner for MonteCarlo {
    fn new(q: &QTable, _: &Settings) -> Self {
        Self { episode: FirstVisits::new(q.shape()) }
    }

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        self.episode.record(step, cx.rates.gamma);
    }

    /// Backwards through the episode: G ← R + γ G, then Q(S,A) ← Q(S,A) + α [G − Q(S,A)].
    fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        // A truncated episode has no complete return, so G bootstraps from the expected value of its last state.
        let mut g = cut_at.map_or(0.0, |state| cx.expected(state).value);
        while let Some(visit) = self.episode.pop() {
            let next = Next { value: visit.return_after(g), basis: Basis::Return };
            g = visit.reward + cx.rates.gamma * next.value;
            let update = Update::towards(g, cx.q, (visit.state, visit.action), visit.reward, next, cx.rates.alpha);
            cx.apply(&Update { cause: Cause::Episode, ..update });
        }
    }

    fn internals(&self) -> Internals<'_> {
        self.episode.internals()
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for MonteCarlo {
    fn is_sound(&self, shape: Shape) -> bool {
        self.episode.is_sound(shape)
    }
}
