//! A world made from a plain table of outcomes, in the form of Gymnasium's `P`.

use std::any::Any;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Builder, Chances, Hub, Layout, Link, Transition, World};
use crate::mdp::{Action, MAX_ACTIONS, MAX_MAGNITUDE, State};

/// Chances must add up to 1 within this, which allows for those that were written in single precision.
const TOLERANCE: f64 = 1e-6;

/// One thing that can come of an action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its probability.
    pub chance: f64,
    /// The state that it leads to.
    pub next: State,
    /// What it pays.
    pub reward: f64,
    /// Whether it ends the episode. That is a success if it pays more than 0, or if no ending does.
    pub ends: bool,
}

/// A world as a plain table. As a [`Layout`], it calls states and actions by their numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// By state, then by action: all that can come of it.
    pub outcomes: Vec<Vec<Vec<Entry>>>,
    /// By state: the chance that an episode begins there.
    pub starts: Vec<f64>,
}

impl Layout for Table {
    fn counterpart(&self, state: State, other: &dyn Layout) -> Option<State> {
        (other as &dyn Any).downcast_ref::<Self>().filter(|other| state < other.outcomes.len()).map(|_| state)
    }
}

/// Why a table makes no world.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct TableError(String);

impl World {
    /// Makes a world of a table, or says why it is none.
    pub fn from_table(table: Table) -> Result<Self, TableError> {
        table.check().map_err(TableError)?;
        let entries = || table.outcomes.iter().flatten().flatten().filter(|entry| entry.chance > 0.0);
        let any_ending_pays = entries().any(|entry| entry.ends && entry.reward > 0.0);
        let transition = |&Entry { next, reward, ends, .. }: &Entry| {
            let succeeds = ends && (reward > 0.0 || !any_ending_pays);
            let link = Link::to(next).with(Link::ENDS, ends).with(Link::SUCCEEDS, succeeds);
            Transition::new(reward, link.with(Link::REWARDS, succeeds || reward > 0.0), next)
        };

        let mut builder = Builder::default();
        let mut rewards: Vec<f64> = entries().map(|entry| entry.reward).collect();
        let middle = rewards.len() / 2;
        builder.usual_reward = *rewards.select_nth_unstable_by(middle, f64::total_cmp).1;
        builder.has_ending = entries().any(|entry| entry.ends);
        let total: f64 = table.starts.iter().sum();
        builder.hubs.push(Hub::weighted(&Vec::from_iter(table.starts.iter().map(|chance| chance / total))));

        // States whose actions have the same chances share one table of them.
        let mut known = HashMap::new();
        for actions in &table.outcomes {
            let (mut transitions, mut by_action) = (Vec::new(), Vec::new());
            for entries in actions {
                let mut entries: Vec<&Entry> = entries.iter().filter(|entry| entry.chance > 0.0).collect();
                entries.sort_by(|a, b| b.chance.total_cmp(&a.chance));
                let total: f64 = entries.iter().map(|entry| entry.chance).sum();
                by_action.push(Vec::from_iter((transitions.len()..).zip(entries.iter().map(|it| it.chance / total))));
                transitions.extend(entries.into_iter().map(transition));
            }
            let bits = |listed: &Vec<(usize, f64)>| Vec::from_iter(listed.iter().map(|(_, chance)| chance.to_bits()));
            let chances = *known.entry(Vec::from_iter(by_action.iter().map(bits))).or_insert_with(|| {
                builder.chances.push(Chances::new(transitions.len(), &by_action));
                builder.chances.len() - 1
            });
            builder.add_state(chances, &transitions);
        }
        Ok(builder.build(table))
    }

    /// All that can come of an action, as a table lists it. A state that no step is taken from ends at once, for nothing.
    pub fn entries(&self, state: State, action: Action) -> impl Iterator<Item = Entry> {
        let real = self.is_live(state).then(|| self.outcomes(state, action)).into_iter().flatten();
        let real = real.map(|(chance, it)| Entry { chance, next: it.next, reward: it.reward, ends: it.link.ends() });
        real.chain((!self.is_live(state)).then_some(Entry { chance: 1.0, next: state, reward: 0.0, ends: true }))
    }

    /// The table that it was made from, if it was.
    pub fn as_table(&self) -> Option<&Table> {
        (self.layout() as &dyn Any).downcast_ref()
    }
}

impl Table {
    fn check(&self) -> Result<(), String> {
        let (states, actions) = (self.outcomes.len(), self.outcomes.first().map_or(0, Vec::len));
        if !(1..Link::MOST_NODES).contains(&states) {
            return Err(format!("the table has {states} states, and must have from 1 to {}", Link::MOST_NODES - 1));
        }
        if !(1..=MAX_ACTIONS).contains(&actions) {
            return Err(format!("state 0 has {actions} actions, and must have from 1 to {MAX_ACTIONS}"));
        }
        for (state, row) in self.outcomes.iter().enumerate() {
            if row.len() != actions {
                return Err(format!("state {state} has {} actions, but state 0 has {actions}", row.len()));
            }
            for (action, entries) in row.iter().enumerate() {
                check_entries(entries, states).map_err(|fault| format!("state {state}, action {action}: {fault}"))?;
            }
        }
        if self.starts.len() != states {
            return Err(format!("the starts have {} chances, but there are {states} states", self.starts.len()));
        }
        check_chances(self.starts.iter().copied()).map_err(|fault| format!("the starts: {fault}"))
    }
}

fn check_entries(entries: &[Entry], states: usize) -> Result<(), String> {
    for &Entry { next, reward, .. } in entries {
        if next >= states {
            return Err(format!("it leads to state {next}, but the last state is {}", states - 1));
        }
        if !(-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&reward) {
            return Err(format!("the reward {reward} is not from -{MAX_MAGNITUDE:e} to {MAX_MAGNITUDE:e}"));
        }
    }
    check_chances(entries.iter().map(|entry| entry.chance))
}

fn check_chances(mut chances: impl Iterator<Item = f64>) -> Result<(), String> {
    let total = chances.try_fold(0.0, |sum, chance| match (0.0..=1.0 + TOLERANCE).contains(&chance) {
        true => Ok(sum + chance),
        false => Err(format!("the chance {chance} is not from 0 to 1")),
    })?;
    if (total - 1.0).abs() > TOLERANCE { Err(format!("the chances add up to {total}, not to 1")) } else { Ok(()) }
}
