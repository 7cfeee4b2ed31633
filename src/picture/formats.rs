//! A picture as pixels, or as a file's contents.

use std::io::{self, Write};

use super::laid_out::Picture;
use super::raster::Raster;
use super::svg;
use crate::export::{self, plot::Format};

impl Picture {
    /// The red, green and blue of each pixel, row by row.
    pub fn rgb(&self) -> Vec<u8> {
        let mut raster = Raster::new(self.size(), self.zoom, self.paper);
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
