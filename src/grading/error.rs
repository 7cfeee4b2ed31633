//! Why a file could not be graded.

use crate::words::printable;

/// Why some bytes or numbers are no policy for a world. It names the place, and leaves the file's name to the caller.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

impl ReadError {
    pub(super) fn new(message: impl AsRef<str>) -> Self {
        Self(printable(message.as_ref()))
    }

    pub(super) fn on_line(line: usize, message: impl AsRef<str>) -> Self {
        Self::new(format!("line {line}: {}", message.as_ref()))
    }
}

/// A piece of a file, short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(30) {
        _ if text.is_empty() => "an empty field".into(),
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}
