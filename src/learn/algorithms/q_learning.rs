use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::{About, Context, Estimand, Learner, Log, Next, QTable, Settings, Step, Update, Updates};
use crate::mdp::Shape;

pub(super) const ABOUT: About = About {
    title: "Q-learning",
    flag: "q-learning",
    idea: "Learns from the best action of the next cell, whatever the agent goes on to do.",
    next: "max Q(s′,·)",
    estimates: Estimand::OptimalQ,
    updates: Updates::OneAStep,
};

/// Q-learning (Sutton & Barto, section 6.5).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QLearning;

impl QLearning {
    /// Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]
    #[inline(always)]
    pub(super) fn update(step: &Step, cx: &mut Context<impl Log>) -> Update {
        let next = if step.terminated { Next::END } else { Next::best(cx.q, step.next) };
        let td_target = step.reward + cx.rates.gamma * next.value;
        cx.move_towards(td_target, step, next)
    }
}

impl Learner for QLearning {
    fn new(_: &QTable, _: &Settings) -> Self {
        Self
    }

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        Self::update(step, cx);
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for QLearning {
    fn is_sound(&self, _: Shape) -> bool {
        true
    }
}
