//! Key events, each with the modifiers that were held at that moment.
//!
//! Modifiers are followed event by event, since a quick Ctrl+S is pressed and released within one frame. They are
//! released by their place on the keyboard, since X11 gives Alt another meaning once Shift is down.

use std::collections::HashMap;

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_egui::helpers::{bevy_to_egui_key, bevy_to_egui_physical_key};

use crate::platform::page::SUPER_IS_COMMAND;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Keystroke>().init_resource::<HeldModifiers>().add_systems(PreUpdate, read_keyboard);
}

/// A key other than a modifier went down, or came up.
#[derive(Message)]
pub struct Keystroke {
    pub input: KeyboardInput,
    pub modifiers: egui::Modifiers,
}

#[derive(Clone, Copy, PartialEq)]
enum Modifier {
    Shift,
    Control,
    Alt,
    Super,
}

#[derive(Resource, Default)]
pub(super) struct HeldModifiers(HashMap<KeyCode, Modifier>);

impl HeldModifiers {
    pub fn now(&self) -> egui::Modifiers {
        let is_held = |modifier| self.0.values().any(|&held| held == modifier);
        let (ctrl, mac_cmd) = (is_held(Modifier::Control), SUPER_IS_COMMAND && is_held(Modifier::Super));
        let command = mac_cmd || (ctrl && !cfg!(target_os = "macos"));
        // Elsewhere, Super belongs to the desktop as Alt does.
        let alt = is_held(Modifier::Alt) || (is_held(Modifier::Super) && !mac_cmd);
        egui::Modifiers { alt, ctrl, shift: is_held(Modifier::Shift), mac_cmd, command }
    }
}

fn modifier_of(input: &KeyboardInput) -> Option<Modifier> {
    match (&input.logical_key, input.key_code) {
        (Key::Shift, _) => Some(Modifier::Shift),
        (Key::Control, _) => Some(Modifier::Control),
        (Key::Alt, _) | (Key::Meta, KeyCode::AltLeft | KeyCode::AltRight) => Some(Modifier::Alt),
        (Key::Super | Key::Meta, _) => Some(Modifier::Super),
        _ => None,
    }
}

pub(super) fn read_keyboard(
    mut inputs: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut held: ResMut<HeldModifiers>,
    mut keystrokes: MessageWriter<Keystroke>,
) {
    for input in inputs.read() {
        held.0.remove(&input.key_code);
        match modifier_of(input) {
            Some(modifier) => held.0.extend(input.state.is_pressed().then_some((input.key_code, modifier))),
            None => drop(keystrokes.write(Keystroke { input: input.clone(), modifiers: held.now() })),
        }
    }
    if focus_lost.read().count() > 0 {
        held.0.clear();
    }
}

impl Keystroke {
    /// Its name in the table of controls. A key counts by what it types, so that Dvorak and AZERTY work. On a layout
    /// with no Latin letters it counts by its place, and so does a digit's key that types no digit.
    pub(super) fn name(&self) -> Option<String> {
        let place = format!("{:?}", self.input.key_code);
        let name = match &self.input.logical_key {
            Key::Character(typed) => {
                let is_latin = typed.chars().all(|symbol| symbol < '\u{250}');
                let letter = place.strip_prefix("Key").filter(|_| !is_latin);
                let digit =
                    place.strip_prefix("Digit").filter(|_| !"+-=?".contains(typed.as_str()) && !self.modifiers.shift);
                letter.or(digit).map_or_else(|| typed.replace('؟', "?").to_uppercase(), String::from)
            }
            Key::Escape => "Esc".into(),
            key => format!("{key:?}").replace("Arrow", ""),
        };
        // Shift makes another key only of these; elsewhere it is how `+` and `?` are typed.
        let shift = if self.modifiers.shift && ["P", "R", "Z"].contains(&name.as_str()) { "Shift+" } else { "" };
        let control = if self.modifiers.ctrl || self.modifiers.command { "Ctrl+" } else { "" };
        (!self.modifiers.alt).then(|| format!("{control}{shift}{name}"))
    }

    /// What egui is told of it. `paste` reads the clipboard.
    pub fn egui_events(&self, is_typing: bool, paste: impl FnOnce() -> Option<String>) -> Vec<egui::Event> {
        use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, C, Space, V, X};
        let (modifiers, pressed) = (self.modifiers, self.input.state.is_pressed());
        let physical_key = bevy_to_egui_physical_key(&self.input.key_code);
        let key = bevy_to_egui_key(&self.input.logical_key).or(physical_key);
        // Windows reports AltGr as Ctrl+Alt, and that types.
        let is_shortcut = modifiers.mac_cmd || (modifiers.ctrl && !modifiers.alt);
        let effect = match (&self.input.logical_key, key) {
            _ if !pressed => None,
            (_, Some(C)) if is_shortcut => Some(egui::Event::Copy),
            (_, Some(X)) if is_shortcut => Some(egui::Event::Cut),
            (_, Some(V)) if is_shortcut => paste().map(egui::Event::Paste),
            _ if is_shortcut => None,
            (Key::Character(typed), _) if !typed.contains(char::is_control) => {
                Some(egui::Event::Text(typed.to_string()))
            }
            (Key::Space, _) => Some(egui::Event::Text(" ".into())),
            _ => None,
        };
        // A focused button or slider would take these as well as the game.
        let key = key.filter(|key| is_typing || !matches!(key, Space | ArrowUp | ArrowDown | ArrowLeft | ArrowRight));
        let key = key.map(|key| egui::Event::Key { key, physical_key, pressed, repeat: false, modifiers });
        effect.into_iter().chain(key).collect()
    }
}
