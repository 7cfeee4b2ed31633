//! JSON, streamed: a million cells are never held as a tree. A number that is not finite is written as `null`.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::grid::Cell;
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

/// A value for each cell of a level's world, indexed `[row][col]`, with `null` where the agent can never take a step from.
pub fn grid<T: Serialize>(world: &World, value: impl Fn(State) -> T + Copy) -> impl Serialize {
    let (grid, size) = (world.grid(), world.grid().size());
    let entry = move |cell: Cell| {
        size.place(cell).and_then(|place| grid.state_at(0, place)).filter(|&state| world.is_live(state)).map(value)
    };
    let row = move |row: usize| List(move || (0..size.width).map(move |col| entry(Cell { row, col })));
    List(move || (0..size.height).map(row))
}

/// The transition table in the layout of Gymnasium's `P`: `P[state][action]` lists
/// `[probability, next_state, reward, terminated]`. A state that no step is taken from ends at once, for nothing.
pub fn transitions(world: &World) -> impl Serialize {
    let outcomes = move |state: State, action: Action| {
        List(move || {
            let real = world.is_live(state).then(|| world.outcomes(state, action)).into_iter().flatten();
            let real = real.map(|(chance, outcome)| (chance, outcome.next, outcome.reward, outcome.link.ends()));
            real.chain((!world.is_live(state)).then_some((1.0, state, 0.0, true)))
        })
    };
    let actions = move |state| {
        Object(move || world.all_actions().iter().map(move |action| (action.index(), outcomes(state, action))))
    };
    Object(move || (0..world.states()).map(move |state| (state, actions(state))))
}
