//! A world that changes during a run is a series of worlds with the same states and actions.

use std::sync::Arc;

use super::World;
use crate::mdp::State;
use crate::random::Generator;

impl World {
    /// Makes other worlds take its place, each from a count of steps on.
    pub(crate) fn changing_to(mut self, changes: Vec<(u64, Arc<Self>)>) -> Self {
        self.changes = changes;
        self
    }

    /// The worlds that take its place, each with the count of steps from which it is in force. They have none themselves.
    pub fn changes(&self) -> &[(u64, Arc<Self>)] {
        &self.changes
    }

    /// The world that is in force once a run has taken so many steps.
    pub fn at_step(self: &Arc<Self>, steps: u64) -> &Arc<Self> {
        self.changes.iter().rev().find(|change| change.0 <= steps).map_or(self, |change| &change.1)
    }

    /// The count of steps at which the next change after so many comes, if one does.
    pub fn next_change(&self, steps: u64) -> Option<u64> {
        self.changes.iter().map(|change| change.0).find(|&at_step| at_step > steps)
    }

    /// The world that comes into force with this very count of steps, if one does.
    pub fn change_at(&self, steps: u64) -> Option<&Arc<Self>> {
        self.changes.iter().find(|change| change.0 == steps).map(|change| &change.1)
    }

    /// Where an agent goes if it cannot stay in its state when this world comes into force.
    pub fn displace(&self, state: State, rng: &mut Generator) -> Option<State> {
        let (_, node) = self.displaced[self.displaced.binary_search_by_key(&state, |it| it.0).ok()?];
        Some(self.hub(node).map_or(node, |hub| hub.sample(rng)))
    }
}
