//! JSON, streamed: a million cells are never held as a tree. A number that is not finite is written as `null`.

use std::io::{self, Write};
use std::rc::Rc;

use serde::{Serialize, Serializer};

use crate::grid::Cell;
use crate::layout::FactsEntry;
use crate::mdp::{Action, State};
use crate::world::World;

/// Writes a value and ends the line.
pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// A list whose items are made as they are written.
pub struct List<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((self.0)())
    }
}

/// An object whose entries are made as they are written.
pub struct Object<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Object<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map((self.0)())
    }
}

/// The names of a world's actions, in the order of its tables.
pub fn actions(world: &World) -> impl Serialize {
    List(|| world.all_actions().iter().map(|action| world.layout().action_name(action)))
}

/// A value for each cell of a level's world, indexed `[row][col]`, with `null` where the agent can never take a step from.
/// A level with facts has [`states`] in its place.
pub fn grid<T: Serialize>(world: &World, value: impl Fn(State) -> T + Copy) -> Option<impl Serialize> {
    let (grid, size) = (world.grid(), world.grid().size());
    let entry = move |place: usize| grid.state_at(0, place).filter(|&state| world.is_live(state)).map(value);
    let row = move |row: usize| List(move || (row * size.width..(row + 1) * size.width).map(entry));
    (!grid.has_facts()).then_some(List(move || (0..size.height).map(row)))
}

#[derive(Serialize)]
struct StateEntry<T> {
    state: State,
    row: usize,
    col: usize,
    #[serde(serialize_with = "shared")]
    facts: Rc<FactsEntry>,
    #[serde(flatten)]
    fields: T,
}

fn shared<S: Serializer>(facts: &Rc<FactsEntry>, serializer: S) -> Result<S::Ok, S::Error> {
    FactsEntry::serialize(facts, serializer)
}

/// For a level with facts, an object for each state that a step can be taken from: its number in [`transitions`], its
/// cell, its facts, and the fields that `fields` gives.
pub fn states<T: Serialize>(world: &World, fields: impl Fn(State) -> T + Copy) -> Option<impl Serialize> {
    let grid = world.grid();
    let with_facts = move |number: usize| {
        let facts = Rc::new(FactsEntry::from(grid.facts(number)));
        grid.states_with(number).filter(|&state| world.is_live(state)).map(move |state| {
            let Cell { row, col } = grid.cell(state);
            StateEntry { state, row, col, facts: facts.clone(), fields: fields(state) }
        })
    };
    grid.has_facts().then_some(List(move || (0..grid.fact_sets()).flat_map(with_facts)))
}

/// The transition table in the layout of Gymnasium's `P`: `P[state][action]` lists
/// `[probability, next_state, reward, terminated]`. A state that no step is taken from ends at once, for nothing.
pub fn transitions(world: &World) -> impl Serialize {
    let outcomes = move |state: State, action: Action| {
        List(move || world.entries(state, action).map(|it| (it.chance, it.next, it.reward, it.ends)))
    };
    let actions = move |state| {
        Object(move || world.all_actions().iter().map(move |action| (action.index(), outcomes(state, action))))
    };
    Object(move || (0..world.states()).map(move |state| (state, actions(state))))
}
