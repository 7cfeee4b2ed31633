//! The steps of an agent that ran elsewhere, and what each did to its table.

use serde::{Deserialize, Serialize};

use crate::learn::QTable;
use crate::mdp::{Action, State};

/// The most steps that are kept, at 24 bytes each. Later ones count only in the statistics.
pub const MAX_RECORDED_STEPS: usize = 2_000_000;

/// The same for changes of the table, at 16 bytes each.
pub const MAX_RECORDED_CHANGES: usize = 4_000_000;

/// What an agent did and learned, from its first step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// Its table before the first step.
    pub initial: QTable,
    /// In order.
    pub steps: Vec<RecordedStep>,
    /// Those of every step, one step after the other.
    pub changes: Vec<ValueChange>,
}

/// One step: S, A, R, S′.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct RecordedStep {
    pub state: u32,
    pub action: Action,
    pub reward: f64,
    pub next: u32,
    /// How its episode closed, if it was the last.
    pub close: Option<Close>,
    /// Where its changes end in [`Recording::changes`]. They are all that the table took before the next step.
    pub changes_end: u32,
}

/// How a recorded episode closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Close {
    /// In a terminal state.
    Terminated,
    /// At the environment's time limit.
    Truncated,
    /// One or the other: the environment said only `done`.
    Done,
    /// The loop began another by itself.
    Abandoned,
}

/// A value that the table took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct ValueChange {
    pub state: u32,
    pub action: Action,
    pub new: f64,
}

impl RecordedStep {
    /// S and A.
    pub fn pair(&self) -> (State, Action) {
        (self.state as State, self.action)
    }
}

impl ValueChange {
    /// The state and the action whose value it is.
    pub fn pair(&self) -> (State, Action) {
        (self.state as State, self.action)
    }
}

impl Recording {
    /// What the table took after the step with this index.
    pub fn changes_of(&self, step: usize) -> &[ValueChange] {
        let first = step.checked_sub(1).map_or(0, |before| self.steps[before].changes_end);
        &self.changes[first as usize..self.steps[step].changes_end as usize]
    }
}
