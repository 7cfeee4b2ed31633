//! One state's backup in its real numbers: a table of its actions, beside one of the values that it read.

use bevy_egui::egui::{Frame, Grid, Label, Response, RichText, Sense, Ui};

use crate::layout;
use crate::mdp::{Action, State};
use crate::solve::{Backup, Phase, Planner, Successor, Term};
use crate::ui::panels::formula::{coloured, operand};
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};
use crate::words::{count, number, significant};

/// The table of values has no more rows than this, unless one action needs them.
const MOST_ROWS: usize = 9;
/// A longer sum is left to the table.
const MOST_SPELLED_TERMS: usize = 3;

pub(super) fn show(ui: &mut Ui, scene: &Scene, planner: &Planner, state: State) {
    let (backup, terms, grid) = (planner.backup(state), planner.terms(state), scene.world.grid());
    ui.horizontal_wrapped(|ui| {
        ui.heading(format!("The backup of {}", scene.state_name(state)));
        ui.weak("click a cell, or an action");
    });
    conclusion(ui, grid, planner, state, &backup);
    let id = ui.id().with("action");
    let picked = ui.data(|data| data.get_temp::<(State, Action)>(id));
    let picked = picked.filter(|&(of, action)| of == state && action.index() < scene.world.actions());
    let action = picked.map_or(backup.best.first(), |picked| picked.1);
    Frame::group(ui.style()).fill(ui.visuals().extreme_bg_color).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let tables = ui.horizontal_top(|ui| {
            if let Some(clicked) = actions(ui, scene, &backup, action) {
                ui.data_mut(|data| data.insert_temp(id, (state, clicked)));
                ui.request_repaint();
            }
            let between = ui.cursor().left() + 4.0;
            ui.add_space(14.0);
            values(ui, scene, state, &terms, action);
            between
        });
        ui.painter().vline(tables.inner, tables.response.rect.y_range(), ui.visuals().window_stroke);
        sum(ui, grid.name(action), backup.action_values[action.index()], planner.task().1, &terms, action);
    });
    let is_elsewhere = |term: &Term| matches!(term.next, Successor::State(next) if has_other_facts(grid, state, next));
    let notes = [
        Some(match planner.options().in_place && planner.status().phase != Phase::Improve {
            true => "V(s′) is from the last sweep, or with • from this one.",
            false => "V(s′) is from the last sweep.",
        }),
        terms.iter().any(is_elsewhere).then_some("* Under other facts."),
    ];
    ui.label(RichText::new(Vec::from_iter(notes.into_iter().flatten()).join(" ")).small().weak());
}

/// What the sweep made of the action values.
fn conclusion(ui: &mut Ui, grid: &layout::Grid, planner: &Planner, state: State, backup: &Backup) {
    let change = format!("from {} to {}", number(backup.old), number(backup.new));
    let policy = grid.arrows(planner.policy(state));
    let (words, result) = match planner.status().phase {
        Phase::Maximise => ("V(s) takes the largest Q: ".into(), change),
        Phase::Evaluate => (format!("V(s) takes the mean Q of {policy}: "), change),
        Phase::Start | Phase::Improve => ("The policy takes the largest Q: ".into(), policy),
    };
    coloured(ui, &[(&words, None), (&result, Some(Hue::Value)), (".", None)]);
}

fn table(ui: &mut Ui, name: &str, headings: &[(&str, Option<Hue>)], rows: impl FnOnce(&mut Ui)) {
    ui.vertical(|ui| {
        ui.spacing_mut().interact_size.y = 15.0;
        Grid::new(name).min_col_width(0.0).spacing([10.0, 1.0]).show(ui, |ui| {
            for &(heading, hue) in headings {
                ui.label(tinted(ui, heading, hue).font(theme::bold(13.0)));
            }
            ui.end_row();
            rows(ui);
        });
    });
}

fn tinted(ui: &Ui, text: &str, hue: Option<Hue>) -> RichText {
    RichText::new(text).size(13.0).color(hue.map_or(ui.visuals().text_color(), |hue| hue.on(ui)))
}

