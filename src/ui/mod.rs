//! The window. It reads the game's resources and sends it commands, and keeps only what drawing needs.

mod board;
#[cfg(target_family = "wasm")]
pub mod browser;
mod context;
mod controls;
#[cfg(not(target_family = "wasm"))]
pub mod desktop;
pub mod egui_input;
pub mod keyboard;
mod keys;
mod layout;
mod paint;
mod panels;
pub mod picture;
mod plugins;
pub mod scene;
pub mod screen;
mod sleep;
mod subject;
mod survey;
pub mod theme;
mod viewport;
mod window;

pub use layout::show;
pub use plugins::headless_plugin;
