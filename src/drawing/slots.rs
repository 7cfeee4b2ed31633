//! Where each action has its wedge and its number in a cell. A move's lies the way that it goes, and the actions that
//! are no moves share a strip along the foot.

use emath::{Align, Align2, Pos2, Rect, Vec2};

use super::placement::heading;
use crate::grid::Act;

/// The strip's share of a cell's height.
const STRIP: f32 = 0.2;

#[derive(Clone, Copy)]
pub struct Slots<'a> {
    acts: &'a [Act],
    pub has_diagonals: bool,
    in_strip: usize,
}

/// The place of an action's number.
pub struct Slot {
    /// What the number is anchored in.
    pub frame: Rect,
    pub anchor: Align2,
    pub width: f32,
}

impl<'a> Slots<'a> {
    pub fn new(acts: &'a [Act]) -> Self {
        let has_diagonals = acts.iter().any(|&act| is_diagonal(act));
        Self { acts, has_diagonals, in_strip: acts.iter().filter(|act| !act.is_move()).count() }
    }

    /// The side of the smallest cell that has room for every action's number.
    pub fn smallest_cell(self) -> f32 {
        match (self.has_diagonals, self.in_strip) {
            (false, 0) => 54.0,
            (true, 0) | (false, 1 | 2) => 60.0,
            (true, 1 | 2) => 66.0,
            _ => 84.0,
        }
    }

    /// The part of a cell that the moves share.
    pub fn of_moves(self, cell: Rect) -> Rect {
        if self.in_strip == 0 { cell } else { cell.with_max_y(cell.bottom() - STRIP * cell.height()) }
    }

    fn in_strip(self, cell: Rect, act: Act) -> Rect {
        let before = self.acts.iter().take_while(|&&other| other != act).filter(|other| !other.is_move()).count();
        let width = cell.width() / self.in_strip as f32;
        let left = cell.left() + width * before as f32;
        Rect::from_x_y_ranges(left..=left + width, self.of_moves(cell).bottom()..=cell.bottom())
    }

    /// The corners of an action's wedge, which is convex. A triangle repeats one.
    pub fn wedge(self, cell: Rect, act: Act) -> [Pos2; 4] {
        if !act.is_move() {
            let rect = self.in_strip(cell, act);
            return [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
        }
        let (moves, ahead) = (self.of_moves(cell), heading(act));
        let rim = |towards: Vec2| moves.center() + towards * moves.size() / 2.0;
        let half = if self.has_diagonals { 1.0 / 3.0 } else { 1.0 };
        let [from, to] = match is_diagonal(act) {
            true => [Vec2::new(ahead.x, ahead.y * half), Vec2::new(ahead.x * half, ahead.y)],
            false => [ahead + ahead.rot90() * half, ahead - ahead.rot90() * half],
        };
        [cell.center(), rim(from), rim(if is_diagonal(act) { ahead } else { from }), rim(to)]
    }

    /// The part of a cell whose corners the numbers leave free, for text of some size.
    pub fn for_signs(self, cell: Rect, size: f32) -> Rect {
        let moves = self.of_moves(cell);
        if self.has_diagonals { moves.shrink2(Vec2::new(0.0, 1.2 * size + 1.0)) } else { moves }
    }

    /// How far down and right of the centre a small mark keeps clear of the numbers, as a share of the cell.
    pub fn clear_of_numbers(self) -> f32 {
        if self.has_diagonals && self.in_strip > 0 { 0.11 } else { 0.2 }
    }

    /// The spot for a dot that belongs to an action, clear of its number.
    pub fn mark(self, cell: Rect, act: Act) -> Pos2 {
        let ahead = heading(act) * cell.width();
        match (act.is_move(), self.has_diagonals) {
            (false, _) => self.in_strip(cell, act).lerp_inside(Vec2::new(0.1, 0.0)),
            (true, false) => cell.center() + ahead * 0.27 + ahead.rot90() * 0.16,
            (true, true) => cell.center() + ahead * 0.21,
        }
    }

    pub fn number(self, cell: Rect, act: Act) -> Slot {
        if !act.is_move() {
            let frame = self.in_strip(cell, act);
            return Slot { frame, anchor: Align2::CENTER_CENTER, width: frame.width() * 0.9 };
        }
        let (down, right) = act.offset();
        let align = |offset: isize| [Align::Min, Align::Center, Align::Max][(offset + 1) as usize];
        let share = match (self.has_diagonals, right) {
            (true, _) if down != 0 => 0.28,
            (false, 0) => 0.6,
            _ => 0.34,
        };
        // The numbers at the sides are level with the cell's centre, whatever the strip takes.
        let frame = if down == 0 { cell } else { self.of_moves(cell) };
        Slot { frame, anchor: Align2([align(right), align(down)]), width: cell.width() * share }
    }
}

fn is_diagonal(act: Act) -> bool {
    let (down, right) = act.offset();
    down != 0 && right != 0
}
