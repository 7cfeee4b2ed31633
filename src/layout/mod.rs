//! Where a level meets its world: the rules are compiled into a table, and a [`Grid`] says what its numbers stand for.
//!
//! A state is a cell and its *facts*: the items held, the `once` cells used, and the passenger's place and destination.
//! Begin with `dynamics.rs`, which holds the rules of one step.

mod compile;
mod dynamics;
mod entry;
mod facts;
mod grid;
mod motions;
mod search;
mod states;
mod stored;
mod terrain;
mod wording;

pub(crate) use entry::FactsEntry;
pub use facts::{Facts, Ride};
pub use grid::Grid;
