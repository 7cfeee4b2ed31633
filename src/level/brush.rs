//! The editor's brushes, and which of a level's tiles each one means.

use serde::{Deserialize, Serialize};

use super::{Effect, Ground, Passenger, Rules, Slip, Tile, WALL, Wind};
use crate::grid::{Cell, Direction};

/// What the pointer does on the board in the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Brush {
    /// Paints a character.
    Paint(char),
    /// Paints the level's tile of this kind, which the first stroke defines if there is none.
    Terrain(Terrain),
    /// Puts up a fence, or takes one down.
    Fence,
    /// Makes a teleport in two clicks. After the first, it holds the cell that the teleport is from.
    Teleport(Option<Cell>),
    /// Drags a tile to another cell.
    Move,
}

/// A common kind of tile that is not built in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Terrain {
    Ice,
    Wind(Direction),
    Coin,
    Key,
    Door,
    Cliff,
}

impl Default for Brush {
    fn default() -> Self {
        Self::Paint(WALL)
    }
}

impl Brush {
    /// The character that it paints and what that means, which the level may not define yet. A wall has no tile.
    pub fn tile(self, rules: &Rules) -> Option<(char, Tile)> {
        match self {
            Self::Paint(symbol) => Some((symbol, *rules.tiles.get(&symbol)?)),
            Self::Terrain(terrain) => Some(terrain.tile(rules)),
            Self::Fence | Self::Teleport(_) | Self::Move => None,
        }
    }
}

impl Terrain {
    /// The level's first tile of this kind, or else a new one with an unused character.
    pub fn tile(self, rules: &Rules) -> (char, Tile) {
        let built_in = Tile::built_in();
        let mut own = rules.tiles.iter().filter(|(symbol, _)| !built_in.contains_key(symbol));
        own.find(|&(&symbol, tile)| self.describes(tile) && !rules.refers_to(symbol)).map_or_else(
            || (rules.unused_symbol(self.symbols()), self.new_tile(rules)),
            |(&symbol, &tile)| (symbol, tile),
        )
    }

    /// Whether a tile is of this kind, by whatever amount, and is nothing else besides.
    pub fn describes(self, tile: &Tile) -> bool {
        let (plain, Tile { reward, slip, wind, gusty, once, gives, needs, .. }) = (Tile::default(), *tile);
        let (has_its_mark, alone) = match self {
            Self::Ice => (matches!(slip, Ground::Slippery(_)), Tile { slip, ..plain }),
            Self::Wind(way) => (wind.is_some_and(|wind| wind.push().0 == way), Tile { wind, gusty, ..plain }),
            Self::Coin => (reward > Some(0.0), Tile { reward, once: true, ..plain }),
            Self::Key => (gives.is_some(), Tile { gives, reward, once, ..plain }),
            Self::Door => (needs.is_some(), Tile { needs, ..plain }),
            Self::Cliff => {
                (reward.is_some_and(|reward| reward < 0.0), Tile { reward, effect: Some(Effect::Restart), ..plain })
            }
        };
        has_its_mark && *tile == alone
    }

    fn new_tile(self, rules: &Rules) -> Tile {
        let plain = Tile::default();
        // A new key opens the level's door, and a new door takes the level's key.
        let item = || rules.tiles.values().find_map(|tile| tile.gives.or(tile.needs)).or("key".parse().ok());
        match self {
            Self::Ice => Tile { slip: Ground::Slippery(Slip::Sideways(0.5)), ..plain },
            Self::Wind(way) => Tile { wind: Some(Wind::new(way, 1)), ..plain },
            Self::Coin => Tile { reward: Some(10.0), once: true, ..plain },
            Self::Key => Tile { gives: item(), ..plain },
            Self::Door => Tile { needs: item(), ..plain },
            Self::Cliff => Tile { reward: Some(-100.0), effect: Some(Effect::Restart), ..plain },
        }
    }

    /// The characters that suit it, the best first.
    fn symbols(self) -> &'static str {
        match self {
            Self::Ice => "~i",
            Self::Wind(way) => ["^w", "vw", "<w", ">w"][way.index()],
            Self::Coin => "$c",
            Self::Key => "kK",
            Self::Door => "Dd",
            Self::Cliff => "Cc",
        }
    }
}

impl Passenger {
    /// One with the rewards of Taxi, and two stops whose characters these rules do not use.
    pub fn new_in(rules: &Rules) -> Self {
        let stops = rules.unused_symbols("RBY").take(2).collect();
        Self { stops, ..Self::default() }
    }
}

impl Rules {
    /// A character that means nothing in the level: the first such of `preferred`, or else a letter.
    pub fn unused_symbol(&self, preferred: &str) -> char {
        self.unused_symbols(preferred).next().unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    fn unused_symbols(&self, preferred: &str) -> impl Iterator<Item = char> {
        let letters = ('A'..=char::MAX).filter(|&symbol| symbol.is_alphabetic() && !preferred.contains(symbol));
        let is_used = |symbol| self.tiles.contains_key(&symbol) || self.refers_to(symbol);
        preferred.chars().chain(letters).filter(move |&symbol| !is_used(symbol))
    }

    /// Whether a character is one of the passenger's stops.
    pub fn is_stop(&self, symbol: char) -> bool {
        self.stops().any(|stop| stop == symbol)
    }

    /// Whether a stop or a teleport names this character, so that no other can stand for it, nor it for another.
    pub(super) fn refers_to(&self, symbol: char) -> bool {
        self.is_stop(symbol) || self.tiles.values().any(|tile| tile.effect == Some(Effect::Teleport(symbol)))
    }

    pub(super) fn is_on_a_map(&self, symbol: char) -> bool {
        self.maps().any(|map| map.contains(&symbol))
    }
}
