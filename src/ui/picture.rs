//! Saving the board as a picture.

use std::path::PathBuf;

use bevy::prelude::*;

use super::board::spotlight;
use super::scene::{Scene, SceneParam};
use crate::drawing::shown::Shown;
use crate::game::Command;
use crate::game::notice::Notice;
use crate::game::tabs::Tab;
use crate::game::view::ViewCommand;
use crate::picture::Picture;
use crate::picture::sheet::Sheet;
use crate::platform::files::{self, Purpose};
use crate::words::counted;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(save.run_if(not(in_state(Tab::Compare))));
}

fn save(command: On<ViewCommand>, scene: SceneParam, mut commands: Commands) {
    let ViewCommand::Picture(format, width) = *command else { return };
    let scene = scene.into_scene();
    let mut names =
        (1..).map(|number| PathBuf::from(format!("{}-{number}.{}", scene.level.file_stem(), format.extension())));
    let path = names.find(|path| !files::exists(path)).unwrap_or_default();
    let outcome = files::write(&path, Purpose::Results, None, |out| of_board(&scene, width).write(format, out));
    let saved = |()| Notice::success(&format!("Saved {}", files::full_path(&path).display()));
    commands.write_message(Command::Notify(outcome.map_or_else(Notice::failure, saved)));
}

/// The board as it is shown, but whole, and without the selection.
pub fn of_board(scene: &Scene, width: u32) -> Picture {
    let level = if scene.tab == Tab::Edit { scene.draft.level() } else { scene.level };
    let (caption, spotlight) = (caption(scene), spotlight::of_step(&scene.contents(default()), scene));
    Sheet { facts: vec![scene.facts()], spotlight, ..Sheet::new(scene.subject(), &level.name, &caption) }.lay_out(width)
}

fn caption(scene: &Scene) -> String {
    let ((episode, step, _), view) = (scene.progress.shown(), scene.viewing.view.name(scene.estimates()));
    match scene.subject().shown {
        None => String::new(),
        Some(Shown::Plan(planner)) => {
            let (_, gamma, method) = planner.task();
            format!("{} at γ {gamma}, after {}", method.title(), counted(planner.status().sweeps, "sweep"))
        }
        Some(Shown::Solved(solution)) => format!("Exact values of the best policy at γ {}", solution.values.gamma()),
        Some(Shown::Exact(solution)) => format!("{view} at γ {}", solution.values.gamma()),
        Some(Shown::Submitted(_)) => view.into(),
        Some(_) => format!("{view} at episode {episode}, step {step}: {}", scene.settings.describe_after(episode - 1)),
    }
}
