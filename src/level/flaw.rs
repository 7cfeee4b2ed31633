//! Why some rules make no world, and where in the file the cause stands.

use std::ops::Range;

use super::problem::Problem;
use super::tree::{Kind, Node};
use super::{Tile, WALL};
use crate::grid::Cell;

/// Why some rules make no world.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}: {help}")]
pub struct Flaw {
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// What to do about it with the editor's controls, if that differs.
    editor_help: Option<&'static str>,
    site: Site,
}

/// The part of a level that is to blame. Maps are numbered as in [`Rules::maps`](super::Rules::maps).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Site {
    Map(usize),
    Cell(usize, Cell),
    Tile(char),
    Field(&'static str),
    /// An entry of a field that is a list.
    Entry(&'static str, usize),
    Stops,
}

impl Tile {
    /// What the editor calls the built-in characters.
    pub const NAMES: [(char, &str); 5] = [(WALL, "Wall"), ('.', "Floor"), ('S', "Start"), ('G', "Goal"), ('X', "Trap")];
}

impl Flaw {
    pub(super) fn new(site: Site, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), editor_help: None, site }
    }

    pub(super) fn or_in_editor(self, help: &'static str) -> Self {
        Self { editor_help: Some(help), ..self }
    }

    /// The cause and what to do, for someone who is painting and sees no file.
    pub fn in_editor(&self) -> String {
        let named = |message: String, (symbol, name): &(char, &str)| message.replace(&format!("{symbol:?}"), name);
        format!("{}: {}", Tile::NAMES.iter().fold(self.message.clone(), named), self.editor_help.unwrap_or(&self.help))
    }

    pub(super) fn locate(self, tree: &Node, text: &str) -> Problem {
        let span = |node: Option<&Node>| node.map(|node| node.span.clone());
        let span = match self.site {
            Site::Map(map) => span(tree.map(map)),
            Site::Tile(symbol) => tree.tile(symbol).map(|item| item.start()..item.value.span.end),
            Site::Cell(map, cell) => tree.map(map).and_then(|map| Some(column(map.entry(cell.row)?, cell.col, text))),
            Site::Field(name) => span(tree.field(name)),
            Site::Entry(name, index) => span(tree.field(name).and_then(|list| list.entry(index))),
            Site::Stops => span(tree.field("passenger").map(|it| it.field("stops").unwrap_or(it))),
        };
        Problem::new(span.unwrap_or(tree.span.clone()), self.message).help(self.help)
    }
}

/// Where a column stands in a row of a map.
fn column(row: &Node, column: usize, text: &str) -> Range<usize> {
    let Kind::Text(value) = &row.kind else { return row.span.clone() };
    // With escapes in it, a row's characters are not where its cells are, so the whole row is marked.
    match (text[row.span.clone()].find(value.as_str()), value.char_indices().nth(column)) {
        (Some(quote), Some((offset, symbol))) => {
            row.span.start + quote + offset..row.span.start + quote + offset + symbol.len_utf8()
        }
        _ => row.span.clone(),
    }
}
