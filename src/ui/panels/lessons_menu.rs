//! The ways into a lesson: the menu, and the offer of one.

use bevy_egui::egui::{Align2, Area, Button, Frame, Id, RichText, Ui, vec2};

use crate::game::Command;
use crate::game::documents::requests::{FileCommand, Question};
use crate::game::lessons::requests::LessonCommand;
use crate::lesson::builtin;
use crate::ui::context::Cx;
use crate::ui::theme::Hue;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx) {
    let progress = cx.scene.lesson_progress;
    ui.set_width(330f32.min(ui.content_rect().width() - 24.0));
    for (lesson, number) in builtin::ALL.iter().zip(1..) {
        let standing = match progress.of(&lesson.title) {
            Some(reached) if reached.is_finished => RichText::new("✔ done").color(Hue::Reward.on(ui)),
            Some(reached) => RichText::new(format!("page {} of {}", reached.page + 1, lesson.pages)),
            None => RichText::new(format!("{} pages", lesson.pages)).weak(),
        };
        let entry = ui.add(Button::new(format!("{number}. {}", lesson.title)).right_text(standing));
        cx.outbox.extend(entry.clicked().then(|| Command::Lesson(progress.resume(lesson))));
    }
    ui.separator();
    cx.on_click(ui.button("Open a lesson's file…"), Command::File(FileCommand::Ask(Question::WhatToOpen)));
}

/// In a corner of the board's space, where it covers no control.
pub fn offer(ui: &mut Ui, cx: &mut Cx) {
    let is_shown = cx.scene.lesson_progress.is_offering;
    let Some(space) = cx.screen.viewport.area.filter(|_| is_shown) else { return };
    let corner =
        Area::new(Id::new("offer")).pivot(Align2::LEFT_BOTTOM).fixed_pos(space.left_bottom() + vec2(8.0, -8.0));
    corner.fade_in(false).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(156.0);
            let unfinished = cx.scene.lesson_progress.unfinished();
            let (heading, words, button) = match unfinished {
                Some(lesson) => ("Your lesson", format!("You were taking “{}”.", lesson.title), "Go on"),
                None => ("New to this?", "A five-minute lesson shows how the agent learns.".into(), "Begin"),
            };
            ui.heading(heading);
            ui.label(words);
            ui.horizontal(|ui| {
                let begin = ui.add(Button::new(button).selected(true));
                let first = || Command::Lesson(cx.scene.lesson_progress.resume(unfinished.unwrap_or(&builtin::ALL[0])));
                cx.outbox.extend(begin.clicked().then(first));
                cx.on_click(ui.button("No thanks"), Command::Lesson(LessonCommand::DeclineOffer));
            });
        });
    });
}
