use serde::{Deserialize, Serialize};

use super::{About, Sarsa, sarsa};
use crate::grid::State;
use crate::learn::loaded::Loaded;
use crate::learn::traces::Traces;
use crate::learn::{Choice, Context, Inner, Learner, Log, QTable, Settings, Step};

pub(super) const ABOUT: About = About {
    title: "SARSA(λ)",
    flag: "sarsa-lambda",
    idea: "SARSA that passes each error back along a fading trace of the steps that led there.",
    uses: Some("lambda"),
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

    fn inner(&self) -> Inner<'_> {
        self.traces.inner()
    }
}

impl Loaded for SarsaLambda {
    fn is_sound(&self, states: usize) -> bool {
        self.sarsa.is_sound(states) && self.traces.is_sound(states)
    }
}
