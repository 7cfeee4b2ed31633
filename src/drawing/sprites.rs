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
    /// What the numbers and the arrow leave: a corner, or a pale sign behind them.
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
    /// A rim, and a snowflake unless another sign needs the room.
    Ice {
        has_flake: bool,
    },
    Wind {
        way: Direction,
        chevrons: u8,
        is_gusty: bool,
    },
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
            Self::AboveReward => part(cell, [0.5, 0.41], 0.56),
            Self::Corners => part(cell, [0.82, 0.19], 0.28),
        }
    }
}

impl Sprite {
    /// One with a higher number lies over one with a lower.
    pub fn layer(self) -> u8 {
        match self {
            Self::Exit => 0,
            Self::Ice { .. } => 1,
            Self::Goal(_) | Self::Trap(_) | Self::Portal(_) | Self::Wind { .. } => 2,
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
                rings(canvas, part(rect, [0.5, 0.5], 0.6), palette.watermark(PORTAL));
            }
            Self::Portal(room) => rings(canvas, room.within(rect), PORTAL),
            Self::Exit => canvas.ring(rect.center(), side * 0.25, pen(0.05, PORTAL)),
            Self::Ice { has_flake } => {
                canvas.rim(rect, 0.0, pen(0.05, ICE));
                for arm in (0..6).filter(|_| has_flake) {
                    let out = Vec2::angled((arm as f32 + 0.5) * TAU / 6.0) * side * 0.3;
                    let fork = rect.center() + out * 0.6;
                    let twig = |aside: f32| fork + out * 0.25 + out.rot90() * aside;
                    canvas.line([rect.center(), rect.center() + out], pen(0.035, ICE));
                    canvas.line([twig(-0.25), fork, twig(0.25)], pen(0.03, ICE));
                }
            }
            Self::Wind { way, chevrons, is_gusty } => {
                let along = heading(way) * side;
                for chevron in 0..chevrons {
                    let tip =
                        rect.center() + along * (0.1 + 0.17 * (f32::from(chevron) - f32::from(chevrons - 1) / 2.0));
                    let wing = |aside: f32, share: f32| tip + (along.rot90() * aside * 0.28 - along * 0.2) * share;
                    // A gust breaks the wings.
                    let whole = if is_gusty { 0.45 } else { 1.0 };
                    canvas.line([wing(-1.0, whole), tip, wing(1.0, whole)], pen(0.07, WIND));
                    for aside in [-1.0, 1.0].into_iter().filter(|_| is_gusty) {
                        canvas.line([wing(aside, 0.7), wing(aside, 1.05)], pen(0.07, WIND));
                    }
                }
            }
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
