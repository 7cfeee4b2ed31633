//! The game, run with no window, and then in a real one.

mod documents;
mod harness;
mod keys;
mod laptops;
#[cfg(target_os = "linux")]
mod monkey;
mod panels;
mod reloads;
mod simulation;
#[cfg(target_os = "linux")]
mod window;

use std::rc::Rc;
use std::time::{Duration, Instant};

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use qgrid::game::simulation::with_parts;
use qgrid::game::{self, Command, Inbox, Launch, Opened};
use qgrid::learn::Overrides;
use qgrid::level::Source;
use qgrid::run::Run;
use qgrid::ui::scene::Scene;
use qgrid::ui::{keys as keyboard, screen};

use crate::support::Folder;

/// Waits for another thread or program. The limit only keeps a failure from hanging.
#[track_caller]
fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// A paused game on the file `level.ron`, in which each frame lasts a sixtieth of a second.
struct Game {
    app: App,
    folder: Rc<Folder>,
}

impl Game {
    fn new(text: &str) -> Self {
        Self::with_flags(text, Overrides::default())
    }

    fn with_flags(text: &str, overrides: Overrides) -> Self {
        Self::in_folder(Rc::new(Folder::with_level(text)), overrides)
    }

    /// Another window on the same files.
    fn beside(&self) -> Self {
        Self::in_folder(self.folder.clone(), Overrides::default())
    }

    fn in_folder(folder: Rc<Folder>, overrides: Overrides) -> Self {
        let (mut app, recovery_folder) = (App::new(), Some(folder.path("recovery")));
        let opened = Opened::level(Source::File(folder.path("level.ron"))).unwrap();
        app.init_resource::<Time>().add_message::<KeyboardInput>().add_message::<KeyboardFocusLost>();
        game::install(&mut app, Launch { opened, overrides, paused: true, recovery_folder });
        app.add_plugins((screen::plugin, keyboard::plugin));
        Self { app, folder }
    }

    fn scene(&self) -> Scene<'_> {
        Scene::new(self.app.world())
    }

    fn run(&mut self) -> Run {
        with_parts(self.app.world_mut(), |parts, _, _| parts.to_run())
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.app.world_mut().resource_mut::<Time>().advance_by(Duration::from_secs(1) / 60);
            self.app.update();
        }
    }

    #[track_caller]
    fn until(&mut self, what: &str, is_so: impl Fn(&Scene) -> bool) {
        wait_until(what, || {
            self.frames(1);
            is_so(&self.scene())
        });
    }

    #[track_caller]
    fn until_at_rest(&mut self) {
        self.until("rest", |scene| scene.is_at_rest());
    }

    fn send(&mut self, command: Command) {
        self.app.world_mut().resource_mut::<Inbox>().push(command);
        self.until("the command", |scene| scene.playback.seek.is_none());
    }

    fn key_event(&mut self, logical_key: Key, key_code: KeyCode, state: ButtonState) {
        let window = Entity::PLACEHOLDER;
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        });
    }

    /// Presses keys in turn, named as in `n Shift+r Space`.
    fn press(&mut self, chords: &str) {
        for chord in chords.split(' ') {
            let names: Vec<&str> = if chord == "+" { vec![chord] } else { chord.split('+').collect() };
            for (name, state) in [ButtonState::Pressed, ButtonState::Released]
                .iter()
                .flat_map(|&state| names.iter().map(move |name| (name, state)))
            {
                let (logical_key, key_code) = match *name {
                    "Space" => (Key::Space, KeyCode::Space),
                    "Shift" => (Key::Shift, KeyCode::ShiftLeft),
                    "Ctrl" => (Key::Control, KeyCode::ControlLeft),
                    "Down" => (Key::ArrowDown, KeyCode::ArrowDown),
                    "Right" => (Key::ArrowRight, KeyCode::ArrowRight),
                    typed => (Key::Character(typed.into()), KeyCode::F35),
                };
                self.key_event(logical_key, key_code, state);
            }
            self.until("the key", |scene| scene.playback.seek.is_none());
        }
    }

    /// The episode and the step that the window shows.
    fn place(&self) -> (u64, u64) {
        let (episode, step, _) = self.scene().progress.shown();
        (episode, step)
    }
}
