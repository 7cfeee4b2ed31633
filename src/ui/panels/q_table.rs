//! The Q-table as a table: a row for each state with the facts on the board, a column for each action.

use bevy_egui::egui::{Align2, FontId, Label, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::drawing::palette::AGENT;
use crate::game::Command;
use crate::learn::{Estimand, Quantity};
use crate::mdp::{ActionSet, State};
use crate::ui::context::Cx;
use crate::ui::theme::{self, Hue};
use crate::words::{label, number, printable};

const ROW: f32 = 20.0;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    // Prediction has one value for each state, which the table holds under every action.
    let (grid, is_v) = (scene.world.grid(), scene.estimates() == Estimand::GivenPolicy);
    let actions = if is_v { ActionSet::all(1) } else { scene.world.all_actions() };
    if scene.estimates() == Estimand::OwnPolicy {
        ui.label("The preferences h(s, a), whose softmax is the policy");
    }
    let (live, shown) = (&scene.survey.live_states, grid.states_with(scene.facts()));
    let states = &live[live.partition_point(|&it| it < shown.start)..live.partition_point(|&it| it < shown.end)];
    if grid.has_facts() {
        let name = printable(&grid.facts_name(scene.facts()));
        ui.add(Label::new(format!("The states {name}")).truncate());
    }
    // Among many actions, the states' column is as wide as several of theirs.
    let first_width = (actions.len() as f32 / 6.5).max(1.0);
    let columns = first_width + actions.len() as f32;
    let is_narrow = actions.len() > 6;
    let most_characters = ((ui.available_width() - 14.0) / columns / 7.0) as usize;
    let figure =
        |value: f64| if is_narrow { label(value, |text| text.len() <= most_characters) } else { number(value) };
    let current = scene.agent();
    ui.spacing_mut().item_spacing.y = 0.0;
    let (header, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let write = |ui: &Ui, row: Rect, column: usize, text: &str, font: FontId, colour| {
        let right = row.left() + (row.width() - 14.0) * (first_width + column as f32) / columns;
        // A long number is set smaller, so that it keeps clear of the column before it.
        let room = (row.width() - 14.0) / columns * if column == 0 { first_width } else { 1.0 }
            - if is_narrow { 4.0 } else { 8.0 };
        let width = ui.painter().layout_no_wrap(text.into(), font.clone(), colour).size().x;
        let font = FontId { size: (font.size * (room / width).min(1.0)).floor(), ..font };
        ui.painter().text([right, row.center().y].into(), Align2::RIGHT_CENTER, text, font, colour);
    };
    let heading = |action| {
        if is_v {
            "V".into()
        } else if is_narrow {
            grid.arrow(action).to_string()
        } else {
            grid.name(action).into()
        }
    };
    let first = if grid.has_facts() { "cell" } else { "state" };
    for (column, name) in [first.into()].into_iter().chain(actions.iter().map(heading)).enumerate() {
        write(ui, header, column, &name, theme::bold(14.0), ui.visuals().text_color());
    }

    let mut rows = ScrollArea::vertical().auto_shrink(false);
    // The table follows the agent when it moves, and can be scrolled freely in between.
    if let Some(index) = has_moved(ui, current)
        .then(|| states.binary_search(&current).ok())
        .flatten()
        .filter(|_| !scene.is_too_fast_to_read())
    {
        rows = rows.vertical_scroll_offset(
            (index as f32 * ROW - ui.available_height() / 2.0)
                .clamp(0.0, (states.len() as f32 * ROW - ui.available_height()).max(0.0)),
        );
    }
    let changed = scene.explained().and_then(|(_, update)| match update.quantity {
        Quantity::StateValue => is_v.then_some((update.state, actions.first())),
        _ => Some((update.state, update.action)),
    });
    rows.show_rows(ui, ROW, states.len(), |ui, visible| {
        for &state in &states[visible] {
            let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            let (cell, values) = (
                grid.cell(state).to_string(),
                Vec::from_iter(scene.q.values(state)[..actions.len()].iter().copied().map(figure)),
            );
            response.widget_info(|| {
                WidgetInfo::selected(
                    WidgetType::Label,
                    true,
                    state == current,
                    format!("{cell}: {}", values.join(", ")),
                )
            });
            if state == current {
                ui.painter().rect_filled(row, 3.0, theme::translucent(AGENT, 0.3));
            } else if scene.selection.state == Some(state) || response.hovered() {
                ui.painter().rect_filled(row, 3.0, ui.visuals().widgets.inactive.weak_bg_fill);
            }
            let ink =
                if scene.q.visits(state) == 0 { ui.visuals().weak_text_color() } else { ui.visuals().text_color() };
            write(ui, row, 0, &cell, FontId::proportional(14.0), ink);
            for action in actions.iter() {
                let (is_changed, best) = (changed == Some((state, action)), scene.q.best(state));
                let font = if is_changed || (best.contains(action) && best != scene.world.all_actions()) {
                    theme::bold(14.0)
                } else {
                    FontId::proportional(14.0)
                };
                write(
                    ui,
                    row,
                    action.index() + 1,
                    &values[action.index()],
                    font,
                    if is_changed { Hue::Value.on(ui) } else { ink },
                );
            }
            if response.clicked() {
                cx.send(Command::Select(Some(state)));
            }
        }
    });
}

fn has_moved(ui: &Ui, agent: State) -> bool {
    ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.id().with("agent"), State::MAX), agent)) != agent
}
