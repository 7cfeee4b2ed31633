//! The pictures of tiles and of what the agent carries. The board, the legend, small maps and brushes share them.
//!
//! Each fills the square that it is given.

use std::f32::consts::TAU;

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::arrow::arrow;
use super::theme::{self, Hue};
use super::viewport::heading;
use crate::grid::Direction;
use crate::level::{Effect, Fence, Ground, Item, Role, Tile};
use crate::words::printable;

pub(super) const ICE: Color32 = Color32::from_rgb(110, 205, 230);
pub(super) const COIN: Color32 = Color32::from_rgb(250, 205, 70);
const COIN_RIM: Color32 = Color32::from_rgb(150, 100, 0);
const FENCE: Color32 = Color32::from_rgb(92, 56, 24);
const BREEZE: Color32 = Color32::from_rgb(140, 165, 205);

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

/// A whole tile, as it is when an episode begins.
pub(super) fn paint_tile(painter: &Painter, rect: Rect, tile: &Tile, role: Role) {
    let ground = if role == Role::Wall { theme::WALL } else { theme::CELL };
    painter.rect(rect, 2.0, ground, (1.0, theme::LINE), StrokeKind::Inside);
    let inner = rect.shrink(rect.width() * 0.16);
    if matches!(tile.slip, Ground::Slippery(_)) {
        ice(painter, rect);
        snowflake(painter, inner);
    }
    if let Some((way, _)) = tile.wind.map(|wind| wind.push()) {
        wind(painter, rect, way, tile.gusty);
        let reach = heading(way) * inner.width() / 2.0;
        arrow(painter, rect.center() - reach, rect.center() + reach, rect.width() / 14.0, Hue::Next.on_board());
    }
    ending(painter, inner, role);
    match tile.effect {
        Some(Effect::Restart) if role == Role::Trap => letter(painter, part(rect, [0.22, 0.25], 0.5), '↺', theme::INK),
        Some(Effect::Restart) => letter(painter, inner, '↺', theme::INK),
        Some(Effect::Teleport(_)) => portal(painter, inner),
        _ if tile.start => letter(painter, inner, 'S', theme::INK),
        _ => {}
    }
    match (tile.needs, tile.gives) {
        (Some(item), _) => closed_door(painter, rect, item),
        (None, Some(item)) => key(painter, inner, item),
        (None, None) if tile.is_used_up() => once(painter, inner, tile),
        (None, None) => {}
    }
    fence(painter, rect.shrink(rect.width() * 0.06), tile.fence);
}

/// A point of a square, by its shares of the width and the height.
fn at(rect: Rect, x: f32, y: f32) -> Pos2 {
    rect.lerp_inside(vec2(x, y))
}

/// A smaller square about such a point.
pub(super) fn part(rect: Rect, [x, y]: [f32; 2], share: f32) -> Rect {
    Rect::from_center_size(at(rect, x, y), Vec2::splat(rect.width() * share))
}

fn stroke(rect: Rect, share: f32, colour: Color32) -> Stroke {
    Stroke::new((rect.width() * share).max(1.0), colour)
}

pub(super) fn letter(painter: &Painter, rect: Rect, letter: char, colour: Color32) {
    let font = theme::bold((rect.height() * 0.9).clamp(1.0, 48.0).floor());
    painter.text(rect.center(), Align2::CENTER_CENTER, printable(&letter.to_string()), font, colour);
}

/// A goal's circle or a trap's triangle.
pub(super) fn ending(painter: &Painter, rect: Rect, role: Role) {
    let triangle = vec![rect.center_top(), rect.right_bottom(), rect.left_bottom()];
    match role {
        Role::Goal => drop(painter.circle_filled(rect.center(), rect.width() / 2.0, theme::GOAL)),
        Role::Trap => drop(painter.add(Shape::convex_polygon(triangle, theme::TRAP, Stroke::NONE))),
        Role::Wall | Role::Floor => {}
    }
}

fn portal(painter: &Painter, rect: Rect) {
    for share in [0.46, 0.28, 0.1] {
        painter.circle_stroke(rect.center(), rect.width() * share, stroke(rect, 0.08, Hue::Value.on_board()));
    }
}

