//! Exact answers: the values of the best policy, or of any given one.
//!
//! The book's value iteration and policy iteration are in `planner.rs`, and the Bellman backup in `bellman.rs`. The
//! other files reach the same values faster and to more digits.
//!
//! Values ignore `max_steps`. At γ 1, looping for ever at no reward is worth 0; a total that grows or falls without
//! bound is infinite, and one that never settles is NaN (or, where a best policy is sought, −∞).

mod backup;
mod bellman;
mod budget;
mod eliminate;
mod evaluate;
mod grade;
mod optimal;
mod order;
mod planner;
mod solution;
mod success;
mod sure;
mod sweeps;
mod ties;
mod values;
mod wave;

pub use backup::{Backup, Successor, Term};
pub use budget::{Budget, Exhausted};
pub(crate) use grade::chance_of_ending;
pub use grade::{Grade, grade, start_value};
pub use planner::{Method, Phase, PlanOptions, PlanStatus, Planner};
pub use solution::{Solution, solve, solve_soft};
pub(crate) use success::chance_within;
pub use success::{Success, chance_of_success};
pub use sweeps::{MOST_SWEEPS, Unsettled};
pub use values::{Values, evaluate};
