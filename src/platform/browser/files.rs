//! The user's files: those that were handed to the page, by name, and downloads.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::host;
use super::workers::{Pending, Workers};
use crate::files::SAVED_RUN_MARK;
use crate::level::builtin::BuiltIn;
use crate::level::{LevelError, Source};
pub use crate::platform::documents::{Contents, Purpose, open_level};
use crate::run::saved;
use crate::words::printable;

pub const HAVE_PATHS: bool = false;

/// Reads a saved run or a level that the page was handed, or else the built-in level of that name.
pub fn open(path: &Path) -> Result<Contents, Box<dyn Error>> {
    let name = path.to_string_lossy();
    let unread = |thrown| printable(&format!("cannot read {name}: {}", host::cause(thrown)));
    match host::read_file(&name).map_err(unread)? {
        None => Ok(open_level(Source::named(&name)?)?),
        Some(bytes) if bytes.starts_with(SAVED_RUN_MARK) || path.extension() == Some(saved::EXTENSION.as_ref()) => {
            let (level, run) = saved::from_bytes(&bytes, &name)?;
            Ok(Contents::SavedRun(level, Box::new(run)))
        }
        Some(bytes) => {
            let source = Source::File(path.into());
            Ok(source.level_in(&bytes).map(|(level, encoding)| Contents::Level(source, level, encoding))?)
        }
    }
}

pub fn open_built_in(level: &'static BuiltIn) -> Result<Contents, LevelError> {
    open_level(Source::Embedded(level))
}

/// Downloads a file. The browser never replaces another with it.
pub fn write(
    path: &Path,
    _: Purpose,
    _: Option<&Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    contents(&mut bytes)?;
    host::download(&path.file_name().ok_or("A file needs a name.")?.to_string_lossy(), &bytes);
    Ok(())
}

pub fn exists(_: &Path) -> bool {
    false
}

pub fn typed_path(text: &str) -> PathBuf {
    text.trim().into()
}

pub fn full_path(path: &Path) -> PathBuf {
    path.into()
}

/// Shows the browser's picker. The file comes later, as an arrival.
pub fn pick(workers: &Workers, _: Option<&str>) -> Pending<Option<PathBuf>> {
    host::pick_file();
    workers.polling(Vec::new(), |_| Some(Ok(None)))
}

/// The bytes of a file that the page was handed, which may be a policy or a Q-table.
pub fn read_submission(path: &Path) -> Option<Vec<u8>> {
    host::read_file(&path.to_string_lossy()).ok()?
}
