//! Painting on one of a level's maps, and defining the tiles that this takes.

use std::collections::BTreeSet;

use super::{Brush, Effect, Fence, Rules, Tile, WALL};
use crate::grid::{Cell, Direction};

const FLOOR: char = '.';

/// One map of some rules, open for painting.
pub(super) struct Canvas<'a> {
    pub rules: &'a mut Rules,
    pub map_number: usize,
    /// The characters that were defined for the user and not by them. Each lasts only while it is used.
    pub provisional: &'a mut BTreeSet<char>,
}

impl Canvas<'_> {
    /// Puts a character on every cell of a line.
    pub fn paint(&mut self, from: Cell, to: Cell, symbol: char) {
        self.line(from, to).into_iter().for_each(|place| self.map()[place] = symbol);
    }

    /// Paints a line with a brush's tile. A fence stays, unless floor or a wall is painted over it.
    pub fn stroke(&mut self, from: Cell, to: Cell, brush: Brush) {
        let Some((symbol, tile)) = brush.tile(self.rules) else {
            return if brush == Brush::Paint(WALL) {
                self.paint(from, to, WALL)
            };
        };
        if self.rules.is_stop(symbol) {
            // A stop marks one cell, so painting it moves it.
            self.map().iter_mut().filter(|old| **old == symbol).for_each(|old| *old = FLOOR);
            return self.paint(to, to, symbol);
        }
        self.provide(symbol, tile);
        let keeps_fences = symbol != FLOOR && tile.fence == Fence::default() && !self.rules.refers_to(symbol);
        for place in self.line(from, to) {
            let fence = self.tile_at(place).fence;
            let is_fenced = keeps_fences && fence != Fence::default();
            self.map()[place] = if is_fenced { self.symbol_for(Tile { fence, ..tile }, "") } else { symbol };
        }
    }

    /// Moves a cell's character to another cell, and leaves floor behind.
    pub fn move_tile(&mut self, from: Cell, to: Cell) {
        if let (Some(from), Some(to)) = (self.rules.size.place(from), self.rules.size.place(to)) {
            self.map()[to] = std::mem::replace(&mut self.map()[from], FLOOR);
        }
    }

    /// Takes down the fence on one side of a cell, or puts one up. Either of the two cells beside it may hold it.
    pub fn toggle_fence(&mut self, cell: Cell, side: Direction) {
        let Some(place) = self.rules.size.place(cell) else { return };
        let beyond = self.rules.size.shifted(place, side.offset()).map(|place| (place, side.opposite()));
        let mut holders: Vec<_> = [(place, side)].into_iter().chain(beyond).collect();
        holders.retain(|&(place, _)| self.symbol_at(place) != WALL);
        let has_fence = holders.iter().any(|&(place, side)| self.tile_at(place).fence.has(side));
        if has_fence {
            holders.retain(|&(place, side)| self.tile_at(place).fence.has(side));
        } else {
            // A character that is referred to must stay, so a fence on it is on all its cells, on every map.
            holders.retain(|&(place, _)| !self.rules.refers_to(self.symbol_at(place)) || self.is_unique(place));
            holders.sort_by_key(|&(place, _)| self.rules.refers_to(self.symbol_at(place)));
            holders.truncate(1);
        }
        for (place, side) in holders {
            let (symbol, mut tile) = (self.symbol_at(place), self.tile_at(place));
            tile.fence = tile.fence.with(side, !has_fence);
            if self.rules.refers_to(symbol) {
                self.rules.tiles.insert(symbol, tile);
            } else {
                self.map()[place] = self.symbol_for(tile, if side.offset().0 == 0 { "|!:" } else { "_-=" });
            }
        }
    }

    /// Makes one cell a teleport to another, which stays what it was unless that is a wall.
    pub fn teleport(&mut self, from: Cell, to: Cell) {
        let size = self.rules.size;
        let Some((from, to)) = size.place(from).zip(size.place(to)).filter(|(from, to)| from != to) else { return };
        // A teleport goes to any cell of its target's character, so this cell needs one of its own.
        if !(self.rules.refers_to(self.symbol_at(to)) && self.is_unique(to)) {
            let target = self.rules.unused_symbol("abefghjlmnopqrtuyz");
            self.provide(target, self.tile_at(to));
            self.map()[to] = target;
        }
        let (target, fence) = (self.symbol_at(to), self.tile_at(from).fence);
        let tile = Tile { effect: Some(Effect::Teleport(target)), fence, ..Tile::default() };
        self.map()[from] = self.symbol_for(tile, &target.to_uppercase().to_string());
    }

    /// Defines a character for as long as it is used, unless it has a meaning already.
    pub fn provide(&mut self, symbol: char, tile: Tile) {
        if symbol != WALL && !self.rules.tiles.contains_key(&symbol) {
            self.rules.tiles.insert(symbol, tile);
            self.provisional.insert(symbol);
        }
    }

    /// Forgets the provisional characters that nothing uses any more.
    pub fn drop_unused(&mut self) {
        let is_unused = |rules: &Rules, symbol: char| !rules.refers_to(symbol) && !rules.is_on_a_map(symbol);
        while let Some(symbol) = self.provisional.iter().copied().find(|&symbol| is_unused(self.rules, symbol)) {
            self.provisional.remove(&symbol);
            self.rules.tiles.remove(&symbol);
        }
    }

    /// A character that means just this tile: a built-in one, another of the level's, or else a new one.
    fn symbol_for(&mut self, tile: Tile, preferred: &str) -> char {
        let rules = &*self.rules;
        let mut known = Tile::built_in().into_keys().chain(rules.tiles.keys().copied());
        let known = known.find(|&symbol| rules.tiles.get(&symbol) == Some(&tile) && !rules.refers_to(symbol));
        let symbol = known.unwrap_or_else(|| rules.unused_symbol(preferred));
        self.provide(symbol, tile);
        symbol
    }

    /// The places on a line. A pointer skips cells when it moves fast.
    fn line(&self, from: Cell, to: Cell) -> Vec<usize> {
        let length = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col)).max(1);
        let along = |from: usize, to: usize, step: usize| (from * (length - step) + to * step + length / 2) / length;
        let cell = |step| Cell { row: along(from.row, to.row, step), col: along(from.col, to.col, step) };
        (0..=length).filter_map(|step| self.rules.size.place(cell(step))).collect()
    }

    fn map(&mut self) -> &mut [char] {
        match self.map_number {
            0 => &mut self.rules.map,
            number => &mut self.rules.changes[number - 1].map,
        }
    }

    fn symbols(&self) -> &[char] {
        self.map_number.checked_sub(1).map_or(&self.rules.map, |change| &self.rules.changes[change].map)
    }

    fn symbol_at(&self, place: usize) -> char {
        self.symbols()[place]
    }

    fn tile_at(&self, place: usize) -> Tile {
        self.rules.tiles.get(&self.symbol_at(place)).copied().unwrap_or_default()
    }

    /// Whether no other cell of this map has the same character.
    fn is_unique(&self, place: usize) -> bool {
        self.symbols().iter().filter(|&&symbol| symbol == self.symbol_at(place)).count() == 1
    }
}
