//! A map as it stands under some facts: a used coin is gone, and a door whose key is held is open.

use std::collections::BTreeMap;

use bevy_egui::egui::{Painter, Rect, StrokeKind};

use super::signs::{self, part};
use super::theme;
use crate::layout::{Facts, Grid};
use crate::level::{Ground, Item, Role, Rules, Tile, Trigger};
use crate::mdp::State;

pub(super) struct Scenery<'a> {
    pub rules: &'a Rules,
    /// The number of the fact set.
    pub facts: usize,
    tiles: &'a BTreeMap<char, (Tile, Role)>,
    /// There is none while the editor's draft makes no world.
    grid: Option<&'a Grid>,
    pub known: Option<Facts>,
    /// Whether the level's own slip is drawn as ice. That tells nothing unless some ground is firm.
    marks_level_slip: bool,
}

/// How much of its cell a picture may take.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Room {
    Whole,
    /// All but the foot, where the reward is written.
    AboveReward,
    /// What the numbers and the arrow leave.
    Corners,
}

impl<'a> Scenery<'a> {
    pub fn new(
        rules: &'a Rules,
        tiles: &'a BTreeMap<char, (Tile, Role)>,
        grid: Option<&'a Grid>,
        facts: usize,
    ) -> Self {
        let known = grid.filter(|grid| grid.has_facts()).map(|grid| grid.facts(facts));
        let marks_level_slip = rules.slip.is_some() && tiles.values().any(|(tile, _)| tile.slip == Ground::Firm);
        Self { rules, facts, tiles, grid, known, marks_level_slip }
    }

    /// The state of a place under these facts, if the agent can ever be in it.
    #[inline]
    pub fn state(&self, place: usize) -> Option<State> {
        self.grid?.state_at(self.facts, place)
    }

    /// The place of a state, if it has these facts.
    pub fn place(&self, state: State) -> Option<usize> {
        self.grid.filter(|grid| grid.facts_of(state) == self.facts).map(|grid| grid.place(state))
    }

    fn holds(&self, item: Item) -> bool {
        self.known.as_ref().is_some_and(|known| known.items.contains(&item))
    }

    /// What is left of a place's tile.
    #[inline]
    pub fn tile(&self, place: usize) -> (Tile, Role) {
        let floor = (Tile::default(), Role::Floor);
        let (tile, role) = self.tiles.get(&self.rules.map[place]).copied().unwrap_or(floor);
        match tile.once && self.grid.is_some_and(|grid| grid.is_used(self.facts, place)) {
            true => floor,
            false => (Tile { gives: tile.gives.filter(|&item| !self.holds(item)), ..tile }, role),
        }
    }

    /// The item that a closed door waits for.
    pub fn lock(&self, tile: &Tile) -> Option<Item> {
        tile.needs.filter(|&item| !self.holds(item))
    }

    pub fn is_icy(&self, tile: &Tile) -> bool {
        match tile.slip {
            Ground::Slippery(_) => true,
            Ground::AsLevel => self.marks_level_slip,
            Ground::Firm => false,
        }
    }

    /// Whether the agent could stand on a place and keep these facts, if only it got there.
    pub fn is_open_floor(&self, place: usize) -> bool {
        let (tile, role) = self.tile(place);
        let acts = tile.once || tile.gives.is_some() || tile.effect_on(Trigger::Enter).is_some();
        role == Role::Floor && !acts && self.lock(&tile).is_none()
    }

    /// The letter of the passenger's stop at a place.
    pub fn stop(&self, place: usize) -> Option<char> {
        let symbol = self.rules.map[place];
        self.rules.passenger.as_ref().filter(|passenger| passenger.stops.contains(symbol)).map(|_| symbol)
    }

    /// Paints what stands on a place, but for walls, goals and traps.
    pub fn paint(&self, painter: &Painter, rect: Rect, place: usize, room: Room) {
        let (tile, role) = self.tile(place);
        if role == Role::Wall {
            return;
        }
        if self.is_icy(&tile) && role == Role::Floor {
            signs::ice(painter, rect);
        }
        if let Some((way, _)) = tile.wind.map(|wind| wind.push()).filter(|wind| wind.1 > 0) {
            signs::wind(painter, rect, way, tile.gusty);
        }
        let picture = match room {
            Room::Whole => part(rect, [0.5, 0.5], 0.76),
            Room::AboveReward => part(rect, [0.5, 0.42], 0.58),
            Room::Corners => part(rect, [0.76, 0.28], 0.24),
        };
        match (self.lock(&tile), tile.gives) {
            (Some(item), _) => signs::closed_door(painter, rect, item),
            (None, Some(item)) => signs::key(painter, picture, item),
            (None, None) if tile.is_used_up() => signs::once(painter, picture, &tile),
            (None, None) => {}
        }
        if let Some(item) = tile.needs.filter(|&item| self.holds(item)) {
            signs::open_door(painter, rect, item);
        }
        if let Some(stop) = self.stop(place) {
            self.paint_stop(painter, rect, stop, room);
        }
    }

    fn paint_stop(&self, painter: &Painter, rect: Rect, stop: char, room: Room) {
        let ride = self.known.as_ref().and_then(|known| known.passenger.as_ref());
        let picture = match room {
            Room::Corners => {
                signs::stop(painter, part(rect, [0.14, 0.14], 0.2), stop);
                part(rect, [0.83, 0.2], 0.28)
            }
            Room::Whole | Room::AboveReward => {
                let rim = ((rect.width() * 0.08).max(1.0), signs::colour_of_stop(stop));
                painter.rect_stroke(rect, 0.0, rim, StrokeKind::Inside);
                part(rect, [0.5, 0.5], 0.8)
            }
        };
        if ride.is_some_and(|ride| ride.at == Some(stop)) {
            signs::passenger(painter, picture);
        } else if ride.is_some_and(|ride| ride.destination == stop) {
            signs::destination(painter, picture);
            painter.rect_stroke(rect, 0.0, ((rect.width() * 0.03).max(1.0), theme::GOAL), StrokeKind::Inside);
        }
    }

    /// Whether a place has a picture that an arrow would hide in a small map.
    pub fn has_rider_sign(&self, place: usize) -> bool {
        let ride = self.known.as_ref().and_then(|known| known.passenger.as_ref());
        ride.zip(self.stop(place)).is_some_and(|(ride, stop)| ride.at == Some(stop) || ride.destination == stop)
    }
}
