//! The record of the latest step, for explaining it.

use super::{Observer, Taken};
use crate::learn::{Log, QTable, Update};

/// Planning can make 100,000 updates in a step, so only the first so many are kept.
const MOST_LISTED: usize = 2000;

/// What happened in the latest step or restart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Journal {
    /// The step. There is none at the start of a run or after a restart.
    pub taken: Option<Taken>,
    /// Its updates in the order made, as the learner reported them.
    pub updates: Vec<Update>,
    /// How many it made, listed or not.
    pub update_count: u64,
}

impl Log for Journal {
    #[inline]
    fn note(&mut self, update: &Update, _: &QTable) {
        self.update_count += 1;
        if self.updates.len() < MOST_LISTED {
            self.updates.push(*update);
        }
    }
}

impl Observer for Journal {
    #[inline]
    fn begin(&mut self) {
        self.taken = None;
        self.updates.clear();
        self.update_count = 0;
    }

    #[inline]
    fn step(&mut self, taken: &Taken, _: &QTable) -> bool {
        self.taken = Some(*taken);
        false
    }
}
