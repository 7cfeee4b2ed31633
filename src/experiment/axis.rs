//! The ranges and the ticks of a figure's axes.

use super::curves::sorted;
use super::{Measure, Point};
use crate::learn::{Field, Kind, Settings, Value};
use crate::words::{count, significant};

/// Values whose largest is so many times their smallest get a logarithmic axis.
const WIDE: f64 = 50.0;
const MOST_TICKS: usize = 12;
/// A poorer curve may stretch the scale of the better ones by so many times its size.
const STRETCH: f64 = 4.0;

/// An axis. Places along it are linear; only the texts of the ticks know of logarithms and names.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// What it measures.
    pub label: String,
    /// Its ends.
    pub range: (f64, f64),
    /// Places, each with its text.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    pub(super) fn linear(label: String, range: (f64, f64)) -> Self {
        let (ticks, step) = round_ticks(range, 8.0);
        // Enough digits to tell neighbours apart.
        let digits = ((range.0.abs().max(range.1.abs()) / step).log10().ceil() as usize + 1).clamp(4, 16);
        Self { label, range, ticks: ticks.into_iter().map(|tick| (tick, significant(tick, digits))).collect() }
    }

    /// Episodes or steps, from 0.
    pub(super) fn counting(label: &str, last: usize) -> Self {
        let range = (0.0, last.max(2) as f64);
        let whole = round_ticks(range, 8.0).0.into_iter().filter(|tick| tick.fract() == 0.0);
        Self { label: label.into(), range, ticks: whole.map(|tick| (tick, count(tick as u64))).collect() }
    }

    /// The axis of a setting, and each combination's place and text on it.
    pub(super) fn of_setting(field: &Field, combinations: &[Settings]) -> (Self, Vec<(f64, String)>) {
        let text = |settings: &Settings| match field == Field::ALGORITHM {
            true => settings.algorithm.about().title.to_owned(),
            false => (field.get)(settings).to_string(),
        };
        let texts: Vec<String> = combinations.iter().map(text).collect();
        let number = |settings: &Settings| match (field.get)(settings) {
            Value::Real(real) => Some(real),
            Value::Count(count) => Some(count as f64),
            Value::Name(_) | Value::Automatic => None,
        };
        let numbers: Option<Vec<f64>> = combinations.iter().map(number).collect();
        let is_log = numbers.as_deref().map(ends).is_some_and(|(low, high)| low > 0.0 && high >= WIDE * low);
        let is_linear = numbers.is_some() && !is_log;
        let mut names = indexmap::IndexSet::new();
        let places = match numbers {
            Some(numbers) if is_log => numbers.into_iter().map(f64::log10).collect(),
            Some(numbers) => numbers,
            None => texts.iter().map(|text| names.insert_full(text).0 as f64).collect(),
        };
        let label = format!("{}{}", field.label, if is_log { " (logarithmic)" } else { "" });
        let range = padded(ends(&places), if names.is_empty() { 0.03 } else { 0.1 });
        let (mut axis, marks) = (Self::linear(label, range), Vec::from_iter(places.into_iter().zip(texts)));
        if is_linear {
            axis.ticks.retain(|tick| matches!(field.kind, Kind::Real(..)) || tick.0.fract() == 0.0);
        } else {
            let gap = if is_log { (range.1 - range.0) / (2 * MOST_TICKS) as f64 } else { 0.5 };
            axis.ticks.clone_from(&marks);
            axis.ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
            axis.ticks.dedup_by(|next, kept| next.0 - kept.0 < gap);
        }
        (axis, marks)
    }

    /// How far along it a place is, from 0 to 1.
    pub fn share(&self, place: f64) -> f64 {
        (place - self.range.0) / (self.range.1 - self.range.0)
    }
}

/// At most about `most` places, a multiple of 1, 2 or 5 apart, and that distance.
pub fn round_ticks((low, high): (f64, f64), most: f64) -> (Vec<f64>, f64) {
    let least_step = (high - low) / most.max(1.0);
    let magnitude = 10f64.powf(least_step.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|it| it * magnitude);
    let step = steps.into_iter().find(|&it| it >= 0.8 * least_step).unwrap_or(10.0 * magnitude);
    let ticks = (0..=2 * most as u32).map(|index| ((low / step).ceil() + f64::from(index)) * step);
    (ticks.filter(|&tick| tick <= high + 1e-9 * step).collect(), step)
}

fn ends(values: &[f64]) -> (f64, f64) {
    values.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)))
}

fn padded((low, high): (f64, f64), share: f64) -> (f64, f64) {
    if low > high {
        return (0.0, 1.0);
    }
    let margin = if high - low > 1e-9 * high.abs() { share * (high - low) } else { 1.0 + 0.1 * high.abs() };
    (low - margin, high + margin)
}

/// A range of values that shows the curves. The first episodes, or a curve far poorer than the rest, would flatten
/// them, and so may fall outside it.
pub(super) fn readable_range(curves: &[&[Point]], measure: Measure, is_over_time: bool) -> (f64, f64) {
    let mut curves = Vec::from_iter(curves.iter().map(|&curve| (sorted(curve.iter().map(|it| it.mean)), curve)));
    curves.retain(|(values, _)| !values.is_empty());
    let median = |values: &[f64]| values[values.len() / 2];
    let poorness = |values: &[f64]| if measure.is_cost() { median(values) } else { -median(values) };
    curves.sort_by(|a, b| poorness(&a.0).total_cmp(&poorness(&b.0)));
    let reach = |(low, high): (f64, f64), times: f64| match (high - low).max(0.5 * low.abs().min(high.abs())) {
        0.0 => (f64::MIN, f64::MAX),
        size => (low - times * size, high + times * size),
    };
    // From the best curve to the poorest, each adds the bulk of its values.
    let (mut bulk, mut shown) = (None, Vec::new());
    for (values, curve) in &curves {
        let (least, most) = bulk.map_or((f64::MIN, f64::MAX), |bulk| reach(bulk, STRETCH));
        if (least..=most).contains(&median(values)) {
            let trimmed = if measure == Measure::TotalReward { 0 } else { values.len() / 16 };
            let mut held = vec![values[trimmed], values[values.len() - 1 - trimmed]];
            // An error is judged by where it began, and by zero.
            if measure == Measure::Error && is_over_time {
                held.extend([0.0, curve[0].mean].into_iter().filter(|value| value.abs() < 1e300));
            }
            held.iter_mut().for_each(|value| *value = value.clamp(least, most));
            held.extend(bulk.into_iter().flat_map(<[f64; 2]>::from));
            bulk = Some(ends(&held));
            shown.extend(curve.iter().flat_map(|it| [it.mean - it.ci95, it.mean + it.ci95]));
        }
    }
    let Some((least, most)) = bulk.map(|bulk| reach(bulk, 1.0)) else { return (0.0, 1.0) };
    let (low, high) = ends(&sorted(shown.into_iter()));
    let (low, high) = padded((low.max(least), high.min(most)), 0.04);
    (if measure == Measure::Error && is_over_time { 0.0 } else { low }, high)
}
