//! A string of a lesson's file, which knows its place, and what can be wrong with a piece of it.

use std::ops::Range;

use crate::level::problem::{Problem, excerpt};
use crate::solve::Exhausted;
use crate::words::nearest;

#[derive(Clone, Debug)]
pub(super) struct Written {
    pub text: String,
    /// Of the string with its quotes.
    span: Range<usize>,
    /// Where its first character stands, unless escapes have put its characters out of step with the file's.
    start: Option<usize>,
}

/// A mistake that does not yet know where it stands.
#[derive(Debug)]
pub(super) struct Fault {
    message: String,
    help: String,
}

impl Written {
    pub fn new(text: &str, span: Range<usize>, file: &str) -> Self {
        let start = file[span.clone()].find(text).map(|quote| span.start + quote);
        Self { text: text.into(), span, start }
    }

    /// Some of its bytes.
    pub fn part(&self, bytes: Range<usize>) -> Self {
        let start = self.start.map(|start| start + bytes.start);
        let span = start.map_or(self.span.clone(), |start| start..start + bytes.len());
        Self { text: self.text[bytes].into(), span, start }
    }

    /// A fault, as a problem of the whole string.
    pub fn blame(&self, fault: impl Into<Fault>) -> Problem {
        fault.into().at(self.span.clone())
    }
}

impl Fault {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }

    /// A word that is none of the choices. `kind` is what one of them is called.
    pub fn unknown<'a>(kind: &str, word: &str, choices: impl Iterator<Item = &'a str> + Clone) -> Self {
        let help = match nearest(word, choices.clone()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("write one of {}", Vec::from_iter(choices).join(", ")),
        };
        Self::new(format!("unknown {kind} `{}`", excerpt(word)), help)
    }

    pub fn at(self, span: Range<usize>) -> Problem {
        Problem::new(span, self.message).help(self.help)
    }
}

impl From<Exhausted> for Fault {
    fn from(_: Exhausted) -> Self {
        Self::new(
            "the lesson asks for too much work",
            "all its pages together may make about 20 million updates: use fewer episodes or seeds, or a smaller level",
        )
    }
}

/// What a word stands for in a table.
pub(super) fn look_up<T: Copy>(kind: &str, word: &str, table: &[(&str, T)]) -> Result<T, Fault> {
    let entry = table.iter().find(|entry| entry.0 == word);
    entry.map(|entry| entry.1).ok_or_else(|| Fault::unknown(kind, word, table.iter().map(|entry| entry.0)))
}
