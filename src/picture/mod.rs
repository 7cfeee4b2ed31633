//! A board as SVG or PNG, with a title, a colour key and a caption. It needs no display.
//!
//! ```
//! use qgrid::picture::{Format, Picture};
//! use qgrid::solve::{Budget, solve};
//!
//! let world = qgrid::world::World::new(&qgrid::level::Level::open("classic")?.rules)?.into();
//! let solution = solve(&world, 0.9, &mut Budget::unlimited())?;
//! let mut svg = Vec::new();
//! Picture::of_solution("Classic", &solution, 1600).write(Format::Svg, &mut svg)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod raster;
#[doc(hidden)]
pub mod sheet;
mod subjects;
mod svg;

use std::io::{self, Write};
use std::ops::RangeInclusive;

use ecolor::Color32;
use emath::{Rect, Vec2};

use crate::drawing::canvas::Shape;
use crate::export;
pub use crate::export::plot::Format;
use crate::grid::Size;

/// The widths that a picture may have, in pixels. Any other is taken for the nearest of these.
pub const WIDTHS: RangeInclusive<u32> = 64..=8000;
/// A width that suits a slide.
pub const USUAL_WIDTH: u32 = 1600;

/// A picture that is laid out for some width. A wider one has room for more of a large map's arrows and numbers.
pub struct Picture {
    title: String,
    /// In the shapes' own units.
    extent: Vec2,
    /// The pixels to such a unit.
    zoom: f32,
    paper: Color32,
    /// These lie under the shapes.
    bitmaps: Vec<Bitmap>,
    shapes: Vec<Shape>,
}

/// A map whose cells are one colour each.
struct Bitmap {
    rect: Rect,
    size: Size,
    colours: Vec<Color32>,
}

impl Picture {
    /// Its width and its height, in pixels.
    pub fn size(&self) -> (u32, u32) {
        let pixels = (self.extent * self.zoom).round().max(Vec2::splat(1.0));
        (pixels.x as u32, pixels.y as u32)
    }

    /// The red, green and blue of each pixel, row by row.
    pub fn rgb(&self) -> Vec<u8> {
        let mut raster = raster::Raster::new(self.size(), self.zoom, self.paper);
        self.bitmaps.iter().for_each(|bitmap| raster.stretch(&bitmap.colours, bitmap.size, bitmap.rect));
        self.shapes.iter().for_each(|shape| raster.draw(shape));
        raster.rgb()
    }

    /// Writes it as a file's contents.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Svg => svg::write(self, out),
            Format::Png => export::png(&self.rgb(), self.size(), out),
        }
    }
}
