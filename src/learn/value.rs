//! The value of a setting, and the values that one may take.

use serde::Serialize;

use crate::mdp::MAX_MAGNITUDE;
use crate::words::{count, number};

/// The value of one setting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A number.
    Real(f64),
    /// A whole number.
    Count(u64),
    /// One of a few names, as a flag spells it.
    Name(&'static str),
    /// Left for the map's size to decide.
    Automatic,
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Real(value) => value.fmt(f),
            Self::Count(value) => value.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Automatic => f.pad("automatic"),
        }
    }
}

/// The values that a setting takes.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A number from the first to the second.
    Real(f64, f64),
    /// A whole number from the first to the second.
    Count(u64, u64),
    /// Names, each as a file and as a flag spells it.
    Name(&'static [(&'static str, &'static str)]),
}

impl Kind {
    /// A number from 0 to 1.
    pub const SHARE: Self = Self::Real(0.0, 1.0);
    /// A reward or a value.
    pub const AMOUNT: Self = Self::Real(-MAX_MAGNITUDE, MAX_MAGNITUDE);

    /// Whether the value is one of these.
    pub fn allows(self, value: Value) -> bool {
        match (self, value) {
            (Self::Real(low, high), Value::Real(value)) => (low..=high).contains(&value),
            (Self::Count(low, high), Value::Count(value)) => (low..=high).contains(&value),
            (Self::Name(names), Value::Name(value)) => names.iter().any(|name| name.1 == value),
            _ => false,
        }
    }

    /// The allowed values, in words.
    pub fn wanted(self) -> String {
        match self {
            Self::Real(low, high) => format!("a number from {} to {}", number(low), number(high)),
            Self::Count(low, u64::MAX) => format!("a whole number from {low} up"),
            Self::Count(low, high) => format!("a whole number from {low} to {}", count(high)),
            Self::Name(names) => format!("one of {}", names.iter().map(|name| name.1).collect::<Vec<_>>().join(", ")),
        }
    }
}
