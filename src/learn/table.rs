//! The Q-table: the estimate Q(s, a) for each state and action.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::argmax::{argmax, max, set_and_argmax};
use super::loaded::{Loaded, total};
use super::{Counterparts, Ties};
use crate::mdp::{Action, ActionSet, PerPair, Policy, Shape, State};

/// A value for each action in each state, and how often each was tried.
#[derive(Debug, PartialEq)]
pub struct QTable {
    values: PerPair<f64>,
    tries: PerPair<u64>,
    /// Each state's best actions, kept up to date so that choosing an action is one look-up.
    greedy: Policy,
    ties: Ties,
}

impl QTable {
    /// A table with every value at `initial`.
    pub fn new(shape: Shape, initial: f64) -> Self {
        let (values, tries) = (PerPair::new(shape, initial), PerPair::new(shape, 0));
        Self { values, tries, greedy: Policy::uniform(shape), ties: Ties::Random }
    }

    /// The same table, with ties broken this way wherever its best actions are asked for.
    pub fn breaking_ties(self, ties: Ties) -> Self {
        if ties == self.ties {
            return self;
        }
        Self { greedy: Policy::among(self.values.rows().map(|row| ties.among(argmax(row)))), ties, ..self }
    }

    /// How it breaks ties.
    pub fn ties(&self) -> Ties {
        self.ties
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

    /// argmax Q(s, ·): the actions tied for a state's largest value, or under [`Ties::First`] the first of them.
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
            let best = set_and_argmax(values, action, value, self.greedy.actions(state));
            self.greedy.set(state, self.ties.among(best));
        }
    }

    /// Changes each of a state's values.
    #[inline(always)]
    pub(super) fn change_row(&mut self, state: State, mut new: impl FnMut(Action, f64) -> f64) {
        let values = self.values.row_mut(state);
        values.iter_mut().enumerate().for_each(|(index, value)| *value = new(Action::new(index), *value));
        self.greedy.set(state, self.ties.among(argmax(values)));
    }

    /// V(s), in a table that is only written by [`QTable::set_state_value`].
    #[inline(always)]
    pub fn state_value(&self, state: State) -> f64 {
        self.values(state)[0]
    }

    /// V(s) ← `value`, which every action of the state then has.
    #[inline(always)]
    pub fn set_state_value(&mut self, state: State, value: f64) {
        self.values.row_mut(state).fill(value);
        self.greedy.set(state, self.ties.among(ActionSet::all(self.actions())));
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
        Self { values: self.values.clone(), tries: self.tries.clone(), greedy: self.greedy.clone(), ties: self.ties }
    }

    fn clone_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        self.tries.clone_from(&other.tries);
        self.greedy.clone_from(&other.greedy);
        self.ties = other.ties;
    }
}

/// It is stored as a pair of lists for each state: the values, and the tries. Unless ties are broken at random, that is
/// the one entry of a map, under the way that they are.
impl Serialize for QTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self.values.rows().zip(self.tries.rows());
        match self.ties {
            Ties::Random => serializer.collect_seq(rows),
            ties => serializer.collect_map([(ties, Vec::from_iter(rows))]),
        }
    }
}

impl<'de> Deserialize<'de> for QTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TableVisitor)
    }
}

struct TableVisitor;

impl<'de> de::Visitor<'de> for TableVisitor {
    type Value = QTable;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad("a Q-table")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut rows: A) -> Result<QTable, A::Error> {
        let (mut values, mut tries) = (PerPair::empty(), PerPair::empty());
        while let Some(row) = rows.next_element::<(Vec<f64>, Vec<u64>)>()? {
            values.push_row(&row.0).and(tries.push_row(&row.1)).map_err(de::Error::custom)?;
        }
        Ok(QTable { greedy: Policy::among(values.rows().map(argmax)), values, tries, ties: Ties::Random })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<QTable, A::Error> {
        let (ties, table): (Ties, QTable) = map.next_entry()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        Ok(table.breaking_ties(ties))
    }
}

impl Loaded for QTable {
    fn is_sound(&self, shape: Shape) -> bool {
        self.shape() == shape && self.tries.shape() == shape && total(self.tries.entries().iter().copied()).is_some()
    }
}
