//! Where the board is on the screen, in egui's points, as the user zooms and pans.

use bevy::prelude::Deref;
use bevy_egui::egui::{self, Pos2, Rect, Vec2, pos2};

use crate::drawing::axes;
use crate::drawing::placement::{Placement, extent};
use crate::grid::Size;

/// The size of the rows' and the columns' numbers.
pub const AXIS_TEXT: f32 = 12.0;
const MARGIN: f32 = 4.0;
const LARGEST_FITTED_CELL: f32 = 280.0;
const LARGEST_CELL: f32 = 420.0;

#[derive(Default, Deref)]
pub struct Viewport {
    #[deref]
    placement: Placement,
    /// The space for the cells, if the board is shown.
    pub area: Option<Rect>,
    pub pixels_per_point: f32,
    /// Once the user has zoomed or panned: the side of a cell, and the place on the map that is in the middle.
    chosen: Option<(f32, Vec2)>,
    fitted: f32,
    window_centre: Pos2,
    text_zoom: f32,
}

impl Viewport {
    pub fn fit(&mut self) {
        self.chosen = None;
    }

    fn extent(&self) -> Vec2 {
        extent(self.size)
    }

    pub fn place(&mut self, area: Rect, size: Size, ctx: &egui::Context) {
        if std::mem::replace(&mut self.placement.size, size) != size {
            self.fit();
        }
        let area = Rect::from_min_max(area.min + axes::gutter(size, AXIS_TEXT), area.max - Vec2::splat(MARGIN));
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
        let cell = if pixels >= 8.0 { pixels.floor() } else { pixels } / self.pixels_per_point;
        let corner = ((area.center() - middle * cell) * self.pixels_per_point).round() / self.pixels_per_point;
        let line = self.pixels_per_point.round().max(1.0) / self.pixels_per_point;
        self.placement = Placement { size: self.size, corner, cell, clip: area, line };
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

    /// A point in the camera's space: from the middle of the window, upwards.
    pub fn to_camera(&self, point: Pos2, depth: f32) -> bevy::math::Vec3 {
        let Pos2 { x, y } = pos2(point.x - self.window_centre.x, self.window_centre.y - point.y) * self.text_zoom;
        bevy::math::Vec3::new(x, y, depth)
    }

    pub fn to_camera_size(&self, size: Vec2) -> bevy::math::Vec2 {
        bevy::math::Vec2::new(size.x, size.y) * self.text_zoom
    }
}
