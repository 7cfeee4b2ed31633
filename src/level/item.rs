//! The name of something that the agent can hold.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

use crate::words::printable;

/// The name of an item, such as `key`. It is kept in place, so that a tile can be copied freely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Item(ArrayString<32>);

impl FromStr for Item {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let fits = ArrayString::from(name).ok().filter(|_| !name.trim().is_empty() && printable(name) == name);
        fits.map(Self).ok_or("an item's name is one line of 1 to 32 bytes")
    }
}

impl TryFrom<String> for Item {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl From<Item> for String {
    fn from(item: Item) -> Self {
        item.to_string()
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
