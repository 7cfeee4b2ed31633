//! A number for each action of one state.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use super::{Action, MAX_ACTIONS};

/// A number for each action, such as Q(s, ·) or π(· | s). It reads as a slice, and takes no allocation.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<f64>", try_from = "Vec<f64>")]
pub struct PerAction {
    numbers: [f64; MAX_ACTIONS],
    actions: usize,
}

impl PerAction {
    /// The numbers that a function gives the first so many actions.
    #[inline(always)]
    pub fn from_fn(actions: usize, mut number: impl FnMut(Action) -> f64) -> Self {
        let mut numbers = [0.0; MAX_ACTIONS];
        for (index, slot) in numbers[..actions].iter_mut().enumerate() {
            *slot = number(Action::new(index));
        }
        Self { numbers, actions }
    }
}

impl From<&[f64]> for PerAction {
    #[inline(always)]
    fn from(row: &[f64]) -> Self {
        Self::from_fn(row.len(), |action| row[action.index()])
    }
}

impl TryFrom<Vec<f64>> for PerAction {
    type Error = &'static str;

    fn try_from(row: Vec<f64>) -> Result<Self, Self::Error> {
        (row.len() <= MAX_ACTIONS).then(|| row.as_slice().into()).ok_or("a row has more than 16 actions")
    }
}

impl From<PerAction> for Vec<f64> {
    fn from(row: PerAction) -> Self {
        row.to_vec()
    }
}

impl Deref for PerAction {
    type Target = [f64];

    #[inline(always)]
    fn deref(&self) -> &[f64] {
        &self.numbers[..self.actions]
    }
}

impl DerefMut for PerAction {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.numbers[..self.actions]
    }
}

impl fmt::Debug for PerAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// Does `work` on a state's row. It is compiled once more for rows of four, the usual length, with its loops unrolled.
#[inline(always)]
pub(crate) fn unrolled<E, T>(row: &[E], work: impl Fn(&[E]) -> T) -> T {
    match <&[E; 4]>::try_from(row) {
        Ok(four) => work(four),
        Err(_) => work(row),
    }
}
