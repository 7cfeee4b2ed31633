//! Shapes as SVG. Text stays text, so that it can be searched and edited.

use std::fmt::{self, Display};
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use ecolor::Color32;
use emath::{Align, Pos2, Rect};

use super::laid_out::{Bitmap, Picture};
use crate::drawing::canvas::{Font, Pen, Shape};
use crate::export;

/// The font of the window, then others that are as narrow.
const FONTS: &str = "'DejaVu Sans Condensed', 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif";

pub(super) fn write(picture: &Picture, out: &mut dyn Write) -> io::Result<()> {
    let ((width, height), extent) = (picture.size(), picture.extent);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {:.1} {:.1}" font-family="{FONTS}" role="img">"#,
        extent.x, extent.y
    )?;
    writeln!(out, "<title>{}</title>", escaped(&picture.title))?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="{}"/>"#, hex(picture.paper))?;
    picture.bitmaps.iter().try_for_each(|bitmap| write_bitmap(bitmap, out))?;
    picture.shapes.iter().try_for_each(|shape| write_shape(shape, out))?;
    writeln!(out, "</svg>")
}

fn write_bitmap(Bitmap { rect, size, colours }: &Bitmap, out: &mut dyn Write) -> io::Result<()> {
    let (rgb, mut png) = (Vec::from_iter(colours.iter().flat_map(|it| [it.r(), it.g(), it.b()])), Vec::new());
    export::png(&rgb, (size.width as u32, size.height as u32), &mut png)?;
    let (frame, data) = (frame(*rect), BASE64_STANDARD.encode(png));
    writeln!(out, r#"<image {frame} style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>"#)
}

fn write_shape(shape: &Shape, out: &mut dyn Write) -> io::Result<()> {
    match *shape {
        Shape::Filled(rect, radius, colour) => {
            writeln!(out, r#"<rect {} rx="{radius:.1}" fill="{}"/>"#, frame(rect), hex(colour))
        }
        Shape::Rim(rect, radius, pen) => {
            let (frame, radius) = (frame(rect.shrink(pen.0 / 2.0)), (radius - pen.0 / 2.0).max(0.0));
            writeln!(out, r#"<rect {frame} rx="{radius:.1}" {}/>"#, stroke(pen))
        }
        Shape::Polygon(ref corners, colour) => {
            writeln!(out, r#"<polygon points="{}" fill="{}"/>"#, points(corners), hex(colour))
        }
        Shape::Line(ref line, pen) => writeln!(out, r#"<polyline points="{}" {}/>"#, points(line), stroke(pen)),
        Shape::Text(rect, align, ref text, Font { size, is_bold }, colour) => {
            let (x, anchor) = match align {
                Align::Min => (rect.left(), "start"),
                Align::Center => (rect.center().x, "middle"),
                Align::Max => (rect.right(), "end"),
            };
            let (y, weight) = (rect.top() + Font::ASCENT * size, if is_bold { r#" font-weight="bold""# } else { "" });
            let (colour, text) = (hex(colour), escaped(text));
            writeln!(
                out,
                r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" font-size="{size:.1}"{weight} fill="{colour}">{text}</text>"#
            )
        }
    }
}

/// XML has no way to write the last two characters of the first plane.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn hex(colour: Color32) -> impl Display {
    fmt::from_fn(move |out| write!(out, "#{:02x}{:02x}{:02x}", colour.r(), colour.g(), colour.b()))
}

fn frame(rect: Rect) -> String {
    let size = rect.size().max(emath::Vec2::ZERO);
    format!(r#"x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}""#, rect.left(), rect.top(), size.x, size.y)
}

fn stroke((width, colour): Pen) -> String {
    format!(r#"fill="none" stroke="{}" stroke-width="{width:.1}""#, hex(colour))
}

fn points(points: &[Pos2]) -> String {
    Vec::from_iter(points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y))).join(" ")
}
