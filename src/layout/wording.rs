//! A fact set in words.

use super::{Facts, Grid, Ride};
use crate::words::{count, listed, printable};

/// Of a longer list, only the length is given.
const MOST_LISTED: usize = 3;

impl Grid {
    /// A fact set, to follow the name of a cell: "with the key". It is empty where a level has no facts.
    pub fn facts_name(&self, facts: usize) -> String {
        let (Facts { items, used, passenger }, catalogue) = (self.facts(facts), &self.shared.states.catalogue);
        let share = |some: usize, all: usize| format!("{} of {}", count(some as u64), count(all as u64));
        let held = match (items.len(), catalogue.items.as_slice()) {
            (_, []) => None,
            (0, [only]) => Some(format!("no {only}")),
            (0, _) => Some("no items".into()),
            (1..=MOST_LISTED, _) => Some(listed(items.iter().map(|item| format!("the {item}")))),
            (some, all) => Some(format!("{} items", share(some, all.len()))),
        };
        // A cell that pays once is drawn as a coin, and anything else that acts once is only "used".
        let is_coin = |&place: &usize| {
            let mut tiles = self.level_rules().maps().filter_map(|map| self.rules.tiles.get(&map[place]));
            tiles.any(|tile| tile.is_used_up() && tile.reward > Some(0.0))
        };
        let (noun, verb) = if catalogue.once.iter().all(is_coin) { ("coin", "taken") } else { ("cell", "used") };
        let gone = match used.as_slice() {
            _ if catalogue.once.is_empty() => None,
            [] => Some(format!("no {noun} {verb}")),
            [only] => Some(format!("the {noun} at {only} {verb}")),
            cells if cells.len() <= MOST_LISTED => {
                Some(format!("the {noun}s at {} {verb}", listed(cells.iter().map(ToString::to_string))))
            }
            cells => Some(format!("{} {noun}s {verb}", share(cells.len(), catalogue.once.len()))),
        };
        let ride = passenger.map(|Ride { at, destination }| {
            let at = at.map_or("aboard".into(), |stop| format!("at {stop}"));
            printable(&format!("the passenger {at} for {destination}"))
        });
        let parts: Vec<String> = [held, gone, ride].into_iter().flatten().collect();
        if parts.is_empty() { String::new() } else { format!("with {}", listed(parts)) }
    }
}
