//! Findings, as JSON.

use std::collections::BTreeMap;

use crate::findings::{Finding, Remedy};
use crate::learn::Value;

/// A finding as JSON.
#[derive(serde::Serialize)]
pub struct FindingEntry {
    file: String,
    code: String,
    message: String,
    remedies: Vec<RemedyEntry>,
}

#[derive(serde::Serialize)]
struct RemedyEntry {
    label: String,
    result: String,
    flags: Vec<String>,
    settings: BTreeMap<&'static str, Value>,
    /// By `step_reward`, `bump_reward` or a tile's character.
    rewards: BTreeMap<String, f64>,
}

impl FindingEntry {
    /// The findings about the level in a file.
    pub fn all(file: &str, findings: &[Finding]) -> Vec<Self> {
        let remedy = |Remedy { change, result }: &Remedy| RemedyEntry {
            label: change.label(),
            result: result.clone(),
            flags: change.flags(),
            settings: change.settings.0.iter().map(|(field, value)| (field.name, *value)).collect(),
            rewards: change.rewards().map(|(reward, amount)| (reward.name(), amount)).collect(),
        };
        let entry = |finding: &Finding| Self {
            file: file.into(),
            code: finding.code.clone(),
            message: finding.message(),
            remedies: finding.remedies.iter().map(remedy).collect(),
        };
        findings.iter().map(entry).collect()
    }
}