/// Q(s, ·), with the largest marked. Returns the action that was clicked.
fn actions(ui: &mut Ui, scene: &Scene, backup: &Backup, picked: Action) -> Option<Action> {
    let mut clicked = None;
    table(ui, "actions", &[("a", None), ("Q(s,a)", Some(Hue::Value))], |ui| {
        for action in scene.world.all_actions().iter() {
            let mut name = tinted(ui, scene.world.grid().name(action), None);
            if action == picked {
                name = name.background_color(theme::translucent(Hue::Value.on(ui), 0.2));
            }
            let value = number(backup.action_values[action.index()]);
            let value = match backup.best.contains(action) {
                true => tinted(ui, &format!("{value} ◀"), Some(Hue::Value)).font(theme::bold(13.0)),
                false => tinted(ui, &value, Some(Hue::Value)),
            };
            let [name, value] = [name, value].map(|text| ui.add(Label::new(text).sense(Sense::click())));
            clicked = clicked.or((name | value).clicked().then_some(action));
            ui.end_row();
        }
    });
    clicked
}

/// Each place that a step can lead to, with its chance under one action.
fn values(ui: &mut Ui, scene: &Scene, state: State, terms: &[Term], action: Action) {
    let is_taken = |term: &Term| term.chances[action.index()] > 0.0;
    let headings = [("s′", None), ("p", None), ("r", Some(Hue::Reward)), ("V(s′)", Some(Hue::Next))];
    table(ui, "values", &headings, |ui| {
        for term in terms.iter().filter(|term| is_taken(term) || terms.len() <= MOST_ROWS) {
            let cell = |ui: &mut Ui, text: &str, hue| -> Response {
                let text = tinted(ui, text, hue);
                ui.label(if is_taken(term) { text } else { text.color(ui.visuals().weak_text_color()) })
            };
            let (short, long) = successor_names(scene, state, term.next);
            cell(ui, &short, None).on_hover_text(long);
            cell(ui, &significant(term.chances[action.index()], 3), None);
            cell(ui, &number(term.reward), Some(Hue::Reward));
            cell(ui, &(number(term.value) + if term.is_fresh { "•" } else { "" }), Some(Hue::Next));
            ui.end_row();
        }
    });
}

/// A name that fits the table, and the whole of it.
fn successor_names(scene: &Scene, state: State, next: Successor) -> (String, String) {
    let grid = scene.world.grid();
    match next {
        Successor::State(next) => {
            let mark = if has_other_facts(grid, state, next) { "*" } else { "" };
            (format!("{}{mark}", grid.cell(next)), scene.state_name(next))
        }
        Successor::OneOf(states) => {
            let states = count(states as u64);
            (format!("1 of {states}"), format!("One of {states} states, whose mean value this is"))
        }
        Successor::End(last) => ("end".into(), format!("The episode ends at {}, and nothing follows", grid.cell(last))),
    }
}

fn has_other_facts(grid: &layout::Grid, state: State, next: State) -> bool {
    grid.facts_of(next) != grid.facts_of(state)
}

/// One action's Σ p [r + γ V(s′)], spelled out.
fn sum(ui: &mut Ui, name: &str, total: f64, gamma: f64, terms: &[Term], action: Action) {
    let mut taken: Vec<_> = terms.iter().map(|it| (it.chances[action.index()], it)).filter(|it| it.0 > 0.0).collect();
    taken.sort_by(|a, b| b.0.total_cmp(&a.0));
    let pieces_of = |lead: String, reward: String, value: String| {
        let times = format!("\u{a0}+\u{a0}{}\u{a0}×\u{a0}", number(gamma));
        [
            (lead + "\u{a0}[", None),
            (reward, Some(Hue::Reward)),
            (times, None),
            (value, Some(Hue::Next)),
            ("]".into(), None),
        ]
    };
    let mut pieces = vec![(format!("{name}: "), None), (number(total), Some(Hue::Value))];
    if taken.len() > MOST_SPELLED_TERMS {
        pieces.extend(pieces_of(" = Σ p".into(), "r".into(), "V(s′)".into()));
    } else {
        for (index, (chance, term)) in taken.into_iter().enumerate() {
            let lead = format!(" {} {}", if index == 0 { '=' } else { '+' }, number(chance));
            pieces.extend(pieces_of(lead, number(term.reward), operand(term.value)));
        }
    }
    coloured(ui, &pieces.iter().map(|(text, hue)| (text.as_str(), *hue)).collect::<Vec<_>>());
}
