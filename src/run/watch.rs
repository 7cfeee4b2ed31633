//! Watches a run for its breakpoints, cheaply enough for full speed.

use std::sync::Arc;

use super::optimality::Optimality;
use super::{Breakpoints, Fired, Journal, Observer, Progress, Taken};
use crate::learn::{Log, QTable, Update};
use crate::mdp::{ActionSet, State};
use crate::solve::Solution;

/// Watches a run for every breakpoint but the episode's number, which is a [`Target`](super::Target).
pub struct Watch {
    enters: Option<State>,
    awaits_reward: bool,
    /// For each state whose best actions matter, what they were at the last check; else the empty set.
    remembered: Vec<ActionSet>,
    has_changed: bool,
    best_changes: Option<(State, ActionSet)>,
    optimality: Option<Optimality>,
    /// What has fired.
    pub fired: Option<Fired>,
}

impl Watch {
    /// Starts watching from this state. Without a solution, optimality is not watched.
    pub fn new(breakpoints: &Breakpoints, q: &QTable, progress: &Progress, solution: Option<Arc<Solution>>) -> Self {
        let optimality = solution.filter(|_| breakpoints.optimal).map(Optimality::new);
        let mut watch = Self {
            enters: breakpoints.enters,
            awaits_reward: breakpoints.first_reward && !progress.found_reward(),
            remembered: vec![ActionSet::NONE; q.states()],
            has_changed: false,
            best_changes: breakpoints.best_changes.map(|state| (state, q.best(state))),
            optimality,
            fired: None,
        };
        watch.recheck(q);
        watch
    }

    /// Checks a step or restart that was made without this watch. Returns whether anything fired.
    pub fn review(&mut self, journal: &Journal, q: &QTable) -> bool {
        journal.updates.iter().for_each(|update| self.note(update, q));
        self.has_changed |= journal.update_count > journal.updates.len() as u64;
        match &journal.taken {
            Some(taken) => self.step(taken, q),
            None => self.restarted(q),
        }
    }

    #[cold]
    fn recheck(&mut self, q: &QTable) -> bool {
        self.has_changed = false;
        if let Some(optimality) = &mut self.optimality {
            optimality.witnesses.iter().for_each(|&state| self.remembered[state as usize] = ActionSet::NONE);
            let held = optimality.holds;
            optimality.check(q.greedy_policy());
            optimality.witnesses.iter().for_each(|&state| self.remembered[state as usize] = q.best(state as usize));
            self.fired = self.fired.or((optimality.holds && !held).then_some(Fired::Optimal));
        }
        if let Some((state, before)) = &mut self.best_changes {
            let (before, now) = (std::mem::replace(before, q.best(*state)), q.best(*state));
            self.remembered[*state] = now;
            self.fired = self.fired.or((before != now).then_some(Fired::BestChanged(*state, before, now)));
        }
        self.fired.is_some()
    }
}

impl Log for Watch {
    #[inline(always)]
    fn note(&mut self, update: &Update, q: &QTable) {
        if update.new.to_bits() != update.old.to_bits() {
            let remembered = self.remembered[update.state];
            self.has_changed |= !remembered.is_empty() & (remembered != q.best(update.state));
        }
    }
}

impl Observer for Watch {
    #[inline(always)]
    fn step(&mut self, taken: &Taken, q: &QTable) -> bool {
        let (state, outcome) = (taken.made.state, taken.made.outcome);
        let arrives = |watched: State| watched != state && (watched == outcome.landing || watched == outcome.next);
        let entered = self.enters.filter(|&watched| arrives(watched));
        if entered.is_some() || (self.awaits_reward && outcome.link.rewards()) {
            std::hint::cold_path();
            self.fired = Some(entered.map_or(Fired::FirstReward, Fired::Entered));
            return true;
        }
        self.has_changed && self.recheck(q)
    }

    fn restarted(&mut self, q: &QTable) -> bool {
        self.recheck(q)
    }
}
