//! One state's backup in a plan's latest sweep, made again from the values that it read.

use super::bellman::tied_for_best;
use super::planner::{Phase, Planner};
use crate::mdp::{ActionSet, PerAction, State};
use crate::world::Link;

/// One state's backup in the latest sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backup {
    /// The value before.
    pub old: f64,
    /// Σ p [r + γ V(s′)] for each action, or 0 before the first sweep.
    pub action_values: PerAction,
    /// The actions with the largest of those, to within rounding.
    pub best: ActionSet,
    /// The value after.
    pub new: f64,
}

/// Where a step leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Successor {
    /// To this state.
    State(State),
    /// To one of so many states, as a restart does.
    OneOf(usize),
    /// To the end of the episode, in this state.
    End(State),
}

/// One r + γ V(s′) of a backup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// s′.
    pub next: Successor,
    /// r.
    pub reward: f64,
    /// V(s′) as it was read; for several states, their mean.
    pub value: f64,
    /// Whether that very sweep had already written it, or a part of it.
    pub is_fresh: bool,
    /// p, under each action.
    pub chances: PerAction,
}

impl Planner {
    /// The backup that the latest sweep made of a state.
    pub fn backup(&self, state: State) -> Backup {
        let (world, gamma, _) = self.task();
        let action_values = match self.status().phase {
            Phase::Start => PerAction::from_fn(world.actions(), |_| 0.0),
            _ => world.row(state).expectations(|it| it.reward + gamma * self.read(state, it.link), |row| row.into()),
        };
        let best = tied_for_best(&action_values);
        Backup { old: self.value_before(state), action_values, best, new: self.value(state) }
    }

    /// The terms of that backup, with those merged that lead to one place for one reward.
    pub fn terms(&self, state: State) -> Vec<Term> {
        let world = self.task().0;
        let row = world.row(state);
        let key = |link: Link, reward: f64| (link.node(), link.ends(), reward);
        let (mut keys, mut terms) = (Vec::new(), Vec::new());
        for transition in row.possible(world.all_actions()) {
            let (link, reward) = (transition.link, transition.reward);
            if keys.contains(&key(link, reward)) {
                continue;
            }
            keys.push(key(link, reward));
            let is_fresh = |next: State| self.is_fresh(state, link, next);
            let (next, is_fresh) = match world.hub(link.node()).map(|hub| hub.states()) {
                _ if link.ends() => (Successor::End(transition.landing()), false),
                None => (Successor::State(link.node()), is_fresh(link.node())),
                Some(&[only]) => (Successor::State(only as State), is_fresh(only as State)),
                Some(states) => (Successor::OneOf(states.len()), states.iter().any(|&next| is_fresh(next as State))),
            };
            let chance = |action| row.chance(action, |it| key(it.link, it.reward) == key(link, reward));
            let chances = PerAction::from_fn(world.actions(), chance);
            terms.push(Term { next, reward, value: self.read(state, link), is_fresh, chances });
        }
        terms
    }

    /// What the backup of a state read at the end of a link.
    fn read(&self, state: State, link: Link) -> f64 {
        let read = |next| if self.is_fresh(state, link, next) { self.value(next) } else { self.value_before(next) };
        match self.task().0.hub(link.node()) {
            _ if link.ends() => 0.0,
            Some(hub) if !self.task().0.is_large_hub(link.node()) => hub.mean(read),
            _ => read(link.node()),
        }
    }

    /// A sweep goes through the states in order, and averages a large hub only at its end.
    fn is_fresh(&self, state: State, link: Link, next: State) -> bool {
        let writes = self.options().in_place && self.status().phase != Phase::Improve;
        writes && next < state && !self.task().0.is_large_hub(link.node())
    }
}
