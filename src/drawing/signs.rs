//! The pictures of things on tiles, and of actions. The board, its key, small maps and brushes share them.
//!
//! Each fills the square that it is given.

use ecolor::Color32;
use emath::{Align2, Pos2, Rect, vec2};

use super::canvas::{Canvas, Font, Pen};
use super::palette::{COIN, GOAL, Hue};
use super::placement::heading;
use super::sprites::part;
use crate::grid::{Act, Direction};
use crate::level::{Fence, Item, Tile};
use crate::words::printable;

const COIN_RIM: Color32 = Color32::from_rgb(150, 100, 0);
const FENCE: Color32 = Color32::from_rgb(110, 62, 20);

/// Each is dark enough to write with on white, and to write on in white.
const COLOURS: [(&str, Color32); 6] = [
    ("red", Color32::from_rgb(186, 30, 45)),
    ("green", Color32::from_rgb(0, 115, 65)),
    ("yellow", Color32::from_rgb(140, 105, 0)),
    ("blue", Color32::from_rgb(20, 90, 190)),
    ("purple", Color32::from_rgb(125, 55, 170)),
    ("gold", Color32::from_rgb(156, 92, 0)),
];
/// The item whose picture says all there is to say.
const PLAIN_ITEM: &str = "key";

/// A point of a square, by its shares of the width and the height.
fn at(rect: Rect, x: f32, y: f32) -> Pos2 {
    rect.lerp_inside(vec2(x, y))
}

fn pen(rect: Rect, share: f32, colour: Color32) -> Pen {
    ((rect.width() * share).max(1.0), colour)
}

pub fn letter(canvas: &mut Canvas, rect: Rect, letter: char, colour: Color32) {
    let font = Font::bold((rect.height() * 0.9).clamp(1.0, 48.0).floor());
    canvas.text(rect.center(), Align2::CENTER_CENTER, printable(&letter.to_string()), font, colour);
}

/// An action about a point: a move as its arrow, staying as a ring, and any other as its letter.
pub fn action(canvas: &mut Canvas, centre: Pos2, act: Act, reach: f32, pen: Pen) {
    let ahead = heading(act).normalized() * reach;
    match act {
        Act::Stay => canvas.ring(centre, reach * 0.7, pen),
        Act::PickUp | Act::DropOff => {
            let font = Font::bold((reach * 2.0).clamp(8.0, 32.0).floor());
            canvas.text(centre, Align2::CENTER_CENTER, act.arrow(), font, pen.1);
        }
        _ => canvas.arrow(centre - ahead, centre + ahead, pen),
    }
}

/// Rails and posts along some sides of a cell.
pub fn fence(canvas: &mut Canvas, rect: Rect, fence: Fence) {
    let rail = ((rect.width() * 0.06).clamp(2.0, 7.0), canvas.palette.legible(FENCE));
    for side in Direction::ALL.into_iter().filter(|&side| fence.has(side)) {
        let out = heading(side) * rect.width() / 2.0;
        let ends = [-1.0, 1.0].map(|end| rect.center() + out + out.rot90() * end);
        canvas.line(ends, rail);
        ends.into_iter().for_each(|end| canvas.disc(end, rail.0 * 0.9, rail.1));
    }
}

/// Whether a tile pays, and only once.
pub fn is_coin(tile: &Tile) -> bool {
    tile.is_used_up() && tile.reward > Some(0.0)
}

/// A coin, or for any other tile that acts once, a ringed 1.
pub fn once(canvas: &mut Canvas, rect: Rect, tile: &Tile) {
    let (centre, side, palette) = (rect.center(), rect.width(), canvas.palette);
    if is_coin(tile) {
        canvas.disc(centre, side * 0.44, COIN);
        canvas.ring(centre, side * 0.44, pen(rect, 0.06, COIN_RIM));
        canvas.ring(centre, side * 0.3, pen(rect, 0.03, COIN_RIM));
        return canvas.line([at(rect, 0.5, 0.35), at(rect, 0.5, 0.65)], pen(rect, 0.09, COIN_RIM));
    }
    canvas.disc(centre, side * 0.36, palette.floor);
    canvas.ring(centre, side * 0.36, pen(rect, 0.06, palette.ink));
    letter(canvas, part(rect, [0.5, 0.5], 0.6), '1', palette.ink);
}

/// The colour that an item's name mentions, or else one that its letters pick.
pub fn colour_of(item: Item) -> Color32 {
    let name = item.to_string().to_lowercase();
    let picked = name.bytes().map(usize::from).sum::<usize>() % COLOURS.len();
    COLOURS.iter().find(|(colour, _)| name.contains(colour)).unwrap_or(&COLOURS[picked]).1
}

