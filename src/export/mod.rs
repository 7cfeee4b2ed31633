//! Results in forms that other programs read: CSV, JSON and pictures.

pub mod clip;
pub mod comparison;
pub mod findings;
pub mod json;
pub mod marker;
pub mod marks;
mod pixels;
pub mod plot;
pub mod tables;

pub use pixels::png;
