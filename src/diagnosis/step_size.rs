//! How a loop's α behaves, judged from the α that each of its updates implies.

use std::collections::HashMap;
use std::hash::Hash;

use super::sample::Sample;

/// Where two explain a loop equally well, the earlier is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StepSize {
    Constant(f64),
    /// It never rises from one step to the next.
    Decays,
    /// It depends on how often the pair was tried, or the state visited.
    ByTries,
    ByVisits,
    /// It never rises from one try of a pair to the next. Counts that leave some episodes out look so.
    FallsInEachPair,
}

/// An update's change and the error that α multiplied, each good to within the sample's tolerance.
pub(super) struct Move<'a> {
    pub sample: &'a Sample<'a>,
    pub error: f64,
}

impl Move<'_> {
    /// The least and the greatest α that can have made it.
    pub fn alphas(&self) -> [f64; 2] {
        let (alpha, doubt) = (self.sample.change() / self.error, 2.0 * self.sample.tolerance() / self.error.abs());
        [alpha - doubt, alpha + doubt]
    }

    pub fn is_made_by(&self, alpha: f64) -> bool {
        (self.sample.change() - alpha * self.error).abs() <= self.sample.tolerance()
    }
}

impl StepSize {
    pub const VARYING: [Self; 4] = [Self::Decays, Self::ByTries, Self::ByVisits, Self::FallsInEachPair];

    pub fn constant(self) -> Option<f64> {
        if let Self::Constant(alpha) = self { Some(alpha) } else { None }
    }

    /// How many of the moves it fails to explain, unless that is more than `most` or it could explain nearly anything.
    pub fn misses<'a>(self, moves: impl Iterator<Item = Move<'a>>, most: usize) -> Option<usize> {
        match self {
            Self::Constant(alpha) => Some(moves.filter(|it| !it.is_made_by(alpha)).take(most + 1).count()),
            Self::Decays => misses_within(moves, |_| (), true, most),
            Self::ByTries => misses_within(moves, |sample| sample.tries, false, most),
            Self::ByVisits => misses_within(moves, |sample| sample.visits, false, most),
            Self::FallsInEachPair => misses_within(moves, |sample| sample.pair(), true, most),
        }
        .filter(|&misses| misses <= most)
    }
}

/// Holds each α against the one before it in its group, which it must equal, or with `may_fall` not exceed.
fn misses_within<'a, K: Hash + Eq>(
    moves: impl Iterator<Item = Move<'a>>,
    group: impl Fn(&Sample) -> K,
    may_fall: bool,
    most: usize,
) -> Option<usize> {
    let (mut latest, mut misses, mut compared) = (HashMap::new(), 0, 0);
    for made in moves {
        let tolerance = made.sample.tolerance();
        let is_miss = if made.error.abs() <= 1e3 * tolerance {
            made.sample.change().abs() > made.error.abs() + tolerance
        } else {
            let [low, high] = made.alphas();
            let before = latest.insert(group(made.sample), [low, high]);
            compared += usize::from(before.is_some() && low > 0.0);
            let [least, greatest] = before.unwrap_or([0.0, 1.0]);
            // An α of 0 would explain any update that was left out.
            high < 1e-6 || low > greatest.min(1.0) || (!may_fall && high < least)
        };
        misses += usize::from(is_miss);
        (misses <= most).then_some(())?;
    }
    (compared >= 30).then_some(misses)
}
