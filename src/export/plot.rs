//! The figure of a comparison, drawn with no display and no system fonts.

use std::io::{self, Write};
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::clip::clip;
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
/// Up to this many curves, each has a colour of its own and the legend fits inside the plot.
const FEW_CURVES: usize = SERIES_COLOURS.len();
const LEGEND_ROW: u32 = 48;
/// A longer legend would make a picture too large to open.
const MOST_LEGEND_ROWS: usize = 300;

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
    // In a browser, plotters measures text with the page's fonts and cannot draw it as pixels.
    #[cfg(not(target_family = "wasm"))]
    plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans_condensed::regular())
        .map_err(|_| io::Error::other("the built-in font cannot be read"))?;
    let legend = Legend::new(summaries);
    let size = (SIZE.0, SIZE.1 + legend.height());
    match format {
        Format::Svg => {
            let mut svg = String::new();
            draw(SVGBackend::with_string(&mut svg, size).into_drawing_area(), title, summaries, measure, &legend)
                .map_err(io::Error::other)?;
            out.write_all(svg.as_bytes())
        }
        Format::Png if cfg!(target_family = "wasm") => Err(io::Error::other("in a browser, a plot is saved as .svg")),
        Format::Png => {
            let mut rgb = vec![0; (size.0 * size.1 * 3) as usize];
            draw(BitMapBackend::with_buffer(&mut rgb, size).into_drawing_area(), title, summaries, measure, &legend)
                .map_err(io::Error::other)?;
            super::png(&rgb, size, out)
        }
    }
}

fn draw<B: DrawingBackend>(
    area: DrawingArea<B, Shift>,
    title: &str,
    summaries: &[Summary],
    measure: Measure,
    legend: &Legend,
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
    let (above, below) = area.split_vertically(SIZE.1);
    let mut chart = ChartBuilder::on(&above)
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

    for (index, curve) in curves.iter().enumerate() {
        let edge = |side: f64| curve.iter().map(move |it| (it.episode(), (it.mean + side * it.ci95).clamp(low, high)));
        let band: Vec<_> = edge(1.0).chain(edge(-1.0).rev()).collect();
        chart.draw_series([Polygon::new(band, style_of(index).color.mix(0.18))])?;
    }
    for (index, (curve, name)) in curves.iter().zip(&legend.names).enumerate() {
        let (style, line) = (style_of(index), Vec::from_iter(curve.iter().map(|it| [it.episode(), it.mean])));
        let stretches = clip(&line, [(0.0, episodes as f64), (low, high)]);
        // Separate segments, because a thick path grows long spikes at sharp corners.
        let segments = stretches.iter().flat_map(|stretch| stretch.windows(2));
        chart
            .draw_series(segments.map(|ends| PathElement::new([ends[0].into(), ends[1].into()], style)))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 50, y)], style));
    }
    if legend.height() == 0 {
        chart
            .configure_series_labels()
            .position(corner)
            .legend_area_size(70)
            .margin(20)
            .label_font((FONT, 40))
            .background_style(WHITE.mix(0.9))
            .border_style(BLACK.mix(0.3))
            .draw()?;
        return area.present();
    }
    // Colours repeat, so each curve carries its number in the legend.
    let centred = TextStyle::from((FONT, 30)).pos(Pos::new(HPos::Center, VPos::Center));
    for (index, curve) in curves.iter().enumerate().take(legend.shown()) {
        let Some(point) = curve.get(curve.len() * (35 - index % 32) / 36) else { continue };
        let badge = EmptyElement::at((point.episode(), point.mean.clamp(low, high)))
            + Circle::new((0, 0), 22, WHITE.filled())
            + Circle::new((0, 0), 22, style_of(index))
            + Text::new((index + 1).to_string(), (0, 0), centred.clone());
        chart.draw_series([badge])?;
    }
    legend.draw(&below)?;
    area.present()
}

fn style_of(curve: usize) -> ShapeStyle {
    let [red, green, blue] = SERIES_COLOURS[curve % SERIES_COLOURS.len()];
    RGBColor(red, green, blue).stroke_width(4)
}

/// The names of the curves. Many stand below the plot in columns, and the picture grows to hold them.
struct Legend {
    names: Vec<String>,
    columns: usize,
}

impl Legend {
    fn new(summaries: &[Summary]) -> Self {
        let names = labels(summaries);
        let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        Self { columns: (110 / (longest + 12)).max(1), names }
    }

    fn shown(&self) -> usize {
        self.names.len().min(MOST_LEGEND_ROWS * self.columns)
    }

    fn rows(&self) -> usize {
        self.shown().div_ceil(self.columns)
    }

    /// The room that it needs below the plot.
    fn height(&self) -> u32 {
        if self.names.len() <= FEW_CURVES { 0 } else { (self.rows() as u32 + 1) * LEGEND_ROW }
    }

    fn draw<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let place = |column: usize, row: usize| {
            ((80 + column * (SIZE.0 as usize - 120) / self.columns) as i32, row as i32 * LEGEND_ROW as i32)
        };
        for (index, name) in self.names.iter().enumerate().take(self.shown()) {
            let (x, y) = place(index / self.rows(), index % self.rows());
            area.draw(&PathElement::new([(x, y + 18), (x + 50, y + 18)], style_of(index)))?;
            area.draw(&Text::new(format!("{}: {name}", index + 1), (x + 64, y), (FONT, 36)))?;
        }
        if self.shown() < self.names.len() {
            let rest = counted((self.names.len() - self.shown()) as u64, "more curve");
            area.draw(&Text::new(format!("There is no room to name {rest}."), place(0, self.rows()), (FONT, 36)))?;
        }
        Ok(())
    }
}
