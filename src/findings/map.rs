//! Findings about what the map lacks: a goal, or a way to one. No change of a number can mend these.

use std::collections::BTreeSet;

use super::Finding;
use super::finding::counted_states;
use crate::grid::Place;
use crate::learn::Settings;
use crate::level::{Effect, Item, Role, Tile};
use crate::mdp::State;
use crate::words::{count, counted, printable};
use crate::world::World;

/// A map without a goal, unless that seems meant.
pub(super) fn no_goal(world: &World, settings: &Settings) -> Option<Finding> {
    let rules = Some(world.as_grid()?.rules()).filter(|rules| rules.passenger.is_none())?;
    let legend = rules.legend();
    let pays = |tile: &Tile| tile.reward > Some(0.0);
    let paying = || legend.values().map(|(tile, _)| tile).filter(|tile| pays(tile));
    let finding = |claim: &str, evidence: String, cells| {
        Some(Finding::new("no-goal", claim.into(), evidence, cells).advising("Put a goal on the map."))
    };
    if legend.values().any(|(_, role)| *role == Role::Goal) {
        // Where no ending pays, the best one counts as the goal, even if it was meant as a hole.
        let built_in = Tile::built_in();
        let is_own_goal = |(symbol, tile): &(&char, &Tile)| {
            tile.effect == Some(Effect::End) && pays(tile) && built_in.get(symbol) != Some(tile)
        };
        let (symbol, _) = rules.tiles.iter().find(is_own_goal).filter(|_| paying().next().is_none())?;
        let evidence = format!("The level defines {symbol:?} as a goal, but no cell has it, and no other tile pays.");
        return finding("The goal is not on the map.", evidence, Vec::new());
    }
    // A continuing task pays for staying alive, or sends the agent away after paying it, or has its episodes cut.
    if rules.step_reward > 0.0 || paying().any(|tile| tile.effect.is_some() || settings.max_steps.is_some()) {
        return None;
    }
    let pays_again = |tile: Tile| pays(&tile) && !tile.once;
    let cells: Vec<State> = world.live_states().filter(|&state| pays_again(world.grid().tile(state))).collect();
    match cells.first().map(|&first| world.layout().state_name(first)) {
        None => finding("The map has no goal.", "No episode can end in success.".into(), cells),
        Some(cell) => {
            let evidence = format!("No episode can end in success, and the reward at {cell} can be farmed.");
            let advice = "Put a goal on the map. If the task is meant to have no end, set `max_steps`.";
            Some(finding("The map has no goal.", evidence, cells)?.advising(advice))
        }
    }
}

pub(super) fn unreachable_goal(world: &World) -> Option<Finding> {
    let grid = world.as_grid()?;
    let (map, mut is_reached) = (&grid.rules().map, vec![false; grid.size().cells()]);
    let links = world.live_states().flat_map(|state| world.row(state).transitions).map(|it| it.link);
    links.filter(|link| link.ends()).for_each(|link| is_reached[grid.place(link.node())] = true);
    let goals = || (0..map.len()).filter(|&place| grid.role_at(place) == Role::Goal);
    // A goal with only goals and walls around it is part of a block, which counts as reached if its edge is.
    let mut open: Vec<Place> = goals().filter(|&place| is_reached[place]).collect();
    while let Some(place) = open.pop() {
        for next in grid.size().neighbours(place) {
            if map[next] == map[place] && !std::mem::replace(&mut is_reached[next], true) {
                open.push(next);
            }
        }
    }
    out_of_reach(world, "unreachable-goal", "goal", goals().filter(|&place| !is_reached[place]).collect())
}

/// A stop of the passenger's that the agent never comes to.
pub(super) fn unreachable_stop(world: &World) -> Option<Finding> {
    let grid = world.as_grid()?;
    let stops = grid.rules().stops().filter_map(|stop| grid.stop(stop));
    let is_missed = |&place: &Place| world.live_states().all(|state| grid.place(state) != place);
    out_of_reach(world, "unreachable-goal", "stop", stops.filter(is_missed).collect())
}

/// An item that is on the map, and that the agent never holds.
pub(super) fn unreachable_key(world: &World) -> Option<Finding> {
    let grid = world.as_grid().filter(|grid| grid.has_facts())?;
    let live_sets = (0..grid.fact_sets()).filter(|&facts| grid.states_with(facts).any(|state| world.is_live(state)));
    let held: BTreeSet<Item> = live_sets.flat_map(|facts| grid.facts(facts).items).collect();
    let given = |place: Place| grid.drawn(grid.size().cell(place)).gives;
    let item = (0..grid.size().cells()).filter_map(given).find(|item| !held.contains(item))?;
    let places = (0..grid.size().cells()).filter(|&place| given(place) == Some(item)).collect();
    out_of_reach(world, "unreachable-key", &printable(&item.to_string()), places)
}

fn out_of_reach(world: &World, code: &str, what: &str, places: Vec<Place>) -> Option<Finding> {
    let first = world.grid().size().cell(*places.first()?);
    let others =
        if places.len() > 1 { format!(", nor can {} more", count(places.len() as u64 - 1)) } else { String::new() };
    let claim = format!("The {what} at {first} cannot be reached{others}.");
    let states = counted_states(world, world.live_states().count());
    let evidence = format!("The starts lead to {states}, and no move from them ends there.");
    let advice = match world.grid().has_facts() {
        true => "Open a way through the walls, doors or traps around it, or ease the wind.",
        false => "Open a way through the walls or traps around it, or ease the wind.",
    };
    Some(Finding { places, ..Finding::new(code, claim, evidence, Vec::new()).advising(advice) })
}

pub(super) fn start_without_a_goal(world: &World, to_goal: &[Option<u32>]) -> Option<Finding> {
    let (cells, others): (Vec<State>, Vec<State>) = world.starts().partition(|&start| to_goal[start].is_none());
    let (&first, _) = cells.first().zip(others.first())?;
    Some(Finding {
        code: "unreachable-goal".into(),
        claim: format!("No goal can be reached from the start at {}.", world.layout().state_name(first)),
        evidence: format!(
            "That holds for {} of the {}.",
            count(cells.len() as u64),
            counted(world.starts().len() as u64, "start")
        ),
        remedies: Vec::new(),
        advice: "Open a way from there, or move the start.".into(),
        states: cells,
        places: Vec::new(),
    })
}

pub(super) fn no_way_to_end(world: &World) -> Option<Finding> {
    let cells = if world.has_ending() { world.endless_states(|_| world.all_actions()) } else { Vec::new() };
    let first = world.layout().state_name(*cells.first()?);
    let (claim, evidence) = match cells.len() == world.live_states().count() {
        true => {
            ("No episode can end.".into(), "No ending can be reached from a start, so every episode is cut.".into())
        }
        false => (
            format!("An agent that gets to {first} has no way to end the episode."),
            format!("From {}, no actions lead to an ending.", counted_states(world, cells.len())),
        ),
    };
    Some(Finding::new("no-way-to-end", claim, evidence, cells).advising("Open a way to an ending."))
}
