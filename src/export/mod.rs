//! Results in forms that other programs read: CSV, JSON and pictures.

pub mod clip;
mod facts;
pub mod json;
mod pixels;
pub mod plot;
pub mod tables;

pub use pixels::png;
