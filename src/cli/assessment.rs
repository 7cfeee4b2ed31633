//! The exact figures and the findings, as the terminal shows them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::flags::ExactFlags;
use super::terminal;
use crate::findings::{self, Examined, Finding, Remedy};
use crate::learn::{Learner, Value};
use crate::run::Run;
use crate::solve::{Budget, Exhausted, Grade, Success, Values};
use crate::words::{capitalised, number, printable};

/// The exact figures of a run, as far as the budget went.
#[derive(Default)]
pub(super) struct Assessment {
    pub optimal_value: Option<f64>,
    pub grade: Option<Grade>,
    pub success: Option<Success>,
    pub findings: Option<Vec<Finding>>,
    /// The exact V that the algorithm estimates, if it estimates one.
    pub own_values: Option<Values>,
    is_optimal: bool,
    policy_name: &'static str,
}

impl Assessment {
    /// Assesses a run, and notes what was too much work.
    pub fn of(run: &Run, exact: ExactFlags, interrupted: Arc<AtomicBool>) -> Self {
        let mut assessment = Self { policy_name: run.learner().about().estimates.policy_name(), ..Self::default() };
        let budget = &mut exact.budget(run.world().states()).until(interrupted.clone());
        if assessment.fill(run, budget).is_err() {
            let what = match assessment {
                Self { optimal_value: None, .. } => "the exact figures",
                Self { findings: None, .. } => "the findings",
                _ => "the findings about the level",
            };
            if interrupted.load(Ordering::Relaxed) {
                terminal::tell(&format!("note: interrupted, so {what} are left out"));
            } else {
                exact.note_left_out(what);
            }
        } else if assessment.success.is_none() {
            terminal::tell(&"note: the chances of success would take long with this step limit, and are left out");
        }
        assessment
    }

    fn fill(&mut self, run: &Run, budget: &mut Budget) -> Result<(), Exhausted> {
        // The grade must not be lost to the findings' trials, so it has a budget of its own.
        let mut for_grade = budget.clone();
        let Examined { solution, findings: of_level } = findings::examine(run.world(), run.settings(), budget)?;
        let grade = run.grade(&mut for_grade)?;
        (self.optimal_value, self.grade) = (Some(solution.values.start()), Some(grade));
        self.own_values = run.own_values(&mut for_grade);
        self.is_optimal = solution.is_optimal(&run.policy());
        let step_limit = run.settings().step_limit(run.world().places());
        self.success = Success::of(&run.policy(), &solution, step_limit, &mut for_grade).ok();
        let of_run = findings::of_finished_run(&solution, run, grade, budget)?;
        let findings = [of_level.as_deref().unwrap_or_default(), &of_run].concat();
        // An empty list would say that all is well.
        self.findings = Some(findings).filter(|findings| of_level.is_some() || !findings.is_empty());
        of_level.map(drop).ok_or(Exhausted)
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        if let (Some(best), Some(grade)) = (self.optimal_value, self.grade) {
            let endless = if grade.may_never_end { "; it may never end" } else { "" };
            let looks_best = best.is_finite() && !self.is_optimal && number(grade.value) == number(best);
            let (value, best) = (number(grade.value), number(best));
            let caveat = if looks_best { "; not optimal, though these digits agree" } else { "" };
            let name = capitalised(self.policy_name) + ":";
            writeln!(out, "{name:16}exact value {value}, best possible {best}{caveat}{endless}")?;
        }
        if let Some(success) = self.success.filter(Success::is_possible) {
            writeln!(out, "Its success:    {}", success.describe())?;
        }
        if let Some(findings) = self.findings.as_ref().filter(|findings| !findings.is_empty()) {
            writeln!(out, "\nFindings:")?;
            write_findings(out, findings)?;
        }
        Ok(())
    }
}

pub(super) fn write_findings(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    for finding in findings {
        writeln!(out, "  * {} [{}]\n    {}", finding.claim, finding.code, finding.evidence)?;
        for Remedy { change, result } in &finding.remedies {
            let flags = Some(change.flags().join(" ")).filter(|flags| !flags.is_empty());
            let flags = flags.map_or(String::new(), |flags| format!("{flags}, or "));
            writeln!(out, "    - {}. {result}", change.label())?;
            writeln!(out, "      {flags}in the file: {}", printable(&change.file_text()))?;
        }
        if !finding.advice.is_empty() {
            writeln!(out, "    {}", finding.advice)?;
        }
    }
    Ok(())
}

/// A finding as JSON.
#[derive(serde::Serialize)]
pub(super) struct FindingEntry {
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
