//! One map: what each cell is under some facts, and how far a move gets on it.

use super::facts::{Catalogue, FactSet};
use super::motions::{Footing, Motion, Motions};
use crate::grid::{Direction, Place};
use crate::level::{Role, Rules, Tile, Trigger};
use crate::world::Chances;

/// What a character of the map stands for.
pub(super) struct Kind {
    pub tile: Tile,
    pub role: Role,
    /// Its entry in [`Terrain::chances`].
    pub chances: usize,
    /// The bits of the item that it gives, and of the one that it needs.
    pub gives: Option<usize>,
    needs: Option<usize>,
}

pub(super) struct Terrain<'a> {
    /// With this map as their only one.
    pub rules: Rules,
    pub catalogue: &'a Catalogue,
    pub motions: &'a Motions,
    /// One for each footing on the map.
    pub chances: Vec<Chances>,
    /// The last is the plain floor that a used cell turns into.
    kinds: Vec<Kind>,
    /// Each place's entry in `kinds`.
    kind_of: Vec<u32>,
    /// How many cells in each direction are free whatever the facts, so that a strong wind costs no more than a weak one.
    clearance: Vec<[u16; 4]>,
}

impl<'a> Terrain<'a> {
    pub fn new(rules: Rules, catalogue: &'a Catalogue, motions: &'a Motions) -> Self {
        let legend = rules.legend();
        let symbols: Vec<char> = legend.keys().copied().collect();
        let kind_of = rules.map.iter().map(|symbol| symbols.partition_point(|s| s < symbol) as u32).collect();
        let mut footings = Vec::new();
        let mut kind = |(tile, role): (Tile, Role), is_stood_on: bool| {
            // A table of chances that no step uses would only slow the sampling of the others.
            let footing = Some(Footing::new(&tile, &rules)).filter(|_| is_stood_on);
            footings.extend(footing.filter(|footing| !footings.contains(footing)));
            let chances = footings.iter().position(|&known| Some(known) == footing).unwrap_or(0);
            let [gives, needs] = [tile.gives, tile.needs].map(|item| catalogue.item_bit(item?));
            Kind { tile, role, chances, gives, needs }
        };
        let is_passed = |tile: &Tile, role: Role| role != Role::Floor && tile.effect_on(Trigger::Leave).is_none();
        let mut kinds: Vec<Kind> = legend.into_values().map(|it| kind(it, !is_passed(&it.0, it.1))).collect();
        kinds.push(kind((Tile::default(), Role::Floor), !catalogue.once.is_empty()));
        let chances = footings.into_iter().map(|footing| motions.chances(footing)).collect();
        let mut terrain = Self { rules, catalogue, motions, chances, kinds, kind_of, clearance: Vec::new() };
        terrain.clearance = terrain.measure_clearance();
        terrain
    }

    fn measure_clearance(&self) -> Vec<[u16; 4]> {
        let (width, cells) = (self.rules.size.width, self.kind_of.len());
        let is_plain =
            |kind: &Kind| kind.role != Role::Wall && kind.needs.is_none() && kind.tile.fence.sides().count() == 0;
        let is_plain: Vec<bool> = self.kinds.iter().map(is_plain).collect();
        let mut free = vec![[0; 4]; cells];
        let mut extend = |place: Place, ahead: Place, direction: Direction| {
            if is_plain[self.kind_of[place] as usize] && is_plain[self.kind_of[ahead] as usize] {
                free[place][direction.index()] = free[ahead][direction.index()] + 1;
            }
        };
        for place in 0..cells {
            let mirrored = cells - 1 - place;
            if place >= width {
                extend(place, place - width, Direction::Up);
                extend(mirrored, mirrored + width, Direction::Down);
            }
            if place % width > 0 {
                extend(place, place - 1, Direction::Left);
                extend(mirrored, mirrored + 1, Direction::Right);
            }
        }
        free
    }

    /// What a cell is before anything is used.
    #[inline]
    pub fn drawn(&self, place: Place) -> &Kind {
        &self.kinds[self.kind_of[place] as usize]
    }

    /// What a cell is under some facts.
    #[inline]
    pub fn kind(&self, facts: &FactSet, place: Place) -> &Kind {
        let drawn = self.drawn(place);
        let is_used = drawn.tile.once && self.once_bit(place).is_some_and(|bit| facts.has(bit));
        if is_used { &self.kinds[self.kinds.len() - 1] } else { drawn }
    }

