//! One table of the settings, which feeds the file's checks, the flags, the sliders and the reports.

use serde::{Deserialize, Serialize};

use super::{Algorithm, Exploration, MAX_MAGNITUDE, Settings};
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

/// One setting.
#[derive(Debug)]
pub struct Field {
    /// Its name in a file.
    pub name: &'static str,
    /// Its name on screen.
    pub label: &'static str,
    /// What it does, in one sentence.
    pub help: &'static str,
    /// The values that it takes.
    pub kind: Kind,
    /// Reads it.
    pub get: fn(&Settings) -> Value,
    /// Changes it. A value of the wrong kind changes nothing.
    pub set: fn(&mut Settings, Value),
}

/// A type that a setting can have.
trait Stored: Sized {
    fn to_value(self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

impl Stored for f64 {
    fn to_value(self) -> Value {
        Value::Real(self)
    }
    fn from_value(value: Value) -> Option<Self> {
        if let Value::Real(real) = value { Some(real) } else { None }
    }
}

impl Stored for u64 {
    fn to_value(self) -> Value {
        Value::Count(self)
    }
    fn from_value(value: Value) -> Option<Self> {
        if let Value::Count(count) = value { Some(count) } else { None }
    }
}

impl Stored for Option<u64> {
    fn to_value(self) -> Value {
        self.map_or(Value::Automatic, Value::Count)
    }
    fn from_value(value: Value) -> Option<Self> {
        Some(u64::from_value(value))
    }
}

impl Stored for Algorithm {
    fn to_value(self) -> Value {
        Value::Name(self.about().flag)
    }
    fn from_value(value: Value) -> Option<Self> {
        Self::ALL.iter().copied().find(|algorithm| algorithm.to_value() == value)
    }
}

const EXPLORATIONS: &[(&str, &str)] = &[("EpsilonGreedy", "epsilon-greedy"), ("Softmax", "softmax")];

impl Stored for Exploration {
    fn to_value(self) -> Value {
        Value::Name(EXPLORATIONS[self as usize].1)
    }
    fn from_value(value: Value) -> Option<Self> {
        [Self::EpsilonGreedy, Self::Softmax].into_iter().find(|exploration| exploration.to_value() == value)
    }
}

macro_rules! fields {
    ($($name:ident, $label:literal, $kind:expr, $help:literal;)*) => {
        &[$(Field {
            name: stringify!($name),
            label: $label,
            help: $help,
            kind: $kind,
            get: |settings| settings.$name.to_value(),
            set: |settings, value| settings.$name = Stored::from_value(value).unwrap_or(settings.$name),
        }),*]
    };
}

const TEMPERATURE: Kind = Kind::Real(0.0, MAX_MAGNITUDE);

impl Field {
    /// Every setting.
    pub const ALL: &[Self] = fields! {
        algorithm, "Algorithm", Kind::Name(Algorithm::NAMES), "The rule by which the agent learns";
        alpha, "α", Kind::SHARE, "The step size: how far a value moves towards its target in one update";
        gamma, "γ", Kind::SHARE, "The discount: what a reward is worth when it comes one step later";
        epsilon, "ε", Kind::SHARE, "The chance of exploring: taking any of the four actions at random";
        initial_q, "Initial Q", Kind::AMOUNT, "The value that every action starts with; a high one drives exploring";
        lambda, "λ", Kind::SHARE, "How much of its trace an earlier step keeps, in the trace algorithms";
        planning_steps, "Planning steps", Kind::Count(0, 100_000),
            "Updates from the model after each real step, in the planning algorithms";
        episodes, "Episodes", Kind::Count(0, u64::MAX), "How many episodes to train for";
        max_steps, "Max steps", Kind::Count(1, u64::MAX),
            "The step at which an episode is cut short; if not set, 100 a cell and at least 10,000";
        seed, "Seed", Kind::Count(0, u64::MAX), "Fixes every random choice, so that a run can be repeated";
        exploration, "Exploration", Kind::Name(EXPLORATIONS), "How actions are picked from their values";
        temperature, "Temperature", TEMPERATURE, "How evenly softmax picks: 0 is greedy, and a high one is random";
        alpha_decay, "α decay", Kind::SHARE, "Multiplies α after each episode";
        alpha_min, "α floor", Kind::SHARE, "α does not decay below this";
        epsilon_decay, "ε decay", Kind::SHARE, "Multiplies ε after each episode";
        epsilon_min, "ε floor", Kind::SHARE, "ε does not decay below this";
        temperature_decay, "Temp. decay", Kind::SHARE, "Multiplies the temperature after each episode";
        temperature_min, "Temp. floor", TEMPERATURE, "The temperature does not decay below this";
    };

    /// The setting that a file calls `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|field| field.name == name)
    }

    /// A value of it, as a level file writes it.
    pub fn in_file(&self, value: Value) -> String {
        match (self.kind, value) {
            (Kind::Name(names), Value::Name(flag)) => {
                names.iter().find(|name| name.1 == flag).map_or(flag, |name| name.0).into()
            }
            (_, Value::Automatic) => "None".into(),
            _ => value.to_string(),
        }
    }

    /// Its flag, without the leading hyphens.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// Whether it may be left for the map's size to decide.
    pub fn may_be_automatic(&self) -> bool {
        (self.get)(&Settings::default()) == Value::Automatic
    }

    /// Whether it has any effect under these settings.
    pub fn matters(&self, settings: &Settings) -> bool {
        let softmax = settings.exploration == Exploration::Softmax;
        match self.name {
            "lambda" | "planning_steps" => settings.algorithm.about().uses == Some(self.name),
            "alpha_min" => settings.alpha_decay < 1.0,
            "epsilon" | "epsilon_decay" => !softmax,
            "epsilon_min" => !softmax && settings.epsilon_decay < 1.0,
            "temperature" | "temperature_decay" => softmax,
            "temperature_min" => softmax && settings.temperature_decay < 1.0,
            _ => true,
        }
    }
}

/// Settings given by flags, which win over a level's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<(String, String)>", try_from = "Vec<(String, String)>")]
pub struct Overrides(pub Vec<(&'static Field, Value)>);

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Names and values, as flags spell the values.
impl From<Overrides> for Vec<(String, String)> {
    fn from(overrides: Overrides) -> Self {
        overrides.0.iter().map(|(field, value)| (field.name.into(), value.to_string())).collect()
    }
}

impl TryFrom<Vec<(String, String)>> for Overrides {
    type Error = String;

    fn try_from(written: Vec<(String, String)>) -> Result<Self, String> {
        let read = |(name, text): (String, String)| {
            let field = Field::named(&name).ok_or(format!("there is no setting `{name}`"))?;
            let is_automatic = field.may_be_automatic() && text == Value::Automatic.to_string();
            Ok((field, if is_automatic { Value::Automatic } else { field.kind.parse(&text)? }))
        };
        written.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

impl Overrides {
    /// Those that turn the first settings into the second.
    pub fn between(before: &Settings, after: &Settings) -> Self {
        let changed = Field::ALL.iter().filter(|field| (field.get)(before) != (field.get)(after));
        Self(changed.map(|field| (field, (field.get)(after))).collect())
    }

    /// The settings with these in place.
    pub fn apply(&self, mut settings: Settings) -> Settings {
        self.0.iter().for_each(|(field, value)| (field.set)(&mut settings, *value));
        settings
    }

    /// Whether the setting called `name` is among them.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(field, _)| field.name == name)
    }
}