/// A frosty rim and glints, which leave the cell's tint and numbers to be read.
pub(super) fn ice(painter: &Painter, rect: Rect) {
    painter.rect_stroke(rect, 0.0, stroke(rect, 0.05, ICE), StrokeKind::Inside);
    for (x, y, reach) in [(0.25, 0.25, 0.12), (0.32, 0.3, 0.07), (0.75, 0.75, 0.12), (0.68, 0.7, 0.07)] {
        painter.line_segment([at(rect, x - reach, y + reach), at(rect, x + reach, y - reach)], stroke(rect, 0.03, ICE));
    }
}

pub(super) fn snowflake(painter: &Painter, rect: Rect) {
    letter(painter, rect, '❄', Hue::Next.on_board());
}

/// Two streaks along the wind, which wave if it is gusty.
pub(super) fn wind(painter: &Painter, rect: Rect, way: Direction, is_gusty: bool) {
    let along = heading(way) * rect.width();
    let (pieces, swing) = if is_gusty { (12, 0.04) } else { (1, 0.0) };
    for side in [-0.21, 0.21] {
        let point = |piece: u8| {
            let share = f32::from(piece) / f32::from(pieces);
            rect.center() + along * 0.56 * (share - 0.5) + along.rot90() * (side + swing * (2.0 * TAU * share).sin())
        };
        let (pen, tip) = (stroke(rect, 0.018, BREEZE), point(pieces) + along * 0.03);
        painter.line((0..=pieces).map(point).collect(), pen);
        let barb = |side: f32| tip - along * 0.07 + along.rot90() * side;
        painter.line(vec![barb(-0.05), tip, barb(0.05)], pen);
    }
}

/// Rails and posts along some sides of a cell.
pub(super) fn fence(painter: &Painter, rect: Rect, fence: Fence) {
    let rail = Stroke::new((rect.width() * 0.05).clamp(2.0, 7.0), FENCE);
    for side in Direction::ALL.into_iter().filter(|&side| fence.has(side)) {
        let out = heading(side) * rect.width() / 2.0;
        let ends = [-1.0, 1.0].map(|end| rect.center() + out + out.rot90() * end);
        painter.line_segment(ends, rail);
        painter.extend(ends.map(|end| Shape::circle_filled(end, rail.width * 0.9, FENCE)));
    }
}

/// Whether a tile pays, and only once.
pub(super) fn is_coin(tile: &Tile) -> bool {
    tile.is_used_up() && tile.reward > Some(0.0)
}

/// A coin, or for any other tile that acts once, a ringed 1.
pub(super) fn once(painter: &Painter, rect: Rect, tile: &Tile) {
    if is_coin(tile) {
        return coin(painter, rect);
    }
    painter.circle(rect.center(), rect.width() * 0.36, theme::CELL, stroke(rect, 0.06, theme::INK));
    letter(painter, part(rect, [0.5, 0.5], 0.6), '1', theme::INK);
}

fn coin(painter: &Painter, rect: Rect) {
    painter.circle(rect.center(), rect.width() * 0.44, COIN, stroke(rect, 0.06, COIN_RIM));
    painter.circle_stroke(rect.center(), rect.width() * 0.3, stroke(rect, 0.03, COIN_RIM));
    painter.line_segment([at(rect, 0.5, 0.35), at(rect, 0.5, 0.65)], stroke(rect, 0.09, COIN_RIM));
}

/// The colour that an item's name mentions, or else one that its letters pick.
pub(super) fn colour_of(item: Item) -> Color32 {
    let name = item.to_string().to_lowercase();
    let picked = name.bytes().map(usize::from).sum::<usize>() % COLOURS.len();
    COLOURS.iter().find(|(colour, _)| name.contains(colour)).unwrap_or(&COLOURS[picked]).1
}

