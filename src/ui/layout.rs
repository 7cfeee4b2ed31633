//! Where each panel goes.

use bevy_egui::egui::{self, CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::context::{Cx, is_cramped, is_upright};
use super::scene::Scene;
use super::screen::Screen;
use super::{board, panels};
use crate::drawing::palette::Palette;
use crate::game::Command;
use crate::game::documents::requests::FileCommand;
use crate::game::editor::EditCommand;
use crate::game::lesson_guard;
use crate::game::notice::Notice;
use crate::game::tabs::{self, Tab};

/// Smaller than this, there is no room for anything.
const LEAST_SIZE: egui::Vec2 = egui::vec2(160.0, 120.0);
/// A narrower side panel scrolls.
const LEAST_SIDE_WIDTH: f32 = 340.0;

/// Draws the whole interface, and returns the commands that it gives rise to.
pub fn show(ui: &mut Ui, scene: Scene, screen: &mut Screen) -> Vec<Command> {
    ui.set_theme(if scene.preferences.dark { egui::Theme::Dark } else { egui::Theme::Light });
    ui.set_zoom_factor(scene.preferences.zoom());
    (screen.viewport.area, screen.agent) = (None, None);
    let saves = std::mem::take(&mut screen.saves_after_typing);
    if saves {
        ui.memory_mut(|memory| memory.stop_text_input());
    }
    let mut cx = Cx { scene, screen, outbox: Vec::new(), ends_gesture: false };
    if ui.available_width() >= LEAST_SIZE.x && ui.available_height() >= LEAST_SIZE.y {
        arrange(ui, &mut cx);
    }
    cx.screen.is_typing = ui.text_edit_focused();
    let mut commands = Vec::from_iter(cx.outbox.into_iter().map(|command| lesson_guard::heed(scene.lesson, command)));
    commands.extend(cx.ends_gesture.then_some(Command::Edit(EditCommand::EndGesture)));
    // A number that was typed counts before whatever was clicked to leave its field.
    commands.sort_by_key(|it| {
        !matches!(
            it,
            Command::Tune(_)
                | Command::Edit(EditCommand::Make(_))
                | Command::Design(_)
                | Command::PlanWith(_)
                | Command::SetStops(_)
        )
    });
    match panels::number_field::take_refusal(ui) {
        Some(refusal) => commands.push(Command::Notify(Notice::failure(refusal))),
        None => commands.extend(saves.then_some(Command::File(FileCommand::SaveLevel))),
    }
    commands
}

fn arrange(ui: &mut Ui, cx: &mut Cx) {
    let tab = cx.scene.tab;
    let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(10, 6));
    cx.screen.pointed_at.clear();
    Panel::top("toolbar").frame(frame).show(ui, |ui| panels::toolbar::show(ui, cx));

    if !cx.scene.viewing.is_presenting {
        side_panel(ui, cx, frame);
    }
    Panel::top("header").frame(frame).show(ui, |ui| panels::header::show(ui, cx));
    if tab == Tab::Compare {
        CentralPanel::default().frame(frame).show(ui, |ui| panels::results::show(ui, cx));
    } else {
        let frame = frame.fill(Palette::of(ui.visuals().dark_mode).backdrop);
        Panel::bottom("footer").frame(frame).show_separator_line(false).show(ui, |ui| {
            let is_crowded_by_lesson = cx.scene.lesson.is_some() && ui.content_rect().height() < 700.0;
            if !is_cramped(ui) && !is_crowded_by_lesson {
                board::legend::show(ui, cx);
            }
            if tab == Tab::Learn {
                panels::timeline::show(ui, cx);
            }
        });
        if cx.scene.board_world().is_some_and(|world| world.grid().has_facts()) {
            Panel::top("facts").frame(frame).show_separator_line(false).show(ui, |ui| panels::facts::show(ui, cx));
        }
        CentralPanel::no_frame().show(ui, |ui| board::show(ui, cx));
    }
    panels::lessons_menu::offer(ui, cx);
    panels::help::show(ui, cx);
    panels::notice::show(ui, cx);
    panels::question::show(ui, cx);
}

fn side_panel(ui: &mut Ui, cx: &mut Cx, frame: Frame) {
    let panel = match is_upright(ui) {
        true => Panel::bottom("below").exact_size(ui.available_height() * 0.42),
        false => {
            Panel::right("side").exact_size((ui.available_width() * 0.45).min(410.0).max(ui.available_width() * 0.27))
        }
    };
    panel.frame(frame).resizable(false).show(ui, |ui| {
        // The step's formula wraps, so that all of it stays in sight.
        let shows_step = cx.scene.tab == Tab::Learn && cx.scene.panel == tabs::Panel::Run;
        let inner_width = ui.available_width().floor().max(if shows_step { 240.0 } else { LEAST_SIDE_WIDTH });
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.set_width(inner_width);
            side(ui, cx);
        });
    });
}

fn side(ui: &mut Ui, cx: &mut Cx) {
    let show = match cx.scene.tab {
        _ if cx.scene.lesson.prediction().is_some() => panels::lesson::veil,
        Tab::Learn => return panels::tabs::show(ui, cx),
        Tab::Plan => panels::plan::show,
        Tab::Compare => panels::design::show,
        Tab::Edit => panels::editor::show,
    };
    ScrollArea::vertical().id_salt(cx.scene.tab as u8).auto_shrink(false).show(ui, |ui| show(ui, cx));
}
