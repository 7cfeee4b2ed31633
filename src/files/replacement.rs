//! Replacing a file in one step, and leaving nothing behind if the program is stopped.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The hidden files that are being written now.
static HIDDEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn hidden_files() -> MutexGuard<'static, Vec<PathBuf>> {
    HIDDEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the program at once, from any thread, and removes the files that are half written.
pub fn quit(status: i32) -> ! {
    // The lock is held to the end, so that no other thread begins one more.
    let hidden = hidden_files();
    for path in hidden.iter() {
        let _ = std::fs::remove_file(path);
    }
    std::process::exit(status)
}

/// The next contents of a file.
pub(super) struct Replacement {
    target: PathBuf,
    /// What is written while the work goes on. It has no name, so it vanishes however the program ends.
    so_far: BufWriter<File>,
}

impl Replacement {
    pub fn of(target: PathBuf) -> io::Result<Self> {
        let so_far = tempfile::tempfile_in(folder(&target)).map_err(without_path)?;
        Ok(Self { target, so_far: buffered(so_far) })
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        &mut self.so_far
    }

    /// Writes it all to a hidden file beside the target, and then renames that.
    pub fn finish(self, rest: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut so_far = self.so_far.into_inner()?;
        let mut hidden = hidden_files();
        // Its name is not made from the target's, which may already be as long as a name can be.
        let file =
            tempfile::Builder::new().prefix(".qgrid-").make_in(folder(&self.target), |it| File::create_new(it))?;
        let path = file.path().to_owned();
        hidden.push(path.clone());
        drop(hidden);

        let write = || {
            if let Ok(old) = self.target.metadata() {
                // Only the superuser may give a file away, and some file systems have no permissions.
                #[cfg(unix)]
                {
                    use std::os::unix::fs::{MetadataExt, fchown};
                    let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
                }
                let _ = file.as_file().set_permissions(old.permissions());
            }
            so_far.rewind()?;
            io::copy(&mut so_far, &mut file.as_file())?;
            let mut out = buffered(file.as_file());
            rest(&mut out)?;
            out.into_inner()?.sync_all()?;
            file.persist(&self.target).map(drop).map_err(|failure| failure.error)
        };
        let written = write();
        hidden_files().retain(|other| *other != path);
        written
    }
}

pub(super) fn buffered<W: Write>(out: W) -> BufWriter<W> {
    BufWriter::with_capacity(1 << 16, out)
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// `tempfile` may add its own file's name to an error, which means nothing to the user.
fn without_path(error: io::Error) -> io::Error {
    if error.raw_os_error().is_some() { error } else { error.kind().into() }
}
