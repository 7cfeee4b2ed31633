//! The results of an experiment, in words.

use super::sweep::lines;
use super::{Mean, Measure, Summary};
use crate::learn::{Field, Settings};
use crate::words::{number, percent, significant};

pub(super) fn settings_of(summaries: &[Summary]) -> Vec<Settings> {
    summaries.iter().map(|summary| summary.settings).collect()
}

fn varies(field: &Field, combinations: &[Settings]) -> bool {
    combinations.iter().any(|other| (field.get)(other) != (field.get)(&combinations[0]))
}

/// A setting and its value. An algorithm needs only its title.
pub(super) fn phrase(field: &Field, settings: &Settings) -> String {
    match field == Field::ALGORITHM {
        true => settings.algorithm.about().title.into(),
        false => format!("{} {}", field.label, (field.get)(settings)),
    }
}

/// A short name for each line, made of the settings that vary and that matter to it.
pub(super) fn names(combinations: &[Settings], lines: &[Vec<usize>], against: Option<&Field>) -> Vec<String> {
    let varying =
        Vec::from_iter(Field::ALL.iter().filter(|&field| Some(field) != against && varies(field, combinations)));
    let name = |line: &Vec<usize>| {
        let first = &combinations[line[0]];
        let telling = varying.iter().filter(|field| line.iter().any(|&index| field.matters(&combinations[index])));
        match Vec::from_iter(telling.map(|field| phrase(field, first))).join(", ") {
            name if !name.is_empty() => name,
            _ if against == Some(Field::ALGORITHM) => "Each algorithm".into(),
            _ => phrase(Field::ALGORITHM, first),
        }
    };
    lines.iter().map(name).collect()
}

/// The settings that all the combinations share, but for defaults that few would ask about.
pub(super) fn shared_settings(combinations: &[Settings]) -> String {
    let (Some(first), default) = (combinations.first(), Settings::default()) else { return String::new() };
    let is_usual = |field| [Field::ALGORITHM, Field::ALPHA, Field::GAMMA, Field::EPSILON, Field::SEED].contains(&field);
    let is_telling = |field: &Field| !field.matters(&default) || (field.get)(first) != (field.get)(&default);
    let stated = Field::ALL.iter().filter(|&field| {
        field != Field::EPISODES
            && (is_usual(field) || is_telling(field))
            && combinations.iter().any(|settings| field.matters(settings))
            && !varies(field, combinations)
    });
    Vec::from_iter(stated.map(|field| phrase(field, first))).join(", ")
}

/// A row of the results.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The combination that it is of. The header has none.
    pub combination: Option<usize>,
    /// Its name, and then its figures.
    pub cells: Vec<String>,
}

/// The results as text: a header, and a row for each combination that has runs of its own.
pub fn results_table(summaries: &[Summary], measure: Measure) -> Vec<Row> {
    let interval = |mean: Mean| match mean.ci95() {
        _ if mean.mean().is_nan() => "-".into(),
        Some(ci95) => format!("{} ± {}", number(mean.mean()), significant(ci95, 2)),
        None => number(mean.mean()),
    };
    let name = format!("mean {}", measure.name());
    let header = ["", &name, "in the last tenth", "median greedy value", "success", "may never end"].map(String::from);
    let combinations = settings_of(summaries);
    let lines = lines(&combinations, None);
    let rows = lines.iter().zip(names(&combinations, &lines, None)).map(|(line, name)| {
        let summary = &summaries[line[0]];
        let median = summary.median_greedy_value().map_or("-".into(), number);
        let success = summary.success.map_or("-".into(), |success| percent(success.mean()));
        let never = summary.never_ending_share().map_or("-".into(), percent);
        let [overall, last] = [summary.overall, summary.last_tenth].map(|means| interval(means.of(measure)));
        Row { combination: Some(line[0]), cells: vec![name, overall, last, median, success, never] }
    });
    [Row { combination: None, cells: header.into() }].into_iter().chain(rows).collect()
}
