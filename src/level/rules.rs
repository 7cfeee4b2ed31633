//! A map, and what its characters mean.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Effect, Role, Slip, Tile, WALL, Wind};
use crate::grid::{Act, Direction, Place, Size};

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
    /// What the agent can do, in table order.
    pub actions: Vec<Act>,
    /// Someone to carry from one stop to another.
    pub passenger: Option<Passenger>,
    /// The maps that take the place of the first, in order.
    pub changes: Vec<MapChange>,
}

/// The task of Dietterich's Taxi: fetch a passenger from one stop, and deliver them to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Passenger {
    /// The character of each stop, which marks one cell.
    pub stops: String,
    /// Paid for dropping the passenger off at their destination.
    pub delivery_reward: f64,
    /// Paid for picking up or dropping off where that cannot be done.
    pub mistake_reward: f64,
}

impl Default for Passenger {
    fn default() -> Self {
        Self { stops: String::new(), delivery_reward: 20.0, mistake_reward: -10.0 }
    }
}

/// A map that comes into force during a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapChange {
    /// It is in force once the run has taken so many steps in all.
    pub at_step: u64,
    /// A character for each cell, row by row.
    pub map: Vec<char>,
}

impl Rules {
    /// The map's rows.
    pub fn rows(&self) -> impl Iterator<Item = &[char]> {
        self.map.chunks(self.size.width)
    }

    /// The first map, and then that of each change.
    pub fn maps(&self) -> impl Iterator<Item = &[char]> {
        [&self.map].into_iter().chain(self.changes.iter().map(|change| &change.map)).map(Vec::as_slice)
    }

    /// The rules with one of [`Rules::maps`] as their only map.
    pub fn under_map(&self, number: usize) -> Self {
        let Self { size, step_reward, bump_reward, slip, .. } = *self;
        let (tiles, actions, passenger) = (self.tiles.clone(), self.actions.clone(), self.passenger.clone());
        let map = self.maps().nth(number).unwrap_or(&self.map).into();
        Self { size, map, tiles, step_reward, bump_reward, slip, actions, passenger, changes: Vec::new() }
    }

    /// The characters on the first map, in order.
    pub fn symbols(&self) -> Vec<char> {
        symbols_on([self.map.as_slice()])
    }

    /// The tiles that any of the maps has, in order.
    pub fn tiles_in_use(&self) -> Vec<(char, &Tile)> {
        symbols_on(self.maps()).into_iter().filter_map(|symbol| Some((symbol, self.tiles.get(&symbol)?))).collect()
    }

    /// The characters of the passenger's stops.
    pub fn stops(&self) -> impl Iterator<Item = char> {
        self.passenger.iter().flat_map(|passenger| passenger.stops.chars())
    }

    /// Whether the two describe one world, however their files word it.
    pub fn same_world(&self, other: &Self) -> bool {
        let amounts = |rules: &Self| (rules.step_reward, rules.bump_reward.unwrap_or(rules.step_reward));
        let slip = |rules: &Self| Tile::default().slip_in(rules.slip);
        (self.size, amounts(self), slip(self)) == (other.size, amounts(other), slip(other))
            && (&self.map, &self.changes) == (&other.map, &other.changes)
            && (&self.actions, &self.passenger) == (&other.actions, &other.passenger)
            && self.tiles_in_use() == other.tiles_in_use()
    }

    /// The direction and strength of the wind on a cell, if any blows.
    pub fn wind_at(&self, place: Place) -> Option<(Direction, u32)> {
        self.tiles.get(&self.map[place])?.wind.map(Wind::push).filter(|wind| wind.1 > 0)
    }

    /// The tile and the role of each character on the map.
    pub fn legend(&self) -> BTreeMap<char, (Tile, Role)> {
        let tile_of = |symbol: char| (symbol, self.tiles.get(&symbol).copied().unwrap_or_default());
        let tiles: Vec<_> = self.symbols().into_iter().map(tile_of).collect();
        let pay = |tile: &Tile| tile.reward.unwrap_or(self.step_reward);
        let endings = || tiles.iter().filter(|(_, tile)| tile.effect == Some(Effect::End));
        let any_pays = self.passenger.is_some() || endings().any(|(_, tile)| pay(tile) > 0.0);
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

pub(super) fn symbols_on<'a>(maps: impl IntoIterator<Item = &'a [char]>) -> Vec<char> {
    let mut symbols = BTreeSet::new();
    symbols.extend(maps.into_iter().flat_map(|map| map.chunk_by(|a, b| a == b).map(|run| run[0])));
    symbols.into_iter().collect()
}
