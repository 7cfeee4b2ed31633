//! The algorithms, one to a file. To add one, write its file and name it in [`Algorithm`] and in the list below.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::loaded::Loaded;
use super::{
    About, Algorithm, Choice, Context, Counterparts, Internals, Learner, Log, QTable, Rates, Reference, Settings, Step,
    Visitor,
};
use crate::mdp::{PerAction, Policy, Shape, State};
use crate::random::Generator;

mod actor_critic;
mod double_q;
mod dyna_q;
mod dyna_q_plus;
mod expected_sarsa;
mod mc_prediction;
mod monte_carlo;
mod n_step_sarsa;
mod n_step_td;
mod prioritized_sweeping;
mod q_lambda;
mod q_learning;
mod reinforce;
mod sarsa;
mod sarsa_lambda;
mod td;
mod td_lambda;

macro_rules! algorithms {
    ($($file:ident :: $name:ident),* $(,)?) => {
        $(pub use $file::$name;)*

        impl Algorithm {
            /// Every built-in algorithm.
            pub const ALL: &[Self] = &[$(Self::$name),*];
            pub(super) const NAMES: &[(&str, &str)] = &[$((stringify!($name), $file::ABOUT.flag)),*];

            /// Its names and traits.
            pub fn about(self) -> &'static About {
                match self { $(Self::$name => &$file::ABOUT),* }
            }
        }

        /// Whichever built-in algorithm the settings name.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum AnyLearner { $($name($name)),* }

        impl AnyLearner {
            /// The algorithm that it is.
            pub fn algorithm(&self) -> Algorithm {
                match self { $(Self::$name(_) => Algorithm::$name),* }
            }
        }

        impl Loaded for AnyLearner {
            fn is_sound(&self, shape: Shape) -> bool {
                match self { $(Self::$name(learner) => learner.is_sound(shape)),* }
            }
        }

        impl Learner for AnyLearner {
            fn new(q: &QTable, settings: &Settings) -> Self {
                match settings.algorithm { $(Algorithm::$name => Self::$name($name::new(q, settings))),* }
            }
            fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
                match self { $(Self::$name(learner) => learner.learn(step, cx)),* }
            }
            fn end_episode(&mut self, cut_at: Option<State>, cx: &mut Context<impl Log>) {
                match self { $(Self::$name(learner) => learner.end_episode(cut_at, cx)),* }
            }
            fn choose(&self, q: &QTable, state: State, rates: &Rates, rng: &mut Generator) -> Choice {
                match self { $(Self::$name(learner) => learner.choose(q, state, rates, rng)),* }
            }
            fn behaviour(&self, q: &QTable, state: State, rates: &Rates) -> PerAction {
                match self { $(Self::$name(learner) => learner.behaviour(q, state, rates)),* }
            }
            fn policy<'a>(&'a self, q: &'a QTable) -> Cow<'a, Policy> {
                match self { $(Self::$name(learner) => learner.policy(q)),* }
            }
            fn state_value(&self, q: &QTable, state: State) -> f64 {
                match self { $(Self::$name(learner) => learner.state_value(q, state)),* }
            }
            fn about(&self) -> &'static About {
                match self { $(Self::$name(learner) => learner.about()),* }
            }
            fn reference(&self, q: &QTable, settings: &Settings) -> Reference {
                match self { $(Self::$name(learner) => learner.reference(q, settings)),* }
            }
            fn planned(&self) -> Option<Choice> {
                match self { $(Self::$name(learner) => learner.planned()),* }
            }
            fn internals(&self) -> Internals<'_> {
                match self { $(Self::$name(learner) => learner.internals()),* }
            }
            fn follow(&mut self, policy: &Arc<Policy>) {
                match self { $(Self::$name(learner) => learner.follow(policy)),* }
            }
            fn given(&self) -> Option<&Arc<Policy>> {
                match self { $(Self::$name(learner) => learner.given()),* }
            }
            fn carry_over(&mut self, old: &Self, counterparts: &Counterparts) {
                match (self, old) {
                    $((Self::$name(learner), Self::$name(old)) => learner.carry_over(old, counterparts),)*
                    _ => {}
                }
            }

            fn specialise<V: Visitor>(&mut self, visitor: V) -> V::Output {
                match self { $(Self::$name(learner) => visitor.visit(learner)),* }
            }
        }
    };
}

algorithms![
    q_learning::QLearning,
    sarsa::Sarsa,
    expected_sarsa::ExpectedSarsa,
    double_q::DoubleQ,
    monte_carlo::MonteCarlo,
    n_step_sarsa::NStepSarsa,
    sarsa_lambda::SarsaLambda,
    q_lambda::QLambda,
    dyna_q::DynaQ,
    dyna_q_plus::DynaQPlus,
    prioritized_sweeping::PrioritizedSweeping,
    reinforce::Reinforce,
    actor_critic::ActorCritic,
    td::Td,
    n_step_td::NStepTd,
    td_lambda::TdLambda,
    mc_prediction::McPrediction,
];
