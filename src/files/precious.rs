//! Telling levels and saved runs by what they hold, so that no name or link hides one.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::links::links;

/// How a saved run begins.
pub(crate) const SAVED_RUN_MARK: &[u8; 10] = b"qgrid run\n";

/// A file that only another of its kind may replace.
#[derive(Clone, Copy)]
pub(super) enum Precious {
    Level,
    SavedRun,
}

/// Fails if the file is of one of these kinds.
pub(super) fn spare(kinds: &[Precious], path: &Path) -> io::Result<()> {
    let found = kinds.iter().find_map(|kind| match kind {
        Precious::Level => is_level(path).then_some("a level"),
        Precious::SavedRun => is_saved_run(path).then_some("a saved run"),
    });
    found.map_or(Ok(()), |what| Err(io::Error::other(format!("that would replace {what}; choose another name"))))
}

pub(crate) fn is_saved_run(path: &Path) -> bool {
    beginning(path, SAVED_RUN_MARK.len()) == SAVED_RUN_MARK
}

/// A level with a mistake in it is still somebody's work, so this asks only whether the file looks like one.
fn is_level(path: &Path) -> bool {
    let is_ron = |name: std::path::PathBuf| name.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"));
    let bytes = beginning(path, 1 << 20);
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let opens_as_ron = ["(", "Level", "//", "/*", "#!["].iter().any(|opening| text.trim_start().starts_with(opening));
    (opens_as_ron && text.contains("map")) || (path.is_file() && !is_saved_run(path) && links(path).any(is_ron))
}

/// A file's first bytes. A pipe has none, since reading would take them out of it.
fn beginning(path: &Path, most: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(most as u64).read_to_end(&mut bytes));
    }
    bytes
}
