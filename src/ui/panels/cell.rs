//! One cell: its learned and exact values, what each action leads to, and its values over time.

use bevy_egui::egui::{Align2, Grid, Label, RichText, Ui};

use super::charts::{self, Chart, Sample, Series};
use super::{stops, terms};
use crate::drawing::contents::Numbers;
use crate::drawing::scale::Scale;
use crate::drawing::scenery::Scenery;
use crate::drawing::shown::Shown;
use crate::learn::{Estimand, Learner};
use crate::level::{Role, Trigger};
use crate::mdp::{Action, ActionSet, State};
use crate::ui::context::Cx;
use crate::ui::scene::Scene;
use crate::ui::theme;
use crate::words::{count, counted, number, percent, printable};
use crate::world::Outcome;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    let Some(state) = scene.selection.state else {
        ui.label("Click a cell to see its action values over time, beside the exact ones.");
        return;
    };
    if scene.world.is_live(state) {
        history(ui, &scene, state);
    }
    describe(ui, &scene, state);
    ui.separator();
    stops::on_selected_cell(ui, cx);
}

fn history(ui: &mut Ui, scene: &Scene, state: State) {
    let (samples, (first, last)) = (&scene.selection.values, scene.timeline.history().span());
    let (grid, is_v) = (scene.world.grid(), scene.estimates() == Estimand::GivenPolicy);
    let (exact, key, meaning) = match scene.estimates() {
        Estimand::GivenPolicy => (exact_v(scene, state).map(|v| [v][..].into()), "by step; dashed: exact", terms::V_PI),
        Estimand::OwnPolicy => (None, "the preferences, by step", "Their softmax is the policy."),
        _ => (scene.solution().map(|solution| solution.values.q(state)), "by step; dashed: Q*", terms::Q_STAR),
    };
    let range =
        charts::range_of(samples.iter().map(|sample| &sample.1).chain(&exact).flat_map(|row| row.iter().copied()));
    let actions = if is_v { ActionSet::all(1) } else { scene.world.all_actions() };
    let name = |action| if is_v { "V" } else { grid.name(action) };
    let colours: Vec<_> = actions.iter().map(|action| theme::series(action.index(), ui)).collect();
    ui.horizontal_wrapped(|ui| {
        for action in actions.iter() {
            ui.colored_label(colours[action.index()], "━");
            ui.label(name(action));
        }
        ui.weak(key).on_hover_text(meaning);
    });
    let series = actions.iter().map(|action| {
        let samples = samples.iter().map(|(moment, values)| Sample::at(*moment, values[action.index()]));
        Series::new(name(action), samples.collect(), colours[action.index()])
    });
    let reference = |action: Action| {
        let label = if is_v { "exact V".into() } else { format!("Q* of {}", name(action)) };
        Some((label, exact?[action.index()], colours[action.index()]))
    };
    let chart = Chart {
        references: actions.iter().filter_map(reference).collect(),
        now: scene.timeline.is_in_past().then(|| scene.progress.moment()),
        ..Chart::new("step", first..=last, range, (ui.content_rect().height() * 0.3).max(150.0), series.collect())
    };
    let shown = chart.show(ui, "cell");
    if is_v {
        return;
    }
    // Each line ends in its arrow, so that colour is not all that tells them apart.
    for (action, value) in actions.iter().zip(samples.last().into_iter().flat_map(|sample| sample.1.iter().copied())) {
        let frame = shown.transform.frame();
        let at = [frame.right() - 8.0 - 12.0 * action.index() as f32, shown.transform.position_from_point_y(value)];
        ui.painter_at(*frame).text(
            at.into(),
            Align2::CENTER_BOTTOM,
            grid.arrow(action),
            theme::bold(14.0),
            ui.visuals().text_color(),
        );
    }
}

/// What there is to say of a place under the facts on the board.
pub fn describe_place(ui: &mut Ui, scene: &Scene, place: usize) {
    let (grid, facts) = (scene.world.grid(), scene.facts());
    let (cell, name) = (grid.size().cell(place), printable(&grid.facts_name(facts)));
    let scenery = Scenery::new(grid.rules(), &scene.survey.tiles, Some(grid), facts);
    let (tile, role) = scenery.tile(place);
    ui.label(match (scenery.state(place), scenery.lock(&tile), tile.gives) {
        (Some(state), ..) => match on_board(scene, state) {
            Some(numbers) => numbers,
            None => return describe(ui, scene, state),
        },
        _ if role == Role::Wall => format!("{cell} is a wall."),
        (_, Some(item), _) => printable(&format!("{cell} is a door, closed until the agent has the {item}.")),
        (_, _, Some(item)) => {
            printable(&format!("Entering {cell} gives the {item}, so its values are among other facts."))
        }
        _ if tile.is_used_up() && tile.on == Trigger::Enter => {
            format!("Entering {cell} uses it up, so its values are among other facts.")
        }
        _ => format!("The agent is never at {cell} {name}."),
    });
}

