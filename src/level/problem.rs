//! Errors in the style of a compiler's: the place, the line, the cause, and what to write.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};

use crate::words::printable;

/// Why a level could not be read. It displays as a full report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError {
    /// The line and the column, from 1, if the error has a place.
    pub place: Option<(usize, usize)>,
    /// The cause.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Whether the cause is a field or a name that this release does not have.
    pub(crate) is_unknown_name: bool,
    report: String,
}

impl std::error::Error for LevelError {}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl LevelError {
    /// An error about a file as a whole.
    pub(crate) fn placeless(message: impl AsRef<str>, help: Option<String>) -> Self {
        let (message, help) = (printable(message.as_ref()), help.as_deref().map(printable));
        let report =
            help.iter().fold(format!("error: {message}"), |report, help| format!("{report}\n  = help: {help}"));
        Self { place: None, message, help, is_unknown_name: false, report }
    }
}

/// An error at some bytes of a text.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub span: Range<usize>,
    message: String,
    help: Option<String>,
    is_unknown_name: bool,
}

impl Problem {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: None, is_unknown_name: false }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn of_unknown_name(self) -> Self {
        Self { is_unknown_name: true, ..self }
    }

    /// The same problem, of a text that begins so many bytes into another.
    pub fn shifted(self, by: usize) -> Self {
        Self { span: self.span.start + by..self.span.end + by, ..self }
    }

    pub fn in_file(self, file: &str, text: &str) -> LevelError {
        let start = text.floor_char_boundary(self.span.start.min(text.trim_end().len()));
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |newline| start + newline);
        let end = text.floor_char_boundary(self.span.end.clamp(start, line_end).min(start + 60));
        let place = (text[..start].matches('\n').count() + 1, text[line_start..start].chars().count() + 1);
        let (message, help) = (printable(&self.message), self.help.as_deref().map(printable));

        let quoted = Snippet::source(&text[line_start..text.floor_char_boundary(line_end.min(end + 200))])
            .line_start(place.0)
            .path(printable(file))
            .annotation(AnnotationKind::Primary.span(start - line_start..end - line_start));
        let group = Group::with_title(annotate_snippets::Level::ERROR.primary_title(&message))
            .element(quoted)
            .elements(help.as_ref().map(|help| annotate_snippets::Level::HELP.message(help)));
        let report = Renderer::plain().term_width(100).render(&[group]);
        let report = report.lines().map(printable).collect::<Vec<_>>().join("\n");
        LevelError { place: Some(place), message, help, is_unknown_name: self.is_unknown_name, report }
    }
}

/// A piece of the user's text, short enough to quote.
pub(crate) fn excerpt(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let kept: String = line.chars().take(30).collect();
    if kept.len() < text.len() { kept + "…" } else { kept }
}
