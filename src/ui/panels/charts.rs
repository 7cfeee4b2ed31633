//! The one way to draw a plot. Every line is cut to the frame first, so a dashed one costs no more than its pixels.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Align2, Color32, Grid, Rect, RichText, Ui, Vec2, vec2};
use egui_plot::{
    AxisHints, FilledArea, GridInput, GridMark, Line, LineStyle, Plot, PlotTransform, PlotUi, Span, VLine,
};

use crate::experiment::round_ticks;
use crate::export::clip::clip;
use crate::ui::theme::{self, Hue};
use crate::words::{count, number, significant};

/// A point of a curve: the value at `last`, or the mean from `first` to `last`.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub first: u64,
    pub last: u64,
    pub value: f64,
    /// Half the width of the band around it.
    pub ci95: f64,
}

impl Sample {
    pub fn at(x: u64, value: f64) -> Self {
        Self { first: x, last: x, value, ci95: 0.0 }
    }
}

pub(super) struct Series {
    pub name: String,
    /// In order along the axis.
    pub samples: Vec<Sample>,
    pub colour: Color32,
    pub width: f32,
    pub style: LineStyle,
}

impl Series {
    pub fn new(name: impl Into<String>, samples: Vec<Sample>, colour: Color32) -> Self {
        Self { name: name.into(), samples, colour, width: 2.0, style: LineStyle::Solid }
    }

    /// The sample that covers `x`, or else the nearest one. There is none beyond the ends of the curve.
    fn sample_at(&self, x: u64) -> Option<&Sample> {
        let index = self.samples.partition_point(|sample| sample.last < x);
        let after = self.samples.get(index)?;
        let before = self.samples[..index].last().filter(|before| x - before.last < after.first.saturating_sub(x));
        before.or(Some(after))
    }
}

/// A plot that stays put, with short numbers on its axes.
pub(super) struct Chart {
    /// What runs along it: `episode` or `step`.
    pub unit: &'static str,
    pub xs: RangeInclusive<u64>,
    pub ys: (f64, f64),
    /// Whether every height is given as the logarithm, to base 10, of the value that is shown for it.
    pub is_logarithmic: bool,
    pub height: f32,
    /// The first is drawn on top, and the pointer snaps to its samples.
    pub series: Vec<Series>,
    /// Values to hold the curves against, drawn as dashed lines across.
    pub references: Vec<(String, f64, Color32)>,
    /// The stretch over which the references hold.
    pub references_hold: RangeInclusive<u64>,
    pub shaded: Vec<RangeInclusive<u64>>,
    /// The present, when it is not the end.
    pub now: Option<u64>,
    /// The places that a click can go to.
    pub destinations: Option<RangeInclusive<u64>>,
    /// Where places are no counts: the ticks, and the name of each place that has a sample.
    pub ticks: Vec<(u64, String)>,
    pub names: Vec<(u64, String)>,
}

pub(super) struct Shown {
    pub transform: PlotTransform,
    /// The place that the tooltip named, if it was clicked.
    pub clicked: Option<u64>,
}

impl Chart {
    pub fn new(unit: &'static str, xs: RangeInclusive<u64>, ys: (f64, f64), height: f32, series: Vec<Series>) -> Self {
        let xs = *xs.start()..=(*xs.end()).max(xs.start() + 1);
        Self {
            unit,
            xs,
            ys,
            height,
            series,
            is_logarithmic: false,
            references: Vec::new(),
            references_hold: 0..=u64::MAX,
            shaded: Vec::new(),
            now: None,
            destinations: None,
            ticks: Vec::new(),
            names: Vec::new(),
        }
    }

    pub fn show(&self, ui: &mut Ui, name: &str) -> Shown {
        let (now, shade) = (Hue::Value.on(ui), theme::translucent(Hue::Wrong.on(ui), 0.18));
        let shown = self.axes(ui, name).show(ui, |plot| self.draw(plot, now, shade));
        let (transform, response) = (shown.transform, shown.response);
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        let Some(x) = pointer.map(|pointer| self.snapped(transform.value_from_position(pointer).x)) else {
            return Shown { transform, clicked: None };
        };
        let frame = *transform.frame();
        let line = (1.0, ui.visuals().weak_text_color());
        ui.painter_at(frame).vline(transform.position_from_point_x(x as f64), frame.y_range(), line);
        let is_destination = self.destinations.as_ref().is_some_and(|places| places.contains(&x));
        let response = response.on_hover_ui_at_pointer(|ui| self.tooltip(ui, x, is_destination));
        Shown { transform, clicked: (is_destination && response.clicked()).then_some(x) }
    }

