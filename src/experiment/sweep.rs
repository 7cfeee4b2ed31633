//! Every combination of some lists of settings.

use std::collections::HashMap;
use std::hash::Hash;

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

/// For each combination, the first that differs from it only in settings that do not matter, and so has the same runs.
pub fn originals<'a>(combinations: impl IntoIterator<Item = &'a Settings>) -> Vec<usize> {
    firsts(combinations.into_iter().map(|settings| written(settings, |field| field.matters(settings))))
}

/// The combinations of each line of a figure. Along a line only the setting `against` varies, and no two lines have
/// the same runs.
pub fn lines(combinations: &[Settings], against: Option<&Field>) -> Vec<Vec<usize>> {
    let mut lines = vec![Vec::new(); combinations.len()];
    let leaders = firsts(combinations.iter().map(|settings| written(settings, |field| Some(field) != against)));
    leaders.into_iter().enumerate().for_each(|(index, leader)| lines[leader].push(index));
    lines.retain(|line| !line.is_empty());
    let originals = originals(combinations);
    let same = firsts(lines.iter().map(|line| Vec::from_iter(line.iter().map(|&index| originals[index]))));
    lines.into_iter().enumerate().filter(|&(index, _)| same[index] == index).map(|(_, line)| line).collect()
}

fn written(settings: &Settings, counts: impl Fn(&Field) -> bool) -> Vec<Option<String>> {
    Field::ALL.iter().map(|field| counts(field).then(|| (field.get)(settings).to_string())).collect()
}

/// For each key, where it first occurs.
fn firsts<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut seen = HashMap::new();
    keys.enumerate().map(|(index, key)| *seen.entry(key).or_insert(index)).collect()
}