/// An item's name along the foot of a square, so that colour is not all that tells items apart. One that is too long
/// keeps its two ends.
fn name_tag(painter: &Painter, rect: Rect, item: Item, colour: Color32) {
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
    painter.text(rect.center_bottom() + vec2(0.0, 2.0), Align2::CENTER_BOTTOM, text, theme::bold(size), colour);
}

/// Any item is drawn as a key, since opening doors is all that items do.
pub(super) fn key(painter: &Painter, rect: Rect, item: Item) {
    let pen = stroke(rect, 0.11, colour_of(item));
    let y = if item.to_string() == PLAIN_ITEM { 0.48 } else { 0.26 };
    painter.circle_stroke(at(rect, 0.22, y), rect.width() * 0.15, pen);
    painter.line(vec![at(rect, 0.38, y), at(rect, 0.92, y), at(rect, 0.92, y + 0.24)], pen);
    painter.line_segment([at(rect, 0.72, y), at(rect, 0.72, y + 0.2)], pen);
    name_tag(painter, rect, item, pen.color);
}

pub(super) fn closed_door(painter: &Painter, rect: Rect, item: Item) {
    let (leaf, arch) = (Rect::from_min_max(at(rect, 0.12, 0.08), at(rect, 0.88, 1.0)), (rect.width() * 0.3) as u8);
    painter.rect_filled(rect, 0.0, theme::WALL);
    let corners = bevy_egui::egui::CornerRadius { nw: arch, ne: arch, sw: 0, se: 0 };
    painter.rect(leaf, corners, colour_of(item), stroke(rect, 0.025, theme::CELL), StrokeKind::Inside);
    painter.circle_filled(at(rect, 0.5, 0.38), rect.width() * 0.09, theme::CELL);
    let slot = vec![at(rect, 0.5, 0.36), at(rect, 0.57, 0.62), at(rect, 0.43, 0.62)];
    painter.add(Shape::convex_polygon(slot, theme::CELL, Stroke::NONE));
    name_tag(painter, part(rect, [0.5, 0.62], 0.62), item, theme::CELL);
}

/// The corners of its frame, which leave the cell to its numbers.
pub(super) fn open_door(painter: &Painter, rect: Rect, item: Item) {
    let pen = stroke(rect, 0.06, colour_of(item));
    let frame = rect.shrink(pen.width / 2.0);
    for (x, y) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
        let inwards = |edge: f32| 0.24 + 0.52 * edge;
        painter.line(vec![at(frame, inwards(x), y), at(frame, x, y), at(frame, x, inwards(y))], pen);
    }
}

/// The colour that a stop's letter is the initial of, or else one that the letter picks.
pub(super) fn colour_of_stop(stop: char) -> Color32 {
    let named = COLOURS.iter().find(|(colour, _)| colour.starts_with(stop.to_ascii_lowercase()));
    named.unwrap_or(&COLOURS[stop as usize % COLOURS.len()]).1
}

pub(super) fn stop(painter: &Painter, rect: Rect, stop: char) {
    painter.rect_filled(rect, rect.width() * 0.2, colour_of_stop(stop));
    if rect.width() >= 9.0 {
        letter(painter, rect, stop, theme::CELL);
    }
}

pub(super) fn passenger(painter: &Painter, rect: Rect) {
    let colour = Hue::Value.on_board();
    painter.circle_filled(at(rect, 0.5, 0.24), rect.width() * 0.21, colour);
    let body = [(0.32, 0.5), (0.68, 0.5), (0.82, 0.66), (0.82, 0.96), (0.18, 0.96), (0.18, 0.66)];
    painter.add(Shape::convex_polygon(body.map(|(x, y)| at(rect, x, y)).into(), colour, Stroke::NONE));
}

/// A flag, for where the passenger is bound.
pub(super) fn destination(painter: &Painter, rect: Rect) {
    let cloth = vec![at(rect, 0.24, 0.02), at(rect, 0.98, 0.32), at(rect, 0.24, 0.62)];
    painter.add(Shape::convex_polygon(cloth, theme::GOAL, Stroke::NONE));
    painter.line_segment([at(rect, 0.22, 0.02), at(rect, 0.22, 0.98)], stroke(rect, 0.09, theme::INK));
}
