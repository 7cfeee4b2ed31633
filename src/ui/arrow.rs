//! The arrows of the board and of the small maps.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Shape, Stroke};

use super::theme;
use super::viewport::heading;
use crate::grid::Act;

/// A line with a solid head.
pub(super) fn arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, colour: Color32) {
    let along = (to - from).normalized() * (2.0 + 2.2 * width).min((to - from).length());
    painter.line_segment([from, to - along * 0.9], Stroke::new(width, colour));
    let base = to - along;
    painter.add(Shape::convex_polygon(
        vec![to, base - along.rot90() * 0.6, base + along.rot90() * 0.6],
        colour,
        Stroke::NONE,
    ));
}

/// An action about a point: a move as its arrow, staying as a ring, and any other as its letter.
pub(super) fn action_sign(painter: &Painter, centre: Pos2, act: Act, reach: f32, width: f32, colour: Color32) {
    let ahead = heading(act).normalized() * reach;
    match act {
        Act::Stay => drop(painter.circle_stroke(centre, reach * 0.7, Stroke::new(width, colour))),
        Act::PickUp | Act::DropOff => {
            let font = theme::bold((reach * 2.2).clamp(8.0, 32.0).floor());
            painter.text(centre, Align2::CENTER_CENTER, act.arrow(), font, colour);
        }
        _ => arrow(painter, centre - ahead, centre + ahead, width, colour),
    }
}
