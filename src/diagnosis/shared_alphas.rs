//! The α of a rule for which X is one of several values, where that α changes by episode or by count.
//!
//! One update then leaves α open, since each X gives another. Updates that share their α narrow it down.

use std::collections::HashMap;

use super::rule::Rule;
use super::sample::Sample;
use super::step_size::{Move, StepSize};

pub(super) struct SharedAlphas {
    /// By episode or by count: the ranges in which α may lie.
    ranges: HashMap<u64, Vec<[f64; 2]>>,
    /// The updates that agreed with none of them.
    pub misses: usize,
}

fn group(rule: &Rule, sample: &Sample) -> u64 {
    if rule.step_size == StepSize::ByTries { sample.tries } else { sample.episode }
}

impl SharedAlphas {
    /// `None` if there are more than `most` misses, or too few updates were compared.
    pub fn of(rule: &Rule, samples: &[Sample], most: usize) -> Option<Self> {
        let (mut shared, mut compared) = (Self { ranges: HashMap::new(), misses: 0 }, 0);
        for sample in samples.iter().filter(|sample| sample.change().abs() > 1e3 * sample.tolerance()) {
            let alphas = |[x, _]: [f64; 2]| Move { sample, error: rule.error(sample, sample.reward, x) }.alphas();
            let mut own = Vec::from_iter(rule.future.ranges(sample).into_iter().map(alphas));
            own.retain(|&[low, high]| high > 0.0 && low <= 1.0);
            let (known, mut agreed) = (shared.ranges.entry(group(rule, sample)).or_default(), own.clone());
            agreed.retain(|[low, high]| known.is_empty() || known.iter().any(|it| *low <= it[1] && it[0] <= *high));
            compared += usize::from(!known.is_empty());
            shared.misses += usize::from(agreed.is_empty());
            (shared.misses <= most).then_some(())?;
            *known = if agreed.is_empty() { own } else { agreed };
        }
        (compared >= 100).then_some(shared)
    }

    /// The α of a step, if only one is left.
    pub fn at(&self, rule: &Rule, sample: &Sample) -> Option<f64> {
        let ranges = self.ranges.get(&group(rule, sample))?;
        let &[low, high] = ranges.first()?;
        ranges.iter().all(|other| other[0] <= high && low <= other[1]).then_some(low.midpoint(high))
    }
}
