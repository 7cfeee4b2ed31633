//! An environment's map, as text.

use qgrid::mdp::State;
use qgrid::words::printable;
use qgrid::world::World;

const AGENT: char = '@';

/// The level's characters with the agent among them, and below them its facts, if it has any.
pub fn text(world: &World, state: State) -> String {
    let Some(grid) = world.as_grid() else { return world.layout().state_name(state) };
    let facts = grid.facts_of(state);
    let symbol = |(place, &drawn): (usize, &char)| match place == grid.place(state) {
        true => AGENT,
        false if grid.is_used(facts, place) => '.',
        false => drawn,
    };
    let symbols = Vec::from_iter(grid.rules().map.iter().enumerate().map(symbol));
    let rows = symbols.chunks(grid.size().width).map(String::from_iter);
    rows.chain(grid.has_facts().then(|| grid.facts_name(facts))).map(|line| printable(&line) + "\n").collect()
}
