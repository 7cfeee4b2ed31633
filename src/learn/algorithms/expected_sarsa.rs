use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::{About, Context, Estimand, Learner, Log, Next, QTable, Settings, Step, Updates};
use crate::mdp::Shape;

pub(super) const ABOUT: About = About {
    title: "Expected SARSA",
    flag: "expected-sarsa",
    idea: "Learns from the next cell's values, each weighted by the chance that the agent takes that action.",
    next: "Σ π(a′) Q(s′,a′)",
    estimates: Estimand::ExploringQ,
    updates: Updates::OneAStep,
};

/// Expected SARSA (Sutton & Barto, section 6.6).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExpectedSarsa;

impl Learner for ExpectedSarsa {
    fn new(_: &QTable, _: &Settings) -> Self {
        Self
    }

    /// Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]
    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        let next = if step.terminated { Next::END } else { cx.expected(step.next) };
        let td_target = step.reward + cx.rates.gamma * next.value;
        cx.move_towards(td_target, step, next);
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for ExpectedSarsa {
    fn is_sound(&self, _: Shape) -> bool {
        true
    }
}
