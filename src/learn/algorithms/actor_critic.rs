use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::policy_gradient::{Actor, Critic, PolicyGradient};
use crate::learn::{About, Context, Estimand, Log, Step, Update, Updates};
use crate::mdp::Shape;

pub(super) const ABOUT: About = About {
    title: "Actor-critic",
    flag: "actor-critic",
    idea: "After each step, makes the action more likely if it did better than V expected, and less likely if worse.",
    next: "V(s′)",
    estimates: Estimand::OwnPolicy,
    updates: Updates::OneAStep,
};

/// One-step actor-critic (Sutton & Barto, section 13.5).
pub type ActorCritic = PolicyGradient<OneStep>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OneStep;

impl Critic for OneStep {
    const ABOUT: &'static About = &ABOUT;

    /// δ ← R + γ V(S′) − V(S), then V(S) ← V(S) + α_critic δ and h ← h + α γᵗ δ ∇ ln π(A|S).
    #[inline(always)]
    fn learn(&mut self, actor: &mut Actor, step: &Step, cx: &mut Context<impl Log>) {
        let critic = Update::temporal_difference(step, |state| actor.v(state), cx.rates.gamma, cx.rates.critic_alpha);
        actor.learn(&critic, cx);
    }
}

impl Loaded for OneStep {
    fn is_sound(&self, _: Shape) -> bool {
        true
    }
}
