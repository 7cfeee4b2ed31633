//! How a loop picks its actions: how often at random, and what it does with ties.

use std::collections::VecDeque;

use crate::learn::QTable;
use crate::mdp::{Action, ActionSet, State};

/// The chance of exploring is estimated from the latest steps in which a random agent would have strayed so often.
const ENOUGH_STRAYS: f64 = 300.0;

/// Some steps in a row.
#[derive(Clone, Copy, Default)]
struct Stretch {
    first_step: u64,
    /// The steps that took a worst action, and how many would have if all were random. Softmax and UCB often take a
    /// second best on purpose, so that does not count.
    strays: f64,
    strays_if_random: f64,
    /// Episodes that only evaluate say nothing of how the loop learns.
    has_learned: bool,
}

#[derive(Default)]
pub(super) struct Exploring {
    steps: u64,
    current: Stretch,
    latest: VecDeque<Stretch>,
    /// The steps at which all actions tied, and those of them that took the first.
    pub tied: u64,
    pub tied_and_first: u64,
}

impl Exploring {
    pub fn note_change(&mut self) {
        self.current.has_learned = true;
    }

    pub fn note_step(&mut self, q: &QTable, (state, action): (State, Action), begins_episode: bool) {
        if begins_episode || self.current.strays_if_random > ENOUGH_STRAYS / 4.0 {
            let done = std::mem::replace(&mut self.current, Stretch { first_step: self.steps, ..Stretch::default() });
            self.latest.extend(Some(done).filter(|done| done.has_learned && done.strays_if_random > 0.0));
            while self.latest.iter().skip(1).map(|it| it.strays_if_random).sum::<f64>() > ENOUGH_STRAYS {
                self.latest.pop_front();
            }
        }
        self.steps += 1;
        // A loop may leave out actions that are not allowed, so only those that it has tried count as better.
        let (values, tries) = (q.values(state), q.tries(state));
        let best = values.iter().zip(tries).filter(|(_, tries)| **tries > 0).fold(f64::MIN, |best, it| it.0.max(best));
        let least = values.iter().copied().fold(f64::MAX, f64::min);
        let worst = ActionSet::of_row(values, |value| value == least && value < best);
        self.current.strays += f64::from(u8::from(worst.contains(action)));
        self.current.strays_if_random += worst.len() as f64 / values.len() as f64;
        if q.best(state) == ActionSet::all(values.len()) && values.len() > 1 {
            self.tied += 1;
            self.tied_and_first += u64::from(action.index() == 0);
        }
    }

    /// The chance of a random action in the latest steps of learning, and the index of the first of those.
    pub fn epsilon(&self) -> Option<(f64, u64)> {
        let total = |of: fn(&Stretch) -> f64| self.latest.iter().map(of).sum::<f64>();
        let if_random = Some(total(|it| it.strays_if_random)).filter(|&strays| strays >= ENOUGH_STRAYS)?;
        Some(((total(|it| it.strays) / if_random).min(1.0), self.latest.front()?.first_step))
    }
}
