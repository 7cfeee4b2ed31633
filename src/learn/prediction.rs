//! Prediction: following a policy that is given, to learn its V. The algorithms differ only in how they update.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::loaded::Loaded;
use super::{About, Choice, Context, Internals, Learner, Log, QTable, Rates, Reason, Settings, Step};
use crate::mdp::{ActionSet, PerAction, Policy, Shape, State};
use crate::random::Generator;

/// How a prediction algorithm updates V, which is kept in the Q-table: see [`QTable::set_state_value`].
pub trait Predictor: Default {
    const ABOUT: &'static About;

    /// See [`Learner::learn`].
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>);

    /// See [`Learner::end_episode`].
    #[inline(always)]
    fn end_episode(&mut self, _cut_at: Option<State>, _cx: &mut Context<impl Log>) {}

    /// See [`Learner::internals`].
    fn internals(&self) -> Internals<'_> {
        Internals::default()
    }
}

/// A learner that follows the random policy, or one that it is handed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction<P> {
    policy: Arc<Policy>,
    is_handed: bool,
    predictor: P,
}

impl<P: Predictor> Learner for Prediction<P> {
    fn new(q: &QTable, _: &Settings) -> Self {
        Self { policy: Arc::new(Policy::uniform(q.shape())), is_handed: false, predictor: P::default() }
    }

    #[inline(always)]
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
        self.predictor.learn(step, cx);
    }

    #[inline(always)]
    fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
        self.predictor.end_episode(cut_at, cx);
    }

    #[inline(always)]
    fn choose(&self, q: &QTable, state: State, _: &Rates, rng: &mut Generator) -> Choice {
        // Where the action does not depend on the state, the processor can draw it ahead of the step before.
        let choice = match self.is_handed {
            true => Choice::by_policy(&self.policy, state, rng),
            false => Choice::among(ActionSet::all(q.actions()), rng),
        };
        Choice { reason: Reason::OwnPolicy, ..choice }
    }

    fn behaviour(&self, q: &QTable, state: State, _: &Rates) -> PerAction {
        PerAction::from_fn(q.actions(), |action| self.policy.chance(state, action))
    }

    fn policy(&self, _: &QTable) -> Cow<'_, Policy> {
        Cow::Borrowed(&self.policy)
    }

    #[inline(always)]
    fn state_value(&self, q: &QTable, state: State) -> f64 {
        q.state_value(state)
    }

    fn follow(&mut self, policy: &Arc<Policy>) {
        (self.policy, self.is_handed) = (policy.clone(), true);
    }

    fn given(&self) -> Option<&Arc<Policy>> {
        self.is_handed.then_some(&self.policy)
    }

    fn internals(&self) -> Internals<'_> {
        self.predictor.internals()
    }

    fn about(&self) -> &'static About {
        P::ABOUT
    }
}

impl<P: Loaded> Loaded for Prediction<P> {
    fn is_sound(&self, shape: Shape) -> bool {
        self.policy.fits(shape) && self.predictor.is_sound(shape)
    }
}
