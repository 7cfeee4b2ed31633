//! The Q-table: the estimate Q(s, a) for each state and action.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Counterparts;
use super::argmax::{argmax, max, set_and_argmax};
use super::loaded::{Loaded, total};
use crate::mdp::{Action, ActionSet, PerPair, Policy, Shape, State};

/// A value for each action in each state, and how often each was tried.
#[derive(Debug, PartialEq)]
pub struct QTable {
    values: PerPair<f64>,
    tries: PerPair<u64>,
    /// Each state's best actions, kept up to date so that choosing an action is one look-up.
    greedy: Policy,
}

impl QTable {
    /// A table with every value at `initial`.
    pub fn new(shape: Shape, initial: f64) -> Self {
        Self { values: PerPair::new(shape, initial), tries: PerPair::new(shape, 0), greedy: Policy::uniform(shape) }
    }

    /// Q(s, a).
    #[inline(always)]
    pub fn get(&self, state: State, action: Action) -> f64 {
        self.values[(state, action)]
    }

    /// Q(s, ·).
    #[inline(always)]
    pub fn values(&self, state: State) -> &[f64] {
        self.values.row(state)
    }

    /// argmax Q(s, ·): the actions tied for a state's largest value.
    #[inline(always)]
    pub fn best(&self, state: State) -> ActionSet {
        self.greedy.actions(state)
    }

    /// max Q(s, ·).
    #[inline(always)]
    pub fn max(&self, state: State) -> f64 {
        max(self.values(state), || self.best(state))
    }

    /// Q(s, a) ← `value`.
    #[inline(always)]
    pub fn set(&mut self, state: State, action: Action, value: f64) {
        // In a deterministic world values converge to the last bit, and most updates then change nothing.
        let values = self.values.row_mut(state);
        if values[action.index()].to_bits() != value.to_bits() {
            self.greedy.set(state, set_and_argmax(values, action, value, self.greedy.actions(state)));
        }
    }

    /// The policy that always takes a best action, and shares ties evenly.
    pub fn greedy_policy(&self) -> &Policy {
        &self.greedy
    }

    /// How often each action was taken in a state.
    pub fn tries(&self, state: State) -> &[u64] {
        self.tries.row(state)
    }

    /// How many steps were taken from a state.
    pub fn visits(&self, state: State) -> u64 {
        self.tries(state).iter().sum()
    }

    #[inline(always)]
    pub(crate) fn count_try(&mut self, state: State, action: Action) {
        self.tries[(state, action)] += 1;
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.greedy.states()
    }

    /// The number of actions.
    #[inline(always)]
    pub fn actions(&self) -> usize {
        self.values.actions()
    }

    /// Whether its rows have four actions. Once the compiler knows this, it checks a state against one length only.
    #[inline(always)]
    pub(crate) fn has_four_actions(&self) -> bool {
        let fits = |actions: usize, entries: usize| actions == 4 && entries / 4 == self.greedy.states();
        fits(self.values.actions(), self.values.entries().len())
            && fits(self.tries.actions(), self.tries.entries().len())
    }

    /// The numbers of states and actions.
    pub fn shape(&self) -> Shape {
        self.values.shape()
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.values.bytes() + self.tries.bytes() + self.states() * size_of::<ActionSet>()
    }

    /// Whether no value is infinite or NaN.
    pub(crate) fn is_finite(&self) -> bool {
        self.values.entries().iter().all(|value| value.is_finite())
    }

    /// Takes over the values and counts of another world's table.
    pub(crate) fn carry_over(&mut self, old: &Self, counterparts: &Counterparts) {
        for state in 0..old.states() {
            for action in ActionSet::all(old.actions()).iter() {
                if let Some(pair) = counterparts.pair(state, action) {
                    self.set(pair.0, pair.1, old.get(state, action));
                    self.tries[pair] = old.tries[(state, action)];
                }
            }
        }
    }
}

impl Clone for QTable {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), tries: self.tries.clone(), greedy: self.greedy.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        self.tries.clone_from(&other.tries);
        self.greedy.clone_from(&other.greedy);
    }
}

/// It is stored as a pair of lists for each state: the values, and the tries.
impl Serialize for QTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.values.rows().zip(self.tries.rows()))
    }
}

impl<'de> Deserialize<'de> for QTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut values, mut tries) = (PerPair::empty(), PerPair::empty());
        for row in Vec::<(Vec<f64>, Vec<u64>)>::deserialize(deserializer)? {
            values.push_row(&row.0).and(tries.push_row(&row.1)).map_err(de::Error::custom)?;
        }
        Ok(Self { greedy: Policy::among(values.rows().map(argmax)), values, tries })
    }
}

impl Loaded for QTable {
    fn is_sound(&self, shape: Shape) -> bool {
        self.shape() == shape && self.tries.shape() == shape && total(self.tries.entries().iter().copied()).is_some()
    }
}
