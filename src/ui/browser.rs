//! Starts the game in a browser's page.

use bevy::prelude::*;

use super::{plugins, sleep};
use crate::game::documents::recovery::Recovery;
use crate::game::documents::requests::{Departure, FileCommand};
use crate::game::notice::Notice;
use crate::game::{self, Command, query};
use crate::platform::{self, page};

/// The frame that first has the fonts and the board in it.
const FIRST_WHOLE_FRAME: u32 = 3;

pub fn run() {
    std::panic::set_hook(Box::new(|panic| {
        page::fail(&format!(
            "qgrid has a fault, and stopped. Reload the page to go on; your unsaved edits are kept. ({panic})"
        ));
    }));
    let mut app = App::new();
    // The page decides which keys are the browser's.
    let window = Window {
        canvas: Some("#qgrid".into()),
        fit_canvas_to_parent: true,
        prevent_default_event_handling: false,
        ..default()
    };
    app.add_plugins(plugins::engine(window));
    let waker = sleep::connect_waker(&mut app);
    app.add_plugins(platform::plugin(waker));
    let start = query::start(&page::query());
    game::install(&mut app, start.level, start.is_paused);
    app.add_plugins(plugins::plugin).add_systems(Last, (uncover, report_exit));
    if app.world().resource::<Recovery>().is_own() {
        // The edits were made after any link in the address was opened, so they come back in its place.
        page::next_arrival();
        app.world_mut().write_message(Command::File(FileCommand::Leave(Departure::Recover)));
    } else {
        app.world_mut().write_message_batch(start.lesson.map(Command::Lesson));
        app.world_mut()
            .write_message_batch(start.complaint.map(|complaint| Command::Notify(Notice::failure(complaint))));
    }
    app.run();
}

fn uncover(mut frames: Local<u32>) {
    *frames = frames.saturating_add(1);
    if *frames == FIRST_WHOLE_FRAME {
        page::started();
    }
}

/// Nothing in a page quits but an error of the graphics.
fn report_exit(mut exits: MessageReader<AppExit>) {
    if exits.read().next().is_some() {
        page::fail("The graphics failed. Reload the page to go on; your unsaved edits are kept.");
    }
}
