//! Holding a submission against the exact answer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Submission;
use crate::grid::{Act, Cell};
use crate::mdp::{Action, Policy, State};
use crate::solve::{self, Budget, Exhausted, Grade, Solution};
use crate::words::number;
use crate::world::World;

/// Orders of actions that people number theirs by, and whose they are.
const KNOWN_ORDERS: [(&str, [Act; 4]); 3] = [
    ("Gymnasium's FrozenLake", [Act::Left, Act::Down, Act::Right, Act::Up]),
    ("Gymnasium's CliffWalking", [Act::Up, Act::Right, Act::Down, Act::Left]),
    ("most of qgrid's levels", Act::FOUR),
];

/// The exact answer to a world, worked out once for any number of submissions.
pub struct AnswerKey {
    solution: Arc<Solution>,
    /// The steps after which an episode is cut.
    pub step_limit: u64,
    /// The best policy's chance of success within the step limit, unless that is too much work.
    pub success: Option<f64>,
}

/// How good a submission is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Its exact value from the start.
    pub grade: Grade,
    /// Its chance of success within the step limit, unless that is too much work.
    pub success: Option<f64>,
    /// Whether it takes only best actions wherever it goes. It may still be wrong in states that it never comes to.
    pub is_optimal: bool,
    /// The states in which it may take an action that is not a best one, in order.
    pub wrong_states: Vec<State>,
    /// For a Q-table, the largest |Q − Q*| in a state that a step can be taken from.
    pub largest_error: Option<f64>,
    /// Another order of the actions, if it does far better in that one.
    pub other_order: Option<OtherOrder>,
}

/// An order of actions that a submission seems to have been made for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OtherOrder {
    /// Who uses it.
    pub whose: String,
    /// The actions, as `--actions` takes them.
    pub actions: String,
    /// The submission's value in that order.
    pub value: f64,
}

impl OtherOrder {
    /// What was found, in words.
    pub fn describe(&self) -> String {
        let Self { whose, actions, value } = self;
        format!("scores {} with its actions in the order of {whose} ({actions})", number(*value))
    }
}

impl Score {
    /// The cells of its wrong states, in order and none twice. A world with no map has none.
    pub fn wrong_cells(&self, world: &World) -> Vec<Cell> {
        let cells = self.wrong_states.iter().filter_map(|&state| Some(world.as_grid()?.cell(state)));
        std::collections::BTreeSet::from_iter(cells).into_iter().collect()
    }
}

impl AnswerKey {
    /// Solves a world. An episode is cut after `step_limit` steps.
    pub fn new(world: &Arc<World>, gamma: f64, step_limit: u64, budget: &mut Budget) -> Result<Self, Exhausted> {
        Ok(Self::of(Arc::new(solve::solve(world, gamma, budget)?), step_limit, budget))
    }

    /// The key to a world that is solved already.
    pub fn of(solution: Arc<Solution>, step_limit: u64, budget: &mut Budget) -> Self {
        let mut key = Self { solution, step_limit, success: None };
        key.success = key.chance_of_success(&key.solution.policy(), budget);
        key
    }

    /// The discount that values are under.
    pub fn gamma(&self) -> f64 {
        self.solution.values.gamma()
    }

    /// The best policy's value from the start.
    pub fn optimal_value(&self) -> f64 {
        self.solution.values.start()
    }

    /// Scores a submission that was read for this key's world.
    pub fn score(&self, submission: &Submission, budget: &mut Budget) -> Result<Score, Exhausted> {
        let (values, policy) = (&self.solution.values, &submission.policy);
        let grade = solve::grade(self.world(), values.gamma(), policy, budget)?;
        let (wrong_states, is_optimal) = (self.wrong_states(policy), self.solution.is_optimal(policy));
        let largest_error = submission.q.as_ref().map(|q| {
            let in_state =
                |state| values.q(state).iter().zip(q.values(state)).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            self.world().live_states().map(in_state).fold(0.0, f64::max)
        });
        let other_order = match submission.names_actions || is_optimal {
            true => None,
            false => self.other_order(submission, grade.value, wrong_states.len(), budget)?,
        };
        let success = self.chance_of_success(policy, budget);
        Ok(Score { grade, success, is_optimal, wrong_states, largest_error, other_order })
    }

    fn world(&self) -> &World {
        self.solution.values.world()
    }

    fn chance_of_success(&self, policy: &Policy, budget: &mut Budget) -> Option<f64> {
        solve::chance_of_success(self.world(), policy, self.step_limit, budget).ok()
    }

    fn wrong_states(&self, policy: &Policy) -> Vec<State> {
        let is_wrong = |&state: &State| !policy.actions(state).without(self.solution.best(state)).is_empty();
        self.world().live_states().filter(is_wrong).collect()
    }

    /// The known order in which a submission does best, if it has fewer wrong states in it and makes up most of what
    /// its value lacks. A table of noise seldom does both.
    fn other_order(
        &self,
        submission: &Submission,
        value: f64,
        wrong: usize,
        budget: &mut Budget,
    ) -> Result<Option<OtherOrder>, Exhausted> {
        let (world, best) = (self.world(), self.optimal_value());
        let Some(grid) = world.as_grid().filter(|_| world.actions() == 4) else { return Ok(None) };
        let mut found: Option<OtherOrder> = None;
        for (whose, order) in KNOWN_ORDERS {
            let column = |act: &Act| order.iter().position(|other| other == act).map(Action::new);
            let Some(source) = grid.rules().actions.iter().map(column).collect::<Option<Vec<_>>>() else { continue };
            let policy = submission.reordered(world, &source);
            if self.wrong_states(&policy).len() >= wrong {
                continue;
            }
            let other = solve::start_value(world, self.gamma(), &policy, budget)?;
            let is_far_better = other > value && best - other <= (best - value) / 3.0;
            if is_far_better && found.as_ref().is_none_or(|found| other > found.value) {
                found = Some(OtherOrder { whose: whose.into(), actions: order.map(Act::name).join(","), value: other });
            }
        }
        Ok(found)
    }
}
