//! Where each cell is on the screen, in egui's points. A cell goes by its place: its index in the map.

use bevy_egui::egui::{self, Pos2, Rect, Vec2, pos2, vec2};

use crate::grid::{Act, Cell, Size};

const MARGIN: f32 = 12.0;
const LARGEST_FITTED_CELL: f32 = 190.0;
const LARGEST_CELL: f32 = 420.0;

#[derive(Default)]
pub struct Viewport {
    /// The space for the board, if it is shown.
    pub area: Option<Rect>,
    /// The side of a cell.
    pub cell: f32,
    pub pixels_per_point: f32,
    size: Size,
    corner: Pos2,
    /// Once the user has zoomed or panned: the side of a cell, and the place on the map that is in the middle.
    chosen: Option<(f32, Vec2)>,
    fitted: f32,
    window_centre: Pos2,
    text_zoom: f32,
}

/// The way that an action goes, in cells.
pub fn heading(act: impl Into<Act>) -> Vec2 {
    let (down, right) = act.into().offset();
    vec2(right as f32, down as f32)
}

impl Viewport {
    pub fn fit(&mut self) {
        self.chosen = None;
    }

    fn extent(&self) -> Vec2 {
        vec2(self.size.width as f32, self.size.height as f32)
    }

    pub fn place(&mut self, area: Rect, size: Size, ctx: &egui::Context) {
        if std::mem::replace(&mut self.size, size) != size {
            self.fit();
        }
        (self.area, self.window_centre) = (Some(area), ctx.viewport_rect().center());
        (self.pixels_per_point, self.text_zoom) = (ctx.pixels_per_point(), ctx.zoom_factor());
        self.fitted = ((area.size() - Vec2::splat(2.0 * MARGIN)).max(area.size() / 2.0) / self.extent())
            .min_elem()
            .min(LARGEST_FITTED_CELL);
        self.lay_out(area);
    }

    fn lay_out(&mut self, area: Rect) {
        let (side, middle) = self.chosen.unwrap_or((self.fitted, self.extent() / 2.0));
        // Whole pixels keep every line equally thin.
        let pixels = side * self.pixels_per_point;
        self.cell = if pixels >= 8.0 { pixels.floor() } else { pixels } / self.pixels_per_point;
        self.corner = ((area.center() - middle * self.cell) * self.pixels_per_point).round() / self.pixels_per_point;
    }

    /// Zooms about a point, then drags the board along.
    pub fn adjust(&mut self, factor: f32, about: Pos2, drag: Vec2) {
        let Some(area) = self.area else { return };
        let (side, middle) = self.chosen.unwrap_or((self.fitted, self.extent() / 2.0));
        let zoomed = (side * factor).clamp(self.fitted / 2.0, LARGEST_CELL);
        let offset = about - area.center();
        let middle = middle + offset / side - (offset + drag) / zoomed;
        self.chosen = Some((zoomed, middle.clamp(Vec2::ZERO, self.extent())));
        self.lay_out(area);
    }

    pub fn board(&self) -> Rect {
        Rect::from_min_size(self.corner, self.extent() * self.cell)
    }

    pub fn rect(&self, place: usize) -> Rect {
        let Cell { row, col } = self.size.cell(place);
        Rect::from_min_size(self.corner + vec2(col as f32, row as f32) * self.cell, Vec2::splat(self.cell))
    }

    pub fn centre(&self, place: usize) -> Pos2 {
        self.rect(place).center()
    }

    pub fn place_at(&self, point: Pos2) -> Option<usize> {
        let spot = (point - self.corner) / self.cell;
        self.size.place(Cell { row: spot.y as usize, col: spot.x as usize }).filter(|_| spot.min_elem() >= 0.0)
    }

    /// The places that can be seen.
    pub fn visible(&self) -> impl Iterator<Item = usize> + use<> {
        let area = self.area.unwrap_or(Rect::from_min_size(self.corner, Vec2::ZERO));
        let first = ((area.min - self.corner) / self.cell).floor().max(Vec2::ZERO);
        let end = ((area.max - self.corner) / self.cell).ceil().min(self.extent());
        let width = self.size.width;
        (first.y as usize..end.y as usize)
            .flat_map(move |row| (first.x as usize..end.x as usize).map(move |col| row * width + col))
    }

    /// The board with a little margin, in the window's pixels.
    pub fn picture_area(&self) -> Option<Rect> {
        Some(self.board().expand(MARGIN / 2.0).intersect(self.area?) * self.pixels_per_point).filter(Rect::is_positive)
    }

    /// A point in the camera's space: from the middle of the window, upwards.
    pub fn to_camera(&self, point: Pos2, depth: f32) -> bevy::math::Vec3 {
        let Pos2 { x, y } = pos2(point.x - self.window_centre.x, self.window_centre.y - point.y) * self.text_zoom;
        bevy::math::Vec3::new(x, y, depth)
    }

    pub fn to_camera_size(&self, size: Vec2) -> bevy::math::Vec2 {
        bevy::math::Vec2::new(size.x, size.y) * self.text_zoom
    }
}
