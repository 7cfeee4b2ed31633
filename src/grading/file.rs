//! Telling the kinds of file apart, by their contents and never by their names.

use std::io::Read;
use std::path::Path;

use super::sheet::Sheet;
use super::{ReadError, Submission, arrows, npy, table};
use crate::files::SAVED_RUN_MARK;
use crate::world::World;

/// The largest file that is graded, in bytes.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// How the files begin that hold a table in a form that is not read, and what to do about each.
const OTHER_KINDS: [(&[u8], &str); 4] = [
    (b"\x80", "it is a pickle, which could run code and is never opened; save the table with np.save(\"q.npy\", q)"),
    (
        b"PK\x03\x04",
        "it is a zip archive, as .npz and .xlsx files are; save one array with np.save(\"q.npy\", q), or the sheet as CSV",
    ),
    (b"\xd0\xcf\x11\xe0", "it is an Excel workbook; save the sheet as CSV"),
    (SAVED_RUN_MARK, "it is a saved run; `qgrid train --resume RUN --steps 0 --q-table FILE` writes its table"),
];

/// A file's bytes, up to just past the limit.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| ReadError::new(format!("it cannot be read: {cause}")))
}

impl Submission {
    /// Whether a file looks meant as a policy or a Q-table, sound or not, and not as a level or a saved run.
    pub fn is_meant(bytes: &[u8]) -> bool {
        let is_other = |(mark, _): &(&[u8], _)| *mark != SAVED_RUN_MARK && bytes.starts_with(mark);
        if bytes.starts_with(npy::MARK) || OTHER_KINDS.iter().any(is_other) {
            return true;
        }
        let text = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1 << 16)]).0;
        let is_level = text.contains("map:") || ["(", "//", "/*"].iter().any(|it| text.trim_start().starts_with(it));
        let is_table = |sheet: Sheet| table::is_table(&sheet) || arrows::are_in(&sheet);
        !is_level && !bytes.starts_with(SAVED_RUN_MARK) && Sheet::parse(&text).is_ok_and(is_table)
    }

    /// Reads the file at a path.
    pub fn open(world: &World, path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::read(world, &read_bytes(path.as_ref())?)
    }

    /// Reads a NumPy array, a table of numbers as text, or a grid of arrows.
    pub fn read(world: &World, bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::new(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        if bytes.starts_with(npy::MARK) {
            return npy::read(world, bytes);
        }
        if let Some((_, advice)) = OTHER_KINDS.iter().find(|(mark, _)| bytes.starts_with(mark)) {
            return Err(ReadError::new(advice));
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        if text.contains('\0') {
            return Err(ReadError::new("it is neither a NumPy array nor UTF-8 text; save it as .npy or as CSV"));
        }
        if text.trim().is_empty() {
            return Err(ReadError::new("it is empty"));
        }
        if text.trim_start().starts_with('{') || text.starts_with("defaultdict") {
            return Err(ReadError::new("it is a dictionary; save an array of states × actions, as .npy or as CSV"));
        }
        let sheet = Sheet::parse(&text)?;
        if table::is_table(&sheet) { table::read(world, &sheet) } else { arrows::read(world, &sheet) }
    }
}
