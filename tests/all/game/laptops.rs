//! Keyboards, screens and trackpads other than the developer's, as synthetic events.

use bevy::input::ButtonState::{Pressed, Released};
use bevy::input::keyboard::Key;
use bevy::prelude::*;
use bevy::window::Monitor;
use bevy_egui::egui::{self, Event, MouseWheelUnit};
use qgrid::game::tabs::Tab;
use qgrid::ui::keyboard::Keystroke;
use qgrid::ui::{desktop, egui_input};

use super::Game;
use crate::support::{CLASSIC, assert_has};

fn tap(game: &mut Game, typed: &str, place: KeyCode) {
    [Pressed, Released].into_iter().for_each(|state| game.key_event(Key::Character(typed.into()), place, state));
    game.frames(1);
}

#[test]
fn without_latin_letters_a_key_counts_by_its_place() {
    // The keys at N and B in Russian, Greek, Hebrew and Arabic.
    for (next, back) in [("т", "и"), ("ν", "β"), ("מ", "נ"), ("ى", "لا")] {
        let mut game = Game::new(CLASSIC);
        tap(&mut game, next, KeyCode::KeyN);
        tap(&mut game, next, KeyCode::KeyN);
        tap(&mut game, back, KeyCode::KeyB);
        assert_eq!(game.place(), (1, 1), "{next}");
    }
}

#[test]
fn with_latin_letters_a_key_counts_by_what_it_types() {
    let mut game = Game::new(CLASSIC);
    // Dvorak has N at L, and a full stop at E. AZERTY has é at 2.
    tap(&mut game, "n", KeyCode::KeyL);
    tap(&mut game, ".", KeyCode::KeyE);
    tap(&mut game, "é", KeyCode::Digit2);
    assert_eq!((game.place(), game.scene().tab), ((1, 1), Tab::Plan));
}

#[test]
fn no_modifier_sticks_after_alt_and_shift_switch_the_layout() {
    let (alt, shift) = (KeyCode::AltLeft, KeyCode::ShiftLeft);
    // X11 names each of the two keys differently while the other is down.
    let orders = [
        [
            (Key::Shift, shift, Pressed),
            (Key::GroupNext, alt, Pressed),
            (Key::GroupNext, shift, Released),
            (Key::Alt, alt, Released),
        ],
        [
            (Key::Alt, alt, Pressed),
            (Key::Shift, shift, Pressed),
            (Key::Meta, alt, Released),
            (Key::Shift, shift, Released),
        ],
    ];
    for events in orders {
        let mut game = Game::new(CLASSIC);
        game.press("n");
        events.into_iter().for_each(|(key, place, state)| game.key_event(key, place, state));
        tap(&mut game, "r", KeyCode::KeyR);
        assert_eq!(game.place(), (2, 0));
    }
}

#[test]
fn a_shortcut_within_one_frame_types_nothing_and_the_letters_around_it_are_kept() {
    let mut game = Game::new(CLASSIC);
    let letter = |typed: &str| (Key::Character(typed.into()), KeyCode::F35, Pressed);
    let control = |state| (Key::Control, KeyCode::ControlLeft, state);
    for (key, place, state) in [letter("a"), control(Pressed), letter("s"), control(Released), letter("z")] {
        game.key_event(key, place, state);
    }
    game.app.world_mut().run_schedule(PreUpdate);
    let keystrokes: Vec<_> = game.app.world_mut().resource_mut::<Messages<Keystroke>>().drain().collect();
    let events = keystrokes.iter().flat_map(|keystroke| keystroke.egui_events(true, || None));
    let typed: String =
        events.filter_map(|event| if let Event::Text(text) = event { Some(text) } else { None }).collect();
    assert_eq!(typed, "az");
}

#[test]
fn a_trackpad_scrolls_as_far_at_any_scale() {
    let scroll = |unit, y| Event::MouseWheel {
        unit,
        delta: egui::vec2(0.0, y),
        modifiers: default(),
        phase: egui::TouchPhase::Move,
    };
    let mut events = [scroll(MouseWheelUnit::Point, 40.0), scroll(MouseWheelUnit::Line, 1.0)];
    egui_input::scroll_in_points(&mut events, 2.0);
    assert_eq!(events, [scroll(MouseWheelUnit::Point, 20.0), scroll(MouseWheelUnit::Line, 1.0)]);
}

#[test]
fn the_window_is_maximised_where_its_usual_size_does_not_fit() {
    for (scale_factor, is_maximised) in [(1.0, false), (1.25, false), (1.5, true), (2.0, true)] {
        let mut app = App::new();
        app.add_systems(Update, desktop::fit_to_screen).world_mut().spawn(Monitor {
            name: None,
            physical_width: 1920,
            physical_height: 1080,
            physical_position: IVec2::ZERO,
            refresh_rate_millihertz: None,
            scale_factor,
            video_modes: Vec::new(),
        });
        let window = app.world_mut().spawn(Window::default()).id();
        app.update();
        let mut window = app.world_mut().get_mut::<Window>(window).unwrap();
        assert_eq!(window.internal.take_maximize_request().is_some(), is_maximised, "{scale_factor}");
        assert!(f64::from(window.height()) * scale_factor <= 1080.0);
    }
}

#[test]
fn an_unknown_panic_at_start_up_is_not_blamed_on_the_graphics_adapter() {
    let told = desktop::explain_panic("out of file handles");
    assert_has(&told, "out of file handles");
    assert!(!told.contains("adapter"));
}
