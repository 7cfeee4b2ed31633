//! A finding, its remedies, and the measures by which they are judged.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Change;
use crate::grid::Place;
use crate::learn::Settings;
use crate::mdp::State;
use crate::words::counted;
use crate::world::World;

/// Something that the user should know. In its evidence and advice, a name in backticks is one of the level file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// A name for scripts, which stays the same.
    pub code: String,
    /// What is the matter, in one sentence.
    pub claim: String,
    /// The numbers that show it.
    pub evidence: String,
    /// Changes that were tried and helped, the best first (one or two).
    pub remedies: Vec<Remedy>,
    /// What to do where no change can be tried (open a way through walls), or what was tried in vain. May be empty.
    pub advice: String,
    /// The states concerned.
    pub states: Vec<State>,
    /// The cells concerned that are no state, because the agent never gets there.
    pub places: Vec<Place>,
}

/// A change that was tried and helped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remedy {
    /// What to change.
    pub change: Change,
    /// What came of trying it, as a sentence with numbers.
    pub result: String,
}

impl Finding {
    pub(super) fn new(code: &str, claim: String, evidence: String, states: Vec<State>) -> Self {
        Self {
            code: code.into(),
            claim,
            evidence,
            remedies: Vec::new(),
            advice: String::new(),
            states,
            places: Vec::new(),
        }
    }

    pub(super) fn advising(self, advice: &str) -> Self {
        Self { advice: advice.into(), ..self }
    }

    /// The claim, the evidence, the remedies and the advice as one paragraph.
    pub fn message(&self) -> String {
        let remedies: String =
            self.remedies.iter().map(|it| format!("{}. {} ", it.change.label(), it.result)).collect();
        format!("{} {} {remedies}{}", self.claim, self.evidence, self.advice).trim_end().into()
    }
}

/// So many states, which are called cells where they are no more than that.
pub(super) fn counted_states(world: &World, states: usize) -> String {
    counted(states as u64, if world.as_grid().is_some_and(|grid| !grid.has_facts()) { "cell" } else { "state" })
}

/// Whether `value` falls short of `best` by more than a twentieth.
pub(super) fn falls_short(value: f64, best: f64) -> bool {
    best.is_finite() && (value.is_nan() || value < best - 0.05 * best.abs())
}

/// Whether going from `before` to `after` makes up a third of the way to `best`.
pub(super) fn makes_up_enough(before: f64, after: f64, best: f64) -> bool {
    if before.is_finite() { after > before && after - before >= (best - before) / 3.0 } else { after.is_finite() }
}

/// The advice of a finding for which no remedy was found.
pub(super) fn in_vain(verdict: &str, tried: &[String]) -> String {
    match tried {
        [] => "No change could be tried: that would be too much work here.".into(),
        _ => format!("These changes were tried, and {verdict}: {}.", tried.join("; ")),
    }
}

/// A finding whose remedies are still to be tried.
pub(super) struct PendingFinding {
    pub finding: Finding,
    /// Each series changes one thing by more and more. Its first change that removes the finding is offered.
    pub series: Vec<Vec<Change>>,
}

impl From<Finding> for PendingFinding {
    fn from(finding: Finding) -> Self {
        Self { finding, series: Vec::new() }
    }
}

/// Keeps the first two remedies of each finding that move no number the opposite way from an earlier remedy.
pub(super) fn reconcile(findings: &mut [Finding], settings: &Settings, world: &World) {
    let mut made: Vec<(String, Ordering)> = Vec::new();
    for finding in findings {
        for remedy in std::mem::take(&mut finding.remedies) {
            let moves = remedy.change.moves(settings, world);
            let conflicts = moves.iter().any(|(name, direction)| made.contains(&(name.clone(), direction.reverse())));
            if finding.remedies.len() < 2 && !conflicts {
                made.extend(moves);
                finding.remedies.push(remedy);
            }
        }
    }
}
