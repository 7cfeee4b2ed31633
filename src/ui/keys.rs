//! Turns keystrokes into commands.

use bevy::prelude::*;

use super::controls::Binding;
use super::keyboard::Keystroke;
use super::screen::Screen;
use crate::game::Command;
use crate::game::documents::dialog::Dialog;
use crate::game::documents::requests::FileCommand;
use crate::game::frame::Frame;
use crate::game::lesson_guard;
use crate::game::lessons::state::OpenLesson;
use crate::game::simulation::state::Environment;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, press_keys.in_set(Frame::Input));
}

fn press_keys(
    mut keystrokes: MessageReader<Keystroke>,
    dialog: Res<Dialog>,
    environment: Res<Environment>,
    lesson: Res<OpenLesson>,
    mut screen: ResMut<Screen>,
    mut commands: MessageWriter<Command>,
) {
    let binding_of = |keystroke: &Keystroke| {
        let binding = Binding::of_key(&keystroke.name()?).filter(|_| keystroke.input.state.is_pressed())?;
        (dialog.question.is_none() && (!keystroke.input.repeat || binding.repeats())).then_some(binding)
    };
    for binding in keystrokes.read().filter_map(binding_of).filter(|binding| binding.is_offered(environment.grid())) {
        if screen.is_typing {
            screen.saves_after_typing |= binding.command == Command::File(FileCommand::SaveLevel);
        } else {
            screen.is_pointer_resting = true;
            commands.write(lesson_guard::heed(&lesson, binding.command.clone()));
        }
    }
}