    /// The spot for a label of some size that the fewest lines run through.
    pub fn clearest_spot(&self, transform: &PlotTransform, size: Vec2) -> Rect {
        let frame = transform.frame().shrink2(vec2(6.0, 4.0));
        let point = |sample: &Sample| transform.position_from_point(&[sample.last as f64, sample.value].into());
        let crossings = |spot: &Rect| {
            let pieces = self.series.iter().flat_map(|series| series.samples.windows(2));
            let heights = self.references.iter().map(|reference| transform.position_from_point_y(reference.1));
            pieces
                .filter(|ends| Rect::from_two_pos(point(&ends[0]), point(&ends[1])).intersects(spot.expand(2.0)))
                .count()
                + heights.filter(|&y| spot.y_range().contains(y)).count()
        };
        let spot = |align: Align2| align.align_size_within_rect(size, frame);
        let others = [
            Align2::RIGHT_BOTTOM,
            Align2::RIGHT_TOP,
            Align2::CENTER_CENTER,
            Align2::CENTER_BOTTOM,
            Align2::CENTER_TOP,
            Align2::LEFT_TOP,
        ];
        others
            .map(spot)
            .into_iter()
            .fold(spot(Align2::RIGHT_CENTER), |best, other| std::cmp::min_by_key(best, other, crossings))
    }

    fn value_at(&self, height: f64) -> f64 {
        if self.is_logarithmic { 10f64.powf(height) } else { height }
    }

    /// The end of the sample under the pointer.
    fn snapped(&self, x: f64) -> u64 {
        let x = (x.round() as u64).clamp(*self.xs.start(), *self.xs.end());
        self.series.iter().find_map(|series| series.sample_at(x)).map_or(x, |sample| sample.last)
    }

    fn tooltip(&self, ui: &mut Ui, x: u64, is_destination: bool) {
        let (unit, invitation) = (self.unit, if is_destination { ": click to go there" } else { "" });
        let place = named(&self.names, x as f64).unwrap_or_else(|| count(x));
        ui.label(RichText::new(format!("At {unit} {place}{invitation}")).font(theme::bold(14.0)));
        Grid::new("values").min_row_height(14.0).min_col_width(0.0).show(ui, |ui| {
            let mut row = |name: &str, colour: Color32, text: String| {
                ui.colored_label(colour, "━");
                ui.label(name);
                ui.label(text);
                ui.end_row();
            };
            for (series, sample) in self.series.iter().filter_map(|series| Some((series, series.sample_at(x)?))) {
                let band =
                    if sample.ci95 > 0.0 { format!(" ± {}", significant(sample.ci95, 2)) } else { String::new() };
                let scope = match (sample.first, sample.last) {
                    (first, last) if first < last => {
                        format!(", the mean of {unit}s {} to {}", count(first), count(last))
                    }
                    (_, last) if last != x && self.names.is_empty() => format!(", at {unit} {}", count(last)),
                    _ => String::new(),
                };
                row(&series.name, series.colour, format!("{}{band}{scope}", number(self.value_at(sample.value))));
            }
            for (name, value, colour) in self.references.iter().filter(|_| self.references_hold.contains(&x)) {
                row(name, *colour, number(self.value_at(*value)));
            }
        });
    }

