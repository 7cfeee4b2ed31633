//! How fast time passes.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Speed { index: 4, is_full: false }).add_observer(change_speed);
}

/// The watchable speeds, in steps a second.
const SPEEDS: [u32; 10] = [1, 2, 4, 8, 15, 30, 60, 150, 400, 1000];

#[derive(Resource)]
pub struct Speed {
    index: usize,
    pub is_full: bool,
}

#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SpeedCommand {
    Faster,
    Slower,
    ToggleFull,
}

impl Speed {
    /// The chosen watchable speed.
    pub fn steps_a_second(&self) -> u32 {
        SPEEDS[self.index]
    }
}

fn change_speed(command: On<SpeedCommand>, mut speed: ResMut<Speed>) {
    let fastest = SPEEDS.len() - 1;
    match *command {
        SpeedCommand::Faster if speed.is_full || speed.index == fastest => speed.is_full = true,
        SpeedCommand::Faster => speed.index += 1,
        SpeedCommand::Slower if speed.is_full => *speed = Speed { index: fastest, is_full: false },
        SpeedCommand::Slower => speed.index = speed.index.saturating_sub(1),
        SpeedCommand::ToggleFull => speed.is_full ^= true,
    }
}

/// Turns the time of frames into whole steps.
pub(super) struct StepTimer {
    /// Steps that are due, or if negative, a wait.
    due: f64,
}

impl Default for StepTimer {
    /// The first step comes almost at once.
    fn default() -> Self {
        Self { due: 0.9 }
    }
}

impl StepTimer {
    pub fn tick(&mut self, elapsed: Duration, steps_a_second: u32) {
        let speed = f64::from(steps_a_second);
        // The first frame after a pause is told of all the time asleep.
        self.due = (self.due + elapsed.as_secs_f64().min(0.1) * speed).min(1.0 + speed / 10.0);
    }

    /// Takes a step out, if one is due.
    pub fn take_step(&mut self) -> bool {
        let is_due = self.due >= 1.0;
        self.due -= f64::from(u8::from(is_due));
        is_due
    }

    /// Waits for as long as so many steps take.
    pub fn delay(&mut self, steps: u32) {
        self.due -= f64::from(steps);
    }
}
