//! A world: the dynamics p(s′, r | s, a) of a finite MDP, as a table. Sampling and solving read the same table.
//!
//! A state has some [`Transition`]s, and a table of the chance of each under each action. States with the same chances
//! share that table, so slip costs no memory. Nothing here knows what a state or an action stands for.

mod chances;
mod changes;
mod hub;
mod layout;
mod lists;
mod model;
mod reach;
mod row;
mod sample;
mod table;
mod transition;

pub(crate) use chances::Chances;
pub(crate) use hub::Hub;
pub use layout::Layout;
pub(crate) use lists::Lists;
pub(crate) use model::Builder;
pub use model::World;
pub use row::Row;
pub use table::{Entry, Table, TableError};
pub use transition::{Link, Outcome, Transition};
