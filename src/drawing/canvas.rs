//! A list of shapes, and the calls that add to it.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef};
use ecolor::Color32;
use emath::{Align, Align2, Pos2, Rect, Vec2, vec2};

use super::palette::Palette;

/// A width and a colour.
pub type Pen = (f32, Color32);

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// With its corners rounded by a radius. A circle is a square whose radius is half its side.
    Filled(Rect, f32, Color32),
    /// The same shape's outline, which lies inside it.
    Rim(Rect, f32, Pen),
    /// A convex one.
    Polygon(Vec<Pos2>, Color32),
    Line(Vec<Pos2>, Pen),
    /// One line of text, and the side of its rectangle that it keeps to if it comes out wider.
    Text(Rect, Align, String, Font, Color32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    /// The em.
    pub size: f32,
    pub is_bold: bool,
}

impl Font {
    /// The height of a line, and of its part above the baseline, in ems.
    const HEIGHT: f32 = 1.164;
    pub const ASCENT: f32 = 0.928;

    pub fn regular(size: f32) -> Self {
        Self { size, is_bold: false }
    }

    pub fn bold(size: f32) -> Self {
        Self { size, is_bold: true }
    }

    pub fn face(self) -> &'static FontRef<'static> {
        static FACES: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
            [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()]
                .map(|bytes| FontRef::try_from_slice(bytes).expect("the crate's fonts are valid"))
        });
        &FACES[usize::from(self.is_bold)]
    }

    /// The size of one of the face's own units.
    pub fn unit(self) -> f32 {
        self.size / self.face().units_per_em().unwrap_or(2048.0)
    }

    pub fn measure(self, text: &str) -> Vec2 {
        let face = self.face();
        let units: f32 = text.chars().map(|symbol| face.h_advance_unscaled(face.glyph_id(symbol))).sum();
        vec2(units * self.unit(), Self::HEIGHT * self.size)
    }
}

pub struct Canvas {
    pub palette: &'static Palette,
    pub shapes: Vec<Shape>,
}

impl Canvas {
    pub fn new(palette: &'static Palette) -> Self {
        Self { palette, shapes: Vec::new() }
    }

    pub fn fill(&mut self, rect: Rect, radius: f32, colour: Color32) {
        self.shapes.push(Shape::Filled(rect, radius, colour));
    }

    pub fn rim(&mut self, rect: Rect, radius: f32, pen: Pen) {
        self.shapes.push(Shape::Rim(rect, radius, pen));
    }

    pub fn disc(&mut self, centre: Pos2, radius: f32, colour: Color32) {
        self.fill(Rect::from_center_size(centre, Vec2::splat(2.0 * radius)), radius, colour);
    }

    /// The radius reaches the middle of the line.
    pub fn ring(&mut self, centre: Pos2, radius: f32, pen: Pen) {
        let outer = radius + pen.0 / 2.0;
        self.rim(Rect::from_center_size(centre, Vec2::splat(2.0 * outer)), outer, pen);
    }

    pub fn polygon(&mut self, corners: impl Into<Vec<Pos2>>, colour: Color32) {
        self.shapes.push(Shape::Polygon(corners.into(), colour));
    }

    pub fn line(&mut self, points: impl Into<Vec<Pos2>>, pen: Pen) {
        self.shapes.push(Shape::Line(points.into(), pen));
    }

    pub fn dashed_line(&mut self, from: Pos2, to: Pos2, pen: Pen) {
        // Zoomed far in, a line across the map would be a great many dashes.
        let dashes = ((to - from).length() / (4.5 * pen.0)).clamp(1.0, 120.0).round();
        for dash in 0..dashes as u8 {
            self.line([0.0, 0.6].map(|end| from.lerp(to, (f32::from(dash) + end) / (dashes - 0.4))), pen);
        }
    }

    pub fn dashed_rim(&mut self, rect: Rect, pen: Pen) {
        let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
        corners.windows(2).for_each(|side| self.dashed_line(side[0], side[1], pen));
    }

    /// A line with a solid head.
    pub fn arrow(&mut self, from: Pos2, to: Pos2, pen: Pen) {
        let along = (to - from).normalized() * head_length(pen).min((to - from).length());
        self.line([from, to - along * 0.9], pen);
        self.polygon([to, to - along - along.rot90() * 0.6, to - along + along.rot90() * 0.6], pen.1);
    }

    pub fn dashed_arrow(&mut self, from: Pos2, to: Pos2, pen: Pen) {
        let neck = to - (to - from).normalized() * head_length(pen);
        self.dashed_line(from, neck, pen);
        self.arrow(neck, to, pen);
    }

    /// Returns the room that the text takes.
    pub fn text(&mut self, at: Pos2, anchor: Align2, text: impl Into<String>, font: Font, colour: Color32) -> Rect {
        let text = text.into();
        let rect = anchor.anchor_size(at, font.measure(&text));
        self.shapes.push(Shape::Text(rect, anchor.x(), text, font, colour));
        rect
    }
}

fn head_length((width, _): Pen) -> f32 {
    2.0 + 2.2 * width
}
