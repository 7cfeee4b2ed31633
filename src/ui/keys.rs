//! Turns keystrokes into controls.

use bevy::prelude::*;

use super::controls::Control;
use super::keyboard::{self, Keystroke};
use super::scene::Scene;
use super::screen::Screen;
use crate::game::documents::Desk;
use crate::game::{Frame, Inbox};

pub fn plugin(app: &mut App) {
    app.add_plugins(keyboard::plugin).add_systems(Update, read_keys.pipe(perform_all).in_set(Frame::Input));
}

fn read_keys(mut keystrokes: MessageReader<Keystroke>) -> Vec<Control> {
    let control_of = |keystroke: &Keystroke| {
        Control::of_key(&keystroke.name()?).filter(|control| !keystroke.input.repeat || control.repeats())
    };
    keystrokes.read().filter(|keystroke| keystroke.input.state.is_pressed()).filter_map(control_of).collect()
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
