//! A world is stored as what it was made from, and made again when it is read.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::compile::compile;
use crate::level::Rules;
use crate::world::{Table, World};

#[derive(Serialize, Deserialize)]
enum Source<'a> {
    /// A level's rules, and the number of the world's map.
    Rules(Cow<'a, Rules>, usize),
    Table(Cow<'a, Table>),
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rules = self.as_grid().map(|grid| Source::Rules(Cow::Borrowed(grid.level_rules()), grid.map_number()));
        let source = rules.or(self.as_table().map(|table| Source::Table(Cow::Borrowed(table))));
        source.ok_or_else(|| ser::Error::custom("the world has neither rules nor a table"))?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Source::deserialize(deserializer)? {
            Source::Rules(rules, 0) => Self::new(&rules).map_err(de::Error::custom),
            Source::Rules(rules, map) => {
                let mut worlds = compile(&rules).map_err(de::Error::custom)?.into_iter();
                worlds.nth(map).ok_or_else(|| de::Error::custom("the level has no such map"))
            }
            Source::Table(table) => Self::from_table(table.into_owned()).map_err(de::Error::custom),
        }
    }
}
