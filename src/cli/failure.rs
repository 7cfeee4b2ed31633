//! How a command fails.

use std::io::{self, Write};

use super::signals;
use crate::files::{Output, WriteError};
use crate::level::{Flaw, LevelError};
use crate::run::saved::OpenError;

/// Why a command failed. It is reported once, here at the edge.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Level(#[from] LevelError),
    #[error("error: {0}")]
    Flaw(#[from] Flaw),
    #[error("error: {0}")]
    Write(#[from] WriteError),
    #[error("error: {0}")]
    Open(#[from] OpenError),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
    #[error("error: {0}")]
    Exhausted(#[from] crate::solve::Exhausted),
    #[error("error: {0}")]
    Work(String),
    #[error("error: {0}")]
    Usage(String),
    #[error("note: interrupted")]
    Interrupted,
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<Self>),
}

/// The failures of a command's outputs, kept until all have been attempted so that one cannot lose another.
#[derive(Default)]
pub(super) struct Attempts(Vec<Failure>);

impl Attempts {
    pub fn note(&mut self, result: Result<(), impl Into<Failure>>) {
        self.0.extend(result.err().map(Into::into));
    }

    /// Writes a file, if it was asked for.
    pub fn write(&mut self, file: Option<Output>, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.note(file.map_or(Ok(()), |file| file.finish(contents)));
    }

    /// How the command ends. A lost output matters more than a stop that the user asked for.
    pub fn outcome(self) -> Result<(), Failure> {
        match self.0.is_empty() {
            false => Err(Failure::Several(self.0)),
            true if signals::any_received() => Err(Failure::Interrupted),
            true => Ok(()),
        }
    }
}
