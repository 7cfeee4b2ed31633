//! The visible cells, their wedges and the greedy path, as one mesh.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Pos2};

use crate::drawing::ground;
use crate::ui::scene::SceneParam;
use crate::ui::screen::Screen;
use crate::ui::theme;
use crate::ui::viewport::Viewport;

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
    let contents = scene.contents(screen.scale);
    if viewport.area.is_some() {
        if !viewport.is_tiny() {
            ground::cells(&contents, viewport, |corners, colour| triangles.fan(&corners, colour));
        }
        ground::paths(&contents, viewport, |corners, colour| triangles.fan(&corners, colour));
    }
    backdrop.0 = theme::for_bevy(contents.palette.backdrop);
    Ok(meshes.insert(mesh.id(), triangles.into_mesh())?)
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
        triangles.fan(&[Pos2::ZERO; 3], Color32::WHITE);
        triangles
    }

    fn fan(&mut self, corners: &[Pos2], colour: Color32) {
        let (first, linear) = (self.positions.len() as u32, egui::Rgba::from(colour).to_array());
        self.positions.extend(corners.iter().map(|&corner| self.viewport.to_camera(corner, 0.0).to_array()));
        self.colours.extend(corners.iter().map(|_| linear));
        self.indices.extend((2..corners.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
    }

    fn into_mesh(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
