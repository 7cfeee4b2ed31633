//! `qgrid lessons`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::failure::Failure;
use super::terminal;
use crate::lesson::{LessonFile, Played, builtin};
use crate::solve::Budget;
use crate::words::counted;

/// List the built-in lessons, or print one with its answers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  qgrid lessons\n  qgrid lessons cliff\n  qgrid lessons cliff --source > mine.ron")]
pub(super) struct Lessons {
    /// A lesson's file, or a built-in name
    lesson: Option<PathBuf>,
    /// Print the lesson's file instead, to begin one of your own from
    #[arg(long, requires = "lesson")]
    source: bool,
}

impl Lessons {
    pub fn run(self) -> Result<(), Failure> {
        let Some(path) = self.lesson else { return list() };
        let file = LessonFile::find(&path)?;
        match self.source {
            true => Ok(terminal::print(|out| write!(out, "{}", file.text))?),
            false => print(&played(&file)?),
        }
    }
}

fn list() -> Result<(), Failure> {
    let row = |it: &builtin::BuiltIn| vec![it.name.into(), counted(it.pages as u64, "page"), it.title.clone()];
    let rows: Vec<_> = builtin::ALL.iter().map(row).collect();
    Ok(terminal::print(|out| terminal::table(out, &rows))?)
}

pub(super) fn played(file: &LessonFile) -> Result<Played, Failure> {
    match file.play(&mut Budget::unlimited()) {
        (played, errors) if errors.is_empty() => Ok(played),
        (_, errors) => Err(Failure::Several(errors.into_iter().map(Failure::Level).collect())),
    }
}

pub(super) fn print(played: &Played) -> Result<(), Failure> {
    Ok(terminal::print(|out| write_pages(out, played))?)
}

fn write_pages(out: &mut dyn Write, played: &Played) -> io::Result<()> {
    writeln!(out, "{}", played.title)?;
    for (page, number) in played.pages.iter().zip(1..) {
        writeln!(out, "\n{number}. {}", page.text)?;
        if let Some(question) = &page.question {
            writeln!(out, "   Answer: {}", question.answer)?;
        }
    }
    Ok(())
}
