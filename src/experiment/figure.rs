//! The figure of an experiment, decided once for the window and for pictures.

use serde::{Deserialize, Serialize};

use super::axis::readable_range;
use super::curves::{group, jitter, smoothed, sorted};
use super::results::{names, settings_of, shared_settings};
use super::sweep::lines;
use super::{Axis, Measure, Point, Summary};
use crate::learn::Field;
use crate::run::Curve;
use crate::words::{count, counted, number, printable, significant};
use crate::world::World;

/// The widest window that a curve can be smoothed over.
pub const MOST_SMOOTHED: u64 = 10_000;
/// A curve is noisy if its jitter is this share of the figure's height.
const NOISY: f64 = 0.008;
const LONGEST_TITLE: usize = 100;

/// The user's choices for a figure. Each that is left open is made to suit the results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// The name of the setting on the x-axis, in place of time.
    pub against: Option<String>,
    /// In place of the level's name.
    pub title: Option<String>,
    /// How many episodes or steps a point is the mean of.
    pub smooth: Option<u64>,
    /// The ends of the y-axis.
    pub y_range: Option<(f64, f64)>,
}

impl Look {
    /// The setting on the x-axis.
    pub fn against(&self) -> Option<&'static Field> {
        Field::named(self.against.as_deref()?)
    }

    /// The arguments of `qgrid compare` that ask for it, not yet quoted for a shell.
    pub fn flags(&self) -> Vec<String> {
        let flags = [
            ("--against", self.against().map(Field::flag)),
            ("--title", self.title.clone()),
            ("--smooth", self.smooth.map(|window| window.to_string())),
            ("--y-range", self.y_range.map(|(low, high)| format!("{low},{high}"))),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
    }
}

/// Reads `LOW,HIGH`, or says what to write.
pub fn parse_range(text: &str) -> Result<(f64, f64), String> {
    let end = |text: &str| text.trim().replace('−', "-").parse().ok();
    let range = text.split_once(',').and_then(|(low, high)| end(low).zip(end(high)));
    range.filter(is_drawable).ok_or("it must be two numbers, the lower first, such as -100,0".into())
}

fn is_drawable(&(low, high): &(f64, f64)) -> bool {
    (1e-300..1e300).contains(&(high - low)) && high - low > 1e-12 * high.abs()
}

/// All that a drawing of the results shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// One line of printable text.
    pub title: String,
    /// How it was made, and the settings that all the lines share.
    pub caption: [String; 2],
    /// Time, or a setting.
    pub x: Axis,
    /// The measure.
    pub y: Axis,
    /// With a setting on the x-axis, the place and the text of each value that was tried.
    pub tried: Vec<(f64, String)>,
    /// In the order of the combinations.
    pub lines: Vec<Line>,
    /// The steps at which the map changes, if steps run along the x-axis.
    pub changes: Vec<f64>,
}

/// A curve of a figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Its settings, and what of it cannot be drawn.
    pub name: String,
    /// In order along the x-axis.
    pub points: Vec<Point>,
}

impl Figure {
    /// The figure of a measure that the summaries [hold](Summary::has). `name` and `world` are the level's.
    pub fn new(name: &str, world: &World, summaries: &[Summary], measure: Measure, look: &Look) -> Self {
        let (combinations, against) = (settings_of(summaries), look.against());
        let members = lines(&combinations, against);
        let mut method = vec![format!("Mean of {}", counted(summaries.first().map_or(0, |it| it.runs), "run"))];
        let y_range = |curves: &[Vec<Point>]| {
            let curves = Vec::from_iter(curves.iter().map(Vec::as_slice));
            look.y_range.filter(is_drawable).unwrap_or_else(|| readable_range(&curves, measure, against.is_none()))
        };
        let (x, tried, curves): (_, _, Vec<Vec<Point>>) = if let Some(field) = against {
            let (x, tried) = Axis::of_setting(field, &combinations);
            let curves = members.iter().map(|line| by_setting(summaries, line, measure, &tried)).collect();
            (x, tried, curves)
        } else {
            let series = || members.iter().map(|line| summaries[line[0]].series(measure));
            let length = series().map(|series| series.len()).max().unwrap_or(0);
            let over = |window| Vec::from_iter(series().map(|series| smoothed(series, window)));
            let window = match look.smooth {
                Some(window) => window.min(MOST_SMOOTHED) as usize,
                None if measure.is_free() && length >= 100 && is_noisy(&over(1), y_range) => (length / 50).max(5) | 1,
                None => 1,
            };
            match (window, group(length)) {
                (window, group) if window > group => {
                    method.push(format!("smoothed over up to {} {}s", count(window as u64), measure.unit()))
                }
                (_, 1) => {}
                (_, group) => method.push(format!("a point for every {} {}s", count(group as u64), measure.unit())),
            }
            let label = if measure == Measure::TotalReward { "Step" } else { "Episode" };
            (Axis::counting(label, length), Vec::new(), over(window))
        };
        if curves.iter().flatten().any(|point| point.ci95 > 0.0) {
            method.insert(1, "with 95% intervals".into());
        }
        let y = Axis::linear(y_label(summaries, measure, against.is_some()), y_range(&curves));
        let is_by_step = against.is_none() && measure == Measure::TotalReward;
        let changes = world.changes().iter().map(|change| change.0 as f64);
        let line = |(name, points): (String, Vec<Point>)| Line { name: name + &remark(&points, y.range), points };
        let title = printable(look.title.as_deref().unwrap_or(name));
        Self {
            title: title.chars().filter(|it| !['\u{fffe}', '\u{ffff}'].contains(it)).take(LONGEST_TITLE).collect(),
            caption: [method.join(", "), shared_settings(&combinations)],
            lines: names(&combinations, &members, against).into_iter().zip(curves).map(line).collect(),
            changes: changes.filter(|&step| is_by_step && step < x.range.1).collect(),
            x,
            y,
            tried,
        }
    }

