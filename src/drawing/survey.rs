//! What is known of the whole map, so that one cell can be drawn without looking at the rest.

use std::collections::BTreeMap;

use crate::level::{Effect, Role, Rules, Tile};
use crate::world::World;

const MOST_TELEPORTS: usize = 24;

#[derive(Default)]
pub struct Survey {
    /// The characters on the board.
    pub tiles: BTreeMap<char, (Tile, Role)>,
    /// Pairs of cells that a teleport links, if there are few enough to draw.
    pub teleports: Vec<(usize, usize)>,
    pub has_cells_out_of_reach: bool,
}

impl Survey {
    /// Of a map that may make no world.
    pub fn of_rules(rules: &Rules) -> Self {
        let tiles = rules.legend();
        Self { teleports: teleports(rules, &tiles), tiles, has_cells_out_of_reach: false }
    }

    pub fn of(world: &World) -> Self {
        let has_cells_out_of_reach = (0..world.states()).any(|state| world.is_out_of_reach(state));
        Self { has_cells_out_of_reach, ..Self::of_rules(world.grid().rules()) }
    }

    /// Whether episodes begin on every cell but the walls, so that marking the starts would tell nothing.
    pub fn starts_anywhere(&self) -> bool {
        self.tiles.values().all(|(tile, role)| tile.start || *role == Role::Wall)
    }

    /// Whether a teleport leads to this character.
    pub fn is_target(&self, symbol: char) -> bool {
        self.tiles.values().any(|(tile, _)| tile.effect == Some(Effect::Teleport(symbol)))
    }
}

fn teleports(rules: &Rules, tiles: &BTreeMap<char, (Tile, Role)>) -> Vec<(usize, usize)> {
    let cells_of = |symbol: char| (0..rules.map.len()).filter(move |&cell| rules.map[cell] == symbol);
    let targets = tiles.iter().filter_map(|(&symbol, (tile, _))| match tile.effect {
        Some(Effect::Teleport(target)) => Some((symbol, target)),
        _ => None,
    });
    let links = targets.take(MOST_TELEPORTS).flat_map(|(symbol, target)| {
        let ends: Vec<usize> = cells_of(target).take(MOST_TELEPORTS + 1).collect();
        cells_of(symbol).flat_map(move |from| ends.clone().into_iter().map(move |to| (from, to)))
    });
    Some(Vec::from_iter(links.take(MOST_TELEPORTS + 1)))
        .filter(|links| links.len() <= MOST_TELEPORTS)
        .unwrap_or_default()
}
