//! The middle of the Compare tab: mean curves, the table, and the policies side by side.

use bevy_egui::egui::{
    ComboBox, Grid, Label, ProgressBar, RichText, ScrollArea, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::number_field::NumberField;
use super::{facts, figure, terms};
use crate::drawing::miniature;
use crate::drawing::placement::{Placement, extent};
use crate::drawing::scenery::Scenery;
use crate::experiment::{Measure, Row, Summary};
use crate::game::Command;
use crate::game::view::ViewCommand;
use crate::learn::{Field, Kind};
use crate::ui::context::Cx;
use crate::ui::paint::paint;
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};

const MOST_CELLS_DRAWN: usize = 10_000;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let comparison = cx.scene.comparison;
    ui.horizontal_wrapped(|ui| {
        for measure in Measure::ALL {
            let (name, meaning) = described(measure);
            let choice = ui.selectable_label(cx.scene.viewing.measure == measure, name);
            cx.on_click(choice, Command::View(ViewCommand::Measure(measure))).on_hover_text(meaning);
        }
        x_axis(ui, cx);
        if let Some(share) = comparison.progress() {
            ui.add(ProgressBar::new(share).desired_width(140.0).desired_height(8.0));
            cx.screen.wants_frame = true;
        }
    });
    if let Some(objection) = &comparison.objection {
        ui.colored_label(Hue::Wrong.on(ui), objection);
        return;
    }
    let Some((summaries, shown)) = comparison.results.as_ref().zip(comparison.shown.as_ref()) else { return };
    figure::show(ui, shown, (ui.available_height() * 0.48).max(80.0));
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        table(ui, &shown.table);
        ui.add_space(4.0);
        policies(ui, cx, summaries, &shown.table);
    });
}

fn described(measure: Measure) -> (&'static str, &'static str) {
    match measure {
        Measure::Return => ("Return", terms::RETURN),
        Measure::Length => ("Length", "An episode's steps."),
        Measure::Error => {
            ("Error", "The root mean square gap between what the algorithm estimates and the exact answer.")
        }
        Measure::GreedyValue => ("Greedy value", terms::GREEDY),
        Measure::TotalReward => ("Total reward", "The sum of all the rewards so far, after each step."),
    }
}

fn x_axis(ui: &mut Ui, cx: &mut Cx) {
    let Some(design) = &cx.scene.comparison.design else { return };
    let (before, time) = (design.look(cx.scene.settings).against(), cx.scene.viewing.measure.unit());
    let (mut chosen, name) = (before, |axis: Option<&Field>| axis.map_or(time, |field| field.label));
    ui.weak("by");
    let choice = ComboBox::from_id_salt("x-axis").selected_text(name(chosen)).show_ui(ui, |ui| {
        for axis in [None].into_iter().chain(design.axes(cx.scene.settings).into_iter().map(Some)) {
            ui.selectable_value(&mut chosen, axis, name(axis));
        }
    });
    choice.response.on_hover_text("The x-axis. Against a setting that is varied, a point is the mean of whole runs.");
    if chosen != before {
        let mut design = design.clone();
        design.look.against = chosen.map(|field| field.name.into());
        cx.send(Command::Design(design));
    }
}

fn table(ui: &mut Ui, rows: &[Row]) {
    Grid::new("results").striped(true).min_row_height(18.0).min_col_width(10.0).spacing(vec2(16.0, 2.0)).show(
        ui,
        |ui| {
            for (index, row) in rows.iter().enumerate() {
                for (column, text) in row.cells.iter().enumerate() {
                    let label = ui.label(if index == 0 { RichText::new(text).weak() } else { RichText::new(text) });
                    label.on_hover_text(if column < 3 {
                        "The mean over the runs, with its 95% interval."
                    } else {
                        terms::GREEDY
                    });
                }
                ui.end_row();
            }
        },
    );
}

fn policies(ui: &mut Ui, cx: &mut Cx, summaries: &[Summary], rows: &[Row]) {
    let named = Vec::from_iter(rows.iter().filter_map(|row| Some((&summaries[row.combination?], &row.cells[0]))));
    let (id, runs) = (ui.id().with("run"), summaries.first().map_or(1, |summary| summary.runs));
    let mut run: u64 = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(runs - 1);
    ui.horizontal(|ui| {
        ui.weak("The action that most runs came to rate best. To look into one, pick run");
        run = NumberField::new("The run", Kind::Count(0, runs - 1)).dragged_at(0.25).count(ui, run);
    });
    ui.data_mut(|data| data.insert_temp(id, run));
    facts::show(ui, cx);
    let width = (ui.available_width().min(ui.clip_rect().width()) / named.len().clamp(2, 4) as f32 - 12.0).max(60.0);
    let height = (ui.clip_rect().bottom() - ui.cursor().top() - 56.0).max(80.0);
    for row in named.chunks(4) {
        ui.horizontal_top(|ui| {
            for &(summary, name) in row {
                ui.vertical(|ui| {
                    ui.set_width(width);
                    let title = summary.settings.algorithm.about().title;
                    let name = if name.starts_with(title) { name.clone() } else { format!("{title}, {name}") };
                    ui.add(Label::new(RichText::new(&name).font(theme::bold(14.0))).truncate());
                    policy(ui, &cx.scene, summary, vec2(width, height));
                    let debug = ui.button(format!("Debug run {run}"));
                    debug.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Debug {name}")));
                    if debug.on_hover_text(format!("Open run {run} in the debugger")).clicked() {
                        cx.send(Command::DebugRun(Box::new(summary.settings_of(run))));
                    }
                });
            }
        });
    }
}

fn policy(ui: &mut Ui, scene: &Scene, summary: &Summary, room: Vec2) {
    // The runs are drawn on the map that they ended under.
    let world = scene.world_after(summary.steps / summary.runs.max(1));
    let (grid, extent) = (world.grid(), extent(world.grid().size()));
    if summary.votes.len() != world.states() || grid.size().cells() > MOST_CELLS_DRAWN {
        ui.weak("There are too many states to draw here.");
        return;
    }
    let side = (room / extent).min_elem().clamp(2.0, 36.0).floor();
    let (area, _) = ui.allocate_exact_size(extent * side, Sense::hover());
    if !ui.is_rect_visible(area) {
        return;
    }
    let favourite = |state: usize| world.all_actions().iter().max_by_key(|action| summary.votes[state][action.index()]);
    let (tiles, facts) = (grid.rules().legend(), scene.facts());
    let start = world.starts().find(|&start| grid.facts_of(start) == facts).or(world.starts().next());
    let path: Vec<usize> =
        start.into_iter().flat_map(|start| world.path(start, favourite)).map(|step| step.0).collect();
    let scenery = Scenery::new(grid.rules(), &tiles, Some(grid), facts);
    paint(ui.painter(), |canvas| {
        let on_path = canvas.palette.path;
        miniature::draw(canvas, &Placement::whole(grid.size(), area.min, side), &scenery, |state| {
            let act = favourite(state).filter(|_| world.is_live(state)).map(|action| grid.act(action));
            (path.contains(&state).then_some(on_path), act)
        })
    });
}