/// An item's name along the foot of a square, so that colour is not all that tells items apart. One that is too long
/// keeps its two ends.
fn name_tag(canvas: &mut Canvas, rect: Rect, item: Item, colour: Color32) {
    let name: Vec<char> = printable(&item.to_string()).chars().collect();
    if item.to_string() == PLAIN_ITEM || rect.width() < 14.0 {
        return;
    }
    let size = (rect.width() * 0.24).clamp(9.0, 16.0).floor();
    let room = ((rect.width() * 1.2 / (0.62 * size)) as usize).max(2);
    let text = match name.len() <= room {
        true => String::from_iter(&name),
        false => name[..room - 1].iter().chain(name.last()).collect(),
    };
    canvas.text(rect.center_bottom() + vec2(0.0, 2.0), Align2::CENTER_BOTTOM, text, Font::bold(size), colour);
}

/// Any item is drawn as a key, since opening doors is all that items do.
pub fn key(canvas: &mut Canvas, rect: Rect, item: Item) {
    let pen = pen(rect, 0.11, canvas.palette.legible(colour_of(item)));
    let y = if item.to_string() == PLAIN_ITEM { 0.48 } else { 0.26 };
    canvas.ring(at(rect, 0.22, y), rect.width() * 0.15, pen);
    canvas.line([at(rect, 0.38, y), at(rect, 0.92, y), at(rect, 0.92, y + 0.24)], pen);
    canvas.line([at(rect, 0.72, y), at(rect, 0.72, y + 0.2)], pen);
    name_tag(canvas, rect, item, pen.1);
}

pub fn closed_door(canvas: &mut Canvas, rect: Rect, item: Item) {
    canvas.fill(rect, 0.0, canvas.palette.wall);
    for (inset, colour) in [(0.0, Color32::WHITE), (0.025, colour_of(item))] {
        let leaf = Rect::from_min_max(at(rect, 0.12 + inset, 0.08 + inset), at(rect, 0.88 - inset, 1.0));
        canvas.fill(leaf, rect.width() * (0.3 - inset), colour);
        canvas.fill(leaf.with_min_y(leaf.center().y), 0.0, colour);
    }
    canvas.disc(at(rect, 0.5, 0.38), rect.width() * 0.09, Color32::WHITE);
    canvas.polygon([at(rect, 0.5, 0.36), at(rect, 0.57, 0.62), at(rect, 0.43, 0.62)], Color32::WHITE);
    name_tag(canvas, part(rect, [0.5, 0.62], 0.62), item, Color32::WHITE);
}

/// The corners of its frame, which leave the cell to its numbers.
pub fn open_door(canvas: &mut Canvas, rect: Rect, item: Item) {
    let pen = pen(rect, 0.06, canvas.palette.legible(colour_of(item)));
    let frame = rect.shrink(pen.0 / 2.0);
    for (x, y) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
        let inwards = |edge: f32| 0.24 + 0.52 * edge;
        canvas.line([at(frame, inwards(x), y), at(frame, x, y), at(frame, x, inwards(y))], pen);
    }
}

/// The colour that a stop's letter is the initial of, or else one that the letter picks.
pub fn colour_of_stop(stop: char) -> Color32 {
    let named = COLOURS.iter().find(|(colour, _)| colour.starts_with(stop.to_ascii_lowercase()));
    named.unwrap_or(&COLOURS[stop as usize % COLOURS.len()]).1
}

pub fn stop(canvas: &mut Canvas, rect: Rect, stop: char) {
    canvas.fill(rect, rect.width() * 0.2, colour_of_stop(stop));
    if rect.width() >= 9.0 {
        letter(canvas, rect, stop, Color32::WHITE);
    }
}

pub fn passenger(canvas: &mut Canvas, rect: Rect) {
    let colour = canvas.palette.hue(Hue::Value);
    canvas.disc(at(rect, 0.5, 0.24), rect.width() * 0.21, colour);
    let body = [(0.32, 0.5), (0.68, 0.5), (0.82, 0.66), (0.82, 0.96), (0.18, 0.96), (0.18, 0.66)];
    canvas.polygon(body.map(|(x, y)| at(rect, x, y)), colour);
}

/// A flag, for where the passenger is bound.
pub fn destination(canvas: &mut Canvas, rect: Rect) {
    canvas.polygon([at(rect, 0.24, 0.02), at(rect, 0.98, 0.32), at(rect, 0.24, 0.62)], GOAL);
    canvas.line([at(rect, 0.22, 0.02), at(rect, 0.22, 0.98)], pen(rect, 0.09, canvas.palette.ink));
}
