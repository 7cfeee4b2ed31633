//! The kinds of values that a board can show.

use crate::grading::Submission;
use crate::learn::QTable;
use crate::mdp::PerAction;
use crate::solve::{Planner, Solution, Values};

#[derive(Clone, Copy)]
pub enum Shown<'a> {
    Learned(&'a QTable),
    /// Another of the learner's tables: one of Double Q-learning's two, or a policy gradient's preferences.
    Table(&'a QTable),
    /// The learner's estimate of V.
    Values(&'a QTable),
    Visits(&'a QTable),
    Exact(&'a Solution),
    Error(&'a QTable, &'a Solution),
    /// By state, the exact V of the learner's policy.
    OwnExact(&'a [f64]),
    /// The learner's V, less that.
    OwnError(&'a [f64]),
    Plan(&'a Planner),
    /// The best policy's V.
    Solved(&'a Solution),
    /// Another policy's V.
    Evaluated(&'a Values),
    /// A policy or a Q-table from a file.
    Submitted(&'a Submission),
}

impl Shown<'_> {
    /// Q(s, ·) − Q*(s, ·)
    pub fn errors(q: &QTable, exact: &Solution, state: usize) -> PerAction {
        let exact = exact.values.q(state);
        PerAction::from_fn(q.actions(), |action| q.get(state, action) - exact[action.index()])
    }
}
