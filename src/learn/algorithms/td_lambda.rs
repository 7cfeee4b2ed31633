use serde::{Deserialize, Serialize};

use super::td;
use crate::learn::loaded::Loaded;
use crate::learn::prediction::{Prediction, Predictor};
use crate::learn::traces::Traces;
use crate::learn::{About, Context, Internals, Log, Step, Updates};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "TD(λ)",
    flag: "td-lambda",
    idea: "TD(0) that passes each error back along a fading trace of the states that led there.",
    updates: Updates::Traces,
    ..td::ABOUT
};

/// TD(λ) prediction, with accumulating traces (Sutton & Barto, section 12.2).
pub type TdLambda = Prediction<WithTraces>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WithTraces {
    traces: Traces,
}

impl Predictor for WithTraces {
    const ABOUT: &'static About = &ABOUT;

    /// δ ← R + γ V(S′) − V(S) and z(S) ← z(S) + 1; then for every state V ← V + α δ z and z ← γ λ z.
    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        let update = td::update(step, cx);
        self.traces.pass_back_to_states(&update, cx);
    }

    fn end_episode(&mut self, _: Option<State>, _: &mut Context<impl Log>) {
        self.traces.clear();
    }

    fn internals(&self) -> Internals<'_> {
        self.traces.internals()
    }
}

impl Loaded for WithTraces {
    fn is_sound(&self, shape: Shape) -> bool {
        self.traces.are_sound_up_to(f64::MAX, shape)
    }
}
