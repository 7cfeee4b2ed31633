//! A lesson's page, on a card above the board; and what the page does to the side panel.

use bevy_egui::egui::{
    Align, Button, Id, Key, Label, Layout, RichText, ScrollArea, Stroke, StrokeKind, TextEdit, Ui, vec2,
};

use crate::game::Command;
use crate::game::lessons::requests::LessonCommand;
use crate::game::lessons::state::Sitting;
use crate::game::playback::PlaybackCommand;
use crate::lesson::{Ask, Guess, Part, builtin};
use crate::ui::context::{Cx, is_cramped};
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};

/// Most pages fit in this, so the board stays where it is from one to the next.
const USUAL_TEXT_HEIGHT: f32 = 96.0;
/// Of the window's height. A longer text scrolls.
const LARGEST_TEXT_SHARE: f32 = 0.24;

/// Draws the card, and returns whether there is a lesson to draw it for.
pub(super) fn card(ui: &mut Ui, cx: &mut Cx) -> bool {
    let Some(sitting) = cx.scene.lesson.as_ref() else { return false };
    cx.screen.pointed_at.extend(&sitting.page().pointer.places);
    heading(ui, cx, sitting);
    let (most, size) = (ui.content_rect().height() * LARGEST_TEXT_SHARE, if is_cramped(ui) { 14.0 } else { 15.0 });
    let answer = sitting.answer();
    let text = ScrollArea::vertical().id_salt((sitting.index, sitting.is_answered)).max_height(most);
    text.min_scrolled_height(most).auto_shrink([false, true]).show(ui, |ui| {
        ui.set_min_height(USUAL_TEXT_HEIGHT.min(most));
        let Some(answer) = answer else { return drop(ui.label(RichText::new(&sitting.page().text).size(size))) };
        if !is_cramped(ui) {
            ui.label(RichText::new(&sitting.page().text).size(13.0).weak());
        }
        ui.horizontal_wrapped(|ui| {
            if let Some(verdict) = &sitting.verdict {
                let hue = if verdict.is_right { Hue::Reward } else { Hue::Note };
                ui.label(RichText::new(&verdict.words).font(theme::bold(size)).color(hue.on(ui)));
            }
            ui.label(RichText::new(answer).size(size));
        });
    });
    ui.horizontal_wrapped(|ui| controls(ui, cx, sitting));
    if let Some(complaint) = &sitting.complaint {
        ui.colored_label(Hue::Wrong.on(ui), complaint);
    }
    true
}

/// The page or its answer, for a screen reader.
pub fn in_words(scene: &Scene) -> String {
    let Some(sitting) = scene.lesson.as_ref() else { return String::new() };
    let verdict = sitting.verdict.as_ref().map_or("", |verdict| &verdict.words);
    format!("{verdict} {} ", sitting.answer().unwrap_or(&sitting.page().text))
}

fn heading(ui: &mut Ui, cx: &mut Cx, sitting: &Sitting) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            cx.on_click(ui.small_button("Close"), Command::Lesson(LessonCommand::Close))
                .on_hover_text("Put the lesson away, and play with this scene");
            ui.weak(format!("page {} of {}", sitting.index + 1, sitting.played.pages.len()));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(&sitting.played.title).heading()).truncate());
            });
        });
    });
}

fn controls(ui: &mut Ui, cx: &mut Cx, sitting: &Sitting) {
    let (back, next) = (Command::Lesson(LessonCommand::Back), Command::Lesson(LessonCommand::Next));
    let can_go_back = sitting.index > 0 || sitting.is_answered;
    cx.on_click(ui.add_enabled(can_go_back, Button::new("‹ Back")), back).on_hover_text("Go back (PageUp)");
    match sitting.open_question().map(|question| &question.ask) {
        Some(ask) => {
            match ask {
                Ask::Number(_) => number_field(ui, cx, sitting, "a number or sum"),
                Ask::Estimate(_) => number_field(ui, cx, sitting, "a rough guess"),
                Ask::Action(_) => action_buttons(ui, cx, true),
                Ask::Do(_) if sitting.scene().plan.is_none() && sitting.page().pointer.part != Some(Part::Settings) => {
                    action_buttons(ui, cx, false);
                }
                Ask::Do(_) => drop(ui.colored_label(Hue::Note.on(ui), "Your turn.")),
            }
            cx.custom_button(ui, Button::new("Show me"), next);
        }
        None if sitting.is_at_end() => ending(ui, cx, sitting),
        None => {
            // Enter checks a guess, so it is the key that the hand is on.
            let is_free =
                !cx.screen.is_typing && cx.scene.dialog.question.is_none() && ui.memory(|it| it.focused().is_none());
            cx.outbox.extend((is_free && ui.input(|input| input.key_pressed(Key::Enter))).then(|| next.clone()));
            cx.custom_button(ui, Button::new("Next ›").selected(true), next);
        }
    }
}

