//! The shapes that tell the lines of a figure apart without colour.

use std::f32::consts::TAU;

/// Regular polygons: the corners, the turn of the first from straight up, and a radius that evens out their areas.
const SHAPES: [(u8, f32, f32); 6] =
    [(16, 0.0, 0.85), (4, 0.125, 1.05), (3, 0.0, 1.2), (4, 0.0, 1.1), (3, 0.5, 1.2), (3, 0.25, 1.2)];

/// So many lines have a marker of their own.
pub const MARKERS: usize = 2 * SHAPES.len();

/// A line's marker.
pub struct Marker {
    /// Its corners around the origin, with y downwards.
    pub corners: Vec<[f32; 2]>,
    /// Whether it is filled with the line's colour, or hollow.
    pub is_filled: bool,
}

impl Marker {
    /// That of a line, at about this radius.
    pub fn of(line: usize, radius: f32) -> Self {
        let (corners, turn, size) = SHAPES[line % SHAPES.len()];
        let corner = |index: u8| {
            let (sin, cos) = (TAU * (turn + f32::from(index) / f32::from(corners))).sin_cos();
            [sin * size * radius, -cos * size * radius]
        };
        Self { corners: (0..corners).map(corner).collect(), is_filled: (line + line / SHAPES.len()).is_multiple_of(2) }
    }
}
