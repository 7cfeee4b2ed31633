//! The user's files.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::workers::{Pending, Workers};
use crate::files::Output;
use crate::level::builtin::BuiltIn;
use crate::level::{LevelError, Source};
pub use crate::platform::documents::{Contents, Purpose, open_level};
use crate::run::saved;

/// Whether files are named by paths that the user can type, and can be watched.
pub const HAVE_PATHS: bool = true;

/// Reads a saved run or a level, or else the built-in level of that name.
pub fn open(path: &Path) -> Result<Contents, Box<dyn Error>> {
    if saved::is_saved_run(path) || path.extension() == Some(saved::EXTENSION.as_ref()) {
        let (level, run) = saved::open(path)?;
        return Ok(Contents::SavedRun(level, Box::new(run)));
    }
    Ok(open_level(Source::find(path)?)?)
}

pub fn open_built_in(level: &'static BuiltIn) -> Result<Contents, LevelError> {
    open_level(Source::built_in(level))
}

/// Writes a file whole or not at all, and never over `keep`.
pub fn write(
    path: &Path,
    purpose: Purpose,
    keep: Option<&Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Box<dyn Error>> {
    let start = match purpose {
        Purpose::Level => Output::create,
        Purpose::SavedRun => Output::for_saved_run,
        Purpose::Results => Output::for_results,
    };
    Ok(start(path, keep.as_slice())?.finish(contents)?)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// The path that some typed text means.
pub fn typed_path(text: &str) -> PathBuf {
    text.trim()
        .strip_prefix("~/")
        .zip(dirs::home_dir())
        .map_or_else(|| text.trim().into(), |(rest, home)| home.join(rest))
}

/// A path that means the same from any folder.
pub fn full_path(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// Shows the system's dialog: for a file to write if a name is suggested, and else for one to open.
pub fn pick(workers: &Workers, suggestion: Option<&str>) -> Pending<Option<PathBuf>> {
    let (dialog, is_saving) =
        (rfd::FileDialog::new().set_file_name(suggestion.unwrap_or_default()), suggestion.is_some());
    workers.spawn(move |_| Ok(if is_saving { dialog.save_file() } else { dialog.pick_file() }))
}

/// The bytes of a file that may be a policy or a Q-table. A pipe is not one, since it could be read only once.
pub fn read_submission(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| crate::grading::read_bytes(path).ok())?
}
