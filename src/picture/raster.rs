//! Shapes as pixels.

use ab_glyph::{Font as _, OutlineCurve, Point};
use ecolor::Color32;
use emath::{Pos2, Rect, Vec2, pos2, vec2};
use tiny_skia::{Color, FillRule, IntSize, Paint, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform};

use crate::drawing::canvas::{Font, Pen, Shape};
use crate::grid::Size;

pub struct Raster {
    pixmap: Pixmap,
    zoom: Transform,
}

impl Raster {
    /// `zoom` is the pixels to a unit of the shapes.
    pub fn new((width, height): (u32, u32), zoom: f32, paper: Color32) -> Self {
        let mut pixmap = Pixmap::new(width.max(1), height.max(1)).expect("pictures are far below the largest size");
        pixmap.fill(colour(paper));
        Self { pixmap, zoom: Transform::from_scale(zoom, zoom) }
    }

    pub fn rgb(&self) -> Vec<u8> {
        self.pixmap.pixels().iter().flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect()
    }

    /// The colours are not multiplied by their opacity.
    pub fn into_rgba(self) -> Vec<u8> {
        self.pixmap.take_demultiplied()
    }

    /// Fills a rectangle with rows of colours.
    pub fn stretch(&mut self, colours: &[Color32], size: Size, rect: Rect) {
        let bytes = colours.iter().flat_map(Color32::to_array).collect();
        let size = IntSize::from_wh(size.width as u32, size.height as u32);
        let Some(cells) = size.and_then(|size| Pixmap::from_vec(bytes, size)) else { return };
        let side = rect.width() / cells.width() as f32;
        let placed = self.zoom.pre_translate(rect.left(), rect.top()).pre_scale(side, side);
        self.pixmap.draw_pixmap(0, 0, cells.as_ref(), &PixmapPaint::default(), placed, None);
    }

    pub fn draw(&mut self, shape: &Shape) {
        match *shape {
            Shape::Filled(rect, radius, colour) => self.fill(rounded(rect, radius), colour),
            Shape::Rim(rect, radius, pen) => self.stroke(rounded(rect.shrink(pen.0 / 2.0), radius - pen.0 / 2.0), pen),
            Shape::Polygon(ref corners, colour) => self.fill(through(corners), colour),
            Shape::Line(ref points, pen) => self.stroke(through(points), pen),
            Shape::Text(rect, _, ref text, font, colour) => self.fill(lettering(rect.min, text, font), colour),
        }
    }

    fn fill(&mut self, path: PathBuilder, colour: Color32) {
        if let Some(path) = path.finish() {
            self.pixmap.fill_path(&path, &paint(colour), FillRule::Winding, self.zoom, None);
        }
    }

    fn stroke(&mut self, path: PathBuilder, (width, colour): Pen) {
        if let Some(path) = path.finish() {
            self.pixmap.stroke_path(&path, &paint(colour), &Stroke { width, ..Stroke::default() }, self.zoom, None);
        }
    }
}

fn colour(colour: Color32) -> Color {
    Color::from_rgba8(colour.r(), colour.g(), colour.b(), colour.a())
}

fn paint(of: Color32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(of));
    paint
}

fn through(points: &[Pos2]) -> PathBuilder {
    let mut path = PathBuilder::new();
    for point in points {
        if path.is_empty() { path.move_to(point.x, point.y) } else { path.line_to(point.x, point.y) }
    }
    path
}

fn rounded(rect: Rect, radius: f32) -> PathBuilder {
    /// How far a cubic's handles reach towards the corner, for a quarter circle.
    const HANDLE: f32 = 0.5523;
    let radius = radius.min(rect.size().min_elem() / 2.0).max(0.0);
    let (mut path, mut along) = (through(&[rect.center_top()]), Vec2::RIGHT);
    for corner in [rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()] {
        let (from, to) = (corner - along * radius, corner - along.rot90() * radius);
        let [first, second] = [from, to].map(|end| end.lerp(corner, HANDLE));
        path.line_to(from.x, from.y);
        path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
        along = -along.rot90();
    }
    path.close();
    path
}

/// The outlines of a line of text, from its top left corner.
fn lettering(corner: Pos2, text: &str, font: Font) -> PathBuilder {
    let (face, unit, mut path) = (font.face(), font.unit(), PathBuilder::new());
    let mut origin = corner + vec2(0.0, Font::ASCENT * font.size);
    for glyph in text.chars().map(|symbol| face.glyph_id(symbol)) {
        let place = |point: Point| origin + vec2(point.x, -point.y) * unit;
        for curve in face.outline(glyph).into_iter().flat_map(|outline| outline.curves) {
            let (OutlineCurve::Line(from, _) | OutlineCurve::Quad(from, ..) | OutlineCurve::Cubic(from, ..)) = curve;
            let from = place(from);
            if path.last_point().is_none_or(|last| pos2(last.x, last.y) != from) {
                path.move_to(from.x, from.y);
            }
            match curve {
                OutlineCurve::Line(_, to) => path.line_to(place(to).x, place(to).y),
                OutlineCurve::Quad(_, handle, to) => {
                    let [handle, to] = [handle, to].map(place);
                    path.quad_to(handle.x, handle.y, to.x, to.y);
                }
                OutlineCurve::Cubic(_, first, second, to) => {
                    let [first, second, to] = [first, second, to].map(place);
                    path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
                }
            }
        }
        origin.x += face.h_advance_unscaled(glyph) * unit;
    }
    path
}
