//! The names of the built-in algorithms, as files spell them.

use serde::{Deserialize, Serialize};

/// The name of a built-in algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Algorithm {
    QLearning,
    Sarsa,
    ExpectedSarsa,
    DoubleQ,
    MonteCarlo,
    SarsaLambda,
    QLambda,
    DynaQ,
    PrioritizedSweeping,
    NStepSarsa,
    DynaQPlus,
    Reinforce,
    ActorCritic,
    Td,
    NStepTd,
    TdLambda,
    McPrediction,
}
