//! Level files: text to a valid [`Level`], with errors that point at the text, and back.

mod bare;
pub mod builtin;
mod draft;
mod format;
mod hints;
mod import;
mod problem;
mod rewrite;
mod shape;
mod source;
mod syntax;
mod tile;
mod validate;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use draft::{Draft, Edit};
pub use import::Legend;
pub use problem::LevelError;
pub use source::{Encoding, Source};
pub use tile::{Effect, Role, Slip, Tile, Trigger, WALL, Wind};
pub use validate::Flaw;

use crate::grid::Size;
use crate::learn::Settings;

/// The most rows, and the most columns, that a map may have.
pub const MAX_SIDE: usize = 1024;
/// The largest level file, in bytes.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A world, its description, and the settings to learn it with.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// Shown in the window's title.
    pub name: String,
    /// What to watch for.
    pub about: String,
    /// What the agent can do, and what it is paid.
    pub rules: Rules,
    /// The `learning` block.
    pub settings: Settings,
    /// The text that it was read from, whose comments and order [`Level::to_text`] keeps.
    text: Arc<str>,
    /// The name that it has if the text gives none.
    default_name: String,
}

/// A map and what its characters mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    /// The map's size.
    pub size: Size,
    /// A character for each cell, row by row.
    pub map: Vec<char>,
    /// Every character but the wall, the built-in ones too.
    pub tiles: BTreeMap<char, Tile>,
    /// Paid by a step that nothing else pays for.
    pub step_reward: f64,
    /// Paid by a step that a wall or the edge stops. `None` means the step reward.
    pub bump_reward: Option<f64>,
    /// How actions go astray.
    pub slip: Option<Slip>,
}

impl Level {
    /// Reads a level from RON text. `file` names it in errors, and its stem is the default name.
    pub fn parse(text: &str, file: &str) -> Result<Self, LevelError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let stem = std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let read = || {
            let tree = syntax::parse(text)?;
            shape::check(&tree, text)?;
            let level = format::read(text, &stem, &tree)?;
            level.rules.check().map_err(|flaw| flaw.locate(&tree, text))?;
            Ok(level)
        };
        read().map_err(|problem: problem::Problem| problem.in_file(file, text))
    }

    /// Reads a file, or else the built-in level of that name.
    pub fn open(file_or_name: impl AsRef<std::path::Path>) -> Result<Self, LevelError> {
        Ok(Source::find(file_or_name.as_ref())?.load()?.0)
    }

    /// Whether the two were read from the same text.
    pub fn has_text_of(&self, other: &Self) -> bool {
        self.text == other.text
    }

    /// The text that it was read from, with only the edited parts of its name, description and rules changed.
    pub fn to_text(&self) -> String {
        rewrite::rewrite(self)
    }
}

impl Rules {
    /// The map's rows.
    pub fn rows(&self) -> impl Iterator<Item = &[char]> {
        self.map.chunks(self.size.width)
    }

    /// The characters on the map, in order.
    pub fn symbols(&self) -> Vec<char> {
        let runs = self.map.chunk_by(|a, b| a == b).map(|run| run[0]);
        let mut symbols = std::collections::BTreeSet::new();
        symbols.extend(runs);
        symbols.into_iter().collect()
    }

    /// Whether the two describe one world, however their files word it.
    pub fn same_world(&self, other: &Self) -> bool {
        let amounts = |rules: &Self| (rules.step_reward, rules.bump_reward.unwrap_or(rules.step_reward));
        (self.size, amounts(self), Slip::turns(self.slip)) == (other.size, amounts(other), Slip::turns(other.slip))
            && self.map == other.map
            && self.symbols().iter().all(|symbol| self.tiles.get(symbol) == other.tiles.get(symbol))
    }
}
