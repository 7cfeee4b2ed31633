use serde::{Deserialize, Serialize};

use super::n_step_td;
use crate::learn::loaded::Loaded;
use crate::learn::prediction::{Prediction, Predictor};
use crate::learn::trajectory::Trajectory;
use crate::learn::{About, Context, Internals, Log, Next, Quantity, Step, Updates};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "Monte Carlo prediction",
    flag: "mc-prediction",
    idea: "Follows a given policy to the end of the episode, then learns each state's value from the rewards that followed.",
    updates: Updates::AtEpisodeEnd,
    ..n_step_td::ABOUT
};

/// Every-visit Monte Carlo prediction with a constant α (Sutton & Barto, section 6.1).
pub type McPrediction = Prediction<EveryVisit>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EveryVisit {
    episode: Trajectory,
}

impl Predictor for EveryVisit {
    const ABOUT: &'static About = &ABOUT;

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        self.episode.push(step);
        if self.episode.is_full() && !step.terminated {
            self.end_episode(Some(step.next), cx);
        }
    }

    /// For each step in turn: V(S) ← V(S) + α [G − V(S)]
    fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        // A truncated episode has no complete return, so G bootstraps from the value of its last state.
        let rest = Next::state(cut_at, |state| cx.q.state_value(state));
        for step in self.episode.drain(cx.rates.gamma) {
            cx.apply(&step.update(Quantity::StateValue, cx.q.state_value(step.state()), rest, cx.rates.alpha));
        }
    }

    fn internals(&self) -> Internals<'_> {
        self.episode.internals()
    }
}

impl Loaded for EveryVisit {
    fn is_sound(&self, shape: Shape) -> bool {
        self.episode.is_sound(shape)
    }
}
