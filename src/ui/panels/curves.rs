//! The run's curves. Plain returns and discounted values never share a plot.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Align2, FontId, RichText, Ui};
use egui_plot::LineStyle;

use super::charts::{self, Chart, Sample, Series};
use super::terms;
use crate::game::Command;
use crate::game::grades::Grades;
use crate::game::playback::PlaybackCommand;
use crate::game::view::ViewCommand;
use crate::learn::Field;
use crate::run::{Bucket, Curve, Target};
use crate::ui::context::Cx;
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};

const MOST_POINTS: u64 = 400;

/// They fill a height, with the row of buttons above them.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx, room: f32) {
    let value_name = if cx.scene.estimates().is_of_states() { "The policy's value" } else { "Greedy value" };
    ui.horizontal(|ui| {
        for (is_greedy, name, meaning) in
            [(false, "Return and length", terms::RETURN), (true, value_name, terms::GREEDY)]
        {
            let choice = ui.selectable_label(cx.scene.viewing.shows_greedy_curve == is_greedy, name);
            cx.on_click(choice, Command::View(ViewCommand::GreedyCurve(is_greedy))).on_hover_text(meaning);
        }
        if ui.available_width() > 100.0 {
            ui.label(RichText::new("click to go there").small().weak());
        }
    });
    let timeline = cx.scene.timeline;
    let reached = timeline.furthest(cx.scene.progress);
    let old_episodes = cx.scene.curves.old_run.as_ref().map_or(0, |old| old.episodes);
    // A much longer old run would squeeze this one into a corner.
    let last = reached.episodes().max(old_episodes.min(4 * reached.episodes())).max(10);
    let height = room - 26.0;
    if cx.scene.viewing.shows_greedy_curve {
        return greedy_value(ui, cx, last, height);
    }
    // Both runs are grouped and smoothed alike, so that they can be compared. With a power of two, the points stay put
    // while the curve grows.
    let stride = last.div_ceil(MOST_POINTS).next_power_of_two();
    let window = stride * (last / stride / 16).clamp(3, 16);
    let buckets = regrouped(reached.curve(), stride, last);
    let old_buckets = cx.scene.curves.old_run.as_ref().map(|old| regrouped(old.curve_up_to(last), stride, last));
    let measures = [("return", Bucket::mean_return as fn(&Bucket) -> f64), ("length", Bucket::mean_length)];
    for (index, (name, measure)) in measures.into_iter().enumerate() {
        let colour = theme::series(index, ui);
        let raw =
            Series { width: 1.0, ..Series::new(name, means(&buckets, 1, measure), theme::translucent(colour, 0.5)) };
        let smoothed = Series::new("smoothed", means(&buckets, window, measure), colour);
        let old = old_run(ui, means(old_buckets.as_deref().unwrap_or_default(), window, measure));
        // The first episodes are often so far out that they would flatten the rest.
        let late = [&raw, &old].into_iter().flat_map(|series| &series.samples[series.samples.len() / 12..]);
        let range = charts::range_of(late.map(|sample| sample.value));
        by_episode(ui, cx, name, Chart::new("episode", 0..=last, range, height / 2.0 - 2.0, vec![raw, smoothed, old]));
    }
}

fn old_run(ui: &Ui, samples: Vec<Sample>) -> Series {
    let colour = ui.visuals().weak_text_color();
    Series { width: 1.2, style: LineStyle::dashed_dense(), ..Series::new("the old run", samples, colour) }
}

/// The episodes up to about `last`, in buckets of at least `stride`.
fn regrouped(curve: &Curve, stride: u64, last: u64) -> Vec<Bucket> {
    let (mut groups, mut episodes) = (Vec::<Bucket>::new(), 0);
    for bucket in curve.buckets() {
        match groups.last_mut().filter(|group| group.episodes < stride) {
            Some(group) => *group = group.merged(bucket),
            None if episodes >= last => break,
            None => groups.push(bucket),
        }
        episodes += bucket.episodes;
    }
    groups
}

/// For each bucket, the measure of at least the `window` episodes that end with it.
fn means(buckets: &[Bucket], window: u64, measure: fn(&Bucket) -> f64) -> Vec<Sample> {
    let mut last = 0;
    let sample = |index: usize| {
        last += buckets[index].episodes;
        let mut recent = Bucket::default();
        for &bucket in buckets[..=index].iter().rev() {
            if recent.episodes >= window {
                break;
            }
            recent = recent.merged(bucket);
        }
        Sample { first: last + 1 - recent.episodes, ..Sample::at(last, measure(&recent)) }
    };
    (0..buckets.len()).map(sample).collect()
}

