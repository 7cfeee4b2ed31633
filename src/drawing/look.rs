//! How a kind of tile looks: the tint of its floor, and its large signs.

use ecolor::Color32;
use emath::Rect;

use super::canvas::Canvas;
use super::palette::{COIN, GOAL, ICE, PORTAL, Palette, TRAP, WIND};
use super::signs;
use super::sprites::{Room, Sprite, Wind, part};
use crate::level::{Effect, Ground, Role, Tile};

#[derive(Clone, Copy)]
pub struct Look {
    pub tile: Tile,
    pub role: Role,
    pub is_icy: bool,
}

impl Look {
    /// That of a tile on no map.
    pub fn of(tile: Tile, role: Role) -> Self {
        Self { tile, role, is_icy: matches!(tile.slip, Ground::Slippery(_)) }
    }

    fn wind(&self) -> Option<Wind> {
        let (way, strength) = self.tile.wind?.push();
        (strength > 0).then(|| Wind { way, chevrons: strength.min(3) as u8, is_gusty: self.tile.gusty })
    }

    /// Whether its chevrons tell all there is to its wind.
    pub fn shows_its_wind(&self) -> bool {
        let is_counted = self.tile.wind.is_some_and(|wind| wind.push().1 <= 3);
        is_counted && self.sprites(Room::Whole).any(|sprite| matches!(sprite, Sprite::Wind(..)))
    }

    #[inline]
    pub fn floor(&self, palette: &Palette) -> Color32 {
        palette.washed(match self.role {
            Role::Wall => return palette.wall,
            Role::Goal => GOAL,
            Role::Trap => TRAP,
            Role::Floor if matches!(self.tile.effect, Some(Effect::Teleport(_))) => PORTAL,
            Role::Floor if self.tile.is_used_up() || self.tile.gives.is_some() => COIN,
            Role::Floor if self.is_icy => ICE,
            Role::Floor if self.wind().is_some() => WIND,
            Role::Floor => return palette.floor,
        })
    }

    /// From the bottom up.
    pub fn sprites(&self, room: Room) -> impl Iterator<Item = Sprite> + use<> {
        let main = match (self.role, self.tile.effect) {
            (Role::Goal, _) => Some(Sprite::Goal(room)),
            (Role::Trap, _) => Some(Sprite::Trap(room)),
            (Role::Floor, Some(Effect::Teleport(_))) => Some(Sprite::Portal(room)),
            _ => None,
        };
        let wind =
            self.wind().filter(|_| self.role != Role::Wall && main.is_none()).map(|wind| Sprite::Wind(room, wind));
        let ice =
            (self.is_icy && self.role == Role::Floor).then(|| Sprite::Ice(main.or(wind).is_none().then_some(room)));
        [ice, wind, main].into_iter().flatten()
    }

    /// The whole tile, as it is when an episode begins, for a key or a brush.
    pub fn draw(&self, canvas: &mut Canvas, rect: Rect) {
        let (palette, tile, inner) = (canvas.palette, &self.tile, Room::Whole.within(rect));
        canvas.fill(rect, 2.0, self.floor(palette));
        canvas.rim(rect, 2.0, (1.0, palette.line));
        self.sprites(Room::Whole).for_each(|sprite| sprite.draw(canvas, rect));
        match tile.effect {
            Some(Effect::Restart) if self.role == Role::Trap => {
                signs::letter(canvas, part(rect, [0.22, 0.25], 0.5), '↺', palette.ink)
            }
            Some(Effect::Restart) => signs::letter(canvas, inner, '↺', palette.ink),
            _ if tile.start => signs::letter(canvas, inner, 'S', palette.ink),
            _ => {}
        }
        match (tile.needs, tile.gives) {
            (Some(item), _) => signs::closed_door(canvas, rect, item),
            (None, Some(item)) => signs::key(canvas, inner, item),
            (None, None) if tile.is_used_up() => signs::once(canvas, inner, tile),
            (None, None) => {}
        }
        signs::fence(canvas, rect.shrink(rect.width() * 0.06), tile.fence);
    }
}
