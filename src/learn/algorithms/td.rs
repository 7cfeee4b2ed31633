use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::prediction::{Prediction, Predictor};
use crate::learn::{About, Context, Estimand, Log, Step, Update, Updates};
use crate::mdp::Shape;

pub(super) const ABOUT: About = About {
    title: "TD(0)",
    flag: "td",
    idea: "Follows a given policy, and learns each state's value from the reward and the next state's value.",
    next: "V(s′)",
    estimates: Estimand::GivenPolicy,
    updates: Updates::OneAStep,
};

/// TD(0) prediction (Sutton & Barto, section 6.1).
pub type Td = Prediction<OneStep>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OneStep;

/// V(S) ← V(S) + α [R + γ V(S′) − V(S)]
#[inline(always)]
pub(super) fn update(step: &Step, cx: &mut Context<impl Log>) -> Update {
    let update = Update::temporal_difference(step, |state| cx.q.state_value(state), cx.rates.gamma, cx.rates.alpha);
    cx.apply(&update);
    update
}

impl Predictor for OneStep {
    const ABOUT: &'static About = &ABOUT;

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        update(step, cx);
    }
}

impl Loaded for OneStep {
    fn is_sound(&self, _: Shape) -> bool {
        true
    }
}
