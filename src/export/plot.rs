//! The figure of a comparison, drawn with no display and no system fonts.

use std::io::{self, Write};
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::clip::clip;
use super::marker::{MARKERS, Marker};
use crate::experiment::{Figure, Line};
use crate::words::counted;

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

const WIDTH: u32 = 2000;
const FONT: &str = "sans-serif";
/// The edges of the plot's frame. The legend begins a little below it.
const LEFT: i32 = 220;
const RIGHT: i32 = 1930;
const TOP: i32 = 220;
const BOTTOM: i32 = 1010;
const LEGEND_TOP: i32 = 1160;
const LEGEND_TEXT: i32 = 40;
const LEGEND_ROW: i32 = 52;
/// A longer legend would make a picture too large to open.
const MOST_LEGEND_ROWS: usize = 300;

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Format {
    /// Lines and text.
    Svg,
    /// Pixels.
    Png,
}

impl Format {
    /// What its files' names end in.
    pub fn extension(self) -> &'static str {
        if self == Self::Svg { "svg" } else { "png" }
    }

    /// The kind that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self, String> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            _ => Err("a picture's name must end in .svg or .png".into()),
        }
    }
}

/// Draws the figure of a comparison.
pub fn write(figure: &Figure, format: Format, out: &mut dyn Write) -> io::Result<()> {
    // In a browser, plotters measures text with the page's fonts and cannot draw it as pixels.
    #[cfg(not(target_family = "wasm"))]
    plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans_condensed::regular())
        .map_err(|_| io::Error::other("the built-in font cannot be read"))?;
    let legend = Legend::new(figure);
    let size = (WIDTH, (LEGEND_TOP + legend.height()) as u32);
    match format {
        Format::Svg => {
            let mut svg = String::new();
            draw(SVGBackend::with_string(&mut svg, size).into_drawing_area(), figure, &legend)
                .map_err(io::Error::other)?;
            out.write_all(svg.as_bytes())
        }
        Format::Png if cfg!(target_family = "wasm") => Err(io::Error::other("in a browser, a plot is saved as .svg")),
        Format::Png => {
            let mut rgb = vec![0; (size.0 * size.1 * 3) as usize];
            draw(BitMapBackend::with_buffer(&mut rgb, size).into_drawing_area(), figure, &legend)
                .map_err(io::Error::other)?;
            super::png(&rgb, size, out)
        }
    }
}

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

fn draw<B: DrawingBackend>(area: DrawingArea<B, Shift>, figure: &Figure, legend: &Legend) -> Drawn<B> {
    area.fill(&WHITE)?;
    let canvas = Canvas { area, figure };
    canvas.headings()?;
    canvas.axes()?;
    canvas.lines()?;
    canvas.legend(legend)?;
    canvas.area.present()
}

struct Canvas<'a, B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    figure: &'a Figure,
}

