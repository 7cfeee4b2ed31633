//! The one toolbar: files, level, mode, playback, speed and view.

use bevy_egui::egui::containers::menu::MenuButton;
use bevy_egui::egui::{Button, ComboBox, Label, Ui, vec2};

use super::{levels_menu, terms};
use crate::game::Command;
use crate::game::documents::requests::{Departure, Document, FileCommand, Question};
use crate::game::playback::PlaybackCommand;
use crate::game::speed::SpeedCommand;
use crate::game::tabs::Tab;
use crate::game::view::{View, ViewCommand};
use crate::picture::{Format, USUAL_WIDTH};
use crate::platform::page;
use crate::ui::context::Cx;
use crate::ui::controls::Binding;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    ui.spacing_mut().interact_size.y = 26.0;
    ui.horizontal_wrapped(|ui| {
        // Tight enough for one row on a screen that is 1024 wide.
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 5.0;
        menu(ui, "File", |ui| file_menu(ui, cx));
        menu(ui, "Levels", |ui| levels_menu::show(ui, cx));
        menu(ui, "Lessons", |ui| super::lessons_menu::show(ui, cx));
        menu(ui, "Look", |ui| look_menu(ui, cx));
        ui.separator();
        for tab in Tab::ALL {
            let button = Button::selectable(cx.scene.tab == tab, Binding::of(&Command::Switch(tab)).button);
            cx.custom_button(ui, button, Command::Switch(tab));
        }
        ui.separator();
        if matches!(cx.scene.tab, Tab::Learn | Tab::Plan) {
            playback(ui, cx);
            ui.separator();
        }
        if cx.scene.tab == Tab::Learn {
            // A combo box does not wrap to the next row by itself.
            ui.allocate_ui(vec2(150.0, 26.0), |ui| view_menu(ui, cx));
        }
        if cx.scene.tab != Tab::Compare {
            icon(ui, cx, "⊡", false, Command::View(ViewCommand::Fit));
        }
        icon(ui, cx, "❐", cx.scene.viewing.is_presenting, Command::View(ViewCommand::TogglePresenting));
        icon(ui, cx, "?", cx.scene.viewing.shows_help, Command::View(ViewCommand::ToggleHelp));
    });
}

fn menu(ui: &mut Ui, name: &str, entries: impl FnOnce(&mut Ui)) {
    MenuButton::from_button(Button::new(name).frame_when_inactive(false)).ui(ui, entries);
}

fn icon(ui: &mut Ui, cx: &mut Cx, icon: &str, is_on: bool, command: Command) {
    cx.icon_button(ui, (icon, None), is_on, command);
}

fn playback(ui: &mut Ui, cx: &mut Cx) {
    let (is_running, is_planning) = (cx.scene.playback.is_running(), cx.scene.tab == Tab::Plan);
    icon(ui, cx, "❙◀", false, Command::Playback(PlaybackCommand::Back));
    let run = if is_running { ("❚❚", Some("Pause")) } else { ("▶", None) };
    cx.icon_button(ui, run, true, Command::Playback(PlaybackCommand::RunOrPause));
    icon(ui, cx, "▶❙", false, Command::Playback(PlaybackCommand::Step));
    icon(ui, cx, "▶▶❙", false, Command::Playback(PlaybackCommand::EndOfEpisode));
    if !is_planning {
        icon(ui, cx, "↺", false, Command::Playback(PlaybackCommand::NextEpisode));
    }
    icon(ui, cx, "⌫", false, Command::Playback(PlaybackCommand::Reset));
    ui.separator();
    icon(ui, cx, "−", false, Command::Speed(SpeedCommand::Slower));
    let unit = if is_planning { "sweeps" } else { "steps" };
    let speed = match cx.scene.speed.is_full {
        true => "full speed".into(),
        false => format!("{} {unit}/s", cx.scene.speed.steps_a_second()),
    };
    ui.add_sized(vec2(80.0, 26.0), Label::new(speed).extend());
    icon(ui, cx, "+", false, Command::Speed(SpeedCommand::Faster));
    icon(ui, cx, "⚡", cx.scene.speed.is_full, Command::Speed(SpeedCommand::ToggleFull));
}

