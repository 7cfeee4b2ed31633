//! The middle of the Compare tab: mean curves, the table, and the policies side by side.

use bevy_egui::egui::{Align2, Grid, ProgressBar, RichText, ScrollArea, Sense, Ui, Vec2, vec2};
use egui_plot::LineStyle;

use super::charts::{Chart, Sample, Series};
use super::number_field::NumberField;
use super::{facts, terms};
use crate::experiment::{Measure, Point, Summary, readable_range};
use crate::game::Command;
use crate::game::view::ViewCommand;
use crate::jobs::{Measured, Results};
use crate::learn::Kind;
use crate::ui::context::Cx;
use crate::ui::miniature;
use crate::ui::scene::Scene;
use crate::ui::scenery::Scenery;
use crate::ui::theme::{self, Hue};

const MOST_CELLS_DRAWN: usize = 10_000;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let comparison = cx.scene.comparison;
    ui.horizontal(|ui| {
        for (measure, name, meaning) in
            [(Measure::Return, "Return", terms::RETURN), (Measure::Length, "Length", "An episode's steps.")]
        {
            let choice = ui.selectable_label(cx.scene.viewing.measure == measure, name);
            cx.on_click(choice, Command::View(ViewCommand::Measure(measure))).on_hover_text(meaning);
        }
        ui.weak("by episode: the mean over the runs");
        if let Some(share) = comparison.progress() {
            ui.add(ProgressBar::new(share).desired_width(140.0).desired_height(8.0));
            cx.screen.wants_frame = true;
        }
    });
    if let Some(objection) = &comparison.objection {
        ui.colored_label(Hue::Wrong.on(ui), objection);
        return;
    }
    let Some(results) = &comparison.results else { return };
    let height = (ui.available_height() * 0.52).max(80.0);
    curves(ui, results, cx.scene.viewing.measure, height);
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        table(ui, &results.of(cx.scene.viewing.measure).table);
        ui.add_space(4.0);
        policies(ui, cx, results);
    });
}

/// Solid, dashed and dotted in turn, so that colour is not all that tells curves apart.
fn style(index: usize) -> (LineStyle, &'static str) {
    [(LineStyle::Solid, "━━"), (LineStyle::Dashed { length: 6.0 }, "╍╍"), (LineStyle::Dotted { spacing: 3.0 }, "┉┉")]
        [index / 4 % 3]
}

fn curves(ui: &mut Ui, results: &Results, measure: Measure, height: f32) {
    let Measured { curves, table } = results.of(measure);
    let episodes = results.summaries.iter().map(|summary| summary.settings.episodes).max().unwrap_or(1);
    let colours: Vec<_> = (0..curves.len()).map(|index| theme::series(index, ui)).collect();
    let sample = |&Point { first, last, mean, ci95 }| Sample { first, last, value: mean, ci95 };
    let series = curves.iter().enumerate().map(|(index, curve)| Series {
        style: style(index).0,
        ..Series::new(&table[index + 1][0], curve.iter().map(sample).collect(), colours[index])
    });
    let shown =
        Chart::new("episode", 0..=episodes, readable_range(curves), height, series.collect()).show(ui, "compare");
    // Each curve carries its row's number.
    let frame = *shown.transform.frame();
    for (index, curve) in curves.iter().enumerate() {
        let Some(point) = curve.get(curve.len().saturating_sub(1) * (29 - index) / 30) else { continue };
        let at = shown.transform.position_from_point(&[point.last as f64, point.mean].into());
        let painter = ui.painter_at(frame);
        painter.circle(at, 8.0, ui.visuals().extreme_bg_color, (1.5, colours[index]));
        painter.text(at, Align2::CENTER_CENTER, index + 1, theme::bold(11.0), ui.visuals().text_color());
    }
}

fn table(ui: &mut Ui, rows: &[Vec<String>]) {
    Grid::new("results").striped(true).min_row_height(18.0).min_col_width(10.0).spacing(vec2(16.0, 2.0)).show(
        ui,
        |ui| {
            for (index, row) in rows.iter().enumerate() {
                match index.checked_sub(1) {
                    None => drop(ui.label("")),
                    Some(series) => drop(ui.horizontal(|ui| {
                        ui.label(index.to_string());
                        ui.colored_label(theme::series(series, ui), style(series).1);
                    })),
                }
                for (column, text) in row.iter().enumerate() {
                    let label = ui.label(if index == 0 { RichText::new(text).weak() } else { RichText::new(text) });
                    label.on_hover_text(if column < 3 {
                        "The mean over the runs, with its 95% interval. A return is the plain sum of the rewards."
                    } else {
                        terms::GREEDY
                    });
                }
                ui.end_row();
            }
        },
    );
}

fn policies(ui: &mut Ui, cx: &mut Cx, results: &Results) {
    let (id, runs) = (ui.id().with("run"), results.summaries.first().map_or(1, |summary| summary.runs));
    let mut run: u64 = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(runs - 1);
    ui.horizontal(|ui| {
        ui.weak("The action that most runs came to rate best. To look into one, pick run");
        run = NumberField::new("The run", Kind::Count(0, runs - 1)).dragged_at(0.25).count(ui, run);
    });
    ui.data_mut(|data| data.insert_temp(id, run));
    facts::show(ui, cx);
    let width = (ui.available_width().min(ui.clip_rect().width()) / results.summaries.len().clamp(2, 4) as f32 - 12.0)
        .max(60.0);
    let height = (ui.clip_rect().bottom() - ui.cursor().top() - 34.0).max(80.0);
    for (row, summaries) in results.summaries.chunks(4).enumerate() {
        ui.horizontal_top(|ui| {
            for (index, summary) in (4 * row + 1..).zip(summaries) {
                ui.vertical(|ui| {
                    ui.set_width(width);
                    if ui
                        .button(format!("Debug {index}"))
                        .on_hover_text(format!(
                            "Open run {run} of {} in the debugger",
                            results.of(cx.scene.viewing.measure).table[index][0]
                        ))
                        .clicked()
                    {
                        cx.send(Command::DebugRun(Box::new(summary.settings_of(run))));
                    }
                    policy(ui, &cx.scene, summary, vec2(width, height));
                });
            }
        });
    }
}

fn policy(ui: &mut Ui, scene: &Scene, summary: &Summary, room: Vec2) {
    // The runs are drawn on the map that they ended under.
    let world = scene.world_after(summary.steps / summary.runs.max(1));
    let (grid, extent) = (world.grid(), miniature::extent(world.grid().size()));
    if summary.votes.len() != world.states() || grid.size().cells() > MOST_CELLS_DRAWN {
        ui.weak("There are too many states to draw here.");
        return;
    }
    let side = (room / extent).min_elem().clamp(2.0, 36.0).floor();
    let (area, _) = ui.allocate_exact_size(extent * side, Sense::hover());
    let favourite = |state: usize| world.all_actions().iter().max_by_key(|action| summary.votes[state][action.index()]);
    let (tiles, facts) = (grid.rules().legend(), scene.facts());
    let start = world.starts().find(|&start| grid.facts_of(start) == facts).or(world.starts().next());
    let path: Vec<usize> =
        start.into_iter().flat_map(|start| world.path(start, favourite)).map(|step| step.0).collect();
    miniature::paint(ui.painter(), area, &Scenery::new(grid.rules(), &tiles, Some(grid), facts), |state| {
        let floor = if path.contains(&state) { theme::PATH } else { theme::CELL };
        (floor, favourite(state).filter(|_| world.is_live(state)).map(|action| grid.act(action)))
    });
}
