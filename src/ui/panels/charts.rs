//! What all the plots have in common.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Color32, Ui, vec2};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Plot};

use crate::words::{number, significant};

/// A plot that stays put, with short numbers on its axes. `x` names what runs along it.
pub(super) fn plot<'a>(
    ui: &Ui,
    id: &str,
    x: &'static str,
    height: f32,
    (xs, ys): (RangeInclusive<f64>, (f64, f64)),
) -> Plot<'a> {
    let mark = |mark: GridMark, _: &RangeInclusive<f64>| {
        significant(if mark.value.abs() < mark.step_size / 2.0 { 0.0 } else { mark.value }, 4)
    };
    let width = ui.available_width();
    Plot::new(id)
        .width(width)
        .height(height)
        .min_size(vec2(20.0, 20.0))
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_crosshair(false)
        .x_grid_spacer(move |input| round_marks(input, (width / 80.0).into()))
        .y_grid_spacer(move |input| round_marks(input, (height / 45.0).max(3.0).into()))
        .grid_color(if ui.visuals().dark_mode { Color32::from_gray(56) } else { Color32::from_gray(226) })
        .grid_spacing(1.0..=2.0)
        .custom_x_axes(vec![AxisHints::new_x().label_spacing(1.0..=2.0).formatter(move |it, range| {
            if it.value.fract() == 0.0 && it.value < range.end() - 0.04 * (range.end() - range.start()) {
                mark(it, range)
            } else {
                String::new()
            }
        })])
        .custom_y_axes(vec![AxisHints::new_y().label_spacing(1.0..=2.0).min_thickness(40.0).formatter(mark)])
        .label_formatter(move |hover| {
            let (HoverPosition::NearDataPoint { position, .. } | HoverPosition::Elsewhere { position }) = hover;
            Some(format!("{x} {:.0}: {}", position.x, number(position.y)))
        })
        .reset()
        .auto_bounds(false)
        .default_x_bounds(*xs.start(), xs.end().max(xs.start() + 1.0))
        .default_y_bounds(ys.0, ys.1)
}

/// At most about `most` marks, a multiple of 1, 2 or 5 apart.
fn round_marks(GridInput { bounds: (low, high), .. }: GridInput, most: f64) -> Vec<GridMark> {
    let least_step = (high - low) / most.max(1.0);
    let magnitude = 10f64.powf(least_step.log10().floor());
    let step_size = [1.0, 2.0, 5.0]
        .map(|it| it * magnitude)
        .into_iter()
        .find(|&it| it >= 0.8 * least_step)
        .unwrap_or(10.0 * magnitude);
    let marks = (0..=2 * most as u32)
        .map(|index| GridMark { value: ((low / step_size).ceil() + f64::from(index)) * step_size, step_size });
    marks.filter(|mark| mark.value <= high).collect()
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
