//! The large signs, which lie under all lines and text: the agent, goals, traps, ice, wind and teleports.

use std::f32::consts::TAU;

use ecolor::Color32;
use emath::{Rect, Vec2};

use super::canvas::Canvas;
use super::palette::{AGENT, GOAL, ICE, LIGHT, PORTAL, TRAP, WIND};
use super::placement::heading;
use crate::grid::Direction;

/// How much of its cell a picture may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Room {
    Whole,
    /// All but the foot, where the reward is written.
    AboveReward,
    /// What the numbers and the arrow leave: the corners, or a pale sign behind them.
    Corners,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sprite {
    Agent,
    Goal(Room),
    Trap(Room),
    Portal(Room),
    /// Where a teleport leads.
    Exit,
    /// A rim, and snowflakes unless another sign needs their room.
    Ice(Option<Room>),
    Wind(Room, Wind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wind {
    pub way: Direction,
    pub chevrons: u8,
    pub is_gusty: bool,
}

/// A smaller square about a point of a square, given by its shares of the width and the height.
pub fn part(rect: Rect, [x, y]: [f32; 2], share: f32) -> Rect {
    Rect::from_center_size(rect.lerp_inside([x, y]), Vec2::splat(rect.width() * share))
}

impl Room {
    /// Where a solid picture goes.
    pub fn within(self, cell: Rect) -> Rect {
        match self {
            Self::Whole => part(cell, [0.5, 0.5], 0.76),
            Self::AboveReward => {
                // In a small cell, the reward's line of text takes more than its share.
                let share = (0.9 - 14.0 / cell.width()).min(0.56);
                part(cell, [0.5, share * 0.73], share)
            }
            Self::Corners => part(cell, [0.82, 0.19], 0.28),
        }
    }
}

impl Sprite {
    /// One with a higher number lies over one with a lower.
    pub fn layer(self) -> u8 {
        match self {
            Self::Exit => 0,
            Self::Ice(_) => 1,
            Self::Goal(_) | Self::Trap(_) | Self::Portal(_) | Self::Wind(..) => 2,
            Self::Agent => 3,
        }
    }

    /// The agent fills the square. For the others it is their cell.
    pub fn draw(self, canvas: &mut Canvas, rect: Rect) {
        let (side, palette) = (rect.width(), canvas.palette);
        let pen = |share: f32, colour| ((side * share).max(1.0), palette.watermark(colour));
        match self {
            Self::Agent => {
                canvas.fill(rect, side * 0.2, AGENT);
                canvas.rim(rect, side * 0.2, ((side * 0.06).max(1.0), LIGHT.ink));
            }
            Self::Goal(room) => canvas.disc(room.within(rect).center(), room.within(rect).width() / 2.0, GOAL),
            Self::Trap(room) => warning(canvas, room.within(rect)),
            Self::Portal(Room::Corners) => {
                canvas.rim(rect, 0.0, pen(0.05, PORTAL));
                rings(canvas, part(rect, [0.5, 0.5], 0.44), palette.watermark(PORTAL));
            }
            Self::Portal(room) => rings(canvas, room.within(rect), PORTAL),
            Self::Exit => canvas.ring(rect.center(), side * 0.2, pen(0.04, PORTAL)),
            Self::Ice(room) => {
                canvas.rim(rect, 0.0, pen(0.06, ICE));
                room.into_iter().for_each(|room| weather(canvas, rect, room, ICE, snowflake));
            }
            Self::Wind(room, wind) => {
                canvas.rim(rect, 0.0, pen(0.06, WIND));
                weather(canvas, rect, room, WIND, |canvas, rect, colour| chevrons(canvas, rect, colour, wind));
            }
        }
    }
}

/// One large pale sign, or among numbers, a strong one on each side, between their rows.
fn weather(canvas: &mut Canvas, cell: Rect, room: Room, colour: Color32, sign: impl Fn(&mut Canvas, Rect, Color32)) {
    if room != Room::Corners {
        return sign(canvas, room.within(cell), canvas.palette.floor.lerp_to_gamma(colour, 0.7));
    }
    let strong = colour.lerp_to_gamma(canvas.palette.ink, 0.2);
    [0.19, 0.81].into_iter().for_each(|x| sign(canvas, part(cell, [x, 0.31], 0.21), strong));
}

fn snowflake(canvas: &mut Canvas, rect: Rect, colour: Color32) {
    let pen = ((rect.width() * 0.07).max(1.0), colour);
    for arm in 0..6u8 {
        let out = Vec2::angled((f32::from(arm) + 0.5) * TAU / 6.0) * rect.width() / 2.0;
        let fork = rect.center() + out * 0.6;
        let twig = |aside: f32| fork + out * 0.25 + out.rot90() * aside;
        canvas.line([rect.center(), rect.center() + out], pen);
        canvas.line([twig(-0.25), fork, twig(0.25)], pen);
    }
}

/// One for each cell of push. Gusts add one that is broken.
fn chevrons(canvas: &mut Canvas, rect: Rect, colour: Color32, Wind { way, chevrons, is_gusty }: Wind) {
    let (along, all) = (heading(way) * rect.width(), chevrons + u8::from(is_gusty));
    let (pen, gap) = (((rect.width() * 0.12).max(1.2), colour), if all > 2 { 0.26 } else { 0.34 });
    for chevron in 0..all {
        let tip = rect.center() + along * (0.16 + gap * (f32::from(chevron) - f32::from(all - 1) / 2.0));
        let wing = |aside: f32| tip + along.rot90() * aside * 0.45 - along * aside.abs() * 0.36;
        match chevron < chevrons {
            true => canvas.line([wing(-1.0), tip, wing(1.0)], pen),
            false => [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().for_each(|at| canvas.disc(wing(at), pen.0 * 0.6, colour)),
        }
    }
}

/// A triangle with an exclamation mark, which no wedge can be taken for.
fn warning(canvas: &mut Canvas, rect: Rect) {
    let at = |x: f32, y: f32| rect.lerp_inside([x, y]);
    canvas.polygon([at(0.5, 0.02), at(1.04, 0.96), at(-0.04, 0.96)], TRAP);
    if rect.width() >= 10.0 {
        canvas.line([at(0.5, 0.36), at(0.5, 0.68)], (rect.width() * 0.1, Color32::WHITE));
        canvas.disc(at(0.5, 0.81), rect.width() * 0.06, Color32::WHITE);
    }
}

fn rings(canvas: &mut Canvas, rect: Rect, colour: Color32) {
    for share in [0.46, 0.28, 0.1] {
        canvas.ring(rect.center(), rect.width() * share, ((rect.width() * 0.08).max(1.0), colour));
    }
}
