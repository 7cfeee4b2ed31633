//! The learning curve, in bounded memory.

use serde::{Deserialize, Serialize};

use crate::learn::loaded::total;

/// When there are this many buckets, neighbours are merged in pairs.
const MOST_BUCKETS: usize = 1 << 14;

/// The totals of some episodes in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    /// How many episodes.
    pub episodes: u64,
    /// Their steps.
    pub steps: u64,
    /// Their returns.
    pub total_reward: f64,
    /// Those that ended on a goal.
    pub successes: u64,
}

impl Bucket {
    /// The totals of both.
    #[inline(always)]
    pub fn merged(self, other: Self) -> Self {
        Self {
            episodes: self.episodes + other.episodes,
            steps: self.steps + other.steps,
            total_reward: self.total_reward + other.total_reward,
            successes: self.successes + other.successes,
        }
    }

    /// The mean return.
    pub fn mean_return(&self) -> f64 {
        self.total_reward / self.episodes as f64
    }

    /// The mean length.
    pub fn mean_length(&self) -> f64 {
        self.steps as f64 / self.episodes as f64
    }

    /// The share that ended on a goal.
    pub fn success_rate(&self) -> f64 {
        self.successes as f64 / self.episodes as f64
    }
}

/// A run's episodes: one to a bucket at first, then 2, 4, 8 and so on as the run grows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    full: Vec<Bucket>,
    filling: Bucket,
    width: u64,
}

impl Default for Curve {
    fn default() -> Self {
        Self { full: Vec::new(), filling: Bucket::default(), width: 1 }
    }
}

impl Curve {
    /// A curve of one bucket, for a run whose episodes are gathered elsewhere.
    pub(super) fn of_totals() -> Self {
        Self { width: u64::MAX, ..Self::default() }
    }

    /// The buckets, oldest first.
    pub fn buckets(&self) -> impl DoubleEndedIterator<Item = Bucket> + Clone {
        self.full.iter().copied().chain((self.filling.episodes > 0).then_some(self.filling))
    }

    /// The totals of at least the latest so many episodes, or of all if there are fewer.
    pub fn latest(&self, episodes: u64) -> Bucket {
        let mut total = Bucket::default();
        for bucket in self.buckets().rev() {
            if total.episodes >= episodes {
                break;
            }
            total = total.merged(bucket);
        }
        total
    }

    /// Whether it is a curve that a run of so many episodes and steps can have.
    pub(super) fn adds_up_to(&self, episodes: u64, steps: u64) -> bool {
        let is_possible =
            |it: &Bucket| it.successes <= it.episodes && it.episodes <= it.steps && it.total_reward.is_finite();
        let buckets = || self.full.iter().chain([&self.filling]);
        let fewest = if self.width > 1 { MOST_BUCKETS / 2 } else { 0 };
        self.width.is_power_of_two()
            && (fewest..MOST_BUCKETS).contains(&self.full.len())
            && self.full.iter().all(|bucket| bucket.episodes == self.width)
            && self.filling.episodes < self.width
            && buckets().all(is_possible)
            && total(buckets().map(|bucket| bucket.episodes)) == Some(episodes)
            && total(buckets().map(|bucket| bucket.steps)) == Some(steps)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.full.as_slice())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, episode: Bucket) {
        self.filling = self.filling.merged(episode);
        if self.filling.episodes >= self.width {
            // By value: passing `&mut self` to a function that is not inlined would keep the run out of registers.
            *self = std::mem::take(self).with_bucket_closed();
        }
    }

    #[cold]
    fn with_bucket_closed(mut self) -> Self {
        self.full.push(std::mem::take(&mut self.filling));
        if self.full.len() >= MOST_BUCKETS {
            self.full = self.full.chunks_exact(2).map(|pair| pair[0].merged(pair[1])).collect();
            self.width *= 2;
        }
        self
    }
}
