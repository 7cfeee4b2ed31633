//! A level, as its file describes it.

use std::sync::Arc;

use super::Rules;
use crate::learn::Settings;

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
    pub(super) text: Arc<str>,
    /// The name that it has if the text gives none.
    pub(super) default_name: String,
}

impl Level {
    /// Whether the two were read from the same text.
    pub fn has_text_of(&self, other: &Self) -> bool {
        self.text == other.text
    }
}
