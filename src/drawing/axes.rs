//! The numbers of the rows and the columns.

use ecolor::Color32;
use emath::{Align2, Rect, Vec2, pos2, vec2};

use super::canvas::{Canvas, Font};
use super::placement::Placement;
use crate::grid::Size;

/// The room that they need to the left of a board and above it, at a size of text.
pub fn gutter(size: Size, text: f32) -> Vec2 {
    (Font::regular(text).measure(&size.height.saturating_sub(1).to_string()) + vec2(0.7, 0.3) * text).ceil()
}

/// They stand beside the board, or where that runs out of sight, beside what is seen of it, on strips of `paper`.
pub fn draw(canvas: &mut Canvas, at: &Placement, text: f32, paper: Color32) {
    let (font, ink, gutter) = (Font::regular(text), canvas.palette.quiet_ink, gutter(at.size, text));
    let (corner, [cols, rows]) = (at.corner.max(at.clip.min), at.visible_ranges());
    canvas.fill(Rect::from_min_max(at.clip.min - gutter, at.clip.right_top()), 0.0, paper);
    canvas.fill(Rect::from_min_max(at.clip.min - gutter, at.clip.left_bottom()), 0.0, paper);
    let room = font.measure(&at.size.width.to_string()) + Vec2::splat(0.5 * text);
    let every = |room: f32| [1, 2, 5, 10, 20, 50, 100, 200].into_iter().find(|&n| n as f32 * at.cell >= room);
    let middle = |index: usize, axis: usize| at.corner[axis] + (index as f32 + 0.5) * at.cell;
    for col in cols.filter(|&col| col % every(room.x).unwrap_or(500) == 0 && middle(col, 0) >= at.clip.left()) {
        canvas.text(pos2(middle(col, 0), corner.y - 0.15 * text), Align2::CENTER_BOTTOM, col.to_string(), font, ink);
    }
    for row in rows.filter(|&row| row % every(room.y).unwrap_or(500) == 0 && middle(row, 1) >= at.clip.top()) {
        canvas.text(pos2(corner.x - 0.4 * text, middle(row, 1)), Align2::RIGHT_CENTER, row.to_string(), font, ink);
    }
}
