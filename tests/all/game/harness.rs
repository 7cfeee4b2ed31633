//! The panels over a game, drawn with no renderer, to be read and clicked as a screen reader would.

use bevy::prelude::Mut;
use bevy_egui::egui;
use bevy_egui::egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use qgrid::ui::screen::Screen;
use qgrid::ui::theme;

use super::Game;
use crate::support::assert_has;

pub struct Panels(pub Harness<'static, Option<Game>>);

impl Panels {
    pub fn new(text: &str) -> Self {
        let draw = |ui: &mut egui::Ui, game: &mut Option<Game>| match game {
            Some(game) => game.app.world_mut().resource_scope(|world, mut screen: Mut<Screen>| {
                let commands =
                    qgrid::ui::show(ui, game.scene.borrow_mut().get(world).unwrap().into_scene(), &mut screen);
                world.write_message_batch(commands);
            }),
            None => theme::install(ui.ctx()),
        };
        let mut harness = Harness::builder().with_size([1280.0, 720.0]).build_ui_state(draw, None);
        *harness.state_mut() = Some(Game::new(text));
        let mut panels = Self(harness);
        panels.settle();
        panels
    }

    pub fn game(&mut self) -> &mut Game {
        self.0.state_mut().as_mut().unwrap()
    }

    pub fn settle(&mut self) {
        for _ in 0..3 {
            self.game().until_at_rest();
            self.0.step();
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.game().press(keys);
        self.settle();
    }

    pub fn click(&mut self, label: &str) {
        let is_control = |node: &egui_kittest::Node| node.accesskit_node().role() != Role::Label;
        if self.0.get_all_by_label(label).find(is_control).unwrap().rect().bottom() > 720.0 {
            self.0.get_all_by_label(label).find(is_control).unwrap().scroll_to_me();
            self.settle();
        }
        self.0.get_all_by_label(label).find(is_control).unwrap().click();
        self.settle();
    }

    pub fn click_at(&mut self, pos: egui::Pos2) {
        self.0.hover_at(pos);
        for pressed in [true, false] {
            let (button, modifiers) = (egui::PointerButton::Primary, egui::Modifiers::NONE);
            self.0.event(egui::Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.0.step();
        self.game().frames(1);
    }

    /// Types over what a number field holds, and stays in it.
    pub fn type_in(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, label).click();
        self.settle();
        self.0.event(egui::Event::Text(text.into()));
        self.settle();
    }

    pub fn key(&mut self, key: egui::Key) {
        self.0.key_press(key);
        self.settle();
    }

    pub fn text(&self) -> String {
        let nodes = self.0.root().children_recursive().map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or(node.value())).collect::<Vec<_>>().join("\n").replace('\u{a0}', " ")
    }

    #[track_caller]
    pub fn says(&self, parts: &[&str]) {
        parts.iter().for_each(|part| assert_has(&self.text(), part));
    }
}
