//! The visible cells, their wedges and the greedy path, as one mesh.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Pos2};

use super::contents::{Contents, Numbers};
use crate::ui::scene::SceneParam;
use crate::ui::screen::Screen;
use crate::ui::theme;
use crate::ui::viewport::Viewport;

/// Below this, a cell is one texel of the overview.
pub(super) const SMALLEST_DRAWN_CELL: f32 = 12.0;
const SMALLEST_CELL_WITH_WEDGES: f32 = 24.0;

#[derive(Component)]
pub(super) struct Cells;

pub(super) fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let mesh = meshes.add(Triangles::new(&Viewport::default()).into_mesh());
    let material = MeshMaterial2d(materials.add(ColorMaterial::default()));
    commands.spawn((Cells, Mesh2d(mesh), material, Transform::from_xyz(0.0, 0.0, 0.5), NoFrustumCulling));
}

pub(super) fn draw(
    scene: SceneParam,
    screen: Res<Screen>,
    mesh: Single<&Mesh2d, With<Cells>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut backdrop: ResMut<ClearColor>,
) -> Result {
    let (scene, viewport) = (scene.into_scene(), &screen.viewport);
    let mut triangles = Triangles::new(viewport);
    if viewport.area.is_some() {
        let contents = Contents::new(&scene, &screen);
        if viewport.cell >= SMALLEST_DRAWN_CELL {
            add_cells(&mut triangles, &contents);
        }
        add_paths(&mut triangles, &contents);
    }
    backdrop.0 = theme::for_bevy(theme::backdrop(scene.preferences.dark));
    Ok(meshes.insert(mesh.id(), triangles.into_mesh())?)
}

fn add_cells(triangles: &mut Triangles, contents: &Contents) {
    let viewport = triangles.viewport;
    let line = egui::Vec2::splat(viewport.pixels_per_point.round().max(1.0) / viewport.pixels_per_point);
    // The cells stand a line apart on a sheet of the lines' colour.
    triangles.rect(
        viewport.board().with_max_x(viewport.board().right() + line.x).with_max_y(viewport.board().bottom() + line.y),
        theme::LINE,
    );
    for place in viewport.visible() {
        let rect = egui::Rect::from_min_max(viewport.rect(place).min + line, viewport.rect(place).max);
        match contents.numbers(place) {
            Numbers::Each(values) if viewport.cell >= SMALLEST_CELL_WITH_WEDGES => {
                if !contents.slots.fill_cell() {
                    triangles.rect(rect, theme::CELL);
                }
                for (&act, &value) in contents.grid.rules().actions.iter().zip(values.iter()) {
                    triangles.fan(&contents.slots.wedge(rect, act), contents.tint(value));
                }
            }
            numbers => triangles.rect(rect, contents.fill(place, numbers)),
        }
    }
}

fn add_paths(triangles: &mut Triangles, contents: &Contents) {
    let (viewport, Some(world)) = (triangles.viewport, contents.world) else { return };
    let centre = |state| viewport.centre(contents.grid.place(state));
    for (state, action) in contents.paths().into_iter().flatten() {
        // As wide as a line of text, so that it highlights numbers and does not strike them out. The part that is
        // walked with other facts follows other arrows than those on show, and is thin.
        let share = if contents.scenery.place(state).is_some() { 0.085 } else { 0.022 };
        let half_width = (viewport.cell * share).max(1.0);
        let (from, to) = (centre(state), centre(world.row(state).intended(action).landing()));
        if from == to || !viewport.area.is_some_and(|area| area.intersects(egui::Rect::from_two_pos(from, to))) {
            continue;
        }
        let along = (to - from).normalized() * half_width;
        let (from, to) = (from - along, to + along);
        triangles
            .fan(&[from + along.rot90(), to + along.rot90(), to - along.rot90(), from - along.rot90()], theme::PATH);
    }
}

struct Triangles<'a> {
    viewport: &'a Viewport,
    positions: Vec<[f32; 3]>,
    colours: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl<'a> Triangles<'a> {
    fn new(viewport: &'a Viewport) -> Self {
        let mut triangles = Self { viewport, positions: Vec::new(), colours: Vec::new(), indices: Vec::new() };
        // Bevy cannot hold a mesh with nothing in it.
        triangles.fan(&[Pos2::ZERO; 3], theme::CELL);
        triangles
    }

    fn fan(&mut self, corners: &[Pos2], colour: Color32) {
        let (first, linear) = (self.positions.len() as u32, egui::Rgba::from(colour).to_array());
        self.positions.extend(corners.iter().map(|&corner| self.viewport.to_camera(corner, 0.0).to_array()));
        self.colours.extend(corners.iter().map(|_| linear));
        self.indices.extend((2..corners.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
    }

    fn rect(&mut self, rect: egui::Rect, colour: Color32) {
        self.fan(&[rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()], colour);
    }

    fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
