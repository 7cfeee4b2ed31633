//! The Q-table: what the agent believes each action in each cell is worth.

use serde::{Deserialize, Serialize};
use wide::{f64x2, f64x4};

use super::loaded::{Loaded, total};
use crate::grid::{Action, ActionSet, State};

/// One state's numbers, which fill one cache line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "([f64; 4], [u64; 4])", into = "([f64; 4], [u64; 4])")]
#[repr(align(64))]
struct Row {
    values: [f64; 4],
    tries: [u64; 4],
}

impl From<([f64; 4], [u64; 4])> for Row {
    fn from((values, tries): ([f64; 4], [u64; 4])) -> Self {
        Self { values, tries }
    }
}

impl From<Row> for ([f64; 4], [u64; 4]) {
    fn from(row: Row) -> Self {
        (row.values, row.tries)
    }
}

/// A value for each action in each state, and how often each was tried.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(from = "Vec<Row>")]
pub struct QTable {
    rows: Vec<Row>,
    /// Kept up to date and apart, so that picking the next action waits for one byte and no arithmetic.
    best: Vec<ActionSet>,
}

impl Clone for QTable {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), best: self.best.clone() }
    }

    // Rewinding a large table is several times faster into memory that is already there.
    fn clone_from(&mut self, other: &Self) {
        self.rows.clone_from(&other.rows);
        self.best.clone_from(&other.best);
    }
}

impl From<Vec<Row>> for QTable {
    fn from(rows: Vec<Row>) -> Self {
        Self { best: rows.iter().map(|row| best_of(row.values)).collect(), rows }
    }
}

impl Serialize for QTable {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows.serialize(serializer)
    }
}

impl QTable {
    /// A table with every value at `initial`.
    pub fn new(states: usize, initial: f64) -> Self {
        Self { rows: vec![Row { values: [initial; 4], tries: [0; 4] }; states], best: vec![ActionSet::ALL; states] }
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.rows.len()
    }

    /// Whether its tables have so many rows.
    #[inline(always)]
    pub(crate) fn has_rows(&self, rows: usize) -> bool {
        self.rows.len() == rows && self.best.len() == rows
    }

    /// Whether no value is infinite or NaN.
    pub(crate) fn is_finite(&self) -> bool {
        self.rows.iter().flat_map(|row| row.values).all(f64::is_finite)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(self.rows.as_slice()) + size_of_val(self.best.as_slice())
    }

    /// Q(s, a).
    #[inline(always)]
    pub fn get(&self, state: State, action: Action) -> f64 {
        self.rows[state].values[action.index()]
    }

    /// Q(s, ·).
    #[inline(always)]
    pub fn values(&self, state: State) -> [f64; 4] {
        self.rows[state].values
    }

    /// The largest of a state's four values.
    #[inline(always)]
    pub fn max(&self, state: State) -> f64 {
        largest(self.values(state)).to_array()[0]
    }

    /// The actions tied for a state's largest value.
    #[inline(always)]
    pub fn best(&self, state: State) -> ActionSet {
        self.best[state]
    }

    /// The best actions of every state.
    pub fn greedy_policy(&self) -> &[ActionSet] {
        &self.best
    }

    /// How often each action was taken in a state.
    pub fn tries(&self, state: State) -> [u64; 4] {
        self.rows[state].tries
    }

    /// How many steps were taken from a state.
    pub fn visits(&self, state: State) -> u64 {
        self.tries(state).iter().sum()
    }

    /// Changes Q(s, a).
    #[inline(always)]
    pub fn set(&mut self, state: State, action: Action, value: f64) {
        /// For each action, all bits set in its own place.
        static PLACES: [[f64; 4]; 4] = {
            let (on, off) = (f64::from_bits(u64::MAX), 0.0);
            [[on, off, off, off], [off, on, off, off], [off, off, on, off], [off, off, off, on]]
        };
        let values = &mut self.rows[state].values;
        // Where nothing slips, values settle to the last bit, and most updates then change nothing.
        if values[action.index()].to_bits() == value.to_bits() {
            return;
        }
        // Blending in registers: a vector load just after a store of one number would stall.
        *values = f64x4::from_array(PLACES[action.index()])
            .select(f64x4::splat(value), f64x4::from_array(*values))
            .to_array();
        self.best[state] = best_of(*values);
    }

    #[inline(always)]
    pub(crate) fn count_try(&mut self, state: State, action: Action) {
        self.rows[state].tries[action.index()] += 1;
    }

    /// Takes over all that another table knows of one state.
    pub(crate) fn copy_state(&mut self, state: State, other: &Self, other_state: State) {
        self.rows[state] = other.rows[other_state];
        self.best[state] = other.best[other_state];
    }
}

impl Loaded for QTable {
    fn is_sound(&self, states: usize) -> bool {
        self.has_rows(states) && total(self.rows.iter().flat_map(|row| row.tries)).is_some()
    }
}

/// The largest value, in both lanes.
#[inline(always)]
fn largest([a, b, c, d]: [f64; 4]) -> f64x2 {
    let pair = f64x2::from_array([a, b]).fast_max(f64x2::from_array([c, d]));
    let [first, second] = pair.to_array();
    pair.fast_max(f64x2::from_array([second, first]))
}

/// The actions that nothing beats. Never empty, even if values have diverged to NaN.
#[inline(always)]
fn best_of(values @ [a, b, c, d]: [f64; 4]) -> ActionSet {
    let max = largest(values);
    let beaten =
        f64x2::from_array([a, b]).simd_lt(max).to_bitmask() | f64x2::from_array([c, d]).simd_lt(max).to_bitmask() << 2;
    ActionSet::from_bits(beaten as u8 ^ 15)
}
