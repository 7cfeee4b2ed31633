//! The keyboard. Keys count by what they type and not where they are, so any layout works.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;

use super::controls::Control;
use super::scene::Scene;
use super::screen::Screen;
use crate::game::documents::Desk;
use crate::game::{Frame, Inbox};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, read_keys.pipe(perform_all).in_set(Frame::Input));
}

/// Followed event by event: a quick Shift+R is pressed and released within one frame.
#[derive(Default)]
struct Held {
    shift: bool,
    control: bool,
    alt: bool,
}

fn read_keys(
    mut presses: MessageReader<KeyboardInput>,
    mut lost: MessageReader<KeyboardFocusLost>,
    mut held: Local<Held>,
) -> Vec<Control> {
    let mut controls = Vec::new();
    for press in presses.read() {
        let is_down = press.state.is_pressed();
        match press.logical_key {
            Key::Shift => held.shift = is_down,
            Key::Control | Key::Super => held.control = is_down,
            Key::Alt => held.alt = is_down,
            _ if is_down && !held.alt => {
                let control = name_of(&press.logical_key, &held).and_then(|name| Control::of_key(&name));
                controls.extend(control.filter(|control| !press.repeat || control.repeats()));
            }
            _ => {}
        }
    }
    if lost.read().count() > 0 {
        *held = Held::default();
    }
    controls
}

fn name_of(key: &Key, held: &Held) -> Option<String> {
    let name = match key {
        Key::Character(typed) => typed.to_uppercase(),
        Key::Escape => "Esc".into(),
        Key::Space | Key::F1 | Key::Home | Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight => {
            format!("{key:?}").replace("Arrow", "")
        }
        _ => return None,
    };
    // Shift makes another key only of these; elsewhere it is how `+` and `?` are typed.
    let shift = if held.shift && ["R", "Z"].contains(&name.as_str()) { "Shift+" } else { "" };
    Some(format!("{}{shift}{name}", if held.control { "Ctrl+" } else { "" }))
}

fn perform_all(In(controls): In<Vec<Control>>, world: &mut World) {
    world.resource_scope(|world, mut screen: Mut<Screen>| {
        let (is_asking, is_typing) = (world.resource::<Desk>().question.is_some(), screen.is_typing);
        for control in controls.into_iter().filter(|&control| !is_asking && (!is_typing || control == Control::Save)) {
            screen.is_pointer_resting = true;
            if is_typing {
                screen.saves_after_typing = true;
                continue;
            }
            let command = control.perform(&Scene::new(world), &mut screen);
            world.resource_mut::<Inbox>().extend(command);
        }
    });
}
