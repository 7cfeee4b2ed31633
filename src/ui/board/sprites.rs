//! The large signs and the agent, as Bevy's sprites. Each texture is drawn for the size on screen, so it is sharp.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::egui::{self, Color32};

use crate::drawing::canvas::Canvas;
use crate::drawing::palette::Palette;
use crate::drawing::sprites::Sprite as Sign;
use crate::game::simulation::state::Agent;
use crate::picture::raster::Raster;
use crate::ui::scene::SceneParam;
use crate::ui::screen::Screen;

/// What a texture is of.
#[derive(Clone, Copy, PartialEq)]
struct Motif {
    sign: Sign,
    /// The side in points, and in pixels.
    side: f32,
    pixels: u32,
    is_dark: bool,
}

/// Those of the last frame.
#[derive(Resource, Default)]
pub(super) struct Textures(Vec<(Motif, Handle<Image>)>);

/// A sprite that stands on a tile.
#[derive(Component)]
#[require(Sprite)]
pub(super) struct TileSprite;

impl Motif {
    fn texture(self) -> Image {
        let mut canvas = Canvas::new(Palette::of(self.is_dark));
        self.sign.draw(&mut canvas, egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(self.side)));
        let mut raster = Raster::new((self.pixels, self.pixels), self.pixels as f32 / self.side, Color32::TRANSPARENT);
        canvas.shapes.iter().for_each(|shape| raster.draw(shape));
        let size = Extent3d { width: self.pixels, height: self.pixels, depth_or_array_layers: 1 };
        let format = TextureFormat::Rgba8UnormSrgb;
        Image::new(size, TextureDimension::D2, raster.into_rgba(), format, RenderAssetUsages::RENDER_WORLD)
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

pub(super) fn give_agent_a_sprite(mut commands: Commands, agent: Single<Entity, With<Agent>>) {
    commands.entity(*agent).insert((Sprite::default(), Visibility::Hidden));
}

pub(super) fn draw(
    scene: SceneParam,
    screen: Res<Screen>,
    mut tiles: Query<(Entity, Placed), With<TileSprite>>,
    mut agent: Single<Placed, (With<Agent>, Without<TileSprite>)>,
    mut textures: ResMut<Textures>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    let (contents, viewport) = (scene.into_scene().contents(screen.scale), &screen.viewport);
    let earlier = std::mem::take(&mut textures.0);
    let mut sprite_of = |sign: Sign, rect: egui::Rect| {
        let pixels = ((rect.width() * viewport.pixels_per_point).round() as u32).max(1);
        let side = pixels as f32 / viewport.pixels_per_point;
        let motif = Motif { sign, side, pixels, is_dark: contents.palette.is_dark };
        let among = |known: &[(Motif, Handle<Image>)]| known.iter().find(|it| it.0 == motif).map(|it| it.1.clone());
        let texture = among(&textures.0).unwrap_or_else(|| {
            let texture = among(&earlier).unwrap_or_else(|| images.add(motif.texture()));
            textures.0.push((motif, texture.clone()));
            texture
        });
        let depth = 1.0 + f32::from(sign.layer());
        (texture, viewport.to_camera(rect.center(), depth), viewport.to_camera_size(egui::Vec2::splat(side)))
    };
    let mut spare = tiles.iter_mut();
    for (place, sign) in viewport.area.map(|_| contents.sprites(viewport)).into_iter().flatten() {
        match (spare.next(), sprite_of(sign, viewport.inside(place))) {
            (Some((_, mut sprite)), shown) => sprite.show(shown),
            (None, (image, centre, size)) => {
                let sprite = Sprite { image, custom_size: Some(size), ..default() };
                commands.spawn((TileSprite, sprite, Transform::from_translation(centre)));
            }
        }
    }
    spare.for_each(|(entity, _)| commands.entity(entity).despawn());
    match screen.agent {
        Some(body) => agent.show(sprite_of(Sign::Agent, body)),
        None => agent.place(None),
    }
}
