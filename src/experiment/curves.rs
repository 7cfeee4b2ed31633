//! Mean curves, thinned and smoothed for drawing.

/// A curve is drawn with at most so many points.
const MOST_POINTS: usize = 500;

/// A point of a mean curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Its place along the axis.
    pub x: f64,
    /// The mean over the runs. It may have no bound.
    pub mean: f64,
    /// Half the width of the band.
    pub ci95: f64,
}

impl Point {
    pub(super) fn new(x: f64, (mean, ci95): (f64, Option<f64>)) -> Self {
        Self { x, mean, ci95: ci95.filter(|it| it.is_finite()).unwrap_or(0.0) }
    }
}

/// How many values in a row one point of a long curve stands for.
pub(super) fn group(length: usize) -> usize {
    length.div_ceil(MOST_POINTS).max(1)
}

/// The points to draw, each the mean of up to `window` values around it. The window opens slowly, so that the first
/// values, which are often far from the rest, stay where they are.
pub(super) fn smoothed(series: impl Iterator<Item = (f64, Option<f64>)>, window: usize) -> Vec<Point> {
    let values: Vec<Point> = series.zip(1u32..).map(|(value, x)| Point::new(x.into(), value)).collect();
    let group = group(values.len());
    let point = |start: usize| {
        let (end, extra) = (values.len().min(start + group), window.saturating_sub(group).min(start / 4 * 2));
        let around = &values[start - extra / 2..values.len().min(end + extra.div_ceil(2))];
        let mean = |of: fn(&Point) -> f64| around.iter().map(of).sum::<f64>() / around.len() as f64;
        Point { x: (start + 1 + end) as f64 / 2.0, mean: mean(|it| it.mean), ci95: mean(|it| it.ci95) }
    };
    (0..values.len()).step_by(group).map(point).collect()
}

/// The finite values, in order.
pub(super) fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| value.abs() < 1e300).collect();
    values.sort_by(f64::total_cmp);
    values
}

/// How far a point typically lies from the line between its neighbours.
pub(super) fn jitter(curve: &[Point]) -> f64 {
    let gaps = sorted(curve.windows(3).map(|three| (three[1].mean - (three[0].mean + three[2].mean) / 2.0).abs()));
    gaps.get(gaps.len() / 2).copied().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothing_evens_out_a_zigzag_and_leaves_the_first_values() {
        let series = (0..40).map(|index| (if index == 0 { -1000.0 } else { f64::from(index % 2) }, None));
        let means: Vec<f64> = smoothed(series, 4).iter().map(|point| point.mean).collect();
        assert_eq!(means[..4], [-1000.0, 1.0, 0.0, 1.0]);
        assert_eq!(means[8..38], [0.5; 30]);
    }
}