/// A state's numbers on the board in more digits, where they are not those that [`describe`] gives.
fn on_board(scene: &Scene, state: State) -> Option<String> {
    let view = scene.viewing.view.name(scene.estimates());
    let name = match scene.shown? {
        Shown::Plan(_) => "The latest sweep",
        Shown::Error(..) | Shown::OwnError(_) | Shown::Submitted(_) | Shown::Table(_) => view,
        _ => return None,
    };
    let (contents, grid) = (scene.contents(Scale::default()), scene.world.grid());
    let numbers = match contents.numbers_of(state) {
        Numbers::One(value) => number(value),
        Numbers::Each(values) => {
            let line = |action: Action| format!("\n{}: {}", grid.name(action), number(values[action.index()]));
            scene.world.all_actions().iter().map(line).collect()
        }
        Numbers::OnlyArrows => grid.names(contents.arrows(state).0),
        Numbers::None | Numbers::Untried => return None,
    };
    Some(format!("{name} at {}: {numbers}", scene.state_name(state)))
}

fn describe(ui: &mut Ui, scene: &Scene, state: State) {
    let (world, cell) = (scene.world, scene.world.grid().cell(state));
    let (grid, actions) = (world.grid(), world.all_actions());
    if !world.is_live(state) {
        ui.label(match grid.role(state) {
            Role::Wall => format!("{cell} is a wall."),
            Role::Goal => format!("{cell} is a goal. No step is taken from it, so it has no values."),
            Role::Trap => format!("{cell} is a trap. No step is taken from it, so it has no values."),
            Role::Floor if world.is_out_of_reach(state) => format!("{cell} is out of reach: no start leads there."),
            Role::Floor => format!("The agent never takes a step from {cell}."),
        });
        return;
    }
    ui.heading(format!("{}, {}", scene.state_name(state), counted(scene.q.visits(state), "visit")));
    match scene.estimates().is_of_states() {
        true => state_value(ui, scene, state),
        false => action_values(ui, scene, state),
    }
    Grid::new("outcomes").striped(true).min_col_width(52.0).min_row_height(16.0).show(ui, |ui| {
        for action in actions.iter() {
            let most = (24 / actions.len()).clamp(2, 4);
            let describe = |(chance, outcome): (f64, Outcome)| {
                let ends = if outcome.link.ends() { ", ends" } else { "" };
                let next = match grid.facts_of(outcome.next) == grid.facts_of(state) {
                    true => grid.cell(outcome.next).to_string(),
                    false => scene.state_name(outcome.next),
                };
                format!("{} to {next}, pays {}{ends}", percent(chance), number(outcome.reward))
            };
            let mut lines: Vec<String> = world.outcomes(state, action).take(most + 1).map(describe).collect();
            lines.iter_mut().skip(most).for_each(|line| *line = "and more".into());
            ui.label(grid.name(action));
            let text = Label::new(RichText::new(lines.join("\n")).small());
            ui.add(if grid.has_facts() { text.wrap() } else { text });
            ui.end_row();
        }
    });
}

fn action_values(ui: &mut Ui, scene: &Scene, state: State) {
    let (grid, actions) = (scene.world.grid(), scene.world.all_actions());
    let answer = scene.answer;
    let soft = answer.and_then(|answer| answer.soft.as_ref());
    Grid::new("values").striped(true).min_col_width(52.0).min_row_height(16.0).show(ui, |ui| {
        for name in ["", "learned", "exact Q*"].into_iter().chain(soft.map(|_| "ε-soft")).chain(["tries"]) {
            ui.weak(name);
        }
        ui.end_row();
        for action in actions.iter() {
            let figure = |ui: &mut Ui, value: f64, is_best: bool| {
                ui.label(if is_best {
                    RichText::new(number(value)).font(theme::bold(14.0))
                } else {
                    RichText::new(number(value))
                });
            };
            ui.label(grid.name(action));
            figure(ui, scene.q.get(state, action), scene.q.best(state).contains(action));
            for solution in scene.solution().into_iter().chain(soft) {
                figure(ui, solution.values.q(state)[action.index()], solution.best(state).contains(action));
            }
            if answer.is_none() {
                ui.label("…");
            }
            ui.label(count(scene.q.tries(state)[action.index()]));
            ui.end_row();
        }
    });
}

fn exact_v(scene: &Scene, state: State) -> Option<f64> {
    scene.answer.and(scene.standing.known())?.own_values.as_ref()?.get(state).copied()
}

/// V beside the exact one, and the policy that it is of.
fn state_value(ui: &mut Ui, scene: &Scene, state: State) {
    let (learned, exact) = (number(scene.learner.state_value(scene.q, state)), exact_v(scene, state));
    ui.label(format!("V is {learned}, and should be {}.", exact.map_or("…".into(), number))).on_hover_text(terms::V_PI);
    let (policy, has_preferences) = (scene.learner.policy(scene.q), scene.estimates() == Estimand::OwnPolicy);
    Grid::new("chances").striped(true).min_col_width(52.0).min_row_height(16.0).show(ui, |ui| {
        ["", "chance", "tries"]
            .into_iter()
            .chain(has_preferences.then_some("preference"))
            .for_each(|name| drop(ui.weak(name)));
        ui.end_row();
        for action in scene.world.all_actions().iter() {
            ui.label(scene.world.grid().name(action));
            ui.label(percent(policy.chance(state, action)));
            ui.label(count(scene.q.tries(state)[action.index()]));
            if has_preferences {
                ui.label(number(scene.q.get(state, action)));
            }
            ui.end_row();
        }
    });
}
