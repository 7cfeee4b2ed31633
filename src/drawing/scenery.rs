//! A map as it stands under some facts: a used coin is gone, and a door whose key is held is open.

use std::collections::BTreeMap;

use emath::Rect;

use super::canvas::Canvas;
use super::look::Look;
use super::palette::GOAL;
use super::placement::Placement;
use super::signs;
use super::sprites::{Room, part};
use crate::layout::{Facts, Grid};
use crate::level::{Ground, Item, Role, Rules, Tile, Trigger};
use crate::mdp::State;

pub struct Scenery<'a> {
    pub rules: &'a Rules,
    /// The number of the fact set.
    pub facts: usize,
    tiles: &'a BTreeMap<char, (Tile, Role)>,
    /// There is none while the editor's draft makes no world.
    grid: Option<&'a Grid>,
    pub known: Option<Facts>,
}

impl<'a> Scenery<'a> {
    pub fn new(
        rules: &'a Rules,
        tiles: &'a BTreeMap<char, (Tile, Role)>,
        grid: Option<&'a Grid>,
        facts: usize,
    ) -> Self {
        let known = grid.filter(|grid| grid.has_facts()).map(|grid| grid.facts(facts));
        Self { rules, facts, tiles, grid, known }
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
            Ground::AsLevel => self.rules.slip.is_some(),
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

    #[inline]
    pub fn look(&self, place: usize) -> Look {
        let (tile, role) = self.tile(place);
        Look { tile, role, is_icy: self.is_icy(&tile) }
    }

    /// A fence lies on two cells, so these come after all the cells.
    pub fn draw_fences(&self, canvas: &mut Canvas, at: &Placement) {
        at.visible().for_each(|place| signs::fence(canvas, at.rect(place), self.tile(place).0.fence));
    }

    /// Draws a place's door, key, coin or stop.
    pub fn draw_things(&self, canvas: &mut Canvas, rect: Rect, place: usize, room: Room) {
        let ((tile, role), picture) = (self.tile(place), room.within(rect));
        if role == Role::Wall {
            return;
        }
        match (self.lock(&tile), tile.gives) {
            (Some(item), _) => signs::closed_door(canvas, rect, item),
            (None, Some(item)) => signs::key(canvas, picture, item),
            (None, None) if tile.is_used_up() => signs::once(canvas, picture, &tile),
            (None, None) => {}
        }
        if let Some(item) = tile.needs.filter(|&item| self.holds(item)) {
            signs::open_door(canvas, rect, item);
        }
        if let Some(stop) = self.stop(place) {
            self.draw_stop(canvas, rect, stop, room);
        }
    }

    fn draw_stop(&self, canvas: &mut Canvas, rect: Rect, stop: char, room: Room) {
        let ride = self.known.as_ref().and_then(|known| known.passenger.as_ref());
        let picture = match room {
            Room::Corners => {
                signs::stop(canvas, part(rect, [0.15, 0.15], 0.24), stop);
                part(rect, [0.83, 0.2], 0.28)
            }
            Room::Whole | Room::AboveReward => {
                let rim = ((rect.width() * 0.08).max(1.0), canvas.palette.legible(signs::colour_of_stop(stop)));
                canvas.rim(rect, 0.0, rim);
                part(rect, [0.5, 0.5], 0.8)
            }
        };
        if ride.is_some_and(|ride| ride.at == Some(stop)) {
            signs::passenger(canvas, picture);
        } else if ride.is_some_and(|ride| ride.destination == stop) {
            signs::destination(canvas, picture);
            canvas.rim(rect, 0.0, ((rect.width() * 0.03).max(1.0), GOAL));
        }
    }

    /// Whether a place has a picture that an arrow would hide in a small map.
    pub fn has_rider_sign(&self, place: usize) -> bool {
        let ride = self.known.as_ref().and_then(|known| known.passenger.as_ref());
        ride.zip(self.stop(place)).is_some_and(|(ride, stop)| ride.at == Some(stop) || ride.destination == stop)
    }
}
