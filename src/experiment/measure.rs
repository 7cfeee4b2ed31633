//! What an experiment can measure, and the names of each measure.

use serde::{Deserialize, Serialize};

/// What a curve shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Measure {
    /// The plain sum of an episode's rewards.
    #[default]
    Return,
    /// An episode's steps.
    Length,
    /// After each episode, the root mean square error against the exact values that the algorithm estimates.
    Error,
    /// After each episode, the exact value of the greedy policy from the start.
    GreedyValue,
    /// After each step, the sum of all the rewards so far.
    TotalReward,
}

impl Measure {
    /// Every measure.
    pub const ALL: [Self; 5] = [Self::Return, Self::Length, Self::Error, Self::GreedyValue, Self::TotalReward];

    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Return => "return",
            Self::Length => "length",
            Self::Error => "error",
            Self::GreedyValue => "greedy value",
            Self::TotalReward => "total reward",
        }
    }

    /// Its name on an axis.
    pub fn label(self) -> &'static str {
        match self {
            Self::Return => "Return per episode",
            Self::Length => "Steps per episode",
            Self::Error => "RMS error",
            Self::GreedyValue => "Value of the greedy policy",
            Self::TotalReward => "Total reward",
        }
    }

    /// Its name in a flag.
    pub fn flag(self) -> String {
        self.name().replace(' ', "-")
    }

    /// The names of its mean and of its interval, in JSON and CSV.
    pub fn keys(self) -> [String; 2] {
        let name = self.name().replace(' ', "_");
        [format!("mean_{name}"), format!("{name}_ci95")]
    }

    /// What it has a value for: each `episode`, or each `step`.
    pub fn unit(self) -> &'static str {
        if self == Self::TotalReward { "step" } else { "episode" }
    }

    /// Whether every experiment has it, asked for or not.
    pub fn is_free(self) -> bool {
        matches!(self, Self::Return | Self::Length)
    }

    /// Whether it needs exact values.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Error | Self::GreedyValue)
    }

    pub(super) fn is_cost(self) -> bool {
        matches!(self, Self::Length | Self::Error)
    }
}
