//! The results of an experiment, in words.

use super::{Mean, Means, Measure, Summary};
use crate::learn::{Field, Settings};
use crate::words::{number, percent, significant};

/// A short name for each combination, made of the settings in which they differ.
pub fn labels(summaries: &[Summary]) -> Vec<String> {
    let combinations: Vec<Settings> = summaries.iter().map(|summary| summary.settings).collect();
    let varies = |field: &&Field| combinations.iter().any(|other| (field.get)(other) != (field.get)(&combinations[0]));
    let varying: Vec<&Field> = Field::ALL.iter().filter(varies).collect();
    let label = |settings: &Settings| {
        let title = settings.algorithm.about().title.to_owned();
        let part = |&field: &&Field| match field == Field::ALGORITHM {
            true => title.clone(),
            false => format!("{} {}", field.label, (field.get)(settings)),
        };
        if varying.is_empty() { title.clone() } else { varying.iter().map(part).collect::<Vec<_>>().join(", ") }
    };
    combinations.iter().map(label).collect()
}

/// The results as text: a header, and a row for each combination.
pub fn results_table(summaries: &[Summary], measure: Measure) -> Vec<Vec<String>> {
    let (name, measured): (_, fn(&Means) -> Mean) = match measure {
        Measure::Return => ("mean return", |means| means.total_reward),
        Measure::Length => ("mean length", |means| means.length),
    };
    let interval = |mean: Mean| match mean.ci95() {
        _ if mean.mean().is_nan() => "-".into(),
        Some(ci95) => format!("{} ± {}", number(mean.mean()), significant(ci95, 2)),
        None => number(mean.mean()),
    };
    let header = ["", name, "in the last tenth", "median greedy value", "may never end"].map(String::from);
    let rows = summaries.iter().zip(labels(summaries)).map(|(summary, label)| {
        let median = summary.median_greedy_value().map_or("-".into(), number);
        let never = summary.never_ending_share().map_or("-".into(), percent);
        vec![label, interval(measured(&summary.overall)), interval(measured(&summary.last_tenth)), median, never]
    });
    [header.to_vec()].into_iter().chain(rows).collect()
}
