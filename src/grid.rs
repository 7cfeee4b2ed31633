//! Places, directions and actions on a grid.

use std::fmt;

use serde::{Deserialize, Serialize};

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

/// A cell's number: `row * width + col`.
pub type Place = usize;

/// The size of a map, which turns cells into places and back.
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

    /// Where a place is.
    pub fn cell(self, place: Place) -> Cell {
        Cell { row: place / self.width, col: place % self.width }
    }

    /// The place of a cell, if the cell is on the map.
    pub fn place(self, cell: Cell) -> Option<Place> {
        (cell.row < self.height && cell.col < self.width).then(|| cell.row * self.width + cell.col)
    }

    /// The place that lies so many rows down and columns to the right of another, if that is on the map.
    pub fn shifted(self, place: Place, (down, right): (isize, isize)) -> Option<Place> {
        let Cell { row, col } = self.cell(place);
        self.place(Cell { row: row.wrapping_add_signed(down), col: col.wrapping_add_signed(right) })
    }

    /// The places that share an edge with a place.
    pub fn neighbours(self, place: Place) -> impl Iterator<Item = Place> {
        Direction::ALL.into_iter().filter_map(move |direction| self.shifted(place, direction.offset()))
    }
}

/// One of the four sides of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// All four.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Its place in that order.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The other way.
    pub const fn opposite(self) -> Self {
        Self::ALL[self.index() ^ 1]
    }

    /// The change in row and in column.
    pub fn offset(self) -> (isize, isize) {
        Act::from(self).offset()
    }

    /// `up`, `down`, `left` or `right`.
    pub fn name(self) -> &'static str {
        Act::from(self).name()
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What an action of a level does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Act {
    Up,
    Down,
    Left,
    Right,
    UpLeft,
    UpRight,
    DownLeft,
    DownRight,
    Stay,
    PickUp,
    DropOff,
}

impl Act {
    /// Every one.
    pub const ALL: [Self; 11] = {
        use Act::*;
        [Up, Down, Left, Right, UpLeft, UpRight, DownLeft, DownRight, Stay, PickUp, DropOff]
    };
    /// Those of a level that names none.
    pub const FOUR: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The change in row and in column.
    #[inline]
    pub fn offset(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1), (0, 0), (0, 0), (0, 0)][self as usize]
    }

    /// Whether it aims for another cell.
    pub fn is_move(self) -> bool {
        self.offset() != (0, 0)
    }

    /// The move that goes the other way. What is no move has none.
    pub fn opposite(self) -> Option<Self> {
        let (down, right) = self.offset();
        Self::ALL.into_iter().find(|other| other.is_move() && other.offset() == (-down, -right))
    }

    /// The two moves at right angles to it. What is no move has none.
    pub fn sideways(self) -> Option<[Self; 2]> {
        use Act::*;
        match self {
            Up => Some([Left, Right]),
            Down => Some([Right, Left]),
            Left => Some([Up, Down]),
            Right => Some([Down, Up]),
            UpLeft | DownRight => Some([UpRight, DownLeft]),
            UpRight | DownLeft => Some([UpLeft, DownRight]),
            Stay | PickUp | DropOff => None,
        }
    }

    /// Its name in flags and output, such as `up-left`.
    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right", "up-left", "up-right", "down-left", "down-right", "stay", "pick-up", "drop-off"]
            [self as usize]
    }

    /// One character for it: an arrow, if it is a move.
    pub fn arrow(self) -> char {
        ['↑', '↓', '←', '→', '↖', '↗', '↙', '↘', '○', 'P', 'D'][self as usize]
    }
}

impl From<Direction> for Act {
    fn from(direction: Direction) -> Self {
        Self::FOUR[direction.index()]
    }
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
