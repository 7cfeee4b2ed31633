//! The ways to look at what a learner holds.

use serde::{Deserialize, Serialize};

use super::{AnyLearner, Estimand, Learner as _, Settings};

/// What the board shows while learning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum View {
    #[default]
    Learned,
    Values,
    Exact,
    Error,
    Visits,
    SoftExact,
    SoftError,
    /// One of Double Q-learning's two tables.
    Table(usize),
    /// The policy or Q-table that was opened.
    Submitted,
    /// The exact V of the policy that is given or learned, and the error against it.
    OwnExact,
    OwnError,
    Preferences,
}

impl View {
    /// Those that make sense for a run.
    pub fn available(settings: &Settings, learner: &AnyLearner, has_file: bool) -> Vec<Self> {
        let mut views = match learner.about().estimates {
            Estimand::GivenPolicy => vec![Self::Learned, Self::OwnExact, Self::OwnError, Self::Visits],
            Estimand::OwnPolicy => {
                vec![Self::Learned, Self::Preferences, Self::OwnExact, Self::OwnError, Self::Exact, Self::Visits]
            }
            _ => vec![Self::Learned, Self::Values, Self::Exact, Self::Error, Self::Visits],
        };
        views.extend(settings.soft_epsilon().into_iter().flat_map(|_| [Self::SoftExact, Self::SoftError]));
        views.extend(learner.internals().tables.into_iter().flat_map(|_| [Self::Table(0), Self::Table(1)]));
        views.extend(has_file.then_some(Self::Submitted));
        views
    }

    /// Its name, for an algorithm that estimates this.
    pub fn name(self, estimates: Estimand) -> &'static str {
        match self {
            Self::Learned if estimates == Estimand::GivenPolicy => "Learned V",
            Self::Learned if estimates == Estimand::OwnPolicy => "V and chances",
            Self::OwnExact => "Exact V of the policy",
            Self::OwnError => "Error of V",
            Self::Preferences => "Preferences",
            Self::Learned => "Learned Q",
            Self::Values => "Values and policy",
            Self::Exact => "Exact Q*",
            Self::Error => "Error Q − Q*",
            Self::Visits => "Visits",
            Self::SoftExact => "Exact ε-soft Q",
            Self::SoftError => "Error against ε-soft",
            Self::Submitted => "Opened file",
            Self::Table(0) => "First table",
            Self::Table(_) => "Second table",
        }
    }
}
