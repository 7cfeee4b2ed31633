//! Works the rules of one step out for every state and motion, on each of a level's maps.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::dynamics::{Step, Targets};
use super::facts::Catalogue;
use super::grid::{Grid, Shared};
use super::motions::Motions;
use super::search::search;
use super::states::States;
use super::terrain::Terrain;
use crate::grid::Place;
use crate::level::{Effect, Flaw, Level, LevelError, Rules};
use crate::mdp::State;
use crate::world::{Builder, Hub, Link, Transition, World};

impl World {
    /// Compiles a level's rules, or says why they make no world.
    pub fn new(rules: &Rules) -> Result<Self, Flaw> {
        let mut worlds = compile(rules)?.into_iter();
        let first = worlds.next().expect("a level has a map");
        Ok(first.changing_to(rules.changes.iter().map(|change| change.at_step).zip(worlds.map(Arc::new)).collect()))
    }

    /// The same, with an error that points at the level's text. `file` names the level.
    pub fn of_level(level: &Level, file: &str) -> Result<Self, LevelError> {
        Self::new(&level.rules).map_err(|flaw| level.locate(flaw, file))
    }
}

/// A world for each map.
pub(super) fn compile(rules: &Rules) -> Result<Vec<World>, Flaw> {
    rules.check()?;
    let (catalogue, motions, maps) = (Catalogue::new(rules), Motions::new(rules), 0..=rules.changes.len());
    let (states, live) = if catalogue.is_empty() {
        (States::of_cells(catalogue, rules.size.cells()), Vec::new())
    } else {
        let terrains = maps.clone().map(|number| Terrain::new(rules.under_map(number), &catalogue, &motions));
        let found = search(terrains, rules.most_states()).ok_or_else(|| rules.too_many_states())?;
        (States::of_spots(catalogue, found.sets, &found.spots), found.live)
    };
    if states.len() > rules.most_states() {
        return Err(rules.too_many_states());
    }
    let shared = Arc::new(Shared { rules: rules.clone(), states, motions });
    let mut worlds: Vec<World> = Vec::new();
    for number in maps {
        let terrain = Terrain::new(rules.under_map(number), &shared.states.catalogue, &shared.motions);
        let mut compiler = Compiler::new(&terrain, &shared.states);
        // Where the search has not been, steps may lead to facts or cells that are no state.
        let mut was_searched = vec![live.is_empty(); shared.states.len()];
        for &(facts, place) in live.get(number).into_iter().flatten() {
            was_searched[compiler.state(facts as usize, place as Place)] = true;
        }
        compiler.add_states(&was_searched);
        worlds.last().into_iter().for_each(|earlier| compiler.take_over_from(earlier));
        let (builder, roles) = (compiler.builder, (0..rules.size.cells()).map(|it| terrain.drawn(it).role).collect());
        worlds.push(builder.build(Grid { shared: shared.clone(), map_number: number, rules: terrain.rules, roles }));
    }
    Ok(worlds)
}

struct Compiler<'a> {
    terrain: &'a Terrain<'a>,
    states: &'a States,
    targets: BTreeMap<Targets, Vec<Place>>,
    /// The number of the hub for some targets with a fact set.
    hubs: HashMap<(usize, Targets), usize>,
    builder: Builder,
}

impl<'a> Compiler<'a> {
    fn new(terrain: &'a Terrain<'a>, states: &'a States) -> Self {
        let rules = &terrain.rules;
        let mut builder = Builder::default();
        builder.chances.clone_from(&terrain.chances);
        builder.usual_reward = rules.step_reward;
        builder.has_ending =
            rules.passenger.is_some() || rules.tiles_in_use().iter().any(|(_, tile)| tile.effect == Some(Effect::End));
        let mut compiler = Self { terrain, states, targets: terrain.targets(), hubs: HashMap::new(), builder };
        let initial = 0..states.catalogue.initial().count();
        compiler.hubs.extend((initial.len() == 1).then_some(((0, Targets::Starts), 0)));
        let starts = initial.flat_map(|facts| compiler.states_on(facts, Targets::Starts)).collect();
        compiler.builder.hubs.push(Hub::even(starts));
        compiler
    }

    #[inline]
    fn state(&self, facts: usize, place: Place) -> State {
        self.states.at(facts, place).expect("the search has taken the same steps")
    }

    fn states_on(&self, facts: usize, targets: Targets) -> impl Iterator<Item = u32> {
        self.targets[&targets].iter().map(move |&place| self.state(facts, place) as u32)
    }

    fn add_states(&mut self, was_searched: &[bool]) {
        let (terrain, mut row) = (self.terrain, Vec::new());
        for (facts, set) in self.states.sets.iter().enumerate() {
            for state in self.states.with(facts) {
                let place = self.states.place(state);
                let chances = terrain.kind(set, place).chances;
                let table = &terrain.chances[chances];
                let mut transition = |number: usize| match was_searched[state] {
                    true => self.transition(facts, terrain.step(set, place, terrain.motions.get(number))),
                    false => Transition::new(0.0, Link::to(state), state),
                };
                // A motion that cannot happen here is given the outcome of one that can.
                let possible =
                    |number: usize| (number..table.transitions()).chain(0..).find(|&it| table.is_possible(it));
                row.clear();
                row.extend((0..table.transitions()).filter_map(possible).map(&mut transition));
                self.builder.add_state(chances, &row);
            }
        }
    }

    #[inline]
    fn transition(&mut self, facts: usize, step: Step) -> Transition {
        let number = |new| self.states.sets.get_index_of(new).expect("the search has taken the same steps");
        let facts = step.facts.as_ref().map_or(facts, number);
        let landing = self.state(facts, step.landing);
        let link = step.sent_to.map_or(Link::to(landing), |targets| self.link_to(facts, targets));
        Transition::new(step.reward, link.with(step.flags, true), landing)
    }

    fn link_to(&mut self, facts: usize, targets: Targets) -> Link {
        if let [only] = self.targets[&targets][..] {
            return Link::to(self.state(facts, only));
        }
        let hub = *self.hubs.entry((facts, targets)).or_insert(self.builder.hubs.len());
        if hub == self.builder.hubs.len() {
            let states = self.states_on(facts, targets).collect();
            self.builder.hubs.push(Hub::even(states));
        }
        Link::to(self.states.len() + hub).with(Link::TO_HUB, true)
    }

    /// Says what becomes of an agent that is in the earlier world when this one comes into force.
    fn take_over_from(&mut self, earlier: &World) {
        for state in earlier.live_states() {
            let facts = self.states.facts_of(state);
            if self.terrain.can_hold(&self.states.sets[facts], self.states.place(state)) {
                self.builder.inherited.push(state);
            } else {
                let start = self.link_to(facts, Targets::Starts).node();
                self.builder.displaced.push((state, start));
            }
        }
    }
}