    /// The bit that says that a cell is used, if it can be.
    pub fn once_bit(&self, place: Place) -> Option<usize> {
        self.catalogue.once_bit(place).filter(|_| self.drawn(place).tile.is_used_up())
    }

    /// Whether a cell is neither a wall nor a closed door.
    #[inline]
    pub fn is_open(&self, facts: &FactSet, place: Place) -> bool {
        let kind = self.kind(facts, place);
        kind.role != Role::Wall && kind.needs.is_none_or(|bit| facts.has(bit))
    }

    /// Whether an agent that finds itself on a cell when the map changes can stay there.
    pub fn can_hold(&self, facts: &FactSet, place: Place) -> bool {
        self.is_open(facts, place) && self.kind(facts, place).tile.effect_on(Trigger::Enter).is_none()
    }

    /// The cell beside another, unless a fence or the edge is in the way.
    fn beside(&self, facts: &FactSet, place: Place, side: Direction) -> Option<Place> {
        let is_fenced = |place: Place, side: Direction| self.kind(facts, place).tile.fence.has(side);
        let next = self.rules.size.shifted(place, side.offset())?;
        (!is_fenced(place, side) && !is_fenced(next, side.opposite())).then_some(next)
    }

    /// Where a motion takes the agent, and whether something stopped it.
    ///
    /// The move and the wind are added, and the agent goes across the wind and then along it.
    #[inline]
    pub fn travel(&self, facts: &FactSet, from: Place, Motion { act, gust }: Motion) -> (Place, bool) {
        let (down, right) = act.offset();
        let (mut vertical, mut horizontal) = ((Direction::Down, down as i64), (Direction::Right, right as i64));
        let tile = &self.kind(facts, from).tile;
        // A gust that lulls to nothing is still a wind, so a diagonal move goes leg by leg under all three gusts.
        let wind = tile.wind.map(|wind| wind.push()).filter(|wind| wind.1 > 0 || tile.gusty);
        let wind = wind.map(|(way, strength)| (way, i64::from(strength) + gust));
        let (push_down, push_right) =
            wind.map_or((0, 0), |(way, strength)| (way.offset().0 as i64 * strength, way.offset().1 as i64 * strength));
        (vertical.1, horizontal.1) = (vertical.1 + push_down, horizontal.1 + push_right);
        if wind.is_none() && down != 0 && right != 0 {
            return self.cut_corner(facts, from, [heading(vertical).0, heading(horizontal).0]);
        }
        let blows_vertically = matches!(wind, Some((Direction::Up | Direction::Down, _)));
        let legs = if blows_vertically { [horizontal, vertical] } else { [vertical, horizontal] };
        legs.into_iter().filter(|leg| leg.1 != 0).fold((from, false), |(at, stopped), leg| {
            let (end, is_short) = self.go(facts, at, heading(leg));
            (end, stopped || is_short)
        })
    }

    /// A diagonal move looks only at the cell that it aims for, but it does not pass through an unbroken fence.
    fn cut_corner(&self, facts: &FactSet, from: Place, [a, b]: [Direction; 2]) -> (Place, bool) {
        let by_way_of = |first, second| self.beside(facts, self.beside(facts, from, first)?, second);
        let aim = by_way_of(a, b).or_else(|| by_way_of(b, a)).filter(|&aim| self.is_open(facts, aim));
        (aim.unwrap_or(from), aim.is_none())
    }

    /// Goes so many cells in a line, and stops before whatever is in the way. Also says if that happened.
    #[inline]
    fn go(&self, facts: &FactSet, mut at: Place, (way, mut wanted): (Direction, u64)) -> (Place, bool) {
        let stride = way.offset().0 * self.rules.size.width as isize + way.offset().1;
        while wanted > 0 {
            let free = wanted.min(self.clearance[at][way.index()].into());
            if free == 0 && !self.beside(facts, at, way).is_some_and(|next| self.is_open(facts, next)) {
                return (at, true);
            }
            (at, wanted) = (at.wrapping_add_signed(stride * free.max(1) as isize), wanted - free.max(1));
        }
        (at, false)
    }
}

/// A distance that may be negative, as a direction and a distance that is not.
#[inline]
fn heading((way, distance): (Direction, i64)) -> (Direction, u64) {
    (if distance < 0 { way.opposite() } else { way }, distance.unsigned_abs())
}
