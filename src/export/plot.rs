//! The figure of a comparison, drawn with no display and no system fonts.

use std::io::{self, Write};
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::experiment::{Measure, Point, Summary, labels, readable_range};
use crate::words::{count, counted, number, printable};

/// Okabe and Ito's colours, which stay apart under colour blindness.
pub const SERIES_COLOURS: [[u8; 3]; 8] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [204, 121, 167],
    [230, 159, 0],
    [86, 180, 233],
    [90, 90, 90],
    [140, 110, 20],
];

const SIZE: (u32, u32) = (2000, 1250);
const FONT: &str = "sans-serif";
const MOST_IN_LEGEND: usize = 16;

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Lines and text.
    Svg,
    /// Pixels.
    Png,
}

impl Format {
    /// The kind that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self, String> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            _ => Err("a plot's name must end in .svg or .png".into()),
        }
    }
}

/// Draws the mean curves of a comparison, with their bands.
pub fn write(
    title: &str,
    summaries: &[Summary],
    measure: Measure,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans_condensed::regular())
        .map_err(|_| io::Error::other("the built-in font cannot be read"))?;
    match format {
        Format::Svg => {
            let mut svg = String::new();
            draw(SVGBackend::with_string(&mut svg, SIZE).into_drawing_area(), title, summaries, measure)
                .map_err(io::Error::other)?;
            out.write_all(svg.as_bytes())
        }
        Format::Png => {
            let mut rgb = vec![0; (SIZE.0 * SIZE.1 * 3) as usize];
            draw(BitMapBackend::with_buffer(&mut rgb, SIZE).into_drawing_area(), title, summaries, measure)
                .map_err(io::Error::other)?;
            super::png(&rgb, SIZE, out)
        }
    }
}

fn draw<B: DrawingBackend>(
    area: DrawingArea<B, Shift>,
    title: &str,
    summaries: &[Summary],
    measure: Measure,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let curves: Vec<Vec<Point>> = summaries.iter().map(|summary| summary.curve(measure, 500)).collect();
    let (low, high) = readable_range(&curves);
    let episodes = summaries.iter().map(|summary| summary.settings.episodes).fold(2, u64::max);
    let runs = counted(summaries.first().map_or(0, |summary| summary.runs), "run");
    let (axis, caption, corner) = match measure {
        Measure::Return => {
            ("Return per episode", format!("mean of {runs}, with 95% intervals"), SeriesLabelPosition::LowerRight)
        }
        Measure::Length => ("Steps per episode", format!("mean of {runs}"), SeriesLabelPosition::UpperRight),
    };
    let title: String =
        printable(title).chars().filter(|symbol| !['\u{fffe}', '\u{ffff}'].contains(symbol)).take(50).collect();

    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(format!("{title}: {caption}"), (FONT, 56))
        .margin(40)
        .margin_right(80)
        .x_label_area_size(120)
        .y_label_area_size(180)
        .build_cartesian_2d(0.0..episodes as f64, low..high)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1).stroke_width(2))
        .axis_style(BLACK.stroke_width(2))
        .x_labels(episodes.min(10) as usize)
        .x_label_formatter(&|episode| count(*episode as u64))
        .y_label_formatter(&|value| number(if value.abs() < 1e-9 * (high - low) { 0.0 } else { *value }))
        .label_style((FONT, 40))
        .axis_desc_style((FONT, 46))
        .x_desc("Episode")
        .y_desc(axis)
        .draw()?;

    let colours = || SERIES_COLOURS.iter().cycle().map(|&[red, green, blue]| RGBColor(red, green, blue));
    for (curve, colour) in curves.iter().zip(colours()) {
        let edge = |side: f64| curve.iter().map(move |it| (it.episode, (it.mean + side * it.ci95).clamp(low, high)));
        chart.draw_series([Polygon::new(edge(1.0).chain(edge(-1.0).rev()).collect::<Vec<_>>(), colour.mix(0.18))])?;
    }
    for (index, ((curve, colour), name)) in curves.iter().zip(colours()).zip(labels(summaries)).enumerate() {
        let style = colour.stroke_width(if index < SERIES_COLOURS.len() { 4 } else { 2 });
        // Separate segments, because a thick path grows long spikes at sharp corners.
        let segments = curve.windows(2).filter_map(|pair| clipped([pair[0], pair[1]], low, high));
        let series = chart.draw_series(segments.map(|ends| PathElement::new(ends, style)))?;
        if index < MOST_IN_LEGEND {
            series.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 50, y)], style));
        }
    }
    chart
        .configure_series_labels()
        .position(corner)
        .legend_area_size(70)
        .margin(20)
        .label_font((FONT, 40))
        .background_style(WHITE.mix(0.9))
        .border_style(BLACK.mix(0.3))
        .draw()?;
    area.present()
}

/// The part of a segment that lies in the range.
fn clipped([from, to]: [Point; 2], low: f64, high: f64) -> Option<[(f64, f64); 2]> {
    let end = |point: Point| match point.mean.clamp(low, high) {
        mean if mean == point.mean => (point.episode, mean),
        mean => (from.episode + (to.episode - from.episode) * (mean - from.mean) / (to.mean - from.mean), mean),
    };
    (from.mean.max(to.mean) >= low && from.mean.min(to.mean) <= high).then(|| [end(from), end(to)])
}
