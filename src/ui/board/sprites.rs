//! The agent, the goals and the traps: a square, circles and triangles. Each is drawn afresh for each size,
//! so that it stays smooth.

use std::collections::HashMap;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::egui::{self, Pos2};

use super::cells::SMALLEST_DRAWN_CELL;
use super::contents::{Contents, Numbers};
use super::labels::SMALLEST_CELL_WITH_A_NUMBER;
use crate::game::simulation::state::Agent;
use crate::level::Role;
use crate::ui::scene::SceneParam;
use crate::ui::screen::Screen;
use crate::ui::theme;
use crate::ui::viewport::Viewport;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Square,
    Circle,
    Triangle,
}

/// By shape, and by side in pixels.
#[derive(Resource, Default)]
pub(super) struct Pictures(HashMap<(Shape, u32), Handle<Image>>);

/// A sprite that stands on a goal or a trap.
#[derive(Component)]
#[require(Sprite)]
pub(super) struct TileSprite;

impl Shape {
    /// How far a point is outside the shape, which fills the square from -1 to 1.
    fn distance(self, point: Vec2) -> f32 {
        match self {
            Self::Square => (point.abs() - 0.7).max(Vec2::ZERO).length() - 0.24,
            Self::Circle => point.length() - 0.94,
            Self::Triangle => (point.y - 0.8).max(point.x.abs() * 0.866 - (point.y + 0.86) * 0.5),
        }
    }

    fn picture(self, side: u32) -> Image {
        let texel = |index: u32| {
            let point = (UVec2::new(index % side, index / side).as_vec2() + 0.5) / side as f32 * 2.0 - 1.0;
            let coverage = |inset: f32| (0.5 - (self.distance(point) + inset) * side as f32 / 2.0).clamp(0.0, 1.0);
            let colour = match self {
                Self::Square => theme::INK.lerp_to_gamma(theme::AGENT, coverage(0.14)),
                Self::Circle => theme::GOAL,
                Self::Triangle => theme::TRAP,
            };
            [colour.r(), colour.g(), colour.b(), (255.0 * coverage(0.0)) as u8]
        };
        let size = Extent3d { width: side, height: side, depth_or_array_layers: 1 };
        let rgba = (0..side * side).flat_map(texel).collect();
        Image::new(size, TextureDimension::D2, rgba, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD)
    }
}

/// The parts of a sprite that move.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Placed {
    sprite: &'static mut Sprite,
    transform: &'static mut Transform,
    visibility: &'static mut Visibility,
}

impl PlacedItem<'_, '_> {
    /// Shows it at a place and size, or hides it. What has not changed is not touched, which spares the renderer.
    pub(super) fn place(&mut self, at: Option<(Vec3, Vec2)>) {
        self.visibility.set_if_neq(if at.is_some() { Visibility::Visible } else { Visibility::Hidden });
        let Some((centre, size)) = at else { return };
        self.transform.set_if_neq(Transform::from_translation(centre));
        self.sprite.reborrow().map_unchanged(|sprite| &mut sprite.custom_size).set_if_neq(Some(size));
    }

    fn show(&mut self, (picture, centre, size): (Handle<Image>, Vec3, Vec2)) {
        self.sprite.reborrow().map_unchanged(|sprite| &mut sprite.image).set_if_neq(picture);
        self.place(Some((centre, size)));
    }
}

#[derive(SystemParam)]
pub(super) struct Shapes<'w> {
    pictures: ResMut<'w, Pictures>,
    images: ResMut<'w, Assets<Image>>,
}

impl Shapes<'_> {
    /// The picture of a shape, and its place and size for the camera.
    fn at(&mut self, viewport: &Viewport, shape: Shape, centre: Pos2, side: f32) -> (Handle<Image>, Vec3, Vec2) {
        let pixels = ((side * viewport.pixels_per_point) as u32).clamp(4, 512).next_power_of_two();
        let picture = self.pictures.0.entry((shape, pixels)).or_insert_with(|| self.images.add(shape.picture(pixels)));
        let depth = if shape == Shape::Square { 2.0 } else { 1.0 };
        (picture.clone(), viewport.to_camera(centre, depth), viewport.to_camera_size(egui::Vec2::splat(side)))
    }
}

pub(super) fn draw_tiles(
    scene: SceneParam,
    screen: Res<Screen>,
    mut sprites: Query<(Entity, Placed), With<TileSprite>>,
    mut shapes: Shapes,
    mut commands: Commands,
) {
    let (contents, viewport) = (Contents::new(&scene.into_scene(), &screen), &screen.viewport);
    let sprite_of = |place| {
        let shape = match contents.scenery.tile(place).1 {
            Role::Goal => Shape::Circle,
            Role::Trap => Shape::Triangle,
            _ => return None,
        };
        // It makes room for the numbers of a tile that is stood on, or for its reward below.
        let (share, lift) = match contents.numbers(place) {
            _ if viewport.cell < SMALLEST_CELL_WITH_A_NUMBER => (0.8, 0.0),
            Numbers::None => (0.56, 0.07),
            _ => (0.3, 0.0),
        };
        Some((shape, viewport.centre(place) - egui::vec2(0.0, lift * viewport.cell), share * viewport.cell))
    };
    let is_drawn = viewport.area.is_some() && viewport.cell >= SMALLEST_DRAWN_CELL;
    let mut spare = sprites.iter_mut();
    for (shape, centre, side) in is_drawn.then(|| viewport.visible()).into_iter().flatten().filter_map(sprite_of) {
        match (spare.next(), shapes.at(viewport, shape, centre, side)) {
            (Some((_, mut sprite)), shown) => sprite.show(shown),
            (None, (image, centre, size)) => {
                commands.spawn((
                    TileSprite,
                    Sprite { image, custom_size: Some(size), ..default() },
                    Transform::from_translation(centre),
                ));
            }
        }
    }
    spare.for_each(|(entity, _)| commands.entity(entity).despawn());
}

pub(super) fn give_agent_a_sprite(mut commands: Commands, agent: Single<Entity, With<Agent>>) {
    commands.entity(*agent).insert((Sprite::default(), Visibility::Hidden));
}

pub(super) fn draw_agent(screen: Res<Screen>, mut agent: Single<Placed, With<Agent>>, mut shapes: Shapes) {
    match screen.agent {
        Some(body) => agent.show(shapes.at(&screen.viewport, Shape::Square, body.center(), body.width())),
        None => agent.place(None),
    }
}
