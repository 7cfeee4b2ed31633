//! `qgrid grade`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::failure::{Attempts, Failure};
use super::task::{Task, TaskFlags};
use super::{flags, signals, terminal};
use crate::export::{json, marks};
use crate::files::Output;
use crate::grading::{AnswerKey, OtherOrder, ReadError, Score, Submission};
use crate::solve::{Budget, Exhausted};
use crate::words::{counted, number, percent, printable};
use crate::world::World;

/// Score policies and Q-tables against the exact answer
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  qgrid grade cliff mine.csv\n  \
                        qgrid grade frozen-lake class/*.npy --actions left,down,right,up --csv marks.csv")]
pub(super) struct Grade {
    #[command(flatten)]
    task: TaskFlags,
    /// Q-tables or policies: .npy, CSV, or text grids of arrows
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The steps that an episode has to succeed in, in place of the level's
    #[arg(long, value_name = "N", value_parser = flags::count::<1, { u64::MAX }>)]
    max_steps: Option<u64>,
    /// Write a row for each file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A file's name, and what came of it.
type Marked = (String, Result<Score, ReadError>);

#[derive(serde::Serialize)]
struct Report<'a> {
    gamma: f64,
    max_steps: u64,
    optimal_value: f64,
    optimal_success: Option<f64>,
    grades: Vec<GradeEntry<'a>>,
    errors: Vec<ErrorEntry<'a>>,
}

#[derive(serde::Serialize)]
struct GradeEntry<'a> {
    file: &'a str,
    value: f64,
    optimal_value: f64,
    success: Option<f64>,
    optimal: bool,
    may_never_end: bool,
    wrong_cells: Vec<[usize; 2]>,
    largest_error: Option<f64>,
    other_order: Option<&'a OtherOrder>,
}

#[derive(serde::Serialize)]
struct ErrorEntry<'a> {
    file: &'a str,
    message: String,
}

impl Grade {
    pub fn run(self) -> Result<(), Failure> {
        signals::quit_on_any();
        let Task { source, name, world, gamma, step_limit } = self.task.open()?;
        let (world, step_limit) = (&world, self.max_steps.unwrap_or(step_limit));
        let keep: Vec<&Path> = self.files.iter().map(PathBuf::as_path).chain(source.path()).collect();
        let csv = self.csv.as_ref().map(|path| Output::for_results(path, &keep)).transpose()?;

        let key = terminal::spin("solving", || AnswerKey::new(world, gamma, step_limit, &mut Budget::unlimited()))?;
        let marked = self.mark(world, &key)?;
        let report = Report::new(world, &key, &marked);
        for ErrorEntry { file, message } in &report.errors {
            terminal::tell(&format!("error: {}: {message}", printable(file)));
        }
        if report.grades.iter().any(|grade| grade.success.is_none()) {
            terminal::tell(&"note: some chances of success would take long, and are left out; lower --max-steps");
        }

        let mut attempts = Attempts::default();
        attempts.write(csv, |out| marks::write(world, &key, &marked, out));
        attempts.note(terminal::print(|out| match self.json {
            true => json::write(&report, out),
            false => report.write_text(&name, out),
        }));
        if !report.errors.is_empty() {
            let (bad, all) = (report.errors.len(), counted(marked.len() as u64, "file"));
            attempts.note(Err(Failure::Work(format!("{bad} of {all} could not be graded"))));
        }
        attempts.outcome()
    }

    fn mark(&self, world: &World, key: &AnswerKey) -> Result<Vec<Marked>, Exhausted> {
        let bar = terminal::Bar::new(self.files.len() as u64, "files");
        let mark = |path: &PathBuf| {
            let score = match Submission::open(world, path) {
                Ok(submission) => Ok(key.score(&submission, &mut Budget::unlimited())?),
                Err(error) => Err(error),
            };
            bar.advance(1);
            Ok((path.to_string_lossy().into_owned(), score))
        };
        let marked = self.files.par_iter().map(mark).collect();
        bar.finish();
        marked
    }
}

impl<'a> Report<'a> {
    fn new(world: &World, key: &AnswerKey, marked: &'a [Marked]) -> Self {
        let (optimal_value, mut grades, mut errors) = (key.optimal_value(), Vec::new(), Vec::new());
        for (file, outcome) in marked {
            match outcome {
                Err(error) => errors.push(ErrorEntry { file, message: error.to_string() }),
                Ok(score) => grades.push(GradeEntry {
                    file,
                    value: score.grade.value,
                    optimal_value,
                    success: score.success,
                    optimal: score.is_optimal,
                    may_never_end: score.grade.may_never_end,
                    wrong_cells: score.wrong_cells(world).iter().map(|cell| [cell.row, cell.col]).collect(),
                    largest_error: score.largest_error,
                    other_order: score.other_order.as_ref(),
                }),
            }
        }
        Self {
            gamma: key.gamma(),
            max_steps: key.step_limit,
            optimal_value,
            optimal_success: key.success,
            grades,
            errors,
        }
    }

    fn write_text(&self, name: &str, out: &mut dyn Write) -> io::Result<()> {
        if self.grades.is_empty() {
            return Ok(());
        }
        let (best, steps) = (number(self.optimal_value), counted(self.max_steps, "step"));
        let success = self.optimal_success.map(|it| format!(", with success {} within {steps}", percent(it)));
        let success = success.unwrap_or_default();
        writeln!(out, "{name} at γ {}: the best policy is worth {best}{success}\n", self.gamma)?;

        let header = ["file", "value", "success", "wrong cells", "largest error", ""].map(String::from).to_vec();
        let rows: Vec<_> = [header].into_iter().chain(self.grades.iter().map(GradeEntry::row)).collect();
        terminal::table(out, &rows)?;
        for grade in &self.grades {
            if let Some(order) = grade.other_order {
                let (file, hint, actions) = (printable(grade.file), order.describe(), &order.actions);
                writeln!(out, "\n{file} {hint}.\nTo grade it so, add --actions {actions}")?;
            }
        }
        Ok(())
    }
}

impl GradeEntry<'_> {
    fn row(&self) -> Vec<String> {
        const MOST_LISTED: usize = 3;
        let wrong = match self.wrong_cells.len() {
            1..=MOST_LISTED => {
                let cells = Vec::from_iter(self.wrong_cells.iter().map(|[row, col]| format!("({row}, {col})")));
                format!("{}: {}", cells.len(), cells.join(" "))
            }
            cells => cells.to_string(),
        };
        let verdict = match self {
            Self { optimal: true, .. } if self.wrong_cells.is_empty() => "optimal",
            Self { optimal: true, .. } => "optimal from the start",
            Self { other_order: Some(_), .. } => "another order of actions?",
            Self { may_never_end: true, .. } => "may never end",
            _ => "",
        };
        let (success, error) =
            (self.success.map_or("–".into(), percent), self.largest_error.map_or("–".into(), number));
        vec![printable(self.file), number(self.value), success, wrong, error, verdict.into()]
    }
}
