//! Mean curves, ready to draw.

use serde::{Deserialize, Serialize};

use super::{EpisodeSummary, Summary};

impl Summary {
    /// The curve of a measure in at most `most` points, each the mean of some episodes in a row.
    pub fn curve(&self, measure: Measure, most: usize) -> Vec<Point> {
        let group = self.episodes.len().div_ceil(most).max(1);
        let point = |(index, episodes): (usize, &[EpisodeSummary])| {
            let mean =
                |of: &dyn Fn(&EpisodeSummary) -> f64| episodes.iter().map(of).sum::<f64>() / episodes.len() as f64;
            let (mean, ci95) = match measure {
                Measure::Return => {
                    (mean(&|it| it.total_reward.mean()), mean(&|it| it.total_reward.ci95().unwrap_or(0.0)))
                }
                Measure::Length => (mean(&|it| it.steps as f64) / self.runs as f64, 0.0),
            };
            Point { first: (index * group + 1) as u64, last: (index * group + episodes.len()) as u64, mean, ci95 }
        };
        self.episodes.chunks(group).enumerate().map(point).collect()
    }
}

/// What a curve shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
pub enum Measure {
    /// The plain sum of an episode's rewards.
    #[default]
    Return,
    /// An episode's steps.
    Length,
}

/// A point of a mean curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The first episode that it covers, from 1.
    pub first: u64,
    /// The last.
    pub last: u64,
    /// The mean over the runs.
    pub mean: f64,
    /// Half the width of the band.
    pub ci95: f64,
}

impl Point {
    /// The middle of its episodes.
    pub fn episode(&self) -> f64 {
        (self.first + self.last) as f64 / 2.0
    }
}

/// A range of values that shows the curves. The first episodes are often so far out that they would flatten the
/// rest, so they may fall outside it.
pub fn readable_range(curves: &[Vec<Point>]) -> (f64, f64) {
    let range = |skipped_share: f64| {
        let points = curves.iter().flat_map(|curve| &curve[(curve.len() as f64 * skipped_share) as usize..]);
        points.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it.mean - it.ci95), high.max(it.mean + it.ci95)))
    };
    let ((low, high), (late_low, late_high)) = (range(0.0), range(0.04));
    if low > high {
        return (0.0, 1.0);
    }
    let room = (late_high - late_low).max(0.5 * late_high.abs().min(late_low.abs())) * 0.5;
    let (low, high) = (low.max(late_low - room), high.min(late_high + room));
    let margin = if high > low { 0.04 * (high - low) } else { 1.0 + 0.1 * high.abs() };
    (low - margin, high + margin)
}
