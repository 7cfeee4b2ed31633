//! Single facts, by which the user moves from one set of facts to another however many sets there are.

use std::collections::BTreeMap;

use crate::grid::Cell;
use crate::layout::{Facts, Grid};
use crate::level::{Item, Role, Rules, Tile};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Holds(Item),
    Used(Cell),
    /// At this stop, or with none, aboard.
    PassengerAt(Option<char>),
    BoundFor(char),
}

impl Fact {
    /// Those that a map gives rise to.
    pub fn all(rules: &Rules, tiles: &BTreeMap<char, (Tile, Role)>) -> Vec<Self> {
        let mut facts = Vec::new();
        for item in tiles.values().filter_map(|(tile, _)| tile.gives) {
            facts.extend(Some(Self::Holds(item)).filter(|fact| !facts.contains(fact)));
        }
        if let Some(passenger) = &rules.passenger {
            facts.extend(passenger.stops.chars().map(Some).chain([None]).map(Self::PassengerAt));
            facts.extend(passenger.stops.chars().map(Self::BoundFor));
        }
        for (symbol, _) in tiles.iter().filter(|(_, (tile, _))| tile.is_used_up()) {
            let places = (0..rules.map.len()).filter(|&place| rules.map[place] == *symbol);
            facts.extend(places.map(|place| Self::Used(rules.size.cell(place))));
        }
        facts
    }

    pub fn is_among(self, facts: &Facts) -> bool {
        match self {
            Self::Holds(item) => facts.items.contains(&item),
            Self::Used(cell) => facts.used.contains(&cell),
            Self::PassengerAt(at) => facts.passenger.as_ref().is_some_and(|ride| ride.at == at),
            Self::BoundFor(stop) => facts.passenger.as_ref().is_some_and(|ride| ride.destination == stop),
        }
    }

    /// The set most like another in which this fact is the other way round. More may differ, since only sets that can
    /// be reached exist.
    pub fn flipped_in(self, grid: &Grid, set: usize) -> Option<usize> {
        let from = grid.facts(set);
        let others = (0..grid.fact_sets()).map(|set| (set, grid.facts(set)));
        let flipped = others.filter(|(_, facts)| self.is_among(facts) != self.is_among(&from));
        flipped.min_by_key(|(_, facts)| differences(&from, facts)).map(|(set, _)| set)
    }
}

fn differences(a: &Facts, b: &Facts) -> usize {
    fn in_one<T: PartialEq>(a: &[T], b: &[T]) -> usize {
        a.len() + b.len() - 2 * a.iter().filter(|it| b.contains(it)).count()
    }
    let rides = a.passenger.as_ref().zip(b.passenger.as_ref());
    in_one(&a.items, &b.items)
        + in_one(&a.used, &b.used)
        + rides.map_or(0, |(a, b)| usize::from(a.at != b.at) + usize::from(a.destination != b.destination))
}
