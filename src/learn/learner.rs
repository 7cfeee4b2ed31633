//! What a learning algorithm is: it picks actions, learns from steps, and says what it has learned.

use std::borrow::Cow;
use std::sync::Arc;

use super::{About, Choice, Context, Counterparts, Estimand, Internals, Log, QTable, Rates, Settings, Step};
use crate::mdp::{PerAction, Policy, State};
use crate::random::Generator;

/// A learning algorithm. It does not own the Q-table, which it is given in a [`Context`].
///
/// Only [`Learner::new`] and [`Learner::learn`] are needed. It then explores as the settings say, estimates Q*, and is
/// graded by the table's greedy policy.
pub trait Learner: Sized {
    /// A learner that starts from this table.
    fn new(q: &QTable, settings: &Settings) -> Self;

    /// Learns from one step.
    fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>);

    /// Closes an episode. `cut_at` is the last state if the episode was truncated, and `None` if it terminated.
    #[inline(always)]
    fn end_episode(&mut self, _cut_at: Option<State>, _cx: &mut Context<impl Log>) {}

    /// Picks an action, with the chances of [`Learner::behaviour`].
    #[inline(always)]
    fn choose(&self, q: &QTable, state: State, rates: &Rates, rng: &mut Generator) -> Choice {
        rates.explorer.choose(q, state, rng)
    }

    /// The next action, from an algorithm that had to choose it before its last update.
    #[inline(always)]
    fn planned(&self) -> Option<Choice> {
        None
    }

    /// The behaviour policy in a state: the probability that it chooses each action while it learns.
    fn behaviour(&self, q: &QTable, state: State, rates: &Rates) -> PerAction {
        rates.explorer.chances(q, state)
    }

    /// The policy that it has learned, or was given. This is what is graded.
    fn policy<'a>(&'a self, q: &'a QTable) -> Cow<'a, Policy> {
        Cow::Borrowed(q.greedy_policy())
    }

    /// Its estimate of V(s).
    fn state_value(&self, q: &QTable, state: State) -> f64 {
        q.max(state)
    }

    /// Its names, and what it estimates.
    fn about(&self) -> &'static About {
        &About::UNNAMED
    }

    /// The policy whose exact values its estimates should approach.
    fn reference(&self, q: &QTable, settings: &Settings) -> Reference {
        match self.about().estimates {
            Estimand::OptimalQ => Reference::Optimal,
            Estimand::ExploringQ => settings.constant_epsilon().map_or(Reference::Optimal, Reference::EpsilonSoft),
            Estimand::OwnPolicy | Estimand::GivenPolicy => Reference::Of(self.policy(q).into_owned()),
        }
    }

    /// What it holds beside the Q-table.
    fn internals(&self) -> Internals<'_> {
        Internals::default()
    }

    /// Hands it the policy whose values it is to predict. A learner that does not predict ignores it.
    fn follow(&mut self, _policy: &Arc<Policy>) {}

    /// The policy that it was handed, if it took one.
    fn given(&self) -> Option<&Arc<Policy>> {
        None
    }

    /// Takes over what a learner of another world knows beside its Q-table. It is called just after [`Learner::new`].
    fn carry_over(&mut self, _old: &Self, _counterparts: &Counterparts) {}

    /// Calls `visitor` with the concrete learner, so that a loop is compiled for that algorithm alone.
    #[doc(hidden)]
    #[inline(always)]
    fn specialise<V: Visitor>(&mut self, visitor: V) -> V::Output {
        visitor.visit(self)
    }
}

/// Code that is generic over the algorithm. See [`Learner::specialise`].
#[doc(hidden)]
pub trait Visitor {
    type Output;
    fn visit<L: Learner>(self, learner: &mut L) -> Self::Output;
}

/// The policy whose exact values a learner's estimates are compared with.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Reference {
    /// The optimal policy.
    Optimal,
    /// The best ε-soft policy, for this ε.
    EpsilonSoft(f64),
    /// A given policy.
    Of(Policy),
}
