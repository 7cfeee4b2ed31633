//! Hands the shapes of a drawing to egui.

use bevy_egui::egui::{self, Align, Align2, FontId, Painter, Stroke, StrokeKind};

use super::theme;
use crate::drawing::canvas::{Canvas, Shape};
use crate::drawing::palette::Palette;

/// Paints what is drawn on a canvas of the theme's colours.
pub(super) fn paint(painter: &Painter, draw: impl FnOnce(&mut Canvas)) {
    let mut canvas = Canvas::new(Palette::of(painter.ctx().theme() == egui::Theme::Dark));
    draw(&mut canvas);
    // egui rounds a rectangle's corners to whole points, which would dent a small circle.
    let is_circle = |rect: egui::Rect, radius: f32| radius > 0.49 * rect.size().max_elem();
    let shapes = canvas.shapes.into_iter().map(|shape| match shape {
        Shape::Filled(rect, radius, colour) if is_circle(rect, radius) => {
            egui::Shape::circle_filled(rect.center(), radius, colour)
        }
        Shape::Filled(rect, radius, colour) => egui::Shape::rect_filled(rect, radius, colour),
        // The line of egui's circle lies outside its radius.
        Shape::Rim(rect, radius, pen) if is_circle(rect, radius) => {
            egui::Shape::circle_stroke(rect.center(), radius - pen.0, pen)
        }
        Shape::Rim(rect, radius, pen) => egui::Shape::rect_stroke(rect, radius, pen, StrokeKind::Inside),
        Shape::Polygon(corners, colour) => egui::Shape::convex_polygon(corners, colour, Stroke::NONE),
        Shape::Line(points, pen) => egui::Shape::line(points, Stroke::from(pen)),
        Shape::Text(rect, align, text, font, colour) => {
            let font = if font.is_bold { theme::bold(font.size) } else { FontId::proportional(font.size) };
            let galley = painter.layout_no_wrap(text, font, colour);
            egui::Shape::galley(
                Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect).min,
                galley,
                colour,
            )
        }
    });
    // Laying out text takes the same lock as adding shapes.
    painter.extend(Vec::from_iter(shapes));
}
