//! Where a level meets its world: the rules are compiled into a table, and a [`Grid`] says what its numbers stand for.

mod compile;
mod grid;
mod stored;

pub use grid::Grid;
