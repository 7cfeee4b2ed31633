//! The figure of a comparison, in the Compare tab.

use bevy_egui::egui::{Align2, FontId, Label, Painter, Pos2, RichText, Sense, Shape, Stroke, Ui, Vec2, vec2};

use super::charts::{Chart, Sample, Series};
use crate::experiment::{Figure, Point};
use crate::export::marker::Marker;
use crate::game::comparison::Presented;
use crate::ui::theme;

/// A chart's places are whole numbers, so a setting's axis is divided into so many.
const PLACES: f64 = 100_000.0;

pub(super) fn show(ui: &mut Ui, Presented { figure, measure, look, .. }: &Presented, height: f32) {
    let Figure { title, caption, x, y, tried, lines, changes } = figure;
    ui.horizontal(|ui| {
        ui.add(Label::new(RichText::new(title).font(theme::bold(14.0))).truncate());
        ui.add(Label::new(RichText::new(format!("{}. {}", y.label, caption[0])).weak()).truncate());
    });
    let place = |at: f64| if tried.is_empty() { at.ceil() } else { (x.share(at) * PLACES).round() } as u64;
    let sample = |point: &Point| Sample { ci95: point.ci95, ..Sample::at(place(point.x), point.mean) };
    let series = lines.iter().enumerate().map(|(index, line)| {
        let mut samples: Vec<Sample> = line.points.iter().map(sample).collect();
        // A band cannot be drawn around a value without bound, nor with gaps.
        if samples.iter().any(|sample| !sample.value.is_finite()) {
            samples.iter_mut().for_each(|sample| sample.ci95 = 0.0);
        }
        Series::new(&line.name, samples, theme::series(index, ui))
    });
    let unit = look.against().map_or(measure.unit(), |field| field.label);
    let mut chart = Chart::new(unit, 0..=place(x.range.1), y.range, height, series.collect());
    if !tried.is_empty() {
        [chart.ticks, chart.names] =
            [&x.ticks, tried].map(|marks| marks.iter().map(|(at, text)| (place(*at), text.clone())).collect());
    }
    let transform = chart.show(ui, "compare").transform;
    let (frame, ink) = (*transform.frame(), ui.visuals().text_color());
    let painter = ui.painter_at(frame);
    for (index, &step) in changes.iter().enumerate() {
        let ends = [frame.top(), frame.bottom()].map(|y| Pos2::new(transform.position_from_point_x(step), y));
        painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, ink), 5.0, 5.0));
        if index == 0 {
            painter.text(
                ends[0] + vec2(5.0, 3.0),
                Align2::LEFT_TOP,
                "the map changes",
                FontId::proportional(12.0),
                ink,
            );
        }
    }
    for index in 0..lines.len() {
        for point in figure.marked(index) {
            marker(ui, &painter, index, transform.position_from_point(&[place(point.x) as f64, point.mean].into()));
        }
    }
    if !tried.is_empty() {
        ui.vertical_centered(|ui| ui.weak(&x.label));
    }
    ui.horizontal_wrapped(|ui| (0..lines.len()).for_each(|index| legend_entry(ui, index, &lines[index].name)));
}

/// One widget, so that a row never wraps between a marker and its name.
fn legend_entry(ui: &mut Ui, line: usize, name: &str) {
    let ink = ui.visuals().text_color();
    let text = ui.painter().layout_no_wrap(name.into(), FontId::proportional(13.0), ink);
    let (area, _) = ui.allocate_exact_size(text.size() + vec2(36.0, 0.0), Sense::hover());
    ui.painter().hline(area.left()..=area.left() + 24.0, area.center().y, (2.0, theme::series(line, ui)));
    marker(ui, ui.painter(), line, area.left_center() + vec2(12.0, 0.0));
    ui.painter().galley(area.min + vec2(29.0, 0.0), text, ink);
}

fn marker(ui: &Ui, painter: &Painter, line: usize, at: Pos2) {
    let (Marker { corners, is_filled }, colour) = (Marker::of(line, 4.5), theme::series(line, ui));
    let corners = corners.into_iter().map(|corner| at + Vec2::from(corner)).collect();
    let fill = if is_filled { colour } else { ui.visuals().extreme_bg_color };
    painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.5, colour)));
}
