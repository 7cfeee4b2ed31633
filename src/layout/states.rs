//! The numbering of a level's states, which all its maps share.

use std::ops::Range;

use indexmap::IndexSet;

use super::facts::{Catalogue, FactSet};
use crate::grid::Place;
use crate::mdp::State;

/// A state before it has a number: the number of its fact set, and its place.
pub(super) type Spot = (u32, u32);

/// States are in the order of their fact sets, and within each in the order of their places.
#[derive(Debug)]
pub(super) struct States {
    pub catalogue: Catalogue,
    /// Those that episodes begin with come first.
    pub sets: IndexSet<FactSet>,
    /// Where each set's states begin, and where the last one's end.
    firsts: Vec<u32>,
    /// By state. It is empty where there are no facts: every cell is then the state of its own number.
    places: Vec<u32>,
}

impl States {
    pub fn of_cells(catalogue: Catalogue, cells: usize) -> Self {
        Self { sets: catalogue.initial().collect(), catalogue, firsts: vec![0, cells as u32], places: Vec::new() }
    }

    /// `spots` must be in order, with none twice.
    pub fn of_spots(catalogue: Catalogue, sets: IndexSet<FactSet>, spots: &[Spot]) -> Self {
        let firsts = (0..=sets.len() as u32).map(|facts| spots.partition_point(|spot| spot.0 < facts) as u32).collect();
        Self { catalogue, sets, firsts, places: spots.iter().map(|spot| spot.1).collect() }
    }

    pub fn len(&self) -> usize {
        self.firsts[self.sets.len()] as usize
    }

    #[inline]
    pub fn place(&self, state: State) -> Place {
        self.places.get(state).map_or(state, |&place| place as Place)
    }

    #[inline]
    pub fn facts_of(&self, state: State) -> usize {
        self.firsts.partition_point(|&first| first as usize <= state) - 1
    }

    #[inline]
    pub fn with(&self, facts: usize) -> Range<State> {
        self.firsts[facts] as State..self.firsts[facts + 1] as State
    }

    #[inline]
    pub fn at(&self, facts: usize, place: Place) -> Option<State> {
        let states = self.with(facts);
        match self.places.get(states.clone()) {
            Some(places) => Some(states.start + places.binary_search(&(place as u32)).ok()?),
            None => states.contains(&place).then_some(place),
        }
    }
}
