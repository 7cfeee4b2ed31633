//! Asking for a frame. A paused window sleeps until input comes, or something asks.

use std::sync::Arc;

use bevy::prelude::*;

/// Asks for a frame, from any thread.
#[derive(Resource, Clone)]
pub struct Waker(Arc<dyn Fn() + Send + Sync>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake))
    }

    pub fn wake(&self) {
        self.0();
    }
}
