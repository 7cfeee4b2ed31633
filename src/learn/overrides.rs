//! Some settings, to put in place of others.

use serde::{Deserialize, Serialize};

use super::{Field, Settings, Value};

/// Settings given by flags, which win over a level's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<(String, String)>", try_from = "Vec<(String, String)>")]
pub struct Overrides(pub Vec<(&'static Field, Value)>);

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
            Ok((field, field.parse(&text)?))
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

    /// Whether a setting is among them.
    pub fn has(&self, field: &Field) -> bool {
        self.0.iter().any(|&(own, _)| own == field)
    }
}
