//! A picture as shapes on a page.

use std::ops::RangeInclusive;

use ecolor::Color32;
use emath::{Rect, Vec2};

use crate::drawing::canvas::Shape;
use crate::grid::Size;

/// The widths that a picture may have, in pixels. Any other is taken for the nearest of these.
pub const WIDTHS: RangeInclusive<u32> = 64..=8000;
/// A width that suits a slide.
pub const USUAL_WIDTH: u32 = 1600;

/// A picture that is laid out for some width. A wider one has room for more of a large map's arrows and numbers.
pub struct Picture {
    pub(super) title: String,
    /// In the shapes' own units.
    pub(super) extent: Vec2,
    /// The pixels to such a unit.
    pub(super) zoom: f32,
    pub(super) paper: Color32,
    /// These lie under the shapes.
    pub(super) bitmaps: Vec<Bitmap>,
    pub(super) shapes: Vec<Shape>,
}

/// A map whose cells are one colour each.
pub(super) struct Bitmap {
    pub(super) rect: Rect,
    pub(super) size: Size,
    pub(super) colours: Vec<Color32>,
}

impl Picture {
    /// Its width and its height, in pixels.
    pub fn size(&self) -> (u32, u32) {
        let pixels = (self.extent * self.zoom).round().max(Vec2::splat(1.0));
        (pixels.x as u32, pixels.y as u32)
    }
}
