//! Sleeping when nothing moves, so that a paused window takes no processor time.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{RequestRedraw, WindowEvent};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};

use super::screen::Screen;
use crate::game::activity::Activity;
use crate::platform::Waker;

pub(super) fn plugin(app: &mut App) {
    let asleep = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(WinitSettings { focused_mode: asleep, unfocused_mode: asleep }).add_systems(Last, stay_awake);
}

/// Whether work in the background has asked for a frame.
#[derive(Resource)]
struct Woken(Arc<AtomicBool>);

pub(super) fn connect_waker(app: &mut App) -> Waker {
    let woken = Arc::new(AtomicBool::new(false));
    app.insert_resource(Woken(woken.clone()));
    let proxy = Mutex::new((**app.world().resource::<EventLoopProxyWrapper>()).clone());
    Waker::new(move || {
        woken.store(true, Ordering::Relaxed);
        // It fails only when the window has closed.
        let _ = proxy.lock().map(|proxy| proxy.send_event(WinitUserEvent::WakeUp));
    })
}

/// Whatever wakes the window gets some frames more: a panel finds its height, a new glyph reaches the screen and a
/// title reaches the window only in the frames after the change.
fn stay_awake(
    activity: Activity,
    mut screen: ResMut<Screen>,
    woken: Res<Woken>,
    mut events: MessageReader<WindowEvent>,
    changed_windows: Query<(), Changed<Window>>,
    mut redraws: MessageWriter<RequestRedraw>,
    mut frames_owed: Local<u32>,
) {
    let was_woken = (events.read().count() > 0) | woken.0.swap(false, Ordering::Relaxed) | !changed_windows.is_empty();
    let is_unfinished = std::mem::take(&mut screen.wants_frame) || activity.is_moving();
    *frames_owed = if was_woken || is_unfinished { 3 } else { frames_owed.saturating_sub(1) };
    if *frames_owed > 0 {
        redraws.write(RequestRedraw);
    }
}
