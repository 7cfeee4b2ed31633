use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::trajectory::{Return, Trajectory};
use crate::learn::{
    About, Choice, Context, Estimand, Internals, Learner, Log, Next, QTable, Quantity, Settings, Step, Updates,
};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "n-step SARSA",
    flag: "n-step-sarsa",
    idea: "SARSA that waits for n rewards before it turns to the value of the action that comes next.",
    next: "Q(sₙ,aₙ)",
    estimates: Estimand::ExploringQ,
    updates: Updates::NSteps,
};

/// n-step SARSA (Sutton & Barto, section 7.2).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NStepSarsa {
    latest: Trajectory,
    /// Chosen for the update, and then taken.
    next_action: Option<Choice>,
}

/// G ← R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ Q(Sₙ,Aₙ), then Q(S,A) ← Q(S,A) + α [G − Q(S,A)]
#[inline(always)]
fn update(earlier: &Return, now: Option<(State, Choice)>, cx: &mut Context<impl Log>) {
    let next = now.map_or(Next::END, |(state, choice)| Next::action(cx.q, state, choice.action));
    cx.apply(&earlier.update(Quantity::ActionValue, cx.q.get(earlier.state(), earlier.action), next, cx.rates.alpha));
}

impl Learner for NStepSarsa {
    fn new(_: &QTable, _: &Settings) -> Self {
        Self::default()
    }

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        self.latest.push(step);
        if !step.terminated {
            let choice = cx.choose(step.next);
            self.next_action = Some(choice);
            while let Some(earlier) = self.latest.pop_after(cx.rates.n, cx.rates.gamma) {
                update(&earlier, Some((step.next, choice)), cx);
            }
        }
    }

    /// The last steps have fewer than n rewards to wait for.
    #[inline(always)]
    fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        let now = cut_at.zip(self.next_action.take());
        self.latest.drain(cx.rates.gamma).for_each(|earlier| update(&earlier, now, cx));
    }

    #[inline(always)]
    fn planned(&self) -> Option<Choice> {
        self.next_action
    }

    fn internals(&self) -> Internals<'_> {
        self.latest.internals()
    }

    fn about(&self) -> &'static About {
        &ABOUT
    }
}

impl Loaded for NStepSarsa {
    fn is_sound(&self, shape: Shape) -> bool {
        self.latest.is_sound(shape) && self.next_action.is_none_or(|choice| choice.is_sound(shape))
    }
}
