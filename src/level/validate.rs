//! What makes a map and its tiles a world that can be played.

use super::problem::Problem;
use super::tree::{Kind, Node};
use super::{Effect, Rules, Tile, Trigger, WALL};
use crate::grid::Cell;

/// Why some rules make no world.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}: {help}")]
pub struct Flaw {
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// What to do about it with the editor's controls.
    editor_help: &'static str,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Map,
    Cell(Cell),
    Tile(char),
}

impl Tile {
    /// What the editor calls the built-in characters.
    pub const NAMES: [(char, &str); 5] = [(WALL, "Wall"), ('.', "Floor"), ('S', "Start"), ('G', "Goal"), ('X', "Trap")];
}

impl Rules {
    /// Finds the first reason why these rules make no world.
    pub fn check(&self) -> Result<(), Flaw> {
        let flaw =
            |place, message, help: &str, editor_help| Err(Flaw { message, help: help.into(), editor_help, place });
        if self.map.len() != self.size.cells() {
            return flaw(
                Place::Map,
                "the map does not match its size".into(),
                "give it a character for each cell",
                "resize it",
            );
        }
        let symbols = self.symbols();
        let is_unknown = |symbol: &char| *symbol != WALL && !self.tiles.contains_key(symbol);
        if symbols.iter().any(is_unknown) {
            let state = self.map.iter().position(is_unknown).unwrap_or_default();
            let (symbol, cell) = (self.map[state], self.size.cell(state));
            return flaw(
                Place::Cell(cell),
                format!("unknown character {symbol:?} at {cell}"),
                &self.advice_on(symbol),
                "paint over it",
            );
        }
        let on_map = || symbols.iter().filter_map(|symbol| Some((*symbol, self.tiles.get(symbol)?)));
        for (symbol, tile) in on_map() {
            let place = Place::Tile(symbol);
            if tile.start && tile.effect_on(Trigger::Enter).is_some() {
                let message = format!("{symbol:?} is a start, so it cannot end, restart or teleport on entering");
                return flaw(
                    place,
                    message,
                    "write `on: Leave`, or make another tile the start",
                    "set its Acts to “on leaving”, or untick “is a start”",
                );
            }
            let Some(Effect::Teleport(target)) = tile.effect else { continue };
            let teleports = |fault: &str| format!("{symbol:?} teleports to {target:?}, {fault}");
            if target == WALL {
                return flaw(
                    place,
                    teleports("which is a wall"),
                    "choose a tile that the agent can stand on",
                    "choose another Effect",
                );
            }
            if symbols.binary_search(&target).is_err() {
                return flaw(
                    place,
                    teleports("which is not on the map"),
                    &format!("put a {target:?} on the map"),
                    "paint that tile on a cell, or choose another Effect",
                );
            }
            if matches!(self.tiles[&target].effect_on(Trigger::Enter), Some(Effect::End | Effect::Restart)) {
                let help = "choose a tile that the agent can stand on, or give the target `on: Leave`";
                return flaw(
                    place,
                    teleports("which ends or restarts on entering"),
                    help,
                    "choose another Effect, or set the target's Acts to “on leaving”",
                );
            }
        }
        if !on_map().any(|(_, tile)| tile.start) {
            return flaw(
                Place::Map,
                "the map has no start".into(),
                "put an 'S' on it, or a tile with `start: true`",
                "paint one with the Start brush",
            );
        }
        Ok(())
    }

    fn advice_on(&self, unknown: char) -> String {
        let other_case = unknown.to_uppercase().chain(unknown.to_lowercase()).find(|c| self.tiles.contains_key(c));
        let define = format!("define it, as in tiles: {{ {unknown:?}: () }}");
        match other_case.or(" _-·0".contains(unknown).then_some('.')) {
            Some(meant) => format!("did you mean {meant:?}? If not, {define}"),
            None => format!("{define}, or use one of . # S G X"),
        }
    }
}

impl Flaw {
    /// The cause and what to do, for someone who is painting and sees no file.
    pub fn in_editor(&self) -> String {
        let named = |message: String, (symbol, name): &(char, &str)| message.replace(&format!("{symbol:?}"), name);
        format!("{}: {}", Tile::NAMES.iter().fold(self.message.clone(), named), self.editor_help)
    }

    pub(super) fn locate(self, tree: &Node, text: &str) -> Problem {
        let span = match self.place {
            Place::Map => tree.field("map").map(|map| map.span.clone()),
            Place::Tile(symbol) => tree.tile(symbol).map(|item| item.start()..item.value.span.end),
            Place::Cell(cell) => tree.row(cell.row).map(|row| {
                let (Kind::Text(value), written) = (&row.kind, &text[row.span.clone()]) else {
                    return row.span.clone();
                };
                // With escapes in it, a row's characters are not where its cells are, so the whole row is marked.
                match (written.find(value.as_str()), value.char_indices().nth(cell.col)) {
                    (Some(quote), Some((offset, symbol))) => {
                        row.span.start + quote + offset..row.span.start + quote + offset + symbol.len_utf8()
                    }
                    _ => row.span.clone(),
                }
            }),
        };
        Problem::new(span.unwrap_or(tree.span.clone()), self.message).help(self.help)
    }
}
