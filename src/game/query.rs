//! The window's flags, given as the query of a page's address: `?level=cliff&algorithm=sarsa&paused`.

use std::path::Path;

use super::lessons::requests::LessonCommand;
use super::level::{Flags, OpenLevel};
use crate::learn::Field;
use crate::lesson::LessonFile;
use crate::level::{Source, builtin};
use crate::platform::files;
use crate::words::{nearest, printable};

/// What to start with.
pub struct Start {
    pub level: OpenLevel,
    pub is_paused: bool,
    /// The lesson to open, or else the offer of one.
    pub lesson: Option<LessonCommand>,
    /// What of the query could not be used, if anything.
    pub complaint: Option<String>,
}

/// A query with a mistake still opens a level, paused so that the complaint is read first.
pub fn start(query: &[(String, String)]) -> Start {
    let (mut name, mut is_paused, mut flags, mut complaints) = ("classic", false, Flags::default(), Vec::new());
    let mut lesson = None;
    for (key, value) in query {
        let names = Field::ALL.iter().map(|field| field.name).chain(["level", "lesson", "paused", "actions"]);
        let mistake = |advice: String| printable(&format!("The address has {key}={value}: {advice}."));
        match (key.as_str(), Field::named(&key.replace('-', "_"))) {
            ("level" | "resume", _) => name = value,
            ("lesson", _) => complaints.extend(find_lesson(value).map(|it| lesson = Some(it)).err()),
            ("paused", _) => is_paused = !["false", "0"].contains(&value.as_str()),
            ("actions", _) => complaints.extend(value.parse().map(|it| flags.actions = Some(it)).err().map(mistake)),
            (_, Some(field)) => {
                complaints.extend(field.parse(value).map(|it| flags.settings.0.push((field, it))).err().map(mistake))
            }
            // Mail programs and course sites add names of their own, which are no mistake.
            (_, None) => complaints.extend(
                nearest(key, names).map(|meant| printable(&format!("The address has {key}; did you mean {meant}?"))),
            ),
        }
    }
    let opened = files::open(Path::new(name)).map_err(|error| error.to_string());
    let level = opened.and_then(|contents| OpenLevel::of(contents, Path::new(name), flags)).unwrap_or_else(|cause| {
        complaints.push(cause);
        let classic = files::open_level(Source::Embedded(&builtin::ALL[0])).expect("a built-in level can be read");
        OpenLevel::of(classic, Path::new(""), Flags::default()).expect("a built-in level is a world")
    });
    let complaint = (!complaints.is_empty()).then(|| complaints.join("\n"));
    let is_paused = is_paused || complaint.is_some() || lesson.is_some();
    let lesson = lesson.map(LessonCommand::begin).or((!is_paused).then_some(LessonCommand::Offer));
    Start { level, is_paused, lesson, complaint }
}

fn find_lesson(name: &str) -> Result<LessonFile, String> {
    let lesson = match files::read_submission(Path::new(name)) {
        Some(bytes) => LessonFile::from_bytes(Path::new(name), &bytes),
        None if name.contains(['.', '/']) => {
            // Opening it as a level fails in the same way, and says why.
            let cause = files::open(Path::new(name)).err().map(|cause| cause.to_string());
            return Err(cause.unwrap_or_else(|| printable(&format!("cannot read {name}"))));
        }
        None => LessonFile::built_in(name),
    };
    lesson.map_err(|error| error.to_string())
}
