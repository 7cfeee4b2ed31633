use serde::{Deserialize, Serialize};

use super::sarsa::{self, Sarsa};
use crate::learn::loaded::Loaded;
use crate::learn::traces::Traces;
use crate::learn::{About, Choice, Context, Internals, Learner, Log, QTable, Settings, Step, Updates};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "SARSA(λ)",
    flag: "sarsa-lambda",
    idea: "SARSA that passes each error back along a fading trace of the steps that led there.",
    updates: Updates::Traces,
    ..sarsa::ABOUT
};

/// SARSA(λ) with replacing traces (Sutton & Barto, section 12.7).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SarsaLambda {
    sarsa: Sarsa,
    traces: Traces,
}

impl Learner for SarsaLambda {
    fn new(_: &QTable, _: &Settings) -> Self {
        Self::default()
    }

    /// δ ← R + γ Q(S′,A′) − Q(S,A) and z(S,A) ← 1; then for every pair Q ← Q + α δ z and z ← γ λ z.
    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        let update = self.sarsa.update(step, cx);
        self.traces.pass_back(&update, cx);
    }

    fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        self.sarsa.end_episode(cut_at, cx);
        self.traces.clear();
    }

    #[inline(always)]
    fn planned(&self) -> Option<Choice> {
        self.sarsa.planned()
    }

    fn internals(&self) -> Internals<'_> {
        self.traces.internals()
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for SarsaLambda {
    fn is_sound(&self, shape: Shape) -> bool {
        self.sarsa.is_sound(shape) && self.traces.is_sound(shape)
    }
}