fn greedy_value(ui: &mut Ui, cx: &mut Cx, last: u64, height: f32) {
    let (timeline, gamma) = (cx.scene.timeline, cx.scene.settings.gamma);
    let samples = |grades: &Grades| {
        let shown = grades.under(gamma).take_while(|&(episode, _)| episode <= last);
        Vec::from_iter(shown.map(|(episode, grade)| Sample::at(episode, grade.value)))
    };
    let series = vec![
        Series::new("greedy value", samples(&cx.scene.curves.grades), theme::series(2, ui)),
        old_run(ui, cx.scene.curves.old_run.as_ref().map(|old| samples(&old.grades)).unwrap_or_default()),
    ];
    let best = cx.scene.solution().map(|solution| solution.values.start());
    let mut values: Vec<f64> = series.iter().flat_map(|series| &series.samples).map(|sample| sample.value).collect();
    values.retain(|value| value.is_finite());
    values.sort_by(f64::total_cmp);
    let range = charts::range_of(values[values.len() / 10..].iter().copied().chain(best));
    // The exact answer is of the map in force, so its line spans only the episodes that closed under that map.
    let (changes, map) = (episodes_of_changes(&cx.scene), cx.scene.world.grid().map_number());
    let since = map.checked_sub(1).and_then(|change| changes.get(change)).copied().unwrap_or(0);
    let chart = Chart {
        references_hold: since..=changes.get(map).map_or(u64::MAX, |next| next - 1),
        references: Vec::from_iter(best.map(|best| ("best possible".into(), best, ui.visuals().text_color()))),
        shaded: endless_stretches(&cx.scene.curves.grades, gamma, timeline.furthest(cx.scene.progress).episodes()),
        ..Chart::new("episode", 0..=last, range, height, series)
    };
    by_episode(ui, cx, "discounted value", chart);
    let scope = if changes.is_empty() { "" } else { " on this map" };
    let key = format!("Straight line: the best possible{scope}. Shaded: the policy may never end.");
    ui.label(RichText::new(key).small().weak());
}

/// The episodes over which the greedy policy may never end.
fn endless_stretches(grades: &Grades, gamma: f64, reached: u64) -> Vec<RangeInclusive<u64>> {
    let (mut stretches, mut since) = (Vec::new(), None);
    for (episode, grade) in grades.under(gamma) {
        match grade.may_never_end {
            true => since = since.or(Some(episode)),
            false => stretches.extend(since.take().map(|since| since..=episode)),
        }
    }
    stretches.extend(since.map(|since| since..=reached));
    stretches
}

/// The episode in which each change of map came, for those that the run has come to.
fn episodes_of_changes(scene: &Scene) -> Vec<u64> {
    let reached = scene.timeline.furthest(scene.progress);
    let (mut buckets, mut before) = (reached.curve().buckets().peekable(), Bucket::default());
    let episode_of = |step: u64| {
        while let Some(bucket) = buckets.next_if(|bucket| before.steps + bucket.steps < step) {
            before = before.merged(bucket);
        }
        // Within a bucket, all episodes count as equally long.
        let within = |bucket: &Bucket| ((step - before.steps) as f64 / bucket.mean_length()).ceil() as u64;
        before.episodes + buckets.peek().map_or(1, within).max(1)
    };
    scene
        .first_world
        .changes()
        .iter()
        .map(|change| change.0)
        .take_while(|&step| step <= reached.steps())
        .map(episode_of)
        .collect()
}

/// Shows a chart with the present and each change of settings or of map marked. A click goes to the episode that it names.
fn by_episode(ui: &mut Ui, cx: &mut Cx, name: &str, chart: Chart) {
    let (scene, mark) = (cx.scene, Hue::Note.on(ui));
    let now = scene.timeline.is_in_past().then(|| scene.progress.episodes());
    let destinations = scene.timeline.history().first_episode()..=scene.timeline.furthest(scene.progress).episodes();
    let chart = Chart { now, destinations: Some(destinations), ..chart };
    let shown = chart.show(ui, name);
    let (frame, painter) = (*shown.transform.frame(), ui.painter_at(*shown.transform.frame()));
    let font = FontId::proportional(12.0);
    let mut marked = f32::MIN;
    for (episode, before, after) in scene.timeline.history().changes() {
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
    let mut named = f32::MIN;
    for episode in episodes_of_changes(&scene) {
        let x = shown.transform.position_from_point_x(episode as f64);
        painter.vline(x, frame.y_range(), (1.5, Hue::Wrong.on(ui)));
        if x > named {
            let at = [x + 3.0, frame.top() + 1.0].into();
            named = painter.text(at, Align2::LEFT_TOP, "◆ new map", font.clone(), Hue::Wrong.on(ui)).right();
        }
    }
    let title = painter.layout_no_wrap(name.into(), font, ui.visuals().text_color());
    let spot = chart.clearest_spot(&shown.transform, title.size());
    painter.rect_filled(spot.expand(2.0), 2.0, theme::translucent(ui.visuals().extreme_bg_color, 0.8));
    painter.galley(spot.min, title, ui.visuals().text_color());
    cx.outbox.extend(shown.clicked.map(|episode| Command::Playback(PlaybackCommand::GoTo(Target::episodes(episode)))));
}
