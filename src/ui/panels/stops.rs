//! Breakpoints.

use bevy_egui::egui::{Checkbox, Ui};

use super::number_field::NumberField;
use crate::game::Command;
use crate::game::playback::Pause;
use crate::learn::Kind;
use crate::level::Role;
use crate::mdp::State;
use crate::run::Breakpoints;
use crate::ui::context::Cx;
use crate::ui::theme::Hue;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let (scene, mut breakpoints) = (cx.scene, **cx.scene.stops);
    ui.label("The run stops on the very step, at any speed. Tick one and press Space; F gets there sooner.");
    ui.add_space(4.0);
    ui.checkbox(&mut breakpoints.first_reward, "Stop at the first reward");
    ui.checkbox(&mut breakpoints.optimal, "Stop when the greedy policy becomes optimal")
        .on_hover_text("In every cell that it can reach, its best actions are best under Q*.");
    ui.horizontal(|ui| {
        let id = ui.id().with("episode");
        let remembered = ui.data(|data| data.get_temp(id)).unwrap_or(100);
        let (mut is_set, mut episode) = (breakpoints.episode.is_some(), breakpoints.episode.unwrap_or(remembered));
        ui.checkbox(&mut is_set, "Stop at the end of episode");
        episode = NumberField::new("The episode", Kind::Count(1, u64::MAX)).wide().count(ui, episode);
        ui.data_mut(|data| data.insert_temp(id, episode));
        breakpoints.episode = is_set.then_some(episode);
    });
    send_if_changed(cx, breakpoints);
    on_selected_cell(ui, cx);
    // A stop that has just fired cannot fire again, which need not be said.
    if !matches!(scene.playback.pause, Some(Pause::Breakpoint(_))) {
        scene.obstacles_to_stops().into_iter().for_each(|obstacle| drop(ui.colored_label(Hue::Note.on(ui), obstacle)));
    }
}

pub(super) fn on_selected_cell(ui: &mut Ui, cx: &mut Cx) {
    let (scene, mut breakpoints) = (cx.scene, **cx.scene.stops);
    let mut on_cell = |slot: &mut Option<State>, is_possible: &dyn Fn(State) -> bool, [before, after]: [&str; 2]| {
        let selected = scene.selection.state.filter(|&state| is_possible(state));
        // The one that is set, so that it can be cleared, and the one that could be.
        let set = slot.filter(|&state| Some(state) != selected);
        for state in set.map(Some).into_iter().chain([selected]) {
            let mut is_set = state.is_some() && *slot == state;
            let place = state.map_or("a cell (click one)".into(), |state| scene.state_name(state));
            if ui.add_enabled(state.is_some(), Checkbox::new(&mut is_set, format!("{before} {place}{after}"))).changed()
            {
                *slot = state.filter(|_| is_set);
            }
        }
    };
    on_cell(
        &mut breakpoints.enters,
        &|state| scene.world.grid().role(state) != Role::Wall,
        ["Stop when the agent enters", ""],
    );
    on_cell(
        &mut breakpoints.best_changes,
        &|state| scene.world.is_live(state),
        ["Stop when the best action of", " changes"],
    );
    send_if_changed(cx, breakpoints);
}

fn send_if_changed(cx: &mut Cx, breakpoints: Breakpoints) {
    if breakpoints != **cx.scene.stops {
        cx.send(Command::SetStops(breakpoints));
    }
}
