//! Pictures as pixels.

use std::io::{self, Write};

/// Writes RGB pixels as a PNG.
pub fn png(rgb: &[u8], (width, height): (u32, u32), out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}