    fn draw(&self, plot: &mut PlotUi, now: Color32, shade: Color32) {
        let ((left, right), (low, high)) = ((*self.xs.start() as f64, *self.xs.end() as f64), self.ys);
        for places in &self.shaded {
            let span = Span::new("", *places.start() as f64..=right.min(*places.end() as f64));
            plot.span(span.fill(shade).border_color(Color32::TRANSPARENT));
        }
        for Series { samples, colour, .. } in &self.series {
            if samples.len() > 1 && samples.iter().any(|sample| sample.ci95 > 0.0) {
                let xs: Vec<f64> = samples.iter().map(|sample| sample.last as f64).collect();
                let edge =
                    |side: f64| Vec::from_iter(samples.iter().map(|it| (it.value + side * it.ci95).clamp(low, high)));
                plot.add(
                    FilledArea::new("", &xs, &edge(-1.0), &edge(1.0)).fill_color(theme::translucent(*colour, 0.28)),
                );
            }
        }
        let mut line = |points: &[[f64; 2]], colour: Color32, width: f32, style: LineStyle| {
            for stretch in clip(points, [(left, right), (low, high)]) {
                plot.line(Line::new("", stretch).color(colour).width(width).style(style));
            }
        };
        let (from, to) =
            (left.max(*self.references_hold.start() as f64), right.min(*self.references_hold.end() as f64));
        for &(_, value, colour) in self.references.iter().filter(|_| from < to) {
            line(&[[from, value], [to, value]], colour, 1.0, LineStyle::dashed_loose());
        }
        for series in self.series.iter().rev() {
            let points: Vec<_> = series.samples.iter().map(|sample| [sample.last as f64, sample.value]).collect();
            line(&points, series.colour, series.width, series.style);
        }
        self.now.into_iter().for_each(|x| plot.vline(VLine::new("", x as f64).color(now).width(2.0)));
    }

    fn axes<'a>(&'a self, ui: &Ui, name: &str) -> Plot<'a> {
        let mark = |mark: GridMark, _: &RangeInclusive<f64>| {
            significant(if mark.value.abs() < mark.step_size / 2.0 { 0.0 } else { mark.value }, 4)
        };
        let is_logarithmic = self.is_logarithmic;
        let least_marks = if is_logarithmic { 5.0 } else { 3.0 };
        let y_mark = move |it: GridMark, range: &RangeInclusive<f64>| match is_logarithmic {
            true => significant(10f64.powf(it.value), 2),
            false => mark(it, range),
        };
        let (width, height) = (ui.available_width(), self.height);
        Plot::new(name)
            .width(width)
            .height(height)
            .min_size(vec2(20.0, 20.0))
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_drag(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .show_x(false)
            .show_y(false)
            .x_grid_spacer(move |input| match self.ticks.is_empty() {
                true => round_marks(input, (width / 80.0).into()),
                false => {
                    let step_size = *self.xs.end() as f64;
                    self.ticks.iter().map(|tick| GridMark { value: tick.0 as f64, step_size }).collect()
                }
            })
            .y_grid_spacer(move |input| round_marks(input, (height / 45.0).max(least_marks).into()))
            .grid_color(if ui.visuals().dark_mode { Color32::from_gray(56) } else { Color32::from_gray(226) })
            .grid_spacing(1.0..=2.0)
            .custom_x_axes(vec![AxisHints::new_x().label_spacing(1.0..=2.0).formatter(move |it, range| {
                if let Some(text) = named(&self.ticks, it.value) {
                    text
                } else if it.value.fract() == 0.0 && it.value < range.end() - 0.04 * (range.end() - range.start()) {
                    mark(it, range)
                } else {
                    String::new()
                }
            })])
            .custom_y_axes(vec![AxisHints::new_y().label_spacing(1.0..=2.0).min_thickness(40.0).formatter(y_mark)])
            .reset()
            .auto_bounds(false)
            .default_x_bounds(*self.xs.start() as f64, *self.xs.end() as f64)
            .default_y_bounds(self.ys.0, self.ys.1)
    }
}

fn named(names: &[(u64, String)], x: f64) -> Option<String> {
    names.iter().find(|name| name.0 as f64 == x).map(|name| name.1.clone())
}

fn round_marks(input: GridInput, most: f64) -> Vec<GridMark> {
    let (ticks, step_size) = round_ticks(input.bounds, most);
    ticks.into_iter().map(|value| GridMark { value, step_size }).collect()
}

/// The height that is left in a panel that scrolls, when it is at its top, or else the least that a chart needs.
pub(super) fn height_left(ui: &Ui, least: f32) -> f32 {
    (ui.clip_rect().height() - ui.min_rect().height() - 16.0).max(least).floor()
}

/// A range around some values, with a little room. Those that are not finite are left out.
pub(super) fn range_of(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) = values
        .filter(|value| value.abs() < 1e300)
        .fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
    if low > high {
        return (0.0, 1.0);
    }
    let room = if high - low > 1e-9 * high.abs() + 1e-30 { 0.08 * (high - low) } else { 1.0 + 0.1 * high.abs() };
    (low - room, high + room)
}
