//! The run's curves. Plain returns and discounted values never share a plot.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, RichText, Ui, vec2};
use egui_plot::{HLine, Line, LineStyle, PlotUi, Span, VLine};

use super::{Cx, charts, terms};
use crate::game::Command;
use crate::learn::Field;
use crate::run::{Bucket, Target};
use crate::ui::theme::{self, Hue};

const MOST_POINTS: usize = 400;
const HEIGHT: f32 = 96.0;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    ui.horizontal(|ui| {
        ui.selectable_value(&mut cx.screen.shows_greedy_curve, false, "Return and length").on_hover_text(terms::RETURN);
        ui.selectable_value(&mut cx.screen.shows_greedy_curve, true, "Greedy value").on_hover_text(terms::GREEDY);
        ui.label(RichText::new("click to go there").small().weak());
    });
    let timeline = cx.scene.timeline;
    let reached = timeline.future.as_ref().unwrap_or(cx.scene.progress);
    let (buckets, ghost) =
        (reached.curve().coarsened(MOST_POINTS), timeline.ghost.as_ref().map(|curve| curve.coarsened(MOST_POINTS)));
    if cx.screen.shows_greedy_curve {
        return greedy_value(ui, cx, reached.episodes());
    }
    let ghost = ghost.unwrap_or_default();
    let ghost_episodes: u64 = ghost.iter().map(|bucket| bucket.episodes).sum();
    // A much longer old run would squeeze this one into a corner.
    let last = reached.episodes().max(ghost_episodes.min(4 * reached.episodes())).max(10);
    let measures = [("return", Bucket::mean_return as fn(&Bucket) -> f64), ("length", Bucket::mean_length)];
    for (index, (name, measure)) in measures.into_iter().enumerate() {
        let (colour, faint) = (theme::series(index, ui), ui.visuals().weak_text_color());
        let (raw, smooth, old) = (points(&buckets, 1, measure), smoothed(&buckets, measure), smoothed(&ghost, measure));
        // The first episodes are often so far out that they would flatten the rest.
        let late = |points: &[[f64; 2]]| points[points.len() / 12..].iter().map(|point| point[1]).collect::<Vec<_>>();
        let range = charts::range_of([late(&raw), late(&old)].concat().into_iter());
        chart(ui, cx, name, HEIGHT, (last, range), reached.episodes(), |plot| {
            plot.line(Line::new("before", old).color(theme::translucent(faint, 0.7)).style(LineStyle::dashed_dense()));
            plot.line(Line::new("raw", raw).color(theme::translucent(colour, 0.5)).width(1.0));
            plot.line(Line::new("smoothed", smooth).color(colour).width(2.0));
        });
    }
}

/// Each bucket's last episode, and the measure of the `window` buckets up to it.
fn points(buckets: &[Bucket], window: usize, measure: fn(&Bucket) -> f64) -> Vec<[f64; 2]> {
    let mut episode = 0;
    let point = |index: usize| {
        episode += buckets[index].episodes;
        let recent = &buckets[(index + 1).saturating_sub(window)..=index];
        [episode as f64, measure(&recent.iter().copied().fold(Bucket::default(), Bucket::merged))]
    };
    (0..buckets.len()).map(point).collect()
}

fn smoothed(buckets: &[Bucket], measure: fn(&Bucket) -> f64) -> Vec<[f64; 2]> {
    points(buckets, (buckets.len() / 16).clamp(3, 16), measure)
}

fn greedy_value(ui: &mut Ui, cx: &mut Cx, reached: u64) {
    let grades = &cx.scene.timeline.grades.by_episode;
    let best = cx.scene.truth.solution().map(|solution| solution.values.start()).filter(|best| best.is_finite());
    let mut values: Vec<f64> = grades.iter().map(|sample| sample.1.value).filter(|value| value.is_finite()).collect();
    values.sort_by(f64::total_cmp);
    let range = charts::range_of(values[values.len() / 10..].iter().copied().chain(best));
    let (colour, band, ink) =
        (theme::series(2, ui), theme::translucent(Hue::Wrong.on(ui), 0.18), ui.visuals().text_color());
    chart(ui, cx, "discounted value", 2.0 * HEIGHT - 16.0, (reached.max(10), range), reached, |plot| {
        let mut rest = grades.as_slice();
        for stretch in grades
            .chunk_by(|a, b| (a.1.may_never_end, a.1.value.is_finite()) == (b.1.may_never_end, b.1.value.is_finite()))
        {
            rest = &rest[stretch.len()..];
            if stretch[0].1.may_never_end {
                let end = rest.first().map_or(reached, |next| next.0);
                plot.span(
                    Span::new("", stretch[0].0 as f64..=end as f64).fill(band).border_color(Color32::TRANSPARENT),
                );
            }
            let line: Vec<_> = stretch
                .iter()
                .filter(|it| it.1.value.is_finite())
                .map(|it| [it.0 as f64, it.1.value.max(2.0 * range.0 - range.1)])
                .collect();
            plot.line(Line::new("greedy", line).color(colour).width(2.0));
        }
        best.into_iter()
            .for_each(|best| plot.hline(HLine::new("best", best).color(ink).style(LineStyle::dashed_loose())));
    });
    ui.label(RichText::new("Dashed: the best possible. Shaded: the policy may never end.").small().weak());
}

/// A plot by episode, with the present and each change of settings marked. A click goes to that episode.
fn chart(
    ui: &mut Ui,
    cx: &mut Cx,
    name: &str,
    height: f32,
    (last, range): (u64, (f64, f64)),
    reached: u64,
    draw: impl FnOnce(&mut PlotUi),
) {
    let (scene, now, mark) = (cx.scene, Hue::Value.on(ui), Hue::Note.on(ui));
    let shown = charts::plot(ui, name, "episode", height, (0.0..=last as f64, range)).show(ui, |plot| {
        draw(plot);
        if scene.timeline.future.is_some() {
            plot.vline(VLine::new("now", scene.progress.episodes() as f64).color(now).width(2.0));
        }
        plot.pointer_coordinate()
    });
    let (frame, painter) = (*shown.transform.frame(), ui.painter_at(*shown.transform.frame()));
    let font = FontId::proportional(12.0);
    let mut marked = f32::MIN;
    for (episode, before, after) in scene.timeline.history.changes() {
        let x = shown.transform.position_from_point_x(episode as f64);
        // A slider that is dragged while running makes a change on every step.
        if x > std::mem::replace(&mut marked, x) + 12.0 {
            let changed = Field::ALL.iter().find(|field| (field.get)(before) != (field.get)(after));
            painter.vline(x, frame.y_range(), (1.0, mark));
            painter.text(
                [x + 2.0, frame.bottom()].into(),
                Align2::LEFT_BOTTOM,
                changed.map_or("", |field| field.label),
                font.clone(),
                mark,
            );
        }
    }
    let title = painter.layout_no_wrap(name.into(), font, ui.visuals().text_color());
    let corner = frame.right_center() - vec2(title.size().x + 6.0, title.size().y / 2.0);
    painter.rect_filled(
        Rect::from_min_size(corner, title.size()).expand(2.0),
        2.0,
        theme::translucent(ui.visuals().extreme_bg_color, 0.8),
    );
    painter.galley(corner, title, ui.visuals().text_color());
    if let Some(pointer) = shown.inner.filter(|_| shown.response.clicked()) {
        cx.send(Command::GoTo(Target::episodes((pointer.x.round().max(0.0) as u64).min(reached))));
    }
}
