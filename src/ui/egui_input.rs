//! Corrects the input that `bevy_egui` hands to egui.

use bevy::prelude::*;
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiGlobalSettings, EguiInput, EguiPreUpdateSet, egui};

use super::keyboard::{HeldModifiers, Keystroke, read_keyboard};
use super::screen::Screen;
use crate::game::preferences::Preferences;
use crate::platform::page::Clipboard;

pub(super) fn plugin(app: &mut App) {
    // Its own keyboard systems give every key of a frame the modifiers of that frame's end.
    let settings = &mut app.world_mut().resource_mut::<EguiGlobalSettings>().into_inner().input_system_settings;
    settings.run_write_modifiers_keys_state_system = false;
    settings.run_write_keyboard_input_messages_system = false;
    #[cfg(target_family = "wasm")]
    {
        // The page has a field of its own for a touch screen's keyboard.
        settings.run_write_text_agent_channel_messages_system = false;
    }
    app.add_systems(
        PreUpdate,
        (
            share_modifiers.after(read_keyboard).before(EguiPreUpdateSet::ProcessInput),
            correct_events.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
        ),
    );
}

fn share_modifiers(held: Res<HeldModifiers>, mut state: ResMut<ModifierKeysState>) {
    let now = held.now();
    (state.shift, state.ctrl, state.alt, state.win) = (now.shift, now.ctrl, now.alt, now.mac_cmd);
}

fn correct_events(
    mut input: Single<&mut EguiInput>,
    mut keystrokes: MessageReader<Keystroke>,
    mut clipboard: Clipboard,
    screen: Res<Screen>,
    preferences: Res<Preferences>,
    window: Single<&Window>,
    mut modifiers: Local<egui::Modifiers>,
) {
    // This comes every frame, and any event keeps egui awake.
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(now) => std::mem::replace(&mut *modifiers, *now) != *now,
        _ => true,
    });
    scroll_in_points(&mut input.events, window.scale_factor() * preferences.zoom());
    for keystroke in keystrokes.read() {
        input.events.extend(keystroke.egui_events(screen.is_typing, || clipboard.paste()));
    }
}

/// A trackpad scrolls by physical pixels, which `bevy_egui` passes on as points.
pub fn scroll_in_points(events: &mut [egui::Event], pixels_per_point: f32) {
    for event in events {
        if let egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } = event {
            *delta /= pixels_per_point;
        }
    }
}