    /// The returns of one run, smoothed.
    pub fn of_returns(title: &str, curve: &Curve) -> Self {
        let buckets = Vec::from_iter(curve.buckets());
        let (width, window) = (buckets.first().map_or(1, |it| it.episodes), (buckets.len() / 50) | 1);
        let mut points = smoothed(buckets.iter().map(|bucket| (bucket.mean_return(), None)), window);
        points.iter_mut().for_each(|point| point.x *= width as f64);
        let range = readable_range(&[&points], Measure::Return, true);
        Self {
            title: printable(title),
            caption: [
                format!("Each point is the mean of up to {}", counted(window as u64 * width, "episode")),
                "".into(),
            ],
            x: Axis::counting("Episode", buckets.iter().map(|bucket| bucket.episodes as usize).sum()),
            y: Axis::linear(Measure::Return.label().into(), range),
            tried: Vec::new(),
            lines: vec![Line { name: "Return".to_owned() + &remark(&points, range), points }],
            changes: Vec::new(),
        }
    }

    /// The points of a line that carry its marker: each value of a setting, or a few, staggered between the lines.
    pub fn marked(&self, line: usize) -> impl Iterator<Item = &Point> {
        let is_visible = |point: &&Point| (self.y.range.0..=self.y.range.1).contains(&point.mean);
        let visible = self.lines[line].points.iter().filter(is_visible);
        let gap = visible.clone().count().div_ceil(if self.tried.is_empty() { 6 } else { 25 }).max(1);
        visible.skip(gap * (2 * line + 1) / (2 * self.lines.len())).step_by(gap)
    }
}

fn by_setting(summaries: &[Summary], line: &[usize], measure: Measure, tried: &[(f64, String)]) -> Vec<Point> {
    let means = line.iter().map(|&index| (tried[index].0, summaries[index].overall.of(measure)));
    let mut points = Vec::from_iter(means.map(|(x, mean)| Point::new(x, (mean.mean(), mean.ci95()))));
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    points
}

fn is_noisy(curves: &[Vec<Point>], y_range: impl Fn(&[Vec<Point>]) -> (f64, f64)) -> bool {
    let (low, high) = y_range(curves);
    curves.iter().any(|curve| jitter(curve) > NOISY * (high - low))
}

fn y_label(summaries: &[Summary], measure: Measure, is_overall: bool) -> String {
    let length = |summary: &Summary| {
        summary.steps_each.map_or(counted(summary.settings.episodes, "episode"), |steps| counted(steps, "step"))
    };
    let label = measure.label();
    match summaries.first().map(length).filter(|first| is_overall && summaries.iter().all(|it| length(it) == *first)) {
        Some(length) if measure == Measure::TotalReward => format!("{label} in {length}"),
        Some(length) => format!("{label}, mean over {length}"),
        None => label.into(),
    }
}

/// What the legend must say of a curve, because the drawing cannot.
fn remark(points: &[Point], (low, high): (f64, f64)) -> String {
    let values = sorted(points.iter().map(|point| point.mean));
    let mut remarks = Vec::new();
    if let Some(&median) = values.get(values.len() / 2).filter(|median| !(low..=high).contains(median)) {
        let extent = if values.iter().any(|value| (low..=high).contains(value)) { "mostly " } else { "" };
        remarks.push(format!("{extent}off the scale: median {}", significant(median, 3)));
    }
    if let Some(point) = points.iter().find(|point| !point.mean.is_finite()) {
        remarks.push(format!(
            "{} {}",
            number(point.mean),
            if values.is_empty() { "throughout" } else { "in the gaps" }
        ));
    }
    remarks.extend(points.is_empty().then(|| "no episode closed in every run".into()));
    if remarks.is_empty() { String::new() } else { format!(" ({})", remarks.join("; ")) }
}
