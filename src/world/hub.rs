//! A distribution over states that many transitions share, such as the starts.
//!
//! A hub is a node of its own, numbered after the states, and passing through it takes no step. So a thousand traps
//! that restart on a thousand starts make two thousand links, not a million.

use rand::RngExt;

use crate::mdp::State;
use crate::random::Generator;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hub {
    states: Vec<u32>,
    /// Each state's chance, and the sum of the chances up to it. Empty if all are as likely.
    chances: Vec<(f64, f64)>,
}

impl Hub {
    pub fn even(states: Vec<u32>) -> Self {
        Self { states, chances: Vec::new() }
    }

    /// The states whose chance is above 0.
    pub fn weighted(chances: &[f64]) -> Self {
        let (mut hub, mut sum) = (Self::even(Vec::new()), 0.0);
        for (state, &chance) in (0..).zip(chances).filter(|&(_, &chance)| chance > 0.0) {
            sum += chance;
            hub.states.push(state);
            hub.chances.push((chance, sum));
        }
        hub
    }

    #[inline(always)]
    pub fn states(&self) -> &[u32] {
        &self.states
    }

    /// Each state, and its chance.
    pub fn chances(&self) -> impl Iterator<Item = (State, f64)> {
        let even = 1.0 / self.states.len() as f64;
        let chance = move |index: usize| self.chances.get(index).map_or(even, |&(chance, _)| chance);
        self.states.iter().enumerate().map(move |(index, &state)| (state as State, chance(index)))
    }

    /// The expectation of a value of its states.
    pub fn mean(&self, value: impl Fn(State) -> f64) -> f64 {
        if self.chances.is_empty() {
            return self.states.iter().map(|&state| value(state as State)).sum::<f64>() / self.states.len() as f64;
        }
        self.chances().map(|(state, chance)| chance * value(state)).sum()
    }

    #[inline(always)]
    pub fn sample(&self, rng: &mut Generator) -> State {
        if let [only] = self.states[..] {
            return only as State;
        }
        // Passing a copy to the cold function lets the run's own generator stay in registers.
        let mut copy = rng.clone();
        let state = self.sample_several(&mut copy);
        *rng = copy;
        state
    }

    #[cold]
    fn sample_several(&self, rng: &mut Generator) -> State {
        let index = match self.chances.split_last() {
            None => rng.random_range(0..self.states.len()),
            Some((_, others)) => {
                let drawn: f64 = rng.random();
                others.partition_point(|&(_, sum)| sum <= drawn)
            }
        };
        self.states[index] as State
    }
}