fn view_menu(ui: &mut Ui, cx: &mut Cx) {
    let menu = ComboBox::from_id_salt("view")
        .width(146.0)
        .truncate()
        .selected_text(cx.scene.viewing.view.name(cx.scene.estimates()))
        .show_ui(ui, |ui| {
            for view in View::available(cx.scene.settings, cx.scene.learner, cx.scene.submitted.is_some()) {
                let entry = ui.selectable_label(view == cx.scene.viewing.view, view.name(cx.scene.estimates()));
                cx.on_click(entry, Command::View(ViewCommand::Show(view))).on_hover_text(match view {
                    View::Learned if cx.scene.estimates().is_of_states() => {
                        "What the agent believes each state is worth."
                    }
                    View::OwnExact | View::OwnError => terms::V_PI,
                    View::Preferences => "The numbers whose softmax gives the chance of each action.",
                    View::Learned => "What the agent believes each action is worth.",
                    View::Values => "The largest of each cell's action values, and the action that has it.",
                    View::Exact | View::Error => terms::Q_STAR,
                    View::Visits => "How often each action was taken.",
                    View::SoftExact | View::SoftError => terms::SOFT,
                    View::Submitted => "The policy or Q-table that you opened, with its wrong cells marked.",
                    View::Table(_) => "One of the two tables whose mean the agent acts on.",
                });
            }
        });
    menu.response.on_hover_text("Change what the board shows (V)");
}

fn file_menu(ui: &mut Ui, cx: &mut Cx) {
    cx.on_click(ui.button("New"), Command::File(FileCommand::Leave(Departure::New)));
    cx.button(ui, Command::File(FileCommand::Ask(Question::WhatToOpen)));
    cx.button(ui, Command::File(FileCommand::SaveLevel));
    let offer = |ui: &mut Ui, cx: &mut Cx, label: &str, document: Document| {
        if ui.button(label).clicked() {
            cx.send(Command::File(FileCommand::Ask(Question::WhereToWrite(document))));
        }
    };
    offer(ui, cx, "Save level as…", Document::Level);
    offer(ui, cx, "Save run…", Document::Run);
    if page::HAS_ADDRESS {
        cx.on_click(ui.button("Copy a link"), Command::File(FileCommand::CopyLink))
            .on_hover_text("The level, the settings, the tab, the view and this very moment");
    }
    ui.separator();
    // Only what the tab shows is offered.
    let view = cx.scene.viewing.view;
    if cx.scene.tab != Tab::Compare {
        ui.menu_button("Board as a picture", |ui| picture_menu(ui, cx));
    }
    match cx.scene.tab {
        Tab::Learn => {
            let curve = if cx.scene.viewing.shows_greedy_curve { Document::GreedyValues } else { Document::Curve };
            offer(ui, cx, "Curves as CSV…", curve);
            let table = match view {
                View::Learned | View::Values if !cx.scene.estimates().is_of_states() => "Q-table",
                _ => view.name(cx.scene.estimates()),
            };
            offer(ui, cx, &format!("{table} as CSV…"), Document::QTable(view));
        }
        Tab::Plan | Tab::Edit => offer(ui, cx, "Q-table as CSV…", Document::QTable(view)),
        Tab::Compare => {
            offer(ui, cx, "Plot…", Document::ComparisonPlot(cx.scene.viewing.measure));
            offer(ui, cx, "Curves as CSV…", Document::ComparisonTable);
        }
    }
    offer(ui, cx, "Transitions as JSON…", Document::Transitions);
    if !page::HAS_ADDRESS {
        ui.separator();
        cx.on_click(ui.button("Quit"), Command::File(FileCommand::Leave(Departure::Quit)));
    }
}

fn picture_menu(ui: &mut Ui, cx: &mut Cx) {
    cx.button(ui, Command::View(ViewCommand::Picture(Format::Svg, USUAL_WIDTH)));
    for width in [800, USUAL_WIDTH, 2400, 3840] {
        let shortcut = if width == USUAL_WIDTH { "P" } else { "" };
        let button = Button::new(format!("PNG, {width} pixels wide")).shortcut_text(shortcut);
        cx.on_click(ui.add(button), Command::View(ViewCommand::Picture(Format::Png, width)));
    }
}

fn look_menu(ui: &mut Ui, cx: &mut Cx) {
    let mut preferences = cx.scene.preferences;
    ui.radio_value(&mut preferences.dark, false, "Light");
    ui.radio_value(&mut preferences.dark, true, "Dark");
    ui.separator();
    for size in [100, 125, 150, 200] {
        ui.radio_value(&mut preferences.text_size, size, format!("Text at {size}%"));
    }
    cx.outbox.extend((preferences != cx.scene.preferences).then_some(Command::Prefer(preferences)));
}
