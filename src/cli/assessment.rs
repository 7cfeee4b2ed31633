//! The exact figures and the findings, as the terminal shows them.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::flags::ExactFlags;
use crate::findings::{self, Finding};
use crate::run::Run;
use crate::solve::{self, Budget, Exhausted, Grade};
use crate::words::number;

/// The exact figures of a run, as far as the budget went.
#[derive(Default)]
pub(super) struct Assessment {
    pub optimal_value: Option<f64>,
    pub grade: Option<Grade>,
    pub findings: Option<Vec<Finding>>,
}

impl Assessment {
    /// Assesses a run, and notes what was too much work.
    pub fn of(run: &Run, exact: ExactFlags, interrupted: Arc<AtomicBool>) -> Self {
        let mut assessment = Self::default();
        if assessment.fill(run, &mut exact.budget(run.world().cells()).until(interrupted)).is_err() {
            exact.note_left_out(if assessment.optimal_value.is_some() { "the findings" } else { "the exact figures" });
        }
        assessment
    }

    fn fill(&mut self, run: &Run, budget: &mut Budget) -> Result<(), Exhausted> {
        let (world, settings) = (run.world(), run.settings());
        let solution = solve::solve(world, settings.gamma, budget)?;
        let grade = solve::grade(world, settings.gamma, run.q().greedy_policy(), budget)?;
        (self.optimal_value, self.grade) = (Some(solution.values.start()), Some(grade));
        let of_level = findings::of_level(&solution, settings, budget)?;
        let of_run = findings::of_run(&solution, settings, run.q(), run.progress(), grade, budget)?;
        self.findings = Some([of_level, of_run].concat());
        Ok(())
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        if let (Some(best), Some(grade)) = (self.optimal_value, self.grade) {
            let endless = if grade.may_never_end { "; it may never end" } else { "" };
            writeln!(
                out,
                "Greedy policy:  exact value {}, best possible {}{endless}",
                number(grade.value),
                number(best)
            )?;
        }
        if let Some(findings) = self.findings.as_ref().filter(|findings| !findings.is_empty()) {
            writeln!(out, "\nFindings:")?;
            write_findings(out, findings)?;
        }
        Ok(())
    }
}

pub(super) fn write_findings(out: &mut dyn Write, findings: &[Finding]) -> io::Result<()> {
    findings
        .iter()
        .try_for_each(|it| writeln!(out, "  * {} [{}]\n    {}\n    {}", it.claim, it.code, it.evidence, it.remedy))
}

/// A finding as JSON.
#[derive(serde::Serialize)]
pub(super) struct FindingEntry {
    file: String,
    code: &'static str,
    message: String,
}

impl FindingEntry {
    pub fn all(file: &str, findings: &[Finding]) -> Vec<Self> {
        findings
            .iter()
            .map(|finding| Self { file: file.into(), code: finding.code, message: finding.message() })
            .collect()
    }
}
