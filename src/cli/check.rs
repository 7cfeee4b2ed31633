//! `qgrid check`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::assessment::write_findings;
use super::failure::Failure;
use super::opened::{ActionsFlag, Opened};
use super::terminal;
use crate::export::findings::FindingEntry;
use crate::export::json;
use crate::findings::{self, Finding};
use crate::solve::Budget;
use crate::words::{counted, printable};

/// Validate levels, and say what will surprise
#[derive(clap::Args)]
#[command(after_help = "Example:\n  qgrid check homework/*.ron")]
pub(super) struct Check {
    /// Files or built-in names
    #[arg(required = true, value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    #[command(flatten)]
    actions: ActionsFlag,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, serde::Serialize)]
struct Report {
    findings: Vec<FindingEntry>,
    errors: Vec<ErrorEntry>,
}

#[derive(serde::Serialize)]
struct ErrorEntry {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    message: String,
}

fn examine(path: &Path, actions: &ActionsFlag) -> Result<Vec<Finding>, Failure> {
    let Opened { level, world, .. } = actions.open(path)?;
    Ok(findings::before_any_run(&world, &level.settings, &mut Budget::unlimited())?)
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let results: Vec<_> =
            terminal::spin("checking", || self.levels.par_iter().map(|path| examine(path, &self.actions)).collect());
        let mut report = Report::default();
        for (path, result) in self.levels.iter().zip(results) {
            let file = path.to_string_lossy().into_owned();
            match result {
                Ok(findings) if self.json => report.findings.extend(FindingEntry::all(&file, &findings)),
                Ok(findings) => terminal::print(|out| {
                    let verdict =
                        if findings.is_empty() { "ok".into() } else { counted(findings.len() as u64, "finding") };
                    writeln!(out, "{}: {verdict}", printable(&file))?;
                    write_findings(out, &findings)
                })?,
                Err(Failure::Level(error)) => {
                    terminal::tell(&error);
                    let (line, column) = error.place.unzip();
                    report.errors.push(ErrorEntry { file, line, column, message: error.message });
                }
                Err(other) => return Err(other),
            }
        }
        if self.json {
            terminal::print(|out| json::write(&report, out))?;
        }
        match report.errors.len() {
            0 => Ok(()),
            bad => Err(Failure::Work(format!("{} could not be read", counted(bad as u64, "level")))),
        }
    }
}
