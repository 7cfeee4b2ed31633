//! Conditions that stop a run on the very step at which they come true.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Journal, Observer, Progress, Taken};
use crate::grid::{Action, ActionSet, State};
use crate::learn::{Log, QTable, Update};
use crate::solve::Solution;
use crate::world::World;

/// What to stop on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakpoints {
    /// The agent comes onto this cell.
    pub enters: Option<State>,
    /// The run's first goal or positive tile reward.
    pub first_reward: bool,
    /// The close of this episode.
    pub episode: Option<u64>,
    /// This cell's best actions change.
    pub best_changes: Option<State>,
    /// The greedy policy becomes optimal, as [`Solution::is_optimal`] has it.
    pub optimal: bool,
}

/// The breakpoint that stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fired {
    /// The agent came onto this cell.
    Entered(State),
    /// The first reward was found.
    FirstReward,
    /// This episode closed.
    Episode(u64),
    /// This cell's best actions changed from the first set to the second.
    BestChanged(State, ActionSet, ActionSet),
    /// The greedy policy became optimal.
    Optimal,
}

/// Watches a run for every breakpoint but the episode's number, which is a [`Target`](super::Target).
///
/// Each check on a step is one look-up in a table made beforehand.
pub struct Watch {
    world: Arc<World>,
    enters: Option<State>,
    /// For each cell, the directions that land on the watched cell or find the first reward.
    alarms: Vec<ActionSet>,
    /// For each cell whose best actions matter, what they were at the last look; else none.
    remembered: Vec<ActionSet>,
    has_changed: bool,
    best_changes: Option<(State, ActionSet)>,
    optimality: Option<Optimality>,
    /// What has fired.
    pub fired: Option<Fired>,
}

struct Optimality {
    solution: Arc<Solution>,
    holds: bool,
    /// The cells that decide the matter: a path to a wrong cell, or if there is none, all that the policy reaches.
    witnesses: Vec<u32>,
    came_from: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;

impl Watch {
    /// Starts watching from this state. Without a solution, optimality is not watched.
    pub fn new(
        breakpoints: &Breakpoints,
        world: Arc<World>,
        (q, progress): (&QTable, &Progress),
        solution: Option<Arc<Solution>>,
    ) -> Self {
        let awaits_reward = breakpoints.first_reward && !progress.found_reward();
        let alarm = |state: State| {
            ActionSet::matching(|direction| {
                let landing = Some(world.landing(state, direction)).filter(|&landing| landing != state);
                (landing.is_some() && landing == breakpoints.enters)
                    || (awaits_reward && world.link(state, direction).rewards())
            })
        };
        let optimality = solution.filter(|_| breakpoints.optimal).map(|solution| Optimality {
            solution,
            holds: true,
            witnesses: Vec::new(),
            came_from: vec![UNSEEN; world.nodes()],
        });
        let mut watch = Self {
            enters: breakpoints.enters,
            alarms: (0..world.cells()).map(alarm).collect(),
            remembered: vec![ActionSet::NONE; world.cells()],
            has_changed: false,
            best_changes: breakpoints.best_changes.map(|state| (state, q.best(state))),
            optimality,
            fired: None,
            world,
        };
        watch.look_again(q);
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
    fn look_again(&mut self, q: &QTable) -> bool {
        self.has_changed = false;
        if let Some(optimality) = &mut self.optimality {
            optimality.witnesses.iter().for_each(|&state| self.remembered[state as usize] = ActionSet::NONE);
            let held = optimality.holds;
            optimality.check(&self.world, q);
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

    #[cold]
    fn check_move(&mut self, state: State, moved: Action, next: State) -> bool {
        let arrivals = [self.world.landing(state, moved), next];
        let entered = self.enters.filter(|cell| *cell != state && arrivals.contains(cell));
        self.fired = entered.map(Fired::Entered).or(self.alarms[state].contains(moved).then_some(Fired::FirstReward));
        self.fired.is_some()
    }
}

impl Optimality {
    /// Searches outward from the starts, and stops at the first wrong cell. That is usually near.
    fn check(&mut self, world: &World, q: &QTable) {
        let mut seen = vec![world.start_node() as u32];
        self.came_from[world.start_node()] = seen[0];
        let (mut next_to_visit, mut wrong) = (0, None);
        while let Some(&node) = seen.get(next_to_visit).filter(|_| wrong.is_none()) {
            next_to_visit += 1;
            for next in world.successors(node as usize, |state| q.best(state)) {
                if self.came_from[next] == UNSEEN && wrong.is_none() {
                    self.came_from[next] = node;
                    seen.push(next as u32);
                    let is_wrong = next < world.cells() && !q.best(next).without(self.solution.best(next)).is_empty();
                    wrong = is_wrong.then_some(next as u32);
                }
            }
        }
        self.holds = wrong.is_none() && self.solution.is_optimal(q.greedy_policy());
        let step_back = |&node: &u32| Some(self.came_from[node as usize]).filter(|&earlier| earlier != node);
        self.witnesses = if wrong.is_none() { seen.clone() } else { std::iter::successors(wrong, step_back).collect() };
        self.witnesses.retain(|&node| (node as usize) < world.cells());
        seen.iter().for_each(|&node| self.came_from[node as usize] = UNSEEN);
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
        let is_alarming = self.alarms[state].contains(outcome.moved) || Some(outcome.next) == self.enters;
        (is_alarming && self.check_move(state, outcome.moved, outcome.next)) || (self.has_changed && self.look_again(q))
    }

    fn restarted(&mut self, q: &QTable) -> bool {
        self.look_again(q)
    }
}