fn number_field(ui: &mut Ui, cx: &mut Cx, sitting: &Sitting, hint: &str) {
    let (id, page) = (Id::new("guess"), Id::new((&sitting.played.title, sitting.index)));
    let pass = ui.cumulative_pass_nr();
    // What was typed is kept only for as long as the same field stays on screen.
    let kept = ui.data(|data| data.get_temp::<(Id, u64, String)>(id)).filter(|it| it.0 == page && it.1 + 1 >= pass);
    let (is_new, mut typed) = (kept.is_none(), kept.map(|it| it.2).unwrap_or_default());
    let label = ui.label("Your guess");
    let field = ui.add(TextEdit::singleline(&mut typed).id(id).hint_text(hint).char_limit(60).desired_width(124.0));
    let field = field.labelled_by(label.id);
    let pressed = |ui: &Ui, key| ui.input(|input| input.key_pressed(key));
    let is_entered = field.lost_focus() && pressed(ui, Key::Enter);
    if ui.add(Button::new("Check").selected(true)).clicked() || is_entered {
        cx.send(Command::Lesson(LessonCommand::Guess(Guess::Typed(typed.clone()))));
    }
    // A field that has the keyboard keeps the game from hearing of any key.
    for (key, command) in [(Key::PageUp, LessonCommand::Back), (Key::PageDown, LessonCommand::Next)] {
        cx.outbox.extend((!is_new && cx.screen.is_typing && pressed(ui, key)).then_some(Command::Lesson(command)));
    }
    // On a phone, the keyboard would cover the board before the question was read.
    if (is_new && !is_cramped(ui)) || is_entered {
        field.request_focus();
    }
    ui.data_mut(|data| data.insert_temp(id, (page, pass, typed)));
}

/// A button for each of the level's actions: to predict it, or else to take it.
fn action_buttons(ui: &mut Ui, cx: &mut Cx, predicts: bool) {
    ui.colored_label(Hue::Note.on(ui), if predicts { "Your guess" } else { "Your turn" });
    for &act in &cx.scene.world.grid().rules().actions {
        match predicts {
            true => drop(cx.on_click(ui.button(act.name()), Command::Lesson(LessonCommand::Guess(Guess::Action(act))))),
            false => cx.button(ui, Command::Playback(PlaybackCommand::Act(act))),
        }
    }
}

fn ending(ui: &mut Ui, cx: &mut Cx, sitting: &Sitting) {
    match builtin::ALL.iter().skip_while(|lesson| lesson.text != sitting.file.text).nth(1) {
        Some(next) => {
            let button = ui.add(Button::new(format!("Next lesson: {}", next.title)).selected(true));
            cx.on_click(button, Command::Lesson(cx.scene.lesson_progress.resume(next)));
        }
        None => drop(cx.on_click(ui.add(Button::new("Finish").selected(true)), Command::Lesson(LessonCommand::Close))),
    }
}

/// Stands in for the side panel while a prediction is open, since much in it would give the answer away.
pub fn veil(ui: &mut Ui, cx: &mut Cx) {
    ui.add_space(6.0);
    ui.heading("Predict first");
    ui.label("The figures come back with the answer. A wrong guess teaches as much as a right one.");
    ui.add_space(6.0);
    let scene = cx.scene;
    ui.weak(match scene.lesson.as_ref().and_then(|sitting| sitting.scene().plan) {
        Some(method) => {
            format!("{}, γ {}, after sweep {}", method.title(), scene.settings.gamma, scene.planning.sweeps())
        }
        None => scene.settings.describe_after(scene.progress.episodes()),
    });
}

/// Draws a part of the side panel, with a frame around it if the page points at it.
pub(super) fn pointable(ui: &mut Ui, cx: &mut Cx, part: Part, show: impl FnOnce(&mut Ui, &mut Cx)) {
    let Some(sitting) = cx.scene.lesson.as_ref().filter(|sitting| sitting.page().pointer.part == Some(part)) else {
        return show(ui, cx);
    };
    let rect = ui.scope(|ui| show(ui, cx)).response.rect;
    // The frame stands in the panel's margin.
    let mut painter = ui.painter().clone();
    painter.set_clip_rect(ui.clip_rect().expand2(vec2(8.0, 3.0)));
    painter.rect_stroke(rect.expand2(vec2(5.0, 2.0)), 4.0, Stroke::new(2.0, Hue::Note.on(ui)), StrokeKind::Middle);
    let (id, page) = (Id::new("pointed at"), Id::new((&sitting.played.title, sitting.index)));
    if ui.data(|data| data.get_temp(id)) != Some(page) {
        ui.data_mut(|data| data.insert_temp(id, page));
        ui.scroll_to_rect(rect, None);
    }
}
