//! Where a level comes from: a file, or the program itself.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::problem::Problem;
use super::{Legend, Level, LevelError, builtin, import};
use crate::files::SAVED_RUN_MARK;
use crate::words::nearest;

/// The largest level file, in bytes.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A place to read a level from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file.
    File(PathBuf),
    /// The copy of a built-in level that is part of the program.
    Embedded(&'static builtin::BuiltIn),
}

/// How a file stores its text, so that saving it does not change that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    marked_as: Option<&'static encoding_rs::Encoding>,
}

impl Encoding {
    /// Text as the bytes of a file.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.marked_as else { return text.into() };
        let marked = format!("\u{feff}{text}");
        match encoding.name() {
            "UTF-16LE" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => marked.into(),
        }
    }
}

impl Level {
    /// Reads a file, or else the built-in level of that name.
    pub fn open(file_or_name: impl AsRef<Path>) -> Result<Self, LevelError> {
        Ok(Source::find(file_or_name.as_ref())?.load()?.0)
    }

    /// Makes a level of the bare map in a file. `level_file` is where it is to be saved.
    pub fn from_bare_map(map_file: &Path, legend: &Legend, level_file: &Path) -> Result<Self, LevelError> {
        let source = Source::File(map_file.into());
        Self::from_bare_text(&source.text_in(&source.read()?)?, map_file, legend, level_file)
    }
}

impl Source {
    /// The file at this path, or else the built-in level of this name.
    pub fn find(file_or_name: &Path) -> Result<Self, LevelError> {
        match Self::named(&file_or_name.to_string_lossy()) {
            Ok(Self::Embedded(level)) if !file_or_name.is_file() => Ok(Self::built_in(level)),
            _ if file_or_name.try_exists().unwrap_or(true) => Ok(Self::File(file_or_name.into())),
            unknown => unknown,
        }
    }

    /// The program's own copy of the built-in level of this name.
    pub fn named(name: &str) -> Result<Self, LevelError> {
        let names = || builtin::ALL.iter().map(|level| level.name);
        builtin::named(name).map(Self::Embedded).ok_or_else(|| {
            let help = match nearest(name, names()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the built-in levels are {}", Vec::from_iter(names()).join(", ")),
            };
            LevelError::placeless(format!("{name}: no such file or built-in level"), Some(help))
        })
    }

    /// A built-in level: its file under the current folder, so that edits in a checkout count, or else its copy.
    pub fn built_in(level: &'static builtin::BuiltIn) -> Self {
        let path = Path::new("assets").join("levels").join(level.name).with_extension("ron");
        if path.is_file() { Self::File(path) } else { Self::Embedded(level) }
    }

    /// The file, if it is one.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// Its name in messages.
    pub fn label(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Embedded(level) => level.name.into(),
        }
    }

    /// Reads the level.
    pub fn load(&self) -> Result<(Level, Encoding), LevelError> {
        self.level_in(&self.read()?)
    }

    /// Its bytes, up to just past the limit.
    pub(crate) fn read(&self) -> Result<Vec<u8>, LevelError> {
        let mut bytes = Vec::new();
        match self {
            Self::File(path) => std::fs::File::open(path)
                .and_then(|opened| opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
                .map(|_| bytes)
                .map_err(|cause| LevelError::placeless(format!("cannot read {}: {cause}", self.label()), None)),
            Self::Embedded(level) => Ok(level.text.into()),
        }
    }

    /// The level in bytes that were read from here.
    pub(crate) fn level_in(&self, bytes: &[u8]) -> Result<(Level, Encoding), LevelError> {
        let text = self.text_in(bytes)?;
        let level = Level::parse(&text, &self.label())
            .map_err(|error| self.path().and_then(|file| import::as_bare_map(&text, file)).unwrap_or(error))?;
        Ok((level, Encoding { marked_as: encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding) }))
    }

    /// The text in bytes that were read from here.
    pub(crate) fn text_in(&self, bytes: &[u8]) -> Result<String, LevelError> {
        let file = self.label();
        if bytes.starts_with(SAVED_RUN_MARK) {
            let help = "open it in the window, or go on with `qgrid train --resume`".into();
            return Err(LevelError::placeless(format!("{file} is a saved run, not a level"), Some(help)));
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(LevelError::placeless(format!("{file} is larger than the limit of 16 MiB"), None));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if let Some(at) = text.find(|symbol| symbol == '\0' || (malformed && symbol == char::REPLACEMENT_CHARACTER)) {
            let problem = Problem::new(at..at + 1, "the file is not UTF-8 text").help("save it as UTF-8");
            return Err(problem.in_file(&file, &text));
        }
        Ok(text.into_owned())
    }
}
