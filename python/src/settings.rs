//! Keywords as settings. Their values come as text, so that they are checked just as flags are.

use pyo3::prelude::*;
use qgrid::experiment::Sweep;
use qgrid::learn::{Field, Kind, Overrides, Settings, Value};
use qgrid::words::{nearest, printable};

use crate::error::error;

/// Each keyword, with its values.
pub type Keywords = Vec<(String, Vec<String>)>;

pub fn sweep(keywords: &Keywords) -> PyResult<Sweep> {
    let list = |(name, texts): &(String, Vec<String>)| {
        let field = field(name)?;
        if texts.is_empty() {
            return Err(error(format!("{name} has an empty list; it must be {}", field.kind.wanted())));
        }
        let values = texts.iter().map(|text| field.parse(text).map_err(|advice| refusal(name, text, &advice)));
        Ok((field, values.collect::<PyResult<_>>()?))
    };
    keywords.iter().map(list).collect::<PyResult<_>>().map(Sweep)
}

/// The settings, with the first value of each keyword in place.
pub fn apply(keywords: &Keywords, settings: Settings) -> PyResult<Settings> {
    Ok(Overrides(sweep(keywords)?.0.into_iter().map(|(field, values)| (field, values[0])).collect()).apply(settings))
}

/// Reads a count that is no setting.
pub fn count(name: &str, text: Option<String>, low: u64, high: u64) -> PyResult<Option<u64>> {
    let read = |text: String| match Kind::Count(low, high).parse(&text) {
        Ok(Value::Count(count)) => Ok(count),
        other => Err(refusal(name, &text, &other.err().unwrap_or_default())),
    };
    text.map(read).transpose()
}

/// Why a name is none of some names.
pub fn unknown(what: &str, name: &str, names: &[&str]) -> PyErr {
    let advice = match nearest(name, names.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the {what}s are {}", names.join(", ")),
    };
    error(format!("there is no {what} `{}`; {advice}", printable(name)))
}

fn field(name: &str) -> PyResult<&'static Field> {
    // `lambda` is a word of Python's, so the keyword is `lambda_`.
    let names = Vec::from_iter(Field::ALL.iter().map(|it| if it == Field::LAMBDA { "lambda_" } else { it.name }));
    Field::named(name.trim_end_matches('_')).ok_or_else(|| unknown("setting", name, &names))
}

fn refusal(name: &str, text: &str, advice: &str) -> PyErr {
    error(format!("{name} cannot be {}: {advice}", printable(text)))
}
