use serde::{Deserialize, Serialize};

use super::q_learning::{self, QLearning};
use crate::learn::loaded::Loaded;
use crate::learn::traces::Traces;
use crate::learn::{About, Context, Internals, Learner, Log, QTable, Settings, Step, Updates};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "Watkins's Q(λ)",
    flag: "q-lambda",
    idea: "Q-learning that passes each error back along a trace, which an action that is not greedy cuts.",
    updates: Updates::Traces,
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

    fn internals(&self) -> Internals<'_> {
        self.traces.internals()
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for QLambda {
    fn is_sound(&self, shape: Shape) -> bool {
        self.traces.is_sound(shape)
    }
}
