//! Means and their 95% intervals, gathered a value at a time.

use serde::{Deserialize, Serialize};

/// A running mean and spread, by Welford's method, which loses no digits to large values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    count: f64,
    mean: f64,
    squared_deviations: f64,
}

impl Mean {
    #[inline(always)]
    pub(crate) fn add(&mut self, value: f64) {
        let deviation = value - self.mean;
        self.count += 1.0;
        self.mean += deviation / self.count;
        self.squared_deviations += deviation * (value - self.mean);
    }

    /// Adds a value that may have no bound. The mean then has none either.
    #[inline]
    pub(super) fn add_any(&mut self, value: f64) {
        if (self.mean + value).is_finite() {
            self.add(value);
        } else {
            self.merge(&Self { count: 1.0, mean: value, squared_deviations: 0.0 });
        }
    }

    #[inline]
    pub(super) fn merge(&mut self, other: &Self) {
        if !(self.mean + other.mean).is_finite() {
            *self = Self { count: self.count + other.count, mean: self.mean + other.mean, squared_deviations: 0.0 };
            return;
        }
        let (count, gap) = (self.count + other.count, other.mean - self.mean);
        let share = other.count / count.max(1.0);
        self.squared_deviations += other.squared_deviations + gap * gap * self.count * share;
        self.mean += gap * share;
        self.count = count;
    }

    /// The mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Half the width of the mean's 95% interval, by Student's t. One value has none, nor has a mean without bound.
    pub fn ci95(&self) -> Option<f64> {
        let freedom = self.count - 1.0;
        (freedom >= 1.0 && self.mean.is_finite())
            .then(|| t_975(freedom) * (self.squared_deviations / freedom / self.count).sqrt())
    }
}

/// The 97.5% point of Student's t: tabled for few degrees of freedom, then by its series in 1/n
/// (Abramowitz & Stegun, 26.7.5), which is good to five digits from there.
fn t_975(freedom: f64) -> f64 {
    const TABLE: [f64; 7] = [12.706_205, 4.302_653, 3.182_446, 2.776_445, 2.570_582, 2.446_912, 2.364_624];
    const SERIES: [f64; 5] = [1.959_964, 2.372_271, 2.822_499, 2.555_850, 1.589_534];
    let series = || SERIES.iter().rev().fold(0.0, |sum, term| sum / freedom + term);
    TABLE.get(freedom as usize - 1).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn t_matches_the_printed_tables() {
        for (freedom, printed) in [(1.0, 12.706), (8.0, 2.306), (19.0, 2.093), (99.0, 1.984)] {
            assert!((t_975(freedom) - printed).abs() < 5e-4, "{freedom}");
        }
    }

    #[test]
    fn merged_halves_give_the_hand_worked_interval() {
        // 2, 4, 4, 6: mean 4, variance 8/3, standard error 0.8165, t 3.182.
        let [mut first, mut second] = [Mean::default(); 2];
        [2.0, 4.0, 4.0].into_iter().for_each(|value| first.add(1e9 + value));
        second.add(1e9 + 6.0);
        assert_eq!(second.ci95(), None);
        first.merge(&second);
        assert!((first.mean() - 1e9 - 4.0).abs() < 1e-6);
        assert!((first.ci95().unwrap() - 2.5985).abs() < 1e-4);
    }
}
