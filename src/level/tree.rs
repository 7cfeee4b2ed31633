//! The syntax tree of a level file, which knows where each value stands. `ron` itself keeps no places.

use std::ops::Range;

/// A value and its place.
#[derive(Debug)]
pub(crate) struct Node {
    pub span: Range<usize>,
    pub kind: Kind,
    /// The name in front, as in `End`, `Sideways(0.2)` or `Level(…)`.
    pub name: Option<String>,
    /// What stands between its brackets.
    pub items: Vec<Item>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    Number,
    Bool,
    Char(char),
    Text(String),
    /// A name with no brackets.
    Word,
    /// `[…]`
    List,
    /// `{…}`
    Map,
    /// `(…)`, with or without a name in front.
    Round,
    Other,
}

/// One entry of a list, a map or a struct.
#[derive(Debug)]
pub(crate) struct Item {
    pub key: Option<Node>,
    pub value: Node,
    /// Where the comma after it ends.
    pub comma: Option<usize>,
}

impl Item {
    pub fn start(&self) -> usize {
        self.key.as_ref().unwrap_or(&self.value).span.start
    }

    pub fn end(&self) -> usize {
        self.comma.unwrap_or(self.value.span.end)
    }

    pub fn is_field(&self, name: &str) -> bool {
        self.key.as_ref().is_some_and(|key| key.name.as_deref() == Some(name))
    }

    pub fn is_tile(&self, symbol: char) -> bool {
        self.key.as_ref().is_some_and(|key| key.kind == Kind::Char(symbol))
    }
}

impl Node {
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.items.iter().find(|item| item.is_field(name)).map(|item| &item.value)
    }

    /// In the tree of a whole level, the entry that defines a character.
    pub fn tile(&self, symbol: char) -> Option<&Item> {
        self.field("tiles")?.items.iter().find(|item| item.is_tile(symbol))
    }

    /// In the tree of a whole level, the first map (0) or that of a change (from 1).
    pub fn map(&self, number: usize) -> Option<&Self> {
        number.checked_sub(1).map_or(Some(self), |change| self.field("changes")?.entry(change))?.field("map")
    }

    /// An entry of a list.
    pub fn entry(&self, index: usize) -> Option<&Self> {
        Some(&self.items.get(index)?.value)
    }
}
