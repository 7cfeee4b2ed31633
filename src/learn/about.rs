//! How an algorithm describes itself, and what it holds.

use serde::{Deserialize, Serialize};

use super::QTable;
use crate::mdp::{Action, State};

/// How an algorithm presents itself.
#[derive(Debug)]
pub struct About {
    /// Its name on screen.
    pub title: &'static str,
    /// Its name in a flag.
    pub flag: &'static str,
    /// Its idea, in one sentence.
    pub idea: &'static str,
    /// How its formula writes the estimate of the future.
    pub next: &'static str,
    /// What its numbers are estimates of.
    pub estimates: Estimand,
    /// Which values it updates in a step.
    pub updates: Updates,
}

impl About {
    /// That of a learner which says nothing of itself.
    pub const UNNAMED: Self = Self {
        title: "The learner",
        flag: "",
        idea: "",
        next: "V(s′)",
        estimates: Estimand::OptimalQ,
        updates: Updates::OneAStep,
    };
}

/// What a learner's numbers are estimates of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimand {
    /// Q*, however it explores: off-policy control.
    OptimalQ,
    /// Q of its own ε-greedy or softmax policy: on-policy control.
    ExploringQ,
    /// V of a policy that it improves directly: a policy gradient. The built-in ones keep preferences in the table.
    OwnPolicy,
    /// V of a policy that it was given: prediction. The built-in ones keep V(s) in every entry of the state's row.
    GivenPolicy,
}

impl Estimand {
    /// Whether the values are those of the policy that the agent follows.
    pub fn is_on_policy(self) -> bool {
        self != Self::OptimalQ
    }

    /// Whether they are V(s), as [`Learner::state_value`](super::Learner::state_value) gives it, and not Q(s, a).
    pub fn is_of_states(self) -> bool {
        matches!(self, Self::OwnPolicy | Self::GivenPolicy)
    }

    /// What to call the policy that is graded.
    pub fn policy_name(self) -> &'static str {
        match self {
            Self::OptimalQ | Self::ExploringQ => "greedy policy",
            Self::OwnPolicy => "learned policy",
            Self::GivenPolicy => "given policy",
        }
    }
}

/// Which values a learner updates in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Updates {
    /// One.
    OneAStep,
    /// That of the step `n` steps ago, and when the episode closes, those of the steps since.
    NSteps,
    /// None until the episode closes, and then those of its steps.
    AtEpisodeEnd,
    /// All that have an eligibility trace, which decays by γλ. That can carry a value past its target, and diverge.
    Traces,
    /// `planning_steps` more, drawn from a model.
    Planning,
    /// Up to `planning_steps` from a priority queue, each of which may queue its predecessors.
    QueuedPlanning,
}

impl Updates {
    /// Whether it plans with a model.
    pub fn plans(self) -> bool {
        matches!(self, Self::Planning | Self::QueuedPlanning)
    }
}

/// What a learner holds beside the Q-table.
#[derive(Default)]
pub struct Internals<'a> {
    /// What it holds, in a few words.
    pub summary: String,
    /// Pairs that await an update.
    pub marks: Vec<Mark>,
    /// What a mark stands for.
    pub mark_means: &'static str,
    /// The two tables of which the Q-table is the mean.
    pub tables: Option<[&'a QTable; 2]>,
    /// Roughly the memory that it takes.
    pub bytes: usize,
}

impl Internals<'_> {
    /// The most marks that are collected for display.
    pub(super) const MAX_MARKS: usize = 2000;
}

/// A pair that awaits an update: it has a trace, is queued, or waits for its return.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The pair's state.
    pub state: State,
    /// The pair's action.
    pub action: Action,
    /// From 0 to 1, or more for a trace that accumulates.
    pub strength: f64,
}
