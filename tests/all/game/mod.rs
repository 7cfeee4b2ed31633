//! The game, run with no window, and then in a real one.

mod documents;
mod ecs;
mod editor;
mod harness;
mod keys;
mod laptops;
mod learners;
mod lessons;
mod links;
#[cfg(target_os = "linux")]
mod monkey;
mod panels;
mod pictures;
mod planning;
mod recordings;
mod reloads;
mod simulation;
mod submissions;
#[cfg(target_os = "linux")]
mod window;
mod worlds;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use bevy::ecs::system::{RunSystemOnce, SystemState};
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use qgrid::game::activity::Activity;
use qgrid::game::level::{Flags, OpenLevel};
use qgrid::game::playback::PlaybackCommand;
use qgrid::game::simulation::state::RunState;
use qgrid::game::{self, Command};
use qgrid::learn::Overrides;
use qgrid::platform::{self, Waker, files};
use qgrid::run::{Run, Target};
use qgrid::ui::scene::{Scene, SceneParam};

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
    scene: RefCell<SystemState<SceneParam<'static, 'static>>>,
}

impl Game {
    fn new(text: &str) -> Self {
        Self::with_flags(text, Overrides::default())
    }

    fn with_flags(text: &str, overrides: Overrides) -> Self {
        Self::in_folder(Rc::new(Folder::with_level(text)), Flags { settings: overrides, actions: None })
    }

    /// Another window on the same files.
    fn beside(&self) -> Self {
        Self::in_folder(self.folder.clone(), Flags::default())
    }

    fn in_folder(folder: Rc<Folder>, flags: Flags) -> Self {
        let (mut app, path) = (App::new(), folder.path("level.ron"));
        app.init_resource::<Time>().add_message::<KeyboardInput>().add_message::<KeyboardFocusLost>();
        app.add_plugins(platform::plugin(Some(folder.path("qgrid")), Waker::new(|| {})));
        game::install(&mut app, OpenLevel::of(files::open(&path).unwrap(), &path, flags).unwrap(), true);
        app.add_plugins(qgrid::ui::headless_plugin).update();
        Self { scene: RefCell::new(SystemState::new(app.world_mut())), app, folder }
    }

    fn scene(&self) -> Scene<'_> {
        self.scene.borrow_mut().get(self.app.world()).unwrap().into_scene()
    }

    fn run(&mut self) -> Run {
        let settings = *self.scene().settings;
        self.app.world_mut().run_system_once(move |run: RunState| run.to_run(settings)).unwrap()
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
        wait_until("rest", || {
            self.frames(1);
            self.app.world_mut().run_system_once(|activity: Activity| activity.is_at_rest()).unwrap()
        });
    }

    /// Sends a command by way of its stored form, so that every test also holds that commands can be stored.
    fn send(&mut self, command: Command) {
        let stored: Command = ron::from_str(&ron::to_string(&command).unwrap()).unwrap();
        assert_eq!(stored, command);
        self.app.world_mut().write_message(stored);
        self.until("the command", |scene| scene.pending_seek.is_none());
    }

    fn go_to(&mut self, target: Target) {
        self.send(Command::Playback(PlaybackCommand::GoTo(target)));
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
                    "Left" => (Key::ArrowLeft, KeyCode::ArrowLeft),
                    "Right" => (Key::ArrowRight, KeyCode::ArrowRight),
                    typed => (Key::Character(typed.into()), KeyCode::F35),
                };
                self.key_event(logical_key, key_code, state);
            }
            self.until("the key", |scene| scene.pending_seek.is_none());
        }
    }

    /// The episode and the step that the window shows.
    fn place(&self) -> (u64, u64) {
        let (episode, step, _) = self.scene().progress.shown();
        (episode, step)
    }
}
