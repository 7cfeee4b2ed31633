//! The platform in a browser. The page's own half of it is in `web/src`.

pub mod files;
mod host;
pub mod page;
pub mod storage;
pub mod watcher;
mod workers;

use bevy::prelude::*;
use wasm_bindgen::prelude::*;

pub use self::workers::{Pending, Workers};
use super::clock::FrameBudget;
use super::waker::Waker;

pub fn plugin(waker: Waker) -> impl Plugin {
    move |app: &mut App| {
        let wake = waker.clone();
        host::on_wake(Closure::<dyn Fn()>::new(move || wake.wake()).into_js_value());
        app.init_resource::<Workers>()
            .init_resource::<storage::Storage>()
            .insert_resource(FrameBudget::USUAL)
            .insert_resource(waker.clone());
    }
}