impl<B: DrawingBackend> Canvas<'_, B> {
    fn pixel(&self, [x, y]: [f64; 2]) -> (i32, i32) {
        let along = |from: i32, to: i32, share: f64| from + (f64::from(to - from) * share).round() as i32;
        (along(LEFT, RIGHT, self.figure.x.share(x)), along(BOTTOM, TOP, self.figure.y.share(y)))
    }

    fn text(&self, text: &str, at: (i32, i32), size: i32, side: HPos) -> Drawn<B> {
        self.area.draw_text(text, &TextStyle::from((FONT, size)).pos(Pos::new(side, VPos::Center)), at)
    }

    fn segment(&self, from: (i32, i32), to: (i32, i32), style: ShapeStyle) -> Drawn<B> {
        self.area.draw(&PathElement::new([from, to], style))
    }

    fn headings(&self) -> Drawn<B> {
        let Figure { title, caption: [method, settings], .. } = self.figure;
        for (text, y, size) in [(title, 60, 64), (method, 128, 36), (settings, 174, 36)] {
            self.text(text, ((LEFT + RIGHT) / 2, y), fitted(text, size, RIGHT - LEFT), HPos::Center)?;
        }
        Ok(())
    }

    fn axes(&self) -> Drawn<B> {
        let (Figure { x, y, changes, .. }, grid) = (self.figure, RGBColor(228, 228, 228).stroke_width(2));
        for (place, text) in &x.ticks {
            let (at, _) = self.pixel([*place, y.range.0]);
            self.segment((at, TOP), (at, BOTTOM + 10), grid)?;
            self.text(text, (at, BOTTOM + 40), fitted(text, 40, (RIGHT - LEFT) / x.ticks.len() as i32), HPos::Center)?;
        }
        for (place, text) in &y.ticks {
            let (_, at) = self.pixel([x.range.0, *place]);
            self.segment((LEFT - 10, at), (RIGHT, at), grid)?;
            self.text(text, (LEFT - 20, at), fitted(text, 40, LEFT - 90), HPos::Right)?;
        }
        for (index, &step) in changes.iter().enumerate() {
            let (at, _) = self.pixel([step, y.range.0]);
            (TOP..BOTTOM - 12)
                .step_by(24)
                .try_for_each(|y| self.segment((at, y), (at, y + 12), BLACK.stroke_width(2)))?;
            if index == 0 {
                self.text("the map changes", (at + 14, TOP + 26), 34, HPos::Left)?;
            }
        }
        self.segment((LEFT, TOP), (LEFT, BOTTOM), BLACK.stroke_width(2))?;
        self.segment((LEFT, BOTTOM), (RIGHT, BOTTOM), BLACK.stroke_width(2))?;
        self.text(&x.label, ((LEFT + RIGHT) / 2, BOTTOM + 100), 46, HPos::Center)?;
        let upright = (FONT, fitted(&y.label, 46, BOTTOM - TOP + 200)).into_font().transform(FontTransform::Rotate270);
        let upright = TextStyle::from(upright).pos(Pos::new(HPos::Center, VPos::Center));
        self.area.draw_text(&y.label, &upright, (50, (TOP + BOTTOM) / 2))
    }

    fn lines(&self) -> Drawn<B> {
        let Figure { x, y, lines, .. } = self.figure;
        for (index, line) in lines.iter().enumerate() {
            for stretch in line.points.split(|point| !point.mean.is_finite()).filter(|stretch| stretch.len() > 1) {
                let edge = |side: f64| {
                    let height = move |mean: f64, ci95: f64| (mean + side * ci95).clamp(y.range.0, y.range.1);
                    stretch.iter().map(move |it| self.pixel([it.x, height(it.mean, it.ci95)]))
                };
                let band: Vec<_> = edge(1.0).chain(edge(-1.0).rev()).collect();
                self.area.draw(&Polygon::new(band, style_of(index).color.mix(0.15)))?;
            }
        }
        for (index, line) in lines.iter().enumerate() {
            let points = Vec::from_iter(line.points.iter().map(|it| [it.x, it.mean]));
            // Separate segments, because a thick path grows long spikes at sharp corners.
            for ends in clip(&points, [x.range, y.range]).iter().flat_map(|stretch| stretch.windows(2)) {
                self.segment(self.pixel(ends[0]), self.pixel(ends[1]), style_of(index))?;
            }
        }
        for index in 0..lines.len() {
            let marked = Vec::from_iter(self.figure.marked(index).map(|it| self.pixel([it.x, it.mean])));
            if lines.len() <= MARKERS {
                marked.into_iter().try_for_each(|at| self.marker(index, at))?;
            } else if let Some(&at) = marked.iter().rev().nth(index % 3).or(marked.last()) {
                // There are more lines than shapes, so each carries its number in the legend.
                self.area.draw(&Circle::new(at, 22, WHITE.filled()))?;
                self.area.draw(&Circle::new(at, 22, style_of(index)))?;
                self.text(&(index + 1).to_string(), at, 30, HPos::Center)?;
            }
        }
        Ok(())
    }

    fn marker(&self, line: usize, (x, y): (i32, i32)) -> Drawn<B> {
        let shape = |radius: f32, colour: RGBAColor| {
            let corners = Marker::of(line, radius).corners.into_iter();
            let corners = corners.map(|[right, down]| (x + right.round() as i32, y + down.round() as i32));
            self.area.draw(&Polygon::new(Vec::from_iter(corners), colour))
        };
        shape(16.0, style_of(line).color)?;
        if Marker::of(line, 0.0).is_filled { Ok(()) } else { shape(9.5, WHITE.into()) }
    }

    fn legend(&self, legend: &Legend) -> Drawn<B> {
        let left = (WIDTH as i32 - legend.columns as i32 * legend.column_width) / 2;
        let place = |column: usize, row: usize| {
            (left + column as i32 * legend.column_width, LEGEND_TOP + LEGEND_ROW / 2 + row as i32 * LEGEND_ROW)
        };
        for (index, name) in legend.names.iter().enumerate().take(legend.shown()) {
            let (x, y) = place(index / legend.rows(), index % legend.rows());
            self.segment((x, y), (x + 70, y), style_of(index))?;
            if legend.names.len() <= MARKERS {
                self.marker(index, (x + 35, y))?;
            }
            self.text(name, (x + 84, y), fitted(name, LEGEND_TEXT, legend.column_width - 100), HPos::Left)?;
        }
        if legend.shown() < legend.names.len() {
            let rest = counted((legend.names.len() - legend.shown()) as u64, "more curve");
            self.text(&format!("There is no room to name {rest}."), place(0, legend.rows()), LEGEND_TEXT, HPos::Left)?;
        }
        Ok(())
    }
}

/// About how wide a text is. A viewer of SVG picks the font, so it cannot be measured.
fn width_of(text: &str, size: i32) -> i32 {
    text.chars().count() as i32 * size * 9 / 20
}

/// The size, or a smaller one at which the text fits a width.
fn fitted(text: &str, size: i32, width: i32) -> i32 {
    size.min(size * width / width_of(text, size).max(1)).max(8)
}

fn style_of(curve: usize) -> ShapeStyle {
    let [red, green, blue] = SERIES_COLOURS[curve % SERIES_COLOURS.len()];
    RGBColor(red, green, blue).stroke_width(4)
}

/// The names of the curves. They stand below the plot in columns, and the picture grows to hold them.
struct Legend {
    names: Vec<String>,
    columns: usize,
    column_width: i32,
}

impl Legend {
    fn new(figure: &Figure) -> Self {
        let name = |(line, number): (&Line, usize)| match figure.lines.len() <= MARKERS {
            true => line.name.clone(),
            false => format!("{number}: {}", line.name),
        };
        let (names, room): (Vec<String>, _) = (figure.lines.iter().zip(1..).map(name).collect(), WIDTH as i32 - 100);
        let column_width = room.min(130 + names.iter().map(|name| width_of(name, LEGEND_TEXT)).max().unwrap_or(0));
        let rows = names.len().div_ceil((room / column_width) as usize).max(1);
        Self { columns: names.len().div_ceil(rows).max(1), column_width, names }
    }

    fn shown(&self) -> usize {
        self.names.len().min(MOST_LEGEND_ROWS * self.columns)
    }

    fn rows(&self) -> usize {
        self.shown().div_ceil(self.columns)
    }

    fn height(&self) -> i32 {
        (self.rows() as i32 + i32::from(self.shown() < self.names.len())) * LEGEND_ROW + 38
    }
}
