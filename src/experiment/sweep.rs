//! Every combination of some lists of settings.

use crate::learn::{Field, Settings, Value};
use crate::words::count;

const MOST_COMBINATIONS: usize = 10_000;

/// A sweep that is too large to hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("this sweep is too large: {0}; split it into smaller ones")]
pub struct TooLarge(pub(super) String);

/// Lists of values for some settings. The first list varies slowest.
#[derive(Clone, Debug, Default)]
pub struct Sweep(pub Vec<(&'static Field, Vec<Value>)>);

impl Sweep {
    /// The base settings with each combination in place.
    pub fn combinations(&self, base: Settings) -> Result<Vec<Settings>, TooLarge> {
        let size = self.0.iter().fold(1usize, |size, (_, values)| size.saturating_mul(values.len()));
        if size > MOST_COMBINATIONS {
            let (size, most) = (count(size as u64), count(MOST_COMBINATIONS as u64));
            return Err(TooLarge(format!("it has {size} combinations, and the limit is {most}")));
        }
        Ok(self.0.iter().fold(vec![base], |so_far, (field, values)| {
            let with = |mut settings: Settings, value: Value| {
                (field.set)(&mut settings, value);
                settings
            };
            so_far.iter().flat_map(|&settings| values.iter().map(move |&value| with(settings, value))).collect()
        }))
    }

    /// The arguments of `qgrid compare` that ask for it, not yet quoted for a shell.
    pub fn flags(&self) -> Vec<String> {
        self.0
            .iter()
            .flat_map(|(field, values)| [format!("--{}", field.flag()), field.kind.write_list(values)])
            .collect()
    }
}
