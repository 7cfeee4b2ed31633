use serde::{Deserialize, Serialize};

use super::td;
use crate::learn::loaded::Loaded;
use crate::learn::prediction::{Prediction, Predictor};
use crate::learn::trajectory::{Return, Trajectory};
use crate::learn::{About, Context, Internals, Log, Next, Quantity, Step, Updates};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "n-step TD",
    flag: "n-step-td",
    idea: "Follows a given policy, and learns each state's value from the next n rewards and the state after them.",
    next: "V(sₙ)",
    updates: Updates::NSteps,
    ..td::ABOUT
};

/// n-step TD prediction (Sutton & Barto, section 7.1).
pub type NStepTd = Prediction<NSteps>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NSteps {
    latest: Trajectory,
}

/// G ← R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ V(Sₙ), then V(S) ← V(S) + α [G − V(S)]
#[inline(always)]
fn update(earlier: &Return, now: Option<State>, cx: &mut Context<impl Log>) {
    let next = Next::state(now, |state| cx.q.state_value(state));
    cx.apply(&earlier.update(Quantity::StateValue, cx.q.state_value(earlier.state()), next, cx.rates.alpha));
}

impl Predictor for NSteps {
    const ABOUT: &'static About = &ABOUT;

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        self.latest.push(step);
        while !step.terminated
            && let Some(earlier) = self.latest.pop_after(cx.rates.n, cx.rates.gamma)
        {
            update(&earlier, Some(step.next), cx);
        }
    }

    /// The last steps have fewer than n rewards to wait for.
    #[inline(always)]
    fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        self.latest.drain(cx.rates.gamma).for_each(|earlier| update(&earlier, cut_at, cx));
    }

    fn internals(&self) -> Internals<'_> {
        self.latest.internals()
    }
}

impl Loaded for NSteps {
    fn is_sound(&self, shape: Shape) -> bool {
        self.latest.is_sound(shape)
    }
}
