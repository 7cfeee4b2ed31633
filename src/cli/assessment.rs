//! The exact figures and the findings, as the terminal shows them.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::flags::ExactFlags;
use super::terminal;
use crate::findings::{Assessment, Finding, Remedy};
use crate::learn::Learner;
use crate::run::Run;
use crate::solve::Success;
use crate::words::{capitalised, number, printable};

/// Assesses a run, and notes what was too much work.
pub(super) fn of(run: &Run, exact: ExactFlags, interrupted: Arc<AtomicBool>) -> Assessment {
    let mut assessment = Assessment::default();
    let budget = &mut exact.budget(run.world().states()).until(interrupted.clone());
    if assessment.fill(run, budget).is_err() {
        let what = match assessment {
            Assessment { optimal_value: None, .. } => "the exact figures",
            Assessment { findings: None, .. } => "the findings",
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

pub(super) fn write_text(run: &Run, assessment: &Assessment, out: &mut dyn Write) -> io::Result<()> {
    if let (Some(best), Some(grade)) = (assessment.optimal_value, assessment.grade) {
        let endless = if grade.may_never_end { "; it may never end" } else { "" };
        let looks_best = best.is_finite() && !assessment.is_optimal && number(grade.value) == number(best);
        let (value, best) = (number(grade.value), number(best));
        let caveat = if looks_best { "; not optimal, though these digits agree" } else { "" };
        let name = capitalised(run.learner().about().estimates.policy_name()) + ":";
        writeln!(out, "{name:16}exact value {value}, best possible {best}{caveat}{endless}")?;
    }
    if let Some(success) = assessment.success.filter(Success::is_possible) {
        writeln!(out, "Its success:    {}", success.describe())?;
    }
    if let Some(findings) = assessment.findings.as_ref().filter(|findings| !findings.is_empty()) {
        writeln!(out, "\nFindings:")?;
        write_findings(out, findings)?;
    }
    Ok(())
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
