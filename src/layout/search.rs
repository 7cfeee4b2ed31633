//! Finds the states that can be reached in a level with facts.
//!
//! The cells of one fact set are flooded at a time, so that only a step that changes the facts needs a look-up.

use std::collections::{BTreeMap, HashSet, VecDeque};

use indexmap::IndexSet;

use super::dynamics::Targets;
use super::facts::FactSet;
use super::states::Spot;
use super::terrain::Terrain;
use crate::grid::Place;

/// All that was found on a level's maps.
#[derive(Default)]
pub(super) struct Found {
    pub sets: IndexSet<FactSet>,
    /// Every state, in order.
    pub spots: Vec<Spot>,
    /// By map: the states that a step can be taken from.
    pub live: Vec<Vec<Spot>>,
}

/// `None` as soon as there are more than `most` states.
pub(super) fn search<'a>(maps: impl Iterator<Item = Terrain<'a>>, most: usize) -> Option<Found> {
    let mut found = Found::default();
    for terrain in maps {
        let mut search = Search {
            targets: terrain.targets(),
            sets: &mut found.sets,
            by_facts: Vec::new(),
            due: VecDeque::new(),
            sent: BTreeMap::new(),
            landings: HashSet::new(),
            live: 0,
            most,
        };
        for initial in terrain.catalogue.initial() {
            let facts = search.sets.insert_full(initial).0;
            search.send(facts, Targets::Starts)?;
        }
        // The agent may be anywhere on the earlier map when this one comes into force.
        for &(facts, place) in found.live.last().into_iter().flatten() {
            match terrain.can_hold(&search.sets[facts as usize], place as Place) {
                true => search.reach(facts as usize, place as Place),
                false => search.send(facts as usize, Targets::Starts)?,
            }
        }
        search.flood_all(&terrain)?;
        let by_facts = search.by_facts.iter().zip(0..);
        let live = Vec::from_iter(by_facts.flat_map(|(it, facts)| it.flooded.iter().map(move |&place| (facts, place))));
        found.spots.extend(live.iter().chain(&search.landings));
        found.spots.sort_unstable();
        found.spots.dedup();
        found.live.push((found.spots.len() <= most).then_some(live)?);
    }
    Some(found)
}

/// The places that are reached with one fact set.
#[derive(Default)]
struct Reached {
    flooded: Vec<u32>,
    /// Those to flood from, which may be flooded already.
    waiting: Vec<u32>,
}

/// The search of one map.
struct Search<'a> {
    targets: BTreeMap<Targets, Vec<Place>>,
    sets: &'a mut IndexSet<FactSet>,
    by_facts: Vec<Reached>,
    /// The fact sets that have places waiting.
    due: VecDeque<usize>,
    /// For each kind of target, the fact sets that were sent there.
    sent: BTreeMap<Targets, HashSet<usize>>,
    /// States that the agent comes to, and takes no step from.
    landings: HashSet<Spot>,
    /// How many states are flooded.
    live: usize,
    most: usize,
}

impl Search<'_> {
    fn reach(&mut self, facts: usize, place: Place) {
        if self.by_facts.len() <= facts {
            self.by_facts.resize_with(facts + 1, Reached::default);
        }
        let waiting = &mut self.by_facts[facts].waiting;
        self.due.extend(waiting.is_empty().then_some(facts));
        waiting.push(place as u32);
    }

    fn send(&mut self, facts: usize, targets: Targets) -> Option<()> {
        let (sent, places) = (self.sent.entry(targets).or_default(), self.targets[&targets].len());
        if sent.insert(facts) {
            // Each of those fact sets has a state on every one of the places.
            (sent.len() * places <= self.most).then_some(())?;
            (0..places).for_each(|index| self.reach(facts, self.targets[&targets][index]));
        }
        Some(())
    }

    fn flood_all(&mut self, terrain: &Terrain) -> Option<()> {
        let mut is_flooded = vec![false; terrain.rules.size.cells()];
        while let Some(facts) = self.due.pop_front() {
            let Reached { mut flooded, mut waiting } = std::mem::take(&mut self.by_facts[facts]);
            flooded.iter().for_each(|&place| is_flooded[place as usize] = true);
            let set = self.sets[facts].clone();
            while let Some(place) = waiting.pop() {
                if !std::mem::replace(&mut is_flooded[place as usize], true) {
                    flooded.push(place);
                    self.live += 1;
                    self.step_from(terrain, (facts, &set), place as Place, &mut waiting)?;
                }
            }
            flooded.iter().for_each(|&place| is_flooded[place as usize] = false);
            self.by_facts[facts].flooded = flooded;
        }
        Some(())
    }

    /// Follows every step from a state. A cell that is reached with the same facts is added to `waiting`.
    fn step_from(
        &mut self,
        terrain: &Terrain,
        (facts, set): (usize, &FactSet),
        place: Place,
        waiting: &mut Vec<u32>,
    ) -> Option<()> {
        let chances = &terrain.chances[terrain.kind(set, place).chances];
        for number in (0..chances.transitions()).filter(|&number| chances.is_possible(number)) {
            let mut step = terrain.step(set, place, terrain.motions.get(number));
            let after = step.facts.take().map_or(facts, |new| self.sets.insert_full(new).0);
            match step.stays() {
                true if after == facts => waiting.push(step.landing as u32),
                true => self.reach(after, step.landing),
                false => {
                    self.landings.insert((after as u32, step.landing as u32));
                    step.sent_to.map_or(Some(()), |targets| self.send(after, targets))?;
                }
            }
        }
        // Every fact set has at least one state.
        (self.live.max(self.sets.len()).max(self.landings.len()) <= self.most).then_some(())
    }
}
