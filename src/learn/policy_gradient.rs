//! Policy gradients: a softmax policy over preferences h(s, a), and a table of V. The algorithms differ only in the
//! target that they hold V against.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::explore::softmax;
use super::loaded::Loaded;
use super::trajectory::discounted;
use super::{
    About, Cause, Choice, Context, Counterparts, Internals, Learner, Log, QTable, Quantity, Rates, Settings, Step,
    Update,
};
use crate::mdp::{Action, PerAction, Policy, Shape, State, unrolled};
use crate::random::Generator;

/// The policy and V. The preferences themselves are kept in the Q-table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    /// The softmax of each state's preferences, worked out when they change.
    policy: Policy,
    values: Vec<f64>,
    /// γᵗ, for the next step t of the episode that is learned from.
    discount: f64,
}

impl Actor {
    /// V(s).
    #[inline(always)]
    pub(super) fn v(&self, state: State) -> f64 {
        self.values[state]
    }

    /// Makes an update of V(S), and with its error δ, h ← h + α γᵗ δ ∇ ln π(A|S).
    ///
    /// Under softmax, that gradient is 1 − π(a|S) for the action that was taken, and 0 − π(a|S) for each other one.
    #[inline(always)]
    pub(super) fn learn(&mut self, critic: &Update, cx: &mut Context<impl Log>) {
        let (state, discount) = (critic.state, self.discount);
        self.values[state] = critic.new;
        cx.log.note(critic, cx.q);

        let (before, step) = (PerAction::from(cx.q.values(state)), cx.rates.alpha * discount * critic.error);
        let chances = self.policy.chances(state).expect("a softmax policy has chances");
        let gradient = |action: Action| f64::from(u8::from(action == critic.action)) - chances[action.index()];
        cx.q.change_row(state, |action, preference| preference + step * gradient(action));
        for (index, (&old, &chance)) in before.iter().zip(chances).enumerate() {
            let action = Action::new(index);
            let cause = Cause::Gradient { is_taken: action == critic.action, chance, discount };
            let new = cx.q.get(state, action);
            cx.log.note(&Update { action, quantity: Quantity::Preference, cause, old, new, ..*critic }, cx.q);
        }
        // Once V is learned or γᵗ is spent, most steps are too small to change a preference.
        if *before != *cx.q.values(state) {
            self.policy.set_chances(
                state,
                &unrolled(
                    cx.q.values(state),
                    #[inline(always)]
                    |row| softmax(row, 1.0),
                ),
            );
        }
        self.discount = discounted(discount, cx.rates.gamma);
    }
}

/// When a policy gradient updates, and with what target.
pub trait Critic: Default {
    const ABOUT: &'static About;

    /// See [`Learner::learn`].
    fn learn(&mut self, actor: &mut Actor, step: &Step, cx: &mut Context<impl Log>);

    /// See [`Learner::end_episode`].
    #[inline(always)]
    fn end_episode(&mut self, _actor: &mut Actor, _cut_at: Option<State>, _cx: &mut Context<impl Log>) {}

    /// See [`Learner::internals`].
    fn internals(&self) -> Internals<'_> {
        Internals::default()
    }
}

/// A learner that draws its actions from the softmax of its preferences, and is graded by that policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolicyGradient<C> {
    actor: Actor,
    critic: C,
}

impl<C: Critic> Learner for PolicyGradient<C> {
    fn new(q: &QTable, settings: &Settings) -> Self {
        let policy = Policy::from_chances(q.shape(), |state| softmax(q.values(state), 1.0));
        Self {
            actor: Actor { policy, values: vec![settings.initial_q; q.states()], discount: 1.0 },
            critic: C::default(),
        }
    }

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        self.critic.learn(&mut self.actor, step, cx);
    }

    #[inline(always)]
    fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        self.critic.end_episode(&mut self.actor, cut_at, cx);
        self.actor.discount = 1.0;
    }

    #[inline(always)]
    fn choose(&self, _: &QTable, state: State, _: &Rates, rng: &mut Generator) -> Choice {
        Choice::by_policy(&self.actor.policy, state, rng)
    }

    fn behaviour(&self, q: &QTable, state: State, _: &Rates) -> PerAction {
        softmax(q.values(state), 1.0)
    }

    fn policy(&self, _: &QTable) -> Cow<'_, Policy> {
        Cow::Borrowed(&self.actor.policy)
    }

    fn state_value(&self, _: &QTable, state: State) -> f64 {
        self.actor.v(state)
    }

    fn carry_over(&mut self, old: &Self, counterparts: &Counterparts) {
        for (state, &value) in counterparts.states.iter().zip(&old.actor.values) {
            state.iter().for_each(|&state| self.actor.values[state] = value);
        }
    }

    fn internals(&self) -> Internals<'_> {
        let of_critic = self.critic.internals();
        let bytes = of_critic.bytes + self.actor.policy.bytes() + size_of_val(self.actor.values.as_slice());
        Internals { bytes, ..of_critic }
    }

    fn about(&self) -> &'static About {
        C::ABOUT
    }
}

impl<C: Loaded> Loaded for PolicyGradient<C> {
    fn is_sound(&self, shape: Shape) -> bool {
        let Actor { policy, values, discount } = &self.actor;
        policy.fits(shape)
            && policy.chances(0).is_some()
            && values.len() == shape.states
            && values.iter().all(|value| value.is_finite())
            && (0.0..=1.0).contains(discount)
            && self.critic.is_sound(shape)
    }
}
