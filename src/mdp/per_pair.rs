//! Tables with an entry for each state and action.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Action, MAX_ACTIONS};

/// A state's number: its row in a table.
pub type State = usize;

/// How many states and actions a world has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The rows of its tables.
    pub states: usize,
    /// Their columns, from 1 to [`MAX_ACTIONS`].
    pub actions: usize,
}

impl Shape {
    /// Whether the world has this state and this action.
    pub fn has(self, state: State, action: Action) -> bool {
        state < self.states && action.index() < self.actions
    }
}

/// An entry for each state and action. It is stored as a list of rows.
#[derive(Debug, PartialEq)]
pub(crate) struct PerPair<T> {
    entries: Vec<T>,
    actions: usize,
}

impl<T: Clone> Clone for PerPair<T> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), actions: self.actions }
    }

    // Rewinding a large table is several times faster into memory that is already there.
    fn clone_from(&mut self, other: &Self) {
        self.entries.clone_from(&other.entries);
        self.actions = other.actions;
    }
}

impl<T: Clone> PerPair<T> {
    pub fn new(Shape { states, actions }: Shape, entry: T) -> Self {
        assert!((1..=MAX_ACTIONS).contains(&actions), "a world has from 1 to 16 actions");
        Self { entries: vec![entry; states * actions], actions }
    }

    /// A table of no rows, whose first row will decide its number of actions.
    pub fn empty() -> Self {
        Self { entries: Vec::new(), actions: 1 }
    }

    pub fn push_row(&mut self, row: &[T]) -> Result<(), &'static str> {
        if !(1..=MAX_ACTIONS).contains(&row.len()) || (row.len() != self.actions && !self.entries.is_empty()) {
            return Err("the rows of a table are not all of one length from 1 to 16");
        }
        self.actions = row.len();
        self.entries.extend_from_slice(row);
        Ok(())
    }
}

impl<T> PerPair<T> {
    #[inline(always)]
    pub fn actions(&self) -> usize {
        self.actions
    }

    pub fn shape(&self) -> Shape {
        Shape { states: self.entries.len() / self.actions, actions: self.actions }
    }

    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.entries.chunks_exact(self.actions)
    }

    #[inline(always)]
    pub fn row(&self, state: State) -> &[T] {
        // Rows of four, the usual length, need no multiplying and fewer checks.
        match self.actions {
            4 => &self.entries.as_chunks::<4>().0[state],
            actions => &self.entries[state * actions..][..actions],
        }
    }

    #[inline(always)]
    pub fn row_mut(&mut self, state: State) -> &mut [T] {
        match self.actions {
            4 => &mut self.entries.as_chunks_mut::<4>().0[state],
            actions => &mut self.entries[state * actions..][..actions],
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.entries())
    }
}

impl<T> Index<(State, Action)> for PerPair<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (state, action): (State, Action)) -> &T {
        &self.row(state)[action.index()]
    }
}

impl<T> IndexMut<(State, Action)> for PerPair<T> {
    #[inline(always)]
    fn index_mut(&mut self, (state, action): (State, Action)) -> &mut T {
        &mut self.row_mut(state)[action.index()]
    }
}

impl<T: Serialize> Serialize for PerPair<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

impl<'de, T: Clone + Deserialize<'de>> Deserialize<'de> for PerPair<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Self::empty();
        for row in Vec::<Vec<T>>::deserialize(deserializer)? {
            table.push_row(&row).map_err(de::Error::custom)?;
        }
        Ok(table)
    }
}
