//! Findings about what the map lacks: a goal, or a way to one. No change of a number can mend these.

use super::Finding;
use crate::learn::Settings;
use crate::level::{Effect, Role, Tile};
use crate::mdp::State;
use crate::words::{count, counted};
use crate::world::World;

/// A map without a goal, unless that seems meant.
pub(super) fn no_goal(world: &World, settings: &Settings) -> Option<Finding> {
    let rules = world.as_grid()?.rules();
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
    let cells: Vec<State> = world.live_states().filter(|&state| pays(&legend[&world.grid().symbol(state)].0)).collect();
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
    let (grid, mut is_reached) = (world.as_grid()?, vec![false; world.states()]);
    let links = world.live_states().flat_map(|state| world.row(state).transitions).map(|it| it.link);
    links.filter(|link| link.ends()).for_each(|link| is_reached[link.node()] = true);
    // A goal with only goals and walls around it is part of a block, which counts as reached if its edge is.
    let mut open: Vec<State> = (0..world.states()).filter(|&s| is_reached[s] && grid.role(s) == Role::Goal).collect();
    while let Some(state) = open.pop() {
        for next in grid.size().neighbours(state) {
            if grid.symbol(next) == grid.symbol(state) && !std::mem::replace(&mut is_reached[next], true) {
                open.push(next);
            }
        }
    }
    let cells: Vec<State> = (0..world.states()).filter(|&s| grid.role(s) == Role::Goal && !is_reached[s]).collect();
    let others =
        if cells.len() > 1 { format!(", nor can {} more", count(cells.len() as u64 - 1)) } else { String::new() };
    Some(Finding {
        code: "unreachable-goal".into(),
        claim: format!("The goal at {} cannot be reached{others}.", world.layout().state_name(*cells.first()?)),
        evidence: format!(
            "The starts lead to {}, and no move from them ends there.",
            counted(world.live_states().count() as u64, "cell")
        ),
        remedies: Vec::new(),
        advice: "Open a way through the walls or traps around it, or ease the wind.".into(),
        states: cells,
    })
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
    })
}

pub(super) fn no_way_to_end(world: &World) -> Option<Finding> {
    let cells = if world.has_ending() { world.endless_states(|_| world.all_actions()) } else { Vec::new() };
    let first = world.layout().state_name(*cells.first()?);
    let (claim, evidence) = match cells.len() == world.live_states().count() {
        true => (
            "No episode can end.".into(),
            "No ending tile can be reached from a start, so every episode is cut.".into(),
        ),
        false => (
            format!("An agent that gets to {first} has no way to end the episode."),
            format!("From {}, no moves lead to an ending tile.", counted(cells.len() as u64, "cell")),
        ),
    };
    Some(Finding::new("no-way-to-end", claim, evidence, cells).advising("Open a way to an ending tile."))
}
