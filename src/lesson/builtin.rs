//! The lessons that ship inside the program.

use std::sync::LazyLock;

use super::format::Script;

/// A lesson that ships inside the program.
#[derive(Debug)]
pub struct BuiltIn {
    /// What commands call it.
    pub name: &'static str,
    /// Its file.
    pub text: &'static str,
    /// Its title.
    pub title: String,
    /// How many pages it has.
    pub pages: usize,
}

macro_rules! lessons {
    ($($name:literal),*) => {
        vec![$(BuiltIn::new($name, include_str!(concat!("../../assets/lessons/", $name, ".ron")))),*]
    };
}

/// Every built-in lesson, in the order in which to take them.
pub static ALL: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    lessons!["first-update", "discount", "exploring", "iteration", "monte-carlo", "cliff", "planning", "state"]
});

impl BuiltIn {
    /// A checkout's own edits are compiled in, and a broken lesson tells of its mistake when it is opened.
    fn new(name: &'static str, text: &'static str) -> Self {
        let (title, pages) = Script::read(text).map_or((name.into(), 0), |script| (script.title, script.pages.len()));
        Self { name, text, title, pages }
    }
}

/// The built-in lesson of this name.
pub fn named(name: &str) -> Option<&'static BuiltIn> {
    ALL.iter().find(|lesson| lesson.name == name)
}
