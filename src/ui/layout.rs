//! Where each panel goes.

use bevy::prelude::{Mut, World};
use bevy_egui::egui::{self, CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::panels::{self, Cx};
use super::scene::Scene;
use super::screen::{Screen, View};
use super::{board, theme};
use crate::game::documents::FileCommand;
use crate::game::editor::EditCommand;
use crate::game::{Command, Inbox, Mode};

/// Smaller than this, there is no room for anything.
const LEAST_SIZE: egui::Vec2 = egui::vec2(160.0, 120.0);
/// A narrower side panel scrolls.
const LEAST_SIDE_WIDTH: f32 = 350.0;

/// Draws the whole interface, and posts the commands that it gives rise to.
pub fn show(ui: &mut Ui, world: &mut World) {
    world.resource_scope(|world, mut screen: Mut<Screen>| {
        let mut cx = Cx { scene: Scene::new(world), screen: &mut screen, outbox: Vec::new(), ends_gesture: false };
        ui.set_theme(if cx.screen.preferences.dark { egui::Theme::Dark } else { egui::Theme::Light });
        ui.set_zoom_factor(cx.screen.preferences.zoom());
        if !cx.scene.views().contains(&cx.screen.view) {
            cx.screen.view = View::Learned;
        }
        cx.screen.viewport.area = None;
        let saves = std::mem::take(&mut cx.screen.saves_after_typing);
        if saves {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        if ui.available_width() >= LEAST_SIZE.x && ui.available_height() >= LEAST_SIZE.y {
            arrange(ui, &mut cx);
        }
        cx.screen.is_typing = ui.text_edit_focused();
        cx.outbox.extend(cx.ends_gesture.then_some(Command::Edit(EditCommand::EndGesture)));
        // A number that was typed counts before whatever was clicked to leave its field.
        let is_typed = |it: &Command| {
            matches!(
                it,
                Command::Tune(_) | Command::Edit(EditCommand::Make(_)) | Command::Design(_) | Command::Break(_)
            )
        };
        cx.outbox.sort_by_key(|command| !is_typed(command));
        match panels::number_field::take_refusal(ui) {
            Some(refusal) => cx.send(Command::Refuse(refusal)),
            None => cx.outbox.extend(saves.then_some(Command::File(FileCommand::SaveLevel))),
        }
        let commands = cx.outbox;
        world.resource_mut::<Inbox>().extend(commands);
    });
}

fn arrange(ui: &mut Ui, cx: &mut Cx) {
    let mode = cx.scene.mode;
    let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(10, 6));
    cx.screen.pointed_at.clear();
    Panel::top("toolbar").frame(frame).show(ui, |ui| panels::toolbar::show(ui, cx));

    let width = (ui.available_width() * 0.45).min(410.0);
    Panel::right("side").frame(frame).resizable(false).exact_size(width).show(ui, |ui| {
        let inner_width = ui.available_width().max(LEAST_SIDE_WIDTH);
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.set_width(inner_width);
            side(ui, cx);
        });
    });
    Panel::top("header").frame(frame).show(ui, |ui| panels::header::show(ui, cx));
    if mode == Mode::Compare {
        CentralPanel::default().frame(frame).show(ui, |ui| panels::results::show(ui, cx));
    } else {
        let frame = frame.fill(theme::backdrop(ui.visuals().dark_mode));
        Panel::bottom("footer").frame(frame).show_separator_line(false).show(ui, |ui| {
            if !panels::is_cramped(ui) {
                board::legend::show(ui, cx);
            }
            if mode == Mode::Learn {
                panels::timeline::show(ui, cx);
            }
        });
        CentralPanel::no_frame().show(ui, |ui| board::show(ui, cx));
    }
    panels::dialogs::show(ui, cx);
}

fn side(ui: &mut Ui, cx: &mut Cx) {
    let show = match cx.scene.mode {
        Mode::Learn => return panels::tabs::show(ui, cx),
        Mode::Plan => panels::plan::show,
        Mode::Compare => panels::design::show,
        Mode::Edit => panels::editor::show,
    };
    ScrollArea::vertical().id_salt(cx.scene.mode as u8).auto_shrink(false).show(ui, |ui| show(ui, cx));
}
