//! The one toolbar: files, level, mode, transport, speed and view.

use bevy_egui::egui::{Button, ComboBox, Label, Ui, vec2};

use super::Cx;
use crate::game::commands::Transport;
use crate::game::documents::{Document, FileCommand, Question};
use crate::game::{Command, Mode};
use crate::level::builtin;
use crate::ui::controls::Control;
use crate::ui::screen::View;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.menu_button("File", |ui| file_menu(ui, cx));
        ui.menu_button("Levels", |ui| {
            for level in builtin::ALL {
                if ui.button(level.name).clicked() {
                    cx.send(Command::File(FileCommand::OpenBuiltIn(level)));
                }
            }
        });
        ui.separator();
        for mode in [Mode::Learn, Mode::Plan, Mode::Compare, Mode::Edit] {
            let control = Control::Switch(mode);
            cx.custom_button(ui, control, Button::selectable(cx.scene.mode == mode, control.binding().button));
        }
        ui.separator();
        if matches!(cx.scene.mode, Mode::Learn | Mode::Plan) {
            transport(ui, cx);
            ui.separator();
        }
        if cx.scene.mode == Mode::Learn {
            // A combo box does not wrap to the next row by itself.
            ui.allocate_ui(vec2(160.0, 22.0), |ui| view_menu(ui, cx));
        }
        if cx.scene.mode != Mode::Compare {
            cx.button(ui, Control::Fit);
        }
        ui.menu_button("Look", |ui| look_menu(ui, cx));
        cx.button(ui, Control::Help);
    });
}

fn transport(ui: &mut Ui, cx: &mut Cx) {
    let (playback, is_planning) = (cx.scene.playback, cx.scene.mode == Mode::Plan);
    let run = Button::new(if playback.is_running() { "Pause" } else { "Run" }).min_size(vec2(58.0, 0.0)).selected(true);
    cx.custom_button(ui, Control::Move(Transport::RunOrPause), run);
    for transport in
        [Transport::Back, Transport::Step, Transport::EndOfEpisode, Transport::NextEpisode, Transport::Reset]
    {
        if !(is_planning && transport == Transport::NextEpisode) {
            cx.button(ui, Control::Move(transport));
        }
    }
    ui.separator();
    cx.button(ui, Control::Slower);
    let unit = if is_planning { "sweeps" } else { "steps" };
    let speed =
        if playback.is_full_speed { "full speed".into() } else { format!("{} {unit}/s", playback.steps_a_second()) };
    ui.add_sized(vec2(92.0, 22.0), Label::new(speed).extend());
    cx.button(ui, Control::Faster);
    cx.custom_button(ui, Control::FullSpeed, Button::new("Full").selected(playback.is_full_speed));
}

fn view_menu(ui: &mut Ui, cx: &mut Cx) {
    let menu = ComboBox::from_id_salt("view").width(156.0).selected_text(cx.screen.view.name()).show_ui(ui, |ui| {
        for view in cx.scene.views() {
            ui.selectable_value(&mut cx.screen.view, view, view.name()).on_hover_text(match view {
                View::Learned => "What the agent believes each action is worth.",
                View::Values => "The largest of each cell's four values, and the action that has it.",
                View::Exact | View::Error => super::terms::Q_STAR,
                View::Visits => "How often each action was taken.",
                View::SoftExact | View::SoftError => super::terms::SOFT,
                View::Table(_) => "One of the two tables whose mean the agent acts on.",
            });
        }
    });
    menu.response.on_hover_text("Change what the board shows (V)");
}

fn file_menu(ui: &mut Ui, cx: &mut Cx) {
    cx.button(ui, Control::Open);
    cx.button(ui, Control::Save);
    let offer = |ui: &mut Ui, cx: &mut Cx, label: &str, document: Document| {
        if ui.button(label).clicked() {
            cx.send(Command::File(FileCommand::Ask(Question::WhereToWrite(document))));
        }
    };
    offer(ui, cx, "Save level as…", Document::Level);
    offer(ui, cx, "Save run…", Document::Run);
    ui.separator();
    // Only what the tab shows is offered.
    let view = cx.screen.view;
    if cx.scene.mode != Mode::Compare {
        cx.button(ui, Control::Picture);
    }
    match cx.scene.mode {
        Mode::Learn => {
            let curve = if cx.screen.shows_greedy_curve { Document::GreedyValues } else { Document::Curve };
            offer(ui, cx, "Curves as CSV…", curve);
            let table = if matches!(view, View::Learned | View::Values) { "Q-table" } else { view.name() };
            offer(ui, cx, &format!("{table} as CSV…"), Document::QTable(view));
        }
        Mode::Plan | Mode::Edit => offer(ui, cx, "Q-table as CSV…", Document::QTable(view)),
        Mode::Compare => {
            offer(ui, cx, "Plot as SVG or PNG…", Document::ComparisonPlot(cx.screen.measure));
            offer(ui, cx, "Curves as CSV…", Document::ComparisonTable);
        }
    }
    offer(ui, cx, "Transitions as JSON…", Document::Transitions);
    ui.separator();
    if ui.button("Quit").clicked() {
        cx.send(Command::File(FileCommand::Quit));
    }
}

fn look_menu(ui: &mut Ui, cx: &mut Cx) {
    let preferences = &mut cx.screen.preferences;
    ui.radio_value(&mut preferences.dark, false, "Light");
    ui.radio_value(&mut preferences.dark, true, "Dark");
    ui.separator();
    for size in [100, 125, 150, 200] {
        ui.radio_value(&mut preferences.text_size, size, format!("Text at {size}%"));
    }
}
