//! The commands that set a scene, read from their words.

use clap::ValueEnum;

use super::reading;
use super::written::{Fault, Written, look_up};
use crate::grid::{Act, Cell};
use crate::learn::{Field, Kind, Value, View};
use crate::level::problem::excerpt;
use crate::solve::Method;

/// The first word of each, and how it is written in full.
const FORMS: &[(&str, &str)] = &[
    ("level", "level cliff"),
    ("set", "set alpha 0.5"),
    ("step", "step 3"),
    ("back", "back 3"),
    ("episodes", "episodes 10"),
    ("to", "to end"),
    ("restart", "restart"),
    ("forget", "forget"),
    ("view", "view exact"),
    ("facts", "facts 1"),
    ("select", "select 2 3"),
    ("plan", "plan value-iteration"),
    ("sweeps", "sweeps 3"),
    ("finish", "finish"),
    ("note", "note before = q(0, 0, right)"),
    ("average", "average mean = greedy_value over 20 seeds"),
    ("claim", "claim steps > 0"),
];

const VIEWS: &[(&str, View)] = &[
    ("learned", View::Learned),
    ("values", View::Values),
    ("exact", View::Exact),
    ("error", View::Error),
    ("visits", View::Visits),
    ("soft-exact", View::SoftExact),
    ("soft-error", View::SoftError),
    ("first-table", View::Table(0)),
    ("second-table", View::Table(1)),
    ("true-v", View::OwnExact),
    ("true-v-error", View::OwnError),
    ("preferences", View::Preferences),
];

pub(super) enum Command {
    Level(String),
    Stage(Direction),
    Note(String, Written),
    /// A note of an expression's mean, when all since `level` is done again with each of so many seeds.
    Average(String, Written, u64),
    Claim(Written),
}

/// Something that a key or a click could do.
#[derive(Clone, Copy)]
pub(super) enum Direction {
    Set(&'static Field, Value),
    Act(Act, u64),
    Step(u64),
    Back(u64),
    Episodes(u64),
    ToEnd,
    Restart,
    Forget,
    View(View),
    Facts(Option<usize>),
    Select(Option<Cell>),
    Plan(Method),
    Sweeps(u64),
    Finish,
}

impl Command {
    pub fn read(written: &Written) -> Result<Self, Fault> {
        let (text, words) = (&written.text, Vec::from_iter(written.text.split_whitespace()));
        let first = words.first().copied().unwrap_or_default();
        let after_first = text.len() - text.trim_start().len() + first.len();
        match (words.as_slice(), text.find('=')) {
            (["level", _, ..], _) => Ok(Self::Level(text[after_first..].trim().into())),
            (["claim", _, ..], _) => Ok(Self::Claim(written.part(after_first..text.len()))),
            (["note", ..], Some(equals)) => {
                Ok(Self::Note(note_name(&text[after_first..equals])?, written.part(equals + 1..text.len())))
            }
            (["average", .., "over", seeds, "seeds"], Some(equals)) => {
                let (seeds, end) = (whole(seeds, 1, 1000)?, text.rfind("over").unwrap_or(text.len()));
                Ok(Self::Average(note_name(&text[after_first..equals])?, written.part(equals + 1..end), seeds))
            }
            _ => direction(&words)?.map(Self::Stage).ok_or_else(|| {
                let message = format!("`{}` is not a whole command", excerpt(text));
                match FORMS.iter().find(|form| form.0 == first) {
                    Some((_, form)) => Fault::new(message, format!("write it as in \"{form}\"")),
                    None if act_named(first).is_some() => Fault::new(message, "write it as in \"up\" or \"up 3\""),
                    None => {
                        Fault::unknown("command", first, FORMS.iter().map(|it| it.0).chain(Act::ALL.map(Act::name)))
                    }
                }
            }),
        }
    }
}

fn direction(words: &[&str]) -> Result<Option<Direction>, Fault> {
    let times = |rest: &[&str]| rest.first().map_or(Ok(1), |word| whole(word, 1, u64::MAX));
    let index = |word| whole(word, 0, u64::from(u32::MAX)).map(|index| index as usize);
    Ok(Some(match *words {
        ["set", name, value] => setting(name, value)?,
        ["to", "end"] => Direction::ToEnd,
        ["restart"] => Direction::Restart,
        ["forget"] => Direction::Forget,
        ["finish"] => Direction::Finish,
        ["view", name] => Direction::View(look_up("view", name, VIEWS)?),
        ["facts", "agent"] => Direction::Facts(None),
        ["facts", set] => Direction::Facts(Some(index(set)?)),
        ["select", "none"] => Direction::Select(None),
        ["select", row, col] => Direction::Select(Some(Cell { row: index(row)?, col: index(col)? })),
        ["plan", name] => Direction::Plan(
            Method::from_str(name, false)
                .map_err(|_| Fault::unknown("method", name, ["value-iteration", "policy-iteration"].into_iter()))?,
        ),
        [first, ref rest @ ..] if rest.len() <= 1 => match (first, act_named(first)) {
            ("step", _) => Direction::Step(times(rest)?),
            ("back", _) => Direction::Back(times(rest)?),
            ("episodes", _) => Direction::Episodes(times(rest)?),
            ("sweeps", _) => Direction::Sweeps(times(rest)?),
            (_, Some(act)) => Direction::Act(act, times(rest)?),
            _ => return Ok(None),
        },
        _ => return Ok(None),
    }))
}

fn act_named(name: &str) -> Option<Act> {
    Act::ALL.into_iter().find(|act| act.name() == name)
}

fn setting(name: &str, value: &str) -> Result<Direction, Fault> {
    let field = Field::named(&name.replace('-', "_"))
        .ok_or_else(|| Fault::unknown("setting", name, Field::ALL.iter().map(|field| field.name)))?;
    let refusal = |advice| Fault::new(format!("`{name}` cannot be `{}`", excerpt(value)), advice);
    Ok(Direction::Set(field, field.parse(value).map_err(refusal)?))
}

fn whole(word: &str, least: u64, most: u64) -> Result<u64, Fault> {
    match Kind::Count(least, most).parse(word) {
        Ok(Value::Count(count)) => Ok(count),
        other => Err(Fault::new(format!("`{}` cannot stand here", excerpt(word)), other.err().unwrap_or_default())),
    }
}

fn note_name(name: &str) -> Result<String, Fault> {
    let name = name.trim();
    let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let help = match is_word {
        false => "write a letter, and then letters, digits and underscores",
        true if reading::is_taken(name) => "that name has a meaning already: choose another",
        true => return Ok(name.into()),
    };
    Err(Fault::new(format!("a note cannot be called `{}`", excerpt(name)), help))
}
