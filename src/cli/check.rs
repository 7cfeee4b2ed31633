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
use crate::lesson::LessonFile;
use crate::level::LevelError;
use crate::solve::Budget;
use crate::words::{counted, listed, printable};

/// Validate levels, and say what will surprise; or test the claims of lessons
#[derive(clap::Args)]
#[command(after_help = "Example:\n  qgrid check homework/*.ron")]
pub(super) struct Check {
    /// Files of levels or lessons, or names of built-in levels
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

enum Checked {
    Level(Vec<Finding>),
    /// How many claims it makes, and its mistakes and false claims.
    Lesson(usize, Vec<LevelError>),
}

fn examine(path: &Path, actions: &ActionsFlag) -> Result<Checked, Failure> {
    // A pipe could be read only once, so it is taken for a level.
    if let Some(file) = path.is_file().then(|| LessonFile::find(path).ok()).flatten().filter(LessonFile::is_meant) {
        let (played, errors) = file.play(&mut Budget::unlimited());
        return Ok(Checked::Lesson(played.claims, errors));
    }
    let Opened { level, world, .. } = actions.open(path)?;
    Ok(Checked::Level(findings::before_any_run(&world, &level.settings, &mut Budget::unlimited())?))
}

impl Report {
    fn tell(&mut self, file: &str, error: LevelError) {
        terminal::tell(&error);
        let (line, column) = error.place.unzip();
        self.errors.push(ErrorEntry { file: file.into(), line, column, message: error.message });
    }
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let results: Vec<_> =
            terminal::spin("checking", || self.levels.par_iter().map(|path| examine(path, &self.actions)).collect());
        let (mut report, mut bad_levels, mut bad_lessons) = (Report::default(), 0, 0);
        for (path, result) in self.levels.iter().zip(results) {
            let file = path.to_string_lossy().into_owned();
            match result {
                Ok(Checked::Level(findings)) if self.json => {
                    report.findings.extend(FindingEntry::all(&file, &findings))
                }
                Ok(Checked::Level(findings)) => terminal::print(|out| {
                    let verdict =
                        if findings.is_empty() { "ok".into() } else { counted(findings.len() as u64, "finding") };
                    writeln!(out, "{}: {verdict}", printable(&file))?;
                    write_findings(out, &findings)
                })?,
                Ok(Checked::Lesson(_, errors)) if !errors.is_empty() => {
                    bad_lessons += 1;
                    errors.into_iter().for_each(|error| report.tell(&file, error));
                }
                Ok(Checked::Lesson(..)) if self.json => {}
                Ok(Checked::Lesson(claims, _)) => terminal::print(|out| {
                    writeln!(out, "{}: ok, {} checked", printable(&file), counted(claims as u64, "claim"))
                })?,
                Err(Failure::Level(error)) => {
                    bad_levels += 1;
                    report.tell(&file, error);
                }
                Err(other) => return Err(other),
            }
        }
        if self.json {
            terminal::print(|out| json::write(&report, out))?;
        }
        let levels = (bad_levels > 0).then(|| format!("{} could not be read", counted(bad_levels, "level")));
        let lessons = (bad_lessons > 0).then(|| format!("{} did not hold", counted(bad_lessons, "lesson")));
        match report.errors.is_empty() {
            true => Ok(()),
            false => Err(Failure::Work(listed(levels.into_iter().chain(lessons)))),
        }
    }
}
