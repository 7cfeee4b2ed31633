//! Places and directions on a grid.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::mdp::State;

/// A place on the map, counted from 0 with row 0 on top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    /// Counted from the top.
    pub row: usize,
    /// Counted from the left.
    pub col: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.col)
    }
}

/// The size of a map, which turns cells into states and back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// The number of rows.
    pub height: usize,
    /// The number of columns.
    pub width: usize,
}

impl Size {
    /// The number of cells.
    pub fn cells(self) -> usize {
        self.height * self.width
    }

    /// Where a state is.
    pub fn cell(self, state: State) -> Cell {
        Cell { row: state / self.width, col: state % self.width }
    }

    /// The state of a cell, if the cell is on the map.
    pub fn state(self, cell: Cell) -> Option<State> {
        (cell.row < self.height && cell.col < self.width).then(|| cell.row * self.width + cell.col)
    }

    /// The states that share an edge with a state.
    pub fn neighbours(self, state: State) -> impl Iterator<Item = State> {
        let Cell { row, col } = self.cell(state);
        Direction::ALL.into_iter().map(Direction::offset).filter_map(move |(down, right)| {
            self.state(Cell { row: row.wrapping_add_signed(down), col: col.wrapping_add_signed(right) })
        })
    }
}

/// One of the four ways to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl Direction {
    /// The directions in the order of every table.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Its place in that order.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Turn 0 keeps the direction, 1 reverses it, and 2 and 3 are the right angles.
    pub const fn turned(self, turn: usize) -> Self {
        Self::ALL[self.index() ^ turn]
    }

    /// The change in row and in column.
    pub fn offset(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self.index()]
    }

    /// `up`, `down`, `left` or `right`.
    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self.index()]
    }

    /// The direction as an arrow.
    pub fn arrow(self) -> char {
        ['↑', '↓', '←', '→'][self.index()]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
