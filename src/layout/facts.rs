//! What a state holds beside its cell.

use std::collections::BTreeSet;

use crate::grid::{Cell, Place, Size};
use crate::level::{Item, Rules};

/// What a state holds beside its cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// The items that the agent holds, in order.
    pub items: Vec<Item>,
    /// The `once` cells that it has used, in order.
    pub used: Vec<Cell>,
    /// The passenger, if the level has one.
    pub passenger: Option<Ride>,
}

/// Where the passenger is, and where they are going.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ride {
    /// The stop that they wait at. `None` is aboard.
    pub at: Option<char>,
    /// The stop that they are bound for.
    pub destination: char,
}

/// [`Facts`], with a bit for each item and each `once` cell of a [`Catalogue`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FactSet {
    bits: Box<[u64]>,
    pub passenger: Option<Ride>,
}

impl FactSet {
    #[inline]
    pub fn has(&self, bit: usize) -> bool {
        self.bits[bit / 64] >> (bit % 64) & 1 == 1
    }

    pub fn set(&mut self, bit: usize) {
        self.bits[bit / 64] |= 1 << (bit % 64);
    }
}

/// All that can be a fact on any of a level's maps. The items' bits come first.
#[derive(Debug)]
pub(super) struct Catalogue {
    pub items: Vec<Item>,
    pub once: Vec<Place>,
    stops: Vec<char>,
}

impl Catalogue {
    pub fn new(rules: &Rules) -> Self {
        let in_use = rules.tiles_in_use();
        let symbols: Vec<char> = in_use.iter().filter(|(_, tile)| tile.is_used_up()).map(|it| it.0).collect();
        let is_once = |&place: &Place| rules.maps().any(|map| symbols.binary_search(&map[place]).is_ok());
        Self {
            items: BTreeSet::from_iter(in_use.iter().filter_map(|(_, tile)| tile.gives)).into_iter().collect(),
            once: (0..if symbols.is_empty() { 0 } else { rules.size.cells() }).filter(is_once).collect(),
            stops: rules.stops().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.once.is_empty() && self.stops.is_empty()
    }

    pub fn item_bit(&self, item: Item) -> Option<usize> {
        self.items.binary_search(&item).ok()
    }

    pub fn once_bit(&self, place: Place) -> Option<usize> {
        Some(self.items.len() + self.once.binary_search(&place).ok()?)
    }

    /// Nothing held and nothing used.
    fn blank(&self, passenger: Option<Ride>) -> FactSet {
        FactSet { bits: vec![0; (self.items.len() + self.once.len()).div_ceil(64)].into(), passenger }
    }

    /// The facts that an episode can begin with, each as likely as the others.
    pub fn initial(&self) -> impl Iterator<Item = FactSet> {
        let rides_from = |&at: &char| {
            let destinations = self.stops.iter().filter(move |&&other| other != at);
            destinations.map(move |&destination| Some(Ride { at: Some(at), destination }))
        };
        let rides = self.stops.iter().flat_map(rides_from).chain(self.stops.is_empty().then_some(None));
        rides.map(|ride| self.blank(ride))
    }

    pub fn unpack(&self, set: &FactSet, size: Size) -> Facts {
        let held = self.items.iter().zip(0..).filter(|&(_, bit)| set.has(bit));
        let used = self.once.iter().zip(self.items.len()..).filter(|&(_, bit)| set.has(bit));
        Facts {
            items: held.map(|(&item, _)| item).collect(),
            used: used.map(|(&place, _)| size.cell(place)).collect(),
            passenger: set.passenger,
        }
    }

    /// The same facts as bits, unless one of them is not in the catalogue.
    pub fn pack(&self, facts: &Facts, size: Size) -> Option<FactSet> {
        let mut set = self.blank(facts.passenger);
        let items = facts.items.iter().map(|&item| self.item_bit(item));
        for bit in items.chain(facts.used.iter().map(|&cell| self.once_bit(size.place(cell)?))) {
            set.set(bit?);
        }
        Some(set)
    }
}
