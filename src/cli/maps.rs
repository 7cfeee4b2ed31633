//! Printing a level's map with an entry for each state.

use std::io::{self, Write};

use crate::mdp::State;
use crate::words::{count, printable};
use crate::world::World;

/// A map with a longer side than this is of no use in a terminal.
const LARGEST_PRINTED_SIDE: usize = 100;
/// With more fact sets than this, only one is printed.
const MOST_PRINTED_MAPS: usize = 8;

/// Prints the map under each fact set, with `entry` in place of each cell that the agent can take a step from.
pub(super) fn write(out: &mut dyn Write, world: &World, entry: impl Fn(State) -> String) -> io::Result<()> {
    let (grid, size) = (world.grid(), world.grid().size());
    if size.width.max(size.height) > LARGEST_PRINTED_SIDE {
        let (height, width) = (size.height, size.width);
        return writeln!(out, "  (a map of {height} × {width} is too large to print; --json has every cell)");
    }
    let printed = if grid.fact_sets() <= MOST_PRINTED_MAPS { grid.fact_sets() } else { 1 };
    for facts in 0..printed {
        if grid.has_facts() {
            let gap = if facts == 0 { "" } else { "\n" };
            writeln!(out, "{gap}  {}:", printable(&grid.facts_name(facts)))?;
        }
        let text = |(place, symbol): (usize, &char)| {
            let state = grid.state_at(facts, place).filter(|&state| world.is_live(state));
            state.map_or_else(|| printable(&symbol.to_string()), &entry)
        };
        let entries: Vec<String> = grid.rules().map.iter().enumerate().map(text).collect();
        let width = entries.iter().map(|entry| entry.chars().count()).max().unwrap_or(1);
        for row in entries.chunks(size.width) {
            row.iter().try_for_each(|entry| write!(out, "  {entry:>width$}"))?;
            writeln!(out)?;
        }
    }
    if printed < grid.fact_sets() {
        let all = count(grid.fact_sets() as u64);
        writeln!(out, "  (one of {all} sets of facts, as an episode begins; --json has every state)")?;
    }
    Ok(())
}

/// Says which map is in force after so many steps, if the level's map changes.
pub(super) fn in_force(first: &World, steps: u64) -> Option<String> {
    let changes = first.changes().iter().map(|&(at_step, _)| at_step);
    let (last, next) =
        (changes.clone().rfind(|&at_step| at_step <= steps), changes.clone().find(|&at_step| at_step > steps));
    Some(match (last.map(count), next.map(count)) {
        (None, None) => return None,
        (None, Some(next)) => format!("the map before the change at step {next}"),
        (Some(last), None) => format!("the map since the change at step {last}"),
        (Some(last), Some(next)) => format!("the map between the changes at steps {last} and {next}"),
    })
}
