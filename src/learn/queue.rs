//! A priority queue of numbered pairs, in which a pair stands at most once.
//!
//! A raised pair is pushed again and its old entry left behind. A heap that moves entries instead makes prioritized
//! sweeping take 50% longer.

use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

/// Priorities are positive, so their bits sort as they do.
type Priority = u64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Priority>", into = "Vec<Priority>")]
pub(super) struct Queue {
    /// Each pair's priority, or 0 if it is not queued.
    priorities: Vec<Priority>,
    /// Holds outdated entries too, which are skipped when they are popped.
    heap: BinaryHeap<(Priority, u32)>,
    len: usize,
}

impl From<Vec<Priority>> for Queue {
    fn from(priorities: Vec<Priority>) -> Self {
        let heap: BinaryHeap<_> = priorities.iter().copied().zip(0..).filter(|entry| entry.0 > 0).collect();
        Self { priorities, len: heap.len(), heap }
    }
}

impl From<Queue> for Vec<Priority> {
    fn from(queue: Queue) -> Self {
        queue.priorities
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        self.priorities == other.priorities
    }
}

impl Queue {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds only numbers below `pairs`, with priorities that are not negative or NaN.
    pub fn fits(&self, pairs: usize) -> bool {
        self.priorities.len() <= pairs && self.priorities.iter().all(|&priority| priority <= f64::INFINITY.to_bits())
    }

    /// Queues a pair, or raises its priority if that is lower.
    pub fn raise(&mut self, pair: usize, priority: f64) {
        if pair >= self.priorities.len() {
            self.priorities.resize(pair + 1, 0);
        }
        if priority.to_bits() > self.priorities[pair] {
            self.len += usize::from(self.priorities[pair] == 0);
            self.priorities[pair] = priority.to_bits();
            self.heap.push((priority.to_bits(), pair as u32));
        }
        if self.heap.len() > 2 * self.priorities.len() {
            *self = std::mem::take(&mut self.priorities).into();
        }
    }

    /// Takes out the pair with the highest priority.
    pub fn pop(&mut self) -> Option<usize> {
        loop {
            let (priority, pair) = self.heap.pop()?;
            if self.priorities[pair as usize] == priority {
                self.priorities[pair as usize] = 0;
                self.len -= 1;
                return Some(pair as usize);
            }
        }
    }

    /// Queued pairs, each with its priority.
    pub fn entries(&self) -> impl Iterator<Item = (usize, f64)> {
        let current = self.heap.iter().filter(|&&(priority, pair)| self.priorities[pair as usize] == priority);
        current.map(|&(priority, pair)| (pair as usize, f64::from_bits(priority)))
    }

    /// The same, with each priority as a share of the highest.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        let highest = self.heap.peek().map_or(1.0, |top| f64::from_bits(top.0));
        self.entries().map(move |(pair, priority)| (pair, priority / highest))
    }
}
