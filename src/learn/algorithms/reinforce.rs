use serde::{Deserialize, Serialize};

use crate::learn::loaded::Loaded;
use crate::learn::policy_gradient::{Actor, Critic, PolicyGradient};
use crate::learn::trajectory::Trajectory;
use crate::learn::{About, Context, Estimand, Internals, Log, Next, Quantity, Step, Updates};
use crate::mdp::{Shape, State};

pub(super) const ABOUT: About = About {
    title: "REINFORCE",
    flag: "reinforce",
    idea: "Waits for the episode to close, then makes each action more likely if its return beat V, and less likely if not.",
    next: "V(sₙ)",
    estimates: Estimand::OwnPolicy,
    updates: Updates::AtEpisodeEnd,
};

/// REINFORCE with a baseline (Sutton & Barto, section 13.4).
pub type Reinforce = PolicyGradient<Baseline>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    episode: Trajectory,
}

impl Critic for Baseline {
    const ABOUT: &'static About = &ABOUT;

    #[inline(always)]
    fn learn(&mut self, actor: &mut Actor, step: &Step, cx: &mut Context<impl Log>) {
        self.episode.push(step);
        if self.episode.is_full() && !step.terminated {
            self.end_episode(actor, Some(step.next), cx);
        }
    }

    /// For each step in turn: δ ← G − V(S), then V(S) ← V(S) + α_critic δ and h ← h + α γᵗ δ ∇ ln π(A|S).
    fn end_episode(&mut self, actor: &mut Actor, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        // A truncated episode has no complete return, so G bootstraps from the value of its last state.
        let rest = Next::state(cut_at, |state| actor.v(state));
        for step in self.episode.drain(cx.rates.gamma) {
            actor.learn(&step.update(Quantity::StateValue, actor.v(step.state()), rest, cx.rates.critic_alpha), cx);
        }
    }

    fn internals(&self) -> Internals<'_> {
        self.episode.internals()
    }
}

impl Loaded for Baseline {
    fn is_sound(&self, shape: Shape) -> bool {
        self.episode.is_sound(shape)
    }
}
