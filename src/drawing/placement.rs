//! Where each cell of a map is drawn. A cell goes by its place: its index in the map.

use emath::{Pos2, Rect, Vec2, vec2};

use crate::grid::{Act, Cell, Size};

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub size: Size,
    pub corner: Pos2,
    /// The side of a cell.
    pub cell: f32,
    /// What can be seen.
    pub clip: Rect,
    /// The width of the lines between cells.
    pub line: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self { size: Size::default(), corner: Pos2::ZERO, cell: 1.0, clip: Rect::ZERO, line: 1.0 }
    }
}

/// The way that an action goes, in cells.
pub fn heading(act: impl Into<Act>) -> Vec2 {
    let (down, right) = act.into().offset();
    vec2(right as f32, down as f32)
}

/// A map's width and height, in cells.
pub fn extent(size: Size) -> Vec2 {
    vec2(size.width as f32, size.height as f32)
}

impl Placement {
    /// A map that is seen whole.
    pub fn whole(size: Size, corner: Pos2, cell: f32) -> Self {
        Self { size, corner, cell, clip: Rect::from_min_size(corner, extent(size) * cell), line: 1.0 }
    }

    /// Whether cells are too small for more than one colour each.
    pub fn is_tiny(&self) -> bool {
        self.cell < 12.0
    }

    pub fn has_room_for_arrows(&self) -> bool {
        self.cell >= 16.0
    }

    pub fn has_room_for_numbers(&self) -> bool {
        self.cell >= 34.0
    }

    pub fn board(&self) -> Rect {
        Rect::from_min_size(self.corner, extent(self.size) * self.cell)
    }

    pub fn rect(&self, place: usize) -> Rect {
        let Cell { row, col } = self.size.cell(place);
        Rect::from_min_size(self.corner + vec2(col as f32, row as f32) * self.cell, Vec2::splat(self.cell))
    }

    /// A cell without the lines above it and to its left.
    pub fn inside(&self, place: usize) -> Rect {
        let rect = self.rect(place);
        Rect::from_min_max(rect.min + Vec2::splat(self.line), rect.max)
    }

    pub fn centre(&self, place: usize) -> Pos2 {
        self.rect(place).center()
    }

    pub fn place_at(&self, point: Pos2) -> Option<usize> {
        let spot = (point - self.corner) / self.cell;
        self.size.place(Cell { row: spot.y as usize, col: spot.x as usize }).filter(|_| spot.min_elem() >= 0.0)
    }

    /// The columns and the rows that can be seen.
    pub fn visible_ranges(&self) -> [std::ops::Range<usize>; 2] {
        let first = ((self.clip.min - self.corner) / self.cell).floor().max(Vec2::ZERO);
        let end = ((self.clip.max - self.corner) / self.cell).ceil().min(extent(self.size));
        [0, 1].map(|axis| first[axis] as usize..end[axis] as usize)
    }

    /// The places that can be seen.
    pub fn visible(&self) -> impl Iterator<Item = usize> + use<> {
        let ([cols, rows], width) = (self.visible_ranges(), self.size.width);
        rows.flat_map(move |row| cols.clone().map(move |col| row * width + col))
    }
}
