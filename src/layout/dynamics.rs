//! The rules of one step.

use std::collections::BTreeMap;

use super::facts::{FactSet, Ride};
use super::motions::Motion;
use super::terrain::Terrain;
use crate::grid::{Act, Place};
use crate::level::{Effect, Passenger, Role, Trigger};
use crate::world::Link;

/// The cells that the agent can be sent to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Targets {
    Starts,
    Marked(char),
}

/// What comes of a motion.
pub(super) struct Step {
    pub reward: f64,
    /// Those of [`Link`].
    pub flags: u32,
    /// The cell that the agent comes to first.
    pub landing: Place,
    /// Where it is sent on to from there.
    pub sent_to: Option<Targets>,
    /// The facts after it, if they are new.
    pub facts: Option<FactSet>,
}

impl Step {
    /// Whether the next step is taken from the landing.
    pub fn stays(&self) -> bool {
        self.sent_to.is_none() && self.flags & Link::ENDS == 0
    }

    fn flag(&mut self, flags: u32, condition: bool) {
        self.flags |= if condition { flags } else { 0 };
    }

    /// Makes a bit true in the facts after it.
    #[inline]
    fn gain(&mut self, before: &FactSet, bit: Option<usize>) {
        if let Some(bit) = bit.filter(|&bit| !before.has(bit)) {
            self.facts.get_or_insert_with(|| before.clone()).set(bit);
        }
    }
}

impl Terrain<'_> {
    /// A step from a cell, under some facts.
    #[inline]
    pub fn step(&self, facts: &FactSet, from: Place, motion: Motion) -> Step {
        let mut step = Step { reward: 0.0, flags: 0, landing: from, sent_to: None, facts: None };
        let (mut paid, mut is_bump) = (self.trigger(Trigger::Leave, facts, from, &mut step), false);
        let mut pay = |reward: Option<f64>| paid = [paid, reward].into_iter().flatten().reduce(|a, b| a + b);
        match (motion.act, &self.rules.passenger) {
            _ if !step.stays() => step.flags |= Link::IGNORES_ACTION,
            (Act::PickUp | Act::DropOff, Some(passenger)) => pay(self.serve(passenger, motion.act, facts, &mut step)),
            (Act::PickUp | Act::DropOff, None) => {}
            _ => {
                let (landing, stopped) = self.travel(facts, from, motion);
                (step.landing, is_bump) = (landing, stopped && landing == from);
                if landing != from {
                    pay(self.trigger(Trigger::Enter, facts, landing, &mut step));
                    step.gain(facts, self.kind(facts, landing).gives);
                }
            }
        }
        step.reward = paid.or(self.rules.bump_reward.filter(|_| is_bump)).unwrap_or(self.rules.step_reward);
        // Nothing follows an ending, so new facts would only make more states.
        step.facts.take_if(|_| step.flags & Link::ENDS != 0);
        step
    }

    /// Lets a cell's tile act, if this is its moment. Returns its reward.
    #[inline]
    fn trigger(&self, moment: Trigger, facts: &FactSet, place: Place, step: &mut Step) -> Option<f64> {
        let kind = Some(self.kind(facts, place)).filter(|kind| kind.tile.on == moment)?;
        match kind.tile.effect {
            None => {}
            Some(Effect::End) => {
                step.flags |= Link::ENDS;
                step.flag(Link::SUCCEEDS | Link::REWARDS, kind.role == Role::Goal);
            }
            Some(Effect::Restart) => step.sent_to = Some(Targets::Starts),
            Some(Effect::Teleport(symbol)) => step.sent_to = Some(Targets::Marked(symbol)),
        }
        if kind.tile.once {
            step.gain(facts, self.once_bit(place));
        }
        step.flag(Link::REWARDS, kind.tile.reward > Some(0.0));
        kind.tile.reward
    }

    /// Picks the passenger up or drops them off, if that can be done here. Returns the reward, unless it is a step's.
    fn serve(&self, passenger: &Passenger, act: Act, facts: &FactSet, step: &mut Step) -> Option<f64> {
        let (here, Ride { at, destination }) = (self.rules.map[step.landing], facts.passenger?);
        let at = match (act, at) {
            (Act::PickUp, Some(stop)) if stop == here => None,
            (Act::DropOff, None) if here == destination => {
                step.flags |= Link::ENDS | Link::SUCCEEDS | Link::REWARDS;
                return Some(passenger.delivery_reward);
            }
            (Act::DropOff, None) if passenger.stops.contains(here) => Some(here),
            _ => return Some(passenger.mistake_reward),
        };
        step.facts.get_or_insert_with(|| facts.clone()).passenger = Some(Ride { at, destination });
        None
    }

    /// The places of each kind of target on the map.
    pub fn targets(&self) -> BTreeMap<Targets, Vec<Place>> {
        let marked = self.rules.tiles.values().filter_map(|tile| match tile.effect? {
            Effect::Teleport(symbol) => Some(Targets::Marked(symbol)),
            _ => None,
        });
        let mut targets: BTreeMap<_, _> = marked.map(|targets| (targets, Vec::new())).collect();
        let mut starts = Vec::new();
        for (place, &symbol) in self.rules.map.iter().enumerate() {
            starts.extend(self.drawn(place).tile.start.then_some(place));
            targets.get_mut(&Targets::Marked(symbol)).into_iter().for_each(|places| places.push(place));
        }
        targets.insert(Targets::Starts, starts);
        targets
    }
}
