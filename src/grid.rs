//! Places and directions on a grid.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A cell as an index into a table: `row * width + col`.
pub type State = usize;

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
        Action::ALL.into_iter().map(Action::offset).filter_map(move |(down, right)| {
            self.state(Cell { row: row.wrapping_add_signed(down), col: col.wrapping_add_signed(right) })
        })
    }
}

/// One of the four moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl Action {
    /// The actions in the order of every table.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The action numbered by the low two bits.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        match index & 3 {
            0 => Self::Up,
            1 => Self::Down,
            2 => Self::Left,
            _ => Self::Right,
        }
    }

    /// The action's column in a table.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Turn 0 keeps the direction, 1 reverses it, and 2 and 3 are the right angles.
    #[inline(always)]
    pub const fn turned(self, turn: usize) -> Self {
        Self::from_index(self.index() ^ turn)
    }

    /// The change in row and in column.
    pub fn offset(self) -> (isize, isize) {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self.index()]
    }

    /// `up`, `down`, `left` or `right`.
    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self.index()]
    }

    /// The action as an arrow.
    pub fn arrow(self) -> char {
        ['↑', '↓', '←', '→'][self.index()]
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Some of the four actions, such as those tied for best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionSet(u8);

impl ActionSet {
    /// No action.
    pub const NONE: Self = Self(0);
    /// Every action.
    pub const ALL: Self = Self(15);

    /// A set of one.
    #[inline(always)]
    pub fn only(action: Action) -> Self {
        Self(1 << action.index())
    }

    /// The actions that pass a test.
    #[inline(always)]
    pub fn matching(mut test: impl FnMut(Action) -> bool) -> Self {
        Self(Action::ALL.iter().fold(0, |bits, &action| bits | u8::from(test(action)) << action.index()))
    }

    #[inline(always)]
    pub(crate) fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u8 {
        self.0
    }

    /// Whether the action is in the set.
    #[inline(always)]
    pub fn contains(self, action: Action) -> bool {
        self.0 >> action.index() & 1 == 1
    }

    /// The actions in both sets.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The actions in this set and not in the other.
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// How many actions the set holds.
    #[inline(always)]
    pub fn len(self) -> usize {
        // A table in one number: without a `popcnt` instruction, counting bits takes a dozen.
        (0x4332_3221_3221_2110_u64 >> (4 * (self.0 & 15)) & 7) as usize
    }

    /// The chance of each, if one is drawn.
    #[inline(always)]
    pub(crate) fn share(self) -> f64 {
        [0.0, 1.0, 0.5, 1.0 / 3.0, 0.25][self.len().min(4)]
    }

    /// Whether it holds none.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The actions, in table order.
    pub fn iter(self) -> impl Iterator<Item = Action> + Clone {
        Action::ALL.into_iter().filter(move |&action| self.contains(action))
    }

    /// The first action in table order, or `Up` for the empty set.
    pub fn first(self) -> Action {
        Action::from_index(self.0.trailing_zeros() as usize)
    }
}

impl fmt::Display for ActionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(Action::name).collect::<Vec<_>>().join(", "))
    }
}
