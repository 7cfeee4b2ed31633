//! A state's facts, as files write them. Neither form depends on how the states are numbered.

use serde::Serialize;

use super::Facts;

/// Facts as a JSON object.
#[derive(Serialize)]
pub(crate) struct FactsEntry {
    items: Vec<String>,
    used: Vec<[usize; 2]>,
    /// Their stop, or `aboard`.
    #[serde(skip_serializing_if = "Option::is_none")]
    passenger: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    destination: Option<String>,
}

impl From<Facts> for FactsEntry {
    fn from(facts: Facts) -> Self {
        let mut entry = Self {
            items: facts.items.iter().map(ToString::to_string).collect(),
            used: facts.used.iter().map(|cell| [cell.row, cell.col]).collect(),
            passenger: facts.passenger.map(|ride| ride.at.map_or("aboard".into(), String::from)),
            destination: facts.passenger.map(|ride| ride.destination.into()),
        };
        entry.items.sort();
        entry.used.sort();
        entry
    }
}

impl FactsEntry {
    /// The same as one field of a table: `items=gem+key used=0:3+2:1 passenger=R destination=G`, or `none`.
    pub fn text(&self) -> String {
        let names = |names: &[String]| names.iter().map(|name| escaped(name)).collect::<Vec<_>>();
        let parts = [
            ("items", names(&self.items)),
            ("used", self.used.iter().map(|[row, col]| format!("{row}:{col}")).collect()),
            ("passenger", names(self.passenger.as_slice())),
            ("destination", names(self.destination.as_slice())),
        ];
        let present = parts.iter().filter(|(_, values)| !values.is_empty());
        let parts: Vec<_> = present.map(|(key, values)| format!("{key}={}", values.join("+"))).collect();
        if parts.is_empty() { "none".into() } else { parts.join(" ") }
    }
}

/// A name with its punctuation escaped as in a URL, so that no part of it is taken for a separator or a formula.
fn escaped(name: &str) -> String {
    let escape = |symbol: char| match symbol.is_alphanumeric() || "-_".contains(symbol) {
        true => symbol.to_string(),
        false => symbol.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
    };
    name.chars().map(escape).collect()
}
