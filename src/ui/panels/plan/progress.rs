//! How far the plan has come, and the largest change of each sweep.

use bevy_egui::egui::{Align, FontId, Layout, Ui};

use crate::game::Command;
use crate::game::playback::PlaybackCommand;
use crate::learn::Kind;
use crate::run::Target;
use crate::solve::{MOST_SWEEPS, Method, Phase, Planner};
use crate::ui::context::Cx;
use crate::ui::panels::charts::{Chart, Sample, Series};
use crate::ui::panels::number_field::NumberField;
use crate::ui::scene::Scene;
use crate::ui::theme::Hue;
use crate::words::{count, counted, number, printable};

const MOST_SAMPLES: usize = 400;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, planner: &Planner) {
    let (status, mut wanted) = (planner.status(), planner.status().sweeps);
    ui.horizontal(|ui| {
        ui.heading(format!("Sweep {}", count(status.sweeps)));
        if planner.task().2 == Method::PolicyIteration {
            ui.label(counted(status.improvements, "improvement"));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.allocate_ui_with_layout([160.0, 22.0].into(), Layout::left_to_right(Align::Center), |ui| {
                let label = ui.label("Go to sweep");
                let field = NumberField::new("The sweep", Kind::Count(0, MOST_SWEEPS));
                wanted = field.labelled_by(label.id).count(ui, wanted);
            });
        });
    });
    ui.scope(|ui| verdict(ui, &cx.scene, planner));
    if !cx.scene.planning.changes.is_empty() {
        wanted = plot(ui, &cx.scene.planning.changes, planner).unwrap_or(wanted);
    }
    if wanted != status.sweeps {
        cx.send(Command::Playback(PlaybackCommand::GoTo(Target::moment(wanted))));
    }
}

/// What the latest sweep did, and what comes next.
fn verdict(ui: &mut Ui, scene: &Scene, planner: &Planner) {
    // Room for two lines, so that what is below stays put.
    ui.set_min_height(36.0);
    let (status, change) = (planner.status(), number(planner.status().largest_change));
    ui.label(match status.phase {
        Phase::Start => "Every value is 0, and the policy is random.".into(),
        Phase::Maximise => format!("The largest change was {change}."),
        Phase::Evaluate => format!("Evaluating policy {}. The largest change was {change}.", status.improvements + 1),
        Phase::Improve if status.policy_changes == 0 => "No action is better than the policy's own.".into(),
        Phase::Improve => {
            let noun = if scene.world.grid().has_facts() { "state" } else { "cell" };
            format!("Improved the policy in {}.", counted(status.policy_changes, noun))
        }
    });
    if let Some((_, reason)) = scene.solution().and_then(|exact| exact.values.unbounded()) {
        ui.colored_label(Hue::Wrong.on(ui), format!("This plan has no end: {}.", printable(&reason)));
    } else if scene.planning.is_done(scene.solution()) {
        let exact = scene.solution().map(|exact| number(exact.values.start()));
        let start = number(planner.start_value());
        let exact = exact.filter(|exact| *exact != start).map_or(String::new(), |it| format!("; exactly, {it}"));
        ui.colored_label(Hue::Reward.on(ui), format!("Done. The start is worth {start}{exact}."));
    } else if status.sweeps >= MOST_SWEEPS {
        ui.colored_label(Hue::Wrong.on(ui), "The values have not settled, and a plan goes no further.");
    } else if planner.has_evaluated() {
        ui.label("The evaluation is over, so the next sweep improves the policy.");
    }
}

/// Returns the sweep that was clicked. A change of 0 has no place on the logarithmic axis, and is left out.
fn plot(ui: &mut Ui, changes: &[f64], planner: &Planner) -> Option<u64> {
    let (last, stride) = (changes.len(), changes.len().div_ceil(MOST_SAMPLES));
    // An improvement changes no value, so the sweep before stands in for it.
    let has_change = |sweep: usize| (sweep.saturating_sub(1).max(1)..=sweep).rfind(|it| changes[it - 1] > 0.0);
    let mut sweeps: Vec<usize> = (1..last).step_by(stride).chain([last]).filter_map(has_change).collect();
    sweeps.dedup();
    let samples: Vec<_> = sweeps.iter().map(|&sweep| Sample::at(sweep as u64, changes[sweep - 1].log10())).collect();
    let tolerance = planner.options().tolerance.map(f64::log10);
    let heights = || samples.iter().map(|sample| sample.value).chain(tolerance);
    let high = heights().reduce(f64::max).unwrap_or(0.0).ceil();
    let low = heights().fold(high - 4.0, f64::min).floor();
    let room = 0.12 * (high - low);
    let series = vec![Series::new("largest change", samples, Hue::Next.on(ui))];
    let mut chart = Chart::new(
        "sweep",
        0..=last.max(10) as u64,
        (low - room, high + room),
        (ui.content_rect().height() - 620.0).clamp(108.0, 360.0),
        series,
    );
    chart.is_logarithmic = true;
    chart.references.extend(tolerance.map(|height| ("tolerance".into(), height, Hue::Reward.on(ui))));
    chart.now = Some(planner.status().sweeps).filter(|&now| now < last as u64);
    chart.destinations = Some(0..=last as u64);
    let shown = chart.show(ui, "changes");
    let title = ui.painter().layout_no_wrap("largest change".into(), FontId::proportional(12.0), Hue::Next.on(ui));
    ui.painter().galley(chart.clearest_spot(&shown.transform, title.size()).min, title, Hue::Next.on(ui));
    shown.clicked
}
