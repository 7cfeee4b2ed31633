//! The levels that ship inside the program.

/// A level that ships inside the program.
#[derive(Debug, PartialEq, Eq)]
pub struct BuiltIn {
    /// What commands call it.
    pub name: &'static str,
    /// Its file.
    pub text: &'static str,
}

macro_rules! levels {
    ($($name:literal),*) => {
        &[$(BuiltIn { name: $name, text: include_str!(concat!("../../assets/levels/", $name, ".ron")) }),*]
    };
}

/// Every built-in level, the default one first.
pub static ALL: &[BuiltIn] = levels![
    "classic",
    "cliff",
    "windy",
    "maze",
    "four-by-three",
    "frozen-lake",
    "frozen-lake-8",
    "teleports",
    "corners",
    "casino"
];

/// The built-in level of this name.
pub fn named(name: &str) -> Option<&'static BuiltIn> {
    ALL.iter().find(|level| level.name == name)
}
