//! Writing files whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::words::printable;

/// How a saved run begins.
pub(crate) const SAVED_RUN_MARK: &[u8; 10] = b"qgrid run\n";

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
    sink: BufWriter<Sink>,
}

enum Sink {
    File(AtomicWriteFile),
    /// A pipe or a device, which is written to and must never be replaced.
    Stream(std::fs::File),
}

impl Output {
    /// Starts a file. It is refused if it is one of `keep`, under whatever name.
    pub fn create(path: &Path, keep: &[&Path]) -> Result<Self, WriteError> {
        let open = || match std::fs::metadata(path) {
            Ok(found) if !found.is_file() => std::fs::File::options().write(true).open(path).map(Sink::Stream),
            Ok(found) if found.permissions().readonly() => Err(io::Error::other("the file is read-only")),
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => Err(io::ErrorKind::IsADirectory.into()),
            _ => AtomicWriteFile::open(resolved(path)).map(Sink::File),
        };
        let sink = open().map_err(|cause| WriteError { path: path.into(), cause })?;
        let output = Self { path: path.into(), sink: BufWriter::with_capacity(1 << 16, sink) };
        output.refuse_to_replace(keep)?;
        Ok(output)
    }

    /// Starts a file of results, which is also refused in place of any level.
    pub fn for_results(path: &Path, keep: &[&Path]) -> Result<Self, WriteError> {
        let level = Some(path).filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron")));
        Self::create(path, &[keep, level.as_slice()].concat())
    }

    /// Fails if this file is one of `keep`, under whatever name.
    pub fn refuse_to_replace(&self, keep: &[&Path]) -> Result<(), WriteError> {
        let is_kept = |kept: &&Path| kept.is_file() && same_file::is_same_file(&self.path, kept).unwrap_or(false);
        if self.path.is_file() && keep.iter().any(is_kept) {
            let cause =
                io::Error::other("that would replace a level, or the run that it came from; choose another name");
            return Err(WriteError { path: self.path.clone(), cause });
        }
        Ok(())
    }

    /// Whether one of the two would replace the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        matches!(self.sink.get_ref(), Sink::File(_)) && resolved(&self.path) == resolved(&other.path)
    }

    /// Writes the rest of the file and puts it in place.
    pub fn finish(mut self, rest: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
        let written = rest(&mut self.sink).and_then(|()| match self.sink.into_inner()? {
            Sink::File(file) => file.commit(),
            Sink::Stream(_) => Ok(()),
        });
        written.map_err(|cause| WriteError { path: self.path, cause })
    }

    /// The stream to write to before [`Output::finish`].
    pub fn writer(&mut self) -> &mut dyn Write {
        &mut self.sink
    }
}

/// The path with its links followed, so that writing through a link keeps the link.
fn resolved(path: &Path) -> PathBuf {
    let in_real_folder =
        || Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::File(file) => file,
            Self::Stream(stream) => stream,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Writes a file that must not exist yet.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    // Claiming the name first leaves no moment in which another program's file could be replaced.
    std::fs::File::create_new(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => {
            WriteError { path: path.into(), cause: io::Error::other("it already exists; choose another name") }
        }
        _ => WriteError { path: path.into(), cause },
    })?;
    Output::create(path, &[]).and_then(|output| output.finish(|out| out.write_all(bytes))).inspect_err(|_| {
        let _ = std::fs::remove_file(path);
    })
}
