//! The update rules that a loop may follow, right and wrong: Q(S,A) ← Q(S,A) + α [R + γ X − Q(S,A)], for some X.

use std::collections::HashMap;

use super::sample::Sample;
use super::step_size::StepSize;
use crate::learn::Algorithm;
use crate::mdp::{Action, ActionSet, State};
use crate::run::{Bootstrap, UpdateRule};

/// What a rule takes for X, the value of the next state. Where two explain a loop equally well, the earlier is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Future {
    /// max Q(S′, ·).
    Max,
    /// Q(S′, A′), for the action that is then taken.
    Taken,
    /// The expectation under ε-greedy, with this ε.
    Expected(f64),
    /// The largest value among the actions that the loop allows itself.
    MaxOfAllowed,
    /// The expectation under ε-greedy, with an ε that falls.
    ExpectedAsEpsilonFalls,
    /// Q(S′, a), for an action that need not be the one taken.
    AnyAction,
    /// The number of the best action.
    Argmax,
    /// max Q(S, ·).
    MaxHere,
    /// Q(S′, A).
    SameAction,
    Min,
    Sum,
}

impl Future {
    /// Those for which a step gives one X.
    pub const DEFINITE: [Self; 7] =
        [Self::Max, Self::Taken, Self::Argmax, Self::MaxHere, Self::SameAction, Self::Min, Self::Sum];

    /// X, if the step decides it.
    pub fn of(self, sample: &Sample) -> Option<f64> {
        let (values, max) = (&sample.next_values, sample.max_next());
        match self {
            Self::Max => Some(max),
            Self::Taken => Some(values[sample.next_action?.index()]),
            Self::Expected(epsilon) => Some((1.0 - epsilon) * max + epsilon * sample.mean_next()),
            Self::Argmax => Some(ActionSet::of_row(values, |value| value == max).first().index() as f64),
            Self::MaxHere => Some(sample.max_here),
            Self::SameAction => Some(values[sample.action.index()]),
            Self::Min => values.iter().copied().reduce(f64::min),
            Self::Sum => Some(values.iter().sum()),
            Self::MaxOfAllowed | Self::ExpectedAsEpsilonFalls | Self::AnyAction => None,
        }
    }

    /// The ranges in which X may lie.
    pub fn ranges(self, sample: &Sample) -> Vec<[f64; 2]> {
        let values = sample.next_values.iter().copied();
        let allowed = sample.next_allowed.iter().map(|action| sample.next_values[action.index()]);
        let least = allowed.fold(f64::MIN, f64::max);
        match (self, self.of(sample)) {
            (_, Some(x)) => vec![[x; 2]],
            (Self::ExpectedAsEpsilonFalls, _) => vec![[sample.mean_next(), sample.max_next()]],
            (Self::MaxOfAllowed, _) => values.filter(|&value| value >= least).map(|x| [x; 2]).collect(),
            _ => values.map(|x| [x; 2]).collect(),
        }
    }

    /// The algorithm that it is, or is meant to be.
    pub fn algorithm(self) -> Option<Algorithm> {
        match self {
            Self::Max | Self::MaxOfAllowed | Self::Argmax => Some(Algorithm::QLearning),
            Self::Taken | Self::AnyAction => Some(Algorithm::Sarsa),
            Self::Expected(_) | Self::ExpectedAsEpsilonFalls => Some(Algorithm::ExpectedSarsa),
            Self::MaxHere | Self::SameAction | Self::Min | Self::Sum => None,
        }
    }
}

/// Whether rewards that count `scale` times come of a misplaced bracket. A loop may scale its rewards on purpose, but
/// α r + γ X − Q looks like α 1 with a scale of α, and α [r + γ (X − Q)] like γ 1 with a scale of 1 / γ.
pub(super) fn is_misplaced_bracket(alpha: f64, gamma: f64, scale: f64) -> bool {
    let is_one = |number: f64| (number - 1.0).abs() < 1e-4;
    !is_one(scale) && ((is_one(alpha) && (0.0..1.0).contains(&scale)) || (is_one(gamma) && (1.0..1.3).contains(&scale)))
}

/// All that a reward of the loop's own making can depend on.
pub(super) type Transition = (State, Action, State, u64);

pub(super) fn transition(sample: &Sample) -> Transition {
    (sample.state, sample.action, sample.next, sample.reward.to_bits())
}

/// A rule that explains a loop's updates within its episodes.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub future: Future,
    pub gamma: f64,
    pub step_size: StepSize,
    /// Whether the error has its − Q(S,A).
    pub subtracts: bool,
    /// The rewards that the loop uses, if they are not the environment's.
    pub shaped: Option<HashMap<Transition, f64>>,
}

impl Rule {
    /// The right rule that it is or is meant to be, if a step and the table decide that rule's target.
    pub fn meant(&self) -> Option<UpdateRule> {
        let bootstrap = match self.future {
            Future::Max | Future::Argmax => Bootstrap::Max,
            Future::Taken | Future::AnyAction => Bootstrap::Taken,
            Future::Expected(epsilon) if (0.0..=1.0).contains(&epsilon) => Bootstrap::Expected(epsilon),
            _ => return None,
        };
        self.shaped.is_none().then(|| UpdateRule { bootstrap, alpha: self.step_size.constant(), gamma: self.gamma })
    }

    /// The reward that the loop uses for a step, if that is known.
    pub fn reward(&self, sample: &Sample) -> Option<f64> {
        self.shaped.as_ref().map_or(Some(sample.reward), |shaped| shaped.get(&transition(sample)).copied())
    }

    /// What α multiplies, for some reward and some X.
    pub fn error(&self, sample: &Sample, reward: f64, x: f64) -> f64 {
        reward + self.gamma * x - if self.subtracts { sample.old } else { 0.0 }
    }

    /// The α that a step's change implies, unless rounding hides it.
    pub fn implied_alpha(&self, sample: &Sample) -> Option<f64> {
        let error = self.error(sample, self.reward(sample)?, self.future.of(sample)?);
        (sample.change().abs() > 1e3 * sample.tolerance()).then(|| sample.change() / error)
    }

    /// The α of a step.
    pub fn alpha(&self, sample: &Sample) -> Option<f64> {
        self.step_size.constant().or_else(|| self.implied_alpha(sample))
    }
}
