//! The algorithms, one to a file. To add one, write its file and name it in the list below.

use serde::{Deserialize, Serialize};

use super::loaded::Loaded;
use super::{Choice, Context, Inner, Learner, Log, QTable, Settings, Step, Visitor};
use crate::grid::State;

mod double_q;
mod dyna_q;
mod expected_sarsa;
mod monte_carlo;
mod prioritized_sweeping;
mod q_lambda;
mod q_learning;
mod sarsa;
mod sarsa_lambda;

/// How an algorithm presents itself.
pub struct About {
    /// Its name on screen.
    pub title: &'static str,
    /// Its name in a flag.
    pub flag: &'static str,
    /// Its idea, in one sentence.
    pub idea: &'static str,
    /// How its formula writes the estimate of the future.
    pub next: &'static str,
    /// Whether it learns the values of the exploring policy that it follows, and not those of the greedy one.
    pub on_policy: bool,
    /// The setting that only it and its like use.
    pub uses: Option<&'static str>,
}

macro_rules! algorithms {
    ($($file:ident :: $name:ident),* $(,)?) => {
        $(pub use $file::$name;)*

        /// The name of a built-in algorithm.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum Algorithm { $($name),* }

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
            fn is_sound(&self, states: usize) -> bool {
                match self { $(Self::$name(learner) => learner.is_sound(states)),* }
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
            fn planned(&self) -> Option<Choice> {
                match self { $(Self::$name(learner) => learner.planned()),* }
            }
            fn inner(&self) -> Inner<'_> {
                match self { $(Self::$name(learner) => learner.inner()),* }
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
    sarsa_lambda::SarsaLambda,
    q_lambda::QLambda,
    dyna_q::DynaQ,
    prioritized_sweeping::PrioritizedSweeping,
];
