//! The arrow of the board, and of the small maps under Compare.

use bevy_egui::egui::{Color32, Painter, Pos2, Shape, Stroke};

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
