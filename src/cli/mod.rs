//! The commands.

mod answer;
mod assessment;
mod check;
mod compare;
mod failure;
mod flags;
mod grade;
mod lessons;
mod levels;
mod maps;
mod opened;
mod picture;
mod plan;
mod policy;
mod signals;
mod solve;
mod task;
mod terminal;
mod train;
mod window;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use self::failure::Failure;
use crate::level::Source;
use crate::words::nearest;

const EXAMPLES: &str = "\
Examples:
  qgrid                          watch an agent learn the classic level
  qgrid --lesson first-update    take the first lesson; `qgrid lessons` lists them
  qgrid cliff --algorithm sarsa  another level, with another algorithm
  qgrid new my.ron               write a level to edit; `qgrid my.ron` then follows each save
  qgrid train windy              train in the terminal
  qgrid solve frozen-lake        print the exact answer
  qgrid compare cliff --algorithm q-learning,sarsa --plot cliff.svg";

/// A debugger for reinforcement learning. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "qgrid", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Window,
}

#[derive(Subcommand)]
enum Command {
    Train(train::Train),
    Solve(solve::Solve),
    Plan(plan::Plan),
    Grade(grade::Grade),
    Check(check::Check),
    Compare(compare::Compare),
    /// List the built-in levels
    Levels,
    Lessons(lessons::Lessons),
    New(levels::New),
}

/// Runs the command that the program was started with.
pub fn main() -> ExitCode {
    // Windows shells leave it to the program to expand `*.ron`.
    ExitCode::from(run(&Vec::from_iter(wild::args_os())))
}

/// Runs a command line, whose first word is the program's name, and gives its exit status. It takes over the signals
/// of the process, so the process should do nothing else.
pub fn run(words: &[OsString]) -> u8 {
    let arguments = Arguments::try_parse_from(words).unwrap_or_else(|error| with_advice(error, words).exit());
    let done = match arguments.command {
        None => arguments.window.run(),
        Some(Command::Train(train)) => train.run(),
        Some(Command::Solve(solve)) => solve.run(),
        Some(Command::Plan(plan)) => plan.run(),
        Some(Command::Grade(grade)) => grade.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Compare(compare)) => compare.run(),
        Some(Command::Levels) => levels::list(),
        Some(Command::Lessons(lessons)) => lessons.run(),
        Some(Command::New(new)) => new.run(),
    };
    let Err(failure) = done else { return 0 };
    terminal::tell(&failure);
    match failure {
        Failure::Usage(_) => 2,
        Failure::Interrupted => signals::STOPPED,
        _ => 1,
    }
}

/// A mistyped command is taken for a level, so clap can only complain of what follows it.
fn with_advice(error: clap::Error, words: &[OsString]) -> clap::Error {
    let (mut program, first) = (Arguments::command(), words.get(1).cloned().unwrap_or_default());
    let is_unexpected = matches!(error.kind(), ErrorKind::ArgumentConflict | ErrorKind::UnknownArgument);
    match nearest(&first.to_string_lossy(), program.get_subcommands().map(clap::Command::get_name)) {
        Some(meant) if is_unexpected && first != meant && Source::find(first.as_ref()).is_err() => {
            let message = format!("there is no such command; did you mean `{meant}`?");
            program.error(error.kind(), message)
        }
        _ => error,
    }
}
