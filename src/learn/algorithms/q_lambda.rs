use serde::{Deserialize, Serialize};

use super::{About, QLearning, q_learning};
use crate::grid::State;
use crate::learn::loaded::Loaded;
use crate::learn::traces::Traces;
use crate::learn::{Context, Inner, Learner, Log, QTable, Settings, Step};

pub(super) const ABOUT: About = About {
    title: "Watkins's Q(λ)",
    flag: "q-lambda",
    idea: "Q-learning that passes each error back along a trace, which an action that is not greedy cuts.",
    uses: Some("lambda"),
    ..q_learning::ABOUT
};

/// Watkins's Q(λ) with replacing traces (Sutton & Barto, section 12.10).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QLambda {
    traces: Traces,
}

impl Learner for QLambda {
    fn new(_: &QTable, _: &Settings) -> Self {
        Self::default()
    }

    /// δ ← R + γ max Q(S′,·) − Q(S,A) and z(S,A) ← 1; then for every pair Q ← Q + α δ z and z ← γ λ z.
    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        // What follows an action that is not greedy says nothing about the greedy policy's earlier steps.
        if !cx.q.best(step.state).contains(step.action) {
            self.traces.clear();
        }
        let update = QLearning::update(step, cx);
        self.traces.pass_back(&update, cx);
    }

    fn end_episode(&mut self, _: Option<State>, _: &mut Context<impl Log>) {
        self.traces.clear();
    }

    fn inner(&self) -> Inner<'_> {
        self.traces.inner()
    }
}

impl Loaded for QLambda {
    fn is_sound(&self, states: usize) -> bool {
        self.traces.is_sound(states)
    }
}
