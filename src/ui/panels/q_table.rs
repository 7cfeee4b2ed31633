//! The Q-table as a table: a row for each state, a column for each action.

use bevy_egui::egui::{Align2, FontId, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::game::Command;
use crate::mdp::State;
use crate::ui::context::Cx;
use crate::ui::theme::{self, Hue};
use crate::words::number;

const ROW: f32 = 20.0;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    let states = &scene.survey.live_states;
    let (grid, actions) = (scene.world.grid(), scene.world.all_actions());
    let columns = (1 + actions.len()) as f32;
    let current = scene.agent();
    ui.spacing_mut().item_spacing.y = 0.0;
    let (header, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let write = |ui: &Ui, row: Rect, column: usize, text: &str, font: FontId, colour| {
        let right = row.left() + (row.width() - 14.0) * (column + 1) as f32 / columns;
        // A long number is set smaller, so that it keeps clear of the column before it.
        let room = (row.width() - 14.0) / columns - 8.0;
        let width = ui.painter().layout_no_wrap(text.into(), font.clone(), colour).size().x;
        let font = FontId { size: (font.size * (room / width).min(1.0)).floor(), ..font };
        ui.painter().text([right, row.center().y].into(), Align2::RIGHT_CENTER, text, font, colour);
    };
    for (column, name) in ["state"].into_iter().chain(actions.iter().map(|action| grid.name(action))).enumerate() {
        write(ui, header, column, name, theme::bold(14.0), ui.visuals().text_color());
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
    let changed = scene.explained().map(|(_, update)| (update.state, update.action));
    rows.show_rows(ui, ROW, states.len(), |ui, visible| {
        for &state in &states[visible] {
            let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            let (cell, values) =
                (grid.cell(state).to_string(), Vec::from_iter(scene.q.values(state).iter().copied().map(number)));
            response.widget_info(|| {
                WidgetInfo::selected(
                    WidgetType::Label,
                    true,
                    state == current,
                    format!("{cell}: {}", values.join(", ")),
                )
            });
            if state == current {
                ui.painter().rect_filled(row, 3.0, theme::translucent(theme::AGENT, 0.3));
            } else if scene.selection.state == Some(state) || response.hovered() {
                ui.painter().rect_filled(row, 3.0, ui.visuals().widgets.inactive.weak_bg_fill);
            }
            let ink =
                if scene.q.visits(state) == 0 { ui.visuals().weak_text_color() } else { ui.visuals().text_color() };
            write(ui, row, 0, &cell, FontId::proportional(14.0), ink);
            for action in actions.iter() {
                let (is_changed, best) = (changed == Some((state, action)), scene.q.best(state));
                let font = if is_changed || (best.contains(action) && best != actions) {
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
