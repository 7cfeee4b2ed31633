//! A map, and what its characters mean.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Effect, Role, Slip, Tile, WALL, Wind};
use crate::grid::{Direction, Size};
use crate::mdp::State;

/// The most rows, and the most columns, that a map may have.
pub const MAX_SIDE: usize = 1024;

/// A map and what its characters mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The map's size.
    pub size: Size,
    /// A character for each cell, row by row.
    pub map: Vec<char>,
    /// Every character but the wall, the built-in ones too.
    pub tiles: BTreeMap<char, Tile>,
    /// Paid by a step that nothing else pays for.
    pub step_reward: f64,
    /// Paid by a step that a wall or the edge stops. `None` means the step reward.
    pub bump_reward: Option<f64>,
    /// How actions go astray.
    pub slip: Option<Slip>,
}

impl Rules {
    /// The map's rows.
    pub fn rows(&self) -> impl Iterator<Item = &[char]> {
        self.map.chunks(self.size.width)
    }

    /// The characters on the map, in order.
    pub fn symbols(&self) -> Vec<char> {
        let runs = self.map.chunk_by(|a, b| a == b).map(|run| run[0]);
        let mut symbols = std::collections::BTreeSet::new();
        symbols.extend(runs);
        symbols.into_iter().collect()
    }

    /// Whether the two describe one world, however their files word it.
    pub fn same_world(&self, other: &Self) -> bool {
        let amounts = |rules: &Self| (rules.step_reward, rules.bump_reward.unwrap_or(rules.step_reward));
        (self.size, amounts(self), Slip::turns(self.slip)) == (other.size, amounts(other), Slip::turns(other.slip))
            && self.map == other.map
            && self.symbols().iter().all(|symbol| self.tiles.get(symbol) == other.tiles.get(symbol))
    }

    /// The direction and strength of the wind on a cell, if any blows.
    pub fn wind_at(&self, state: State) -> Option<(Direction, u32)> {
        self.tiles.get(&self.map[state])?.wind.map(Wind::push).filter(|wind| wind.1 > 0)
    }

    /// The tile and the role of each character on the map.
    pub fn legend(&self) -> BTreeMap<char, (Tile, Role)> {
        let tile_of = |symbol: char| (symbol, self.tiles.get(&symbol).copied().unwrap_or_default());
        let tiles: Vec<_> = self.symbols().into_iter().map(tile_of).collect();
        let pay = |tile: &Tile| tile.reward.unwrap_or(self.step_reward);
        let endings = || tiles.iter().filter(|(_, tile)| tile.effect == Some(Effect::End));
        let any_pays = endings().any(|(_, tile)| pay(tile) > 0.0);
        let best_pay = endings().filter(|entry| entry.0 != 'X').map(|(_, tile)| pay(tile)).reduce(f64::max);
        let role = |symbol: char, tile: &Tile| match tile.effect {
            _ if symbol == WALL => Role::Wall,
            Some(Effect::End) if pay(tile) > 0.0 => Role::Goal,
            Some(Effect::End) if !any_pays && symbol != 'X' && Some(pay(tile)) == best_pay => Role::Goal,
            Some(Effect::End) => Role::Trap,
            Some(Effect::Restart) if pay(tile) < self.step_reward => Role::Trap,
            _ => Role::Floor,
        };
        tiles.iter().map(|&(symbol, tile)| (symbol, (tile, role(symbol, &tile)))).collect()
    }
}
