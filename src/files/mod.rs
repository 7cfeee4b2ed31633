//! Writing files whole or not at all, and never in place of other work.

mod links;
mod precious;
mod replacement;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use self::links::{descriptor, links, resolved};
use self::precious::Precious;
pub(crate) use self::precious::{SAVED_RUN_MARK, is_saved_run};
pub use self::replacement::quit;
use self::replacement::{Replacement, buffered};
use crate::words::printable;

/// A file that could not be written. What was there before is untouched.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", printable(&path.to_string_lossy()))]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// A file being written, which replaces the old one only at [`Output::finish`].
pub struct Output {
    path: PathBuf,
    /// The kinds of file that it must not replace.
    spares: &'static [Precious],
    sink: Sink,
}

enum Sink {
    File(Replacement),
    /// A pipe, a device, or a file that the shell has opened. It is added to, and must never be replaced.
    Stream(BufWriter<Box<dyn Write + Send + Sync>>),
}

impl Output {
    /// Starts a level, or another RON file. It is refused in place of a saved run, or of one of `keep`.
    pub fn create(path: &Path, keep: &[&Path]) -> Result<Self, WriteError> {
        Self::sparing(&[Precious::SavedRun], path, keep)
    }

    /// Starts a saved run. It is refused in place of a level, or of one of `keep`.
    pub fn for_saved_run(path: &Path, keep: &[&Path]) -> Result<Self, WriteError> {
        Self::sparing(&[Precious::Level], path, keep)
    }

    /// Starts a file of results. It is refused in place of a level, a saved run, or one of `keep`.
    pub fn for_results(path: &Path, keep: &[&Path]) -> Result<Self, WriteError> {
        Self::sparing(&[Precious::SavedRun, Precious::Level], path, keep)
    }

    fn sparing(spares: &'static [Precious], path: &Path, keep: &[&Path]) -> Result<Self, WriteError> {
        let is_kept = |kept: &&Path| kept.is_file() && same_file::is_same_file(path, kept).unwrap_or(false);
        let open = || {
            precious::spare(spares, path)?;
            if path.is_file() && keep.iter().any(is_kept) {
                return Err(io::Error::other("that would replace the file that it came from; choose another name"));
            }
            Sink::open(path)
        };
        let sink = open().map_err(|cause| WriteError { path: path.into(), cause })?;
        Ok(Self { path: path.into(), spares, sink })
    }

    /// Whether one of the two would replace the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        matches!(self.sink, Sink::File(_)) && resolved(&self.path) == resolved(&other.path)
    }

    /// Writes the rest of the file and puts it in place.
    pub fn finish(self, rest: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        let written = match self.sink {
            // A level or a run may have been saved under this name since the output was started.
            Sink::File(file) => precious::spare(self.spares, &self.path).and_then(|()| file.finish(rest)),
            Sink::Stream(mut stream) => rest(&mut stream).and_then(|()| stream.flush()),
        };
        written.map_err(|cause| WriteError { path: self.path, cause })
    }

    /// Gives the file up because writing to it failed, and frees the space that it took.
    pub fn abandon(self, cause: io::Error) -> WriteError {
        WriteError { path: self.path, cause }
    }

    /// The stream to write to before [`Output::finish`].
    pub fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::File(file) => file.writer(),
            Sink::Stream(stream) => stream,
        }
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let descriptor = links(path).find_map(|link| descriptor(&link));
        let is_stream = |number: u32, stream: io::Result<Handle>| {
            let is_same = |stream| Handle::from_path(path).is_ok_and(|file| file == stream);
            descriptor == Some(number) || (path.is_file() && stream.is_ok_and(is_same))
        };
        let stream: Box<dyn Write + Send + Sync> = match std::fs::metadata(path) {
            // Opened a second time, a standard stream would have a second position, and write over the report.
            _ if is_stream(1, Handle::stdout()) => Box::new(io::stdout()),
            _ if is_stream(2, Handle::stderr()) => Box::new(io::stderr()),
            Ok(found) if descriptor.is_some() || !found.is_file() => {
                Box::new(File::options().write(true).append(found.is_file()).open(path)?)
            }
            Ok(found) if found.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            _ => return Replacement::of(resolved(path)).map(Self::File),
        };
        Ok(Self::Stream(buffered(stream)))
    }
}

/// Writes a file that must not exist yet.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    // Claiming the name first leaves no moment in which another program's file could be replaced.
    let claimed = if path.is_symlink() { resolved(path) } else { path.into() };
    File::create_new(&claimed).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => {
            WriteError { path: path.into(), cause: io::Error::other("it already exists; choose another name") }
        }
        _ => WriteError { path: path.into(), cause },
    })?;
    Output::create(path, &[]).and_then(|output| output.finish(|out| out.write_all(bytes))).inspect_err(|_| {
        let _ = std::fs::remove_file(claimed);
    })
}
