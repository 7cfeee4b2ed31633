//! The levels that ship inside the program.

/// A level that ships inside the program.
#[derive(Debug, PartialEq, Eq)]
pub struct BuiltIn {
    /// What commands call it.
    pub name: &'static str,
    /// The heading that it is listed under.
    pub topic: &'static str,
    /// Its file.
    pub text: &'static str,
}

macro_rules! levels {
    ($($topic:literal: [$($name:literal),*],)*) => {
        &[$($(BuiltIn {
            name: $name,
            topic: $topic,
            text: include_str!(concat!("../../assets/levels/", $name, ".ron")),
        },)*)*]
    };
}

/// Every built-in level, topic by topic, the default one first.
pub static ALL: &[BuiltIn] = levels! {
    "Learning by trial": ["classic", "cliff", "windy", "windy-kings", "casino"],
    "Exact values": ["corners", "teleports", "random-walk", "random-walk-19"],
    "Slippery ground": ["four-by-three", "frozen-lake", "frozen-lake-8"],
    "Planning with a model": ["maze", "blocking-maze", "shortcut-maze"],
    "States beyond the cell": ["key-and-door", "coins", "taxi"],
};

/// The built-in level of this name.
pub fn named(name: &str) -> Option<&'static BuiltIn> {
    ALL.iter().find(|level| level.name == name)
}
