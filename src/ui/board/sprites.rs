//! The agent, the goals and the traps: a square, circles and triangles. Each is drawn afresh for each size,
//! so that it stays smooth.

use std::collections::HashMap;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::egui::{self, Pos2};

use super::cells::SMALLEST_DRAWN_CELL;
use super::faces::{Faces, Numbers};
use super::labels::SMALLEST_CELL_WITH_A_NUMBER;
use crate::game::Mode;
use crate::game::simulation::Agent;
use crate::level::Role;
use crate::ui::scene::Scene;
use crate::ui::screen::Screen;
use crate::ui::theme;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Square,
    Circle,
    Triangle,
}

/// Pictures by shape and side in pixels, and the sprites that stand on tiles.
#[derive(Resource, Default)]
pub(super) struct Shapes {
    pictures: HashMap<(Shape, u32), Handle<Image>>,
    pool: Vec<Entity>,
}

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

/// Shows a sprite at a place and size, or hides it. What has not changed is not touched, which spares the renderer.
pub(super) fn place(entity: &mut EntityWorldMut, at: Option<(Vec3, Vec2)>) {
    entity
        .get_mut::<Visibility>()
        .map(|mut it| it.set_if_neq(if at.is_some() { Visibility::Visible } else { Visibility::Hidden }));
    let Some((centre, size)) = at else { return };
    entity.get_mut::<Transform>().map(|mut transform| transform.set_if_neq(Transform::from_translation(centre)));
    entity
        .get_mut::<Sprite>()
        .map(|sprite| sprite.map_unchanged(|sprite| &mut sprite.custom_size).set_if_neq(Some(size)));
}

fn show(world: &mut World, entity: Entity, shape: Shape, centre: Pos2, side: f32) {
    let viewport = &world.resource::<Screen>().viewport;
    let pixels = ((side * viewport.pixels_per_point) as u32).clamp(4, 512).next_power_of_two();
    let depth = if shape == Shape::Square { 2.0 } else { 1.0 };
    let at = (viewport.to_camera(centre, depth), viewport.to_camera_size(egui::Vec2::splat(side)));
    let picture = world.resource_scope(|world, mut shapes: Mut<Shapes>| {
        shapes
            .pictures
            .entry((shape, pixels))
            .or_insert_with(|| world.resource_mut::<Assets<Image>>().add(shape.picture(pixels)))
            .clone()
    });
    let mut entity = world.entity_mut(entity);
    entity.get_mut::<Sprite>().map(|sprite| sprite.map_unchanged(|sprite| &mut sprite.image).set_if_neq(picture));
    place(&mut entity, Some(at));
}

pub(super) fn draw_tiles(world: &mut World) {
    let (scene, screen) = (Scene::new(world), world.resource::<Screen>());
    let (faces, viewport) = (Faces::new(&scene, screen), &screen.viewport);
    let sprite_of = |state| {
        let shape = match faces.tile(state).1 {
            Role::Goal => Shape::Circle,
            Role::Trap => Shape::Triangle,
            _ => return None,
        };
        // It makes room for the numbers of a tile that is stood on, or for its reward below.
        let (share, lift) = match faces.numbers(state) {
            _ if viewport.cell < SMALLEST_CELL_WITH_A_NUMBER => (0.8, 0.0),
            Numbers::None => (0.56, 0.07),
            _ => (0.3, 0.0),
        };
        Some((shape, viewport.centre(state) - egui::vec2(0.0, lift * viewport.cell), share * viewport.cell))
    };
    let is_drawn = viewport.area.is_some() && viewport.cell >= SMALLEST_DRAWN_CELL;
    let wanted: Vec<_> = is_drawn.then(|| viewport.visible()).into_iter().flatten().filter_map(sprite_of).collect();

    let mut pool = std::mem::take(&mut world.resource_mut::<Shapes>().pool);
    for spare in pool.drain(wanted.len().min(pool.len())..) {
        world.despawn(spare);
    }
    pool.resize_with(wanted.len(), || world.spawn(Sprite::default()).id());
    for (&entity, (shape, centre, side)) in pool.iter().zip(wanted) {
        show(world, entity, shape, centre, side);
    }
    world.resource_mut::<Shapes>().pool = pool;
}

pub(super) fn dress_agent(mut commands: Commands, agent: Single<Entity, With<Agent>>) {
    commands.entity(*agent).insert((Sprite::default(), Visibility::Hidden));
}

/// The step that the agent is gliding through, and when it began.
#[derive(Default)]
pub(super) struct Glide {
    step: (u64, u64),
    began: Option<std::time::Instant>,
}

pub(super) fn draw_agent(world: &mut World, mut glide: Local<Glide>) -> Result {
    let (scene, screen) = (Scene::new(world), world.resource::<Screen>());
    let viewport = &screen.viewport;
    let step = (scene.progress.moment(), scene.demo.0.as_ref().map_or(0, |episode| episode.steps));
    if glide.step != step {
        let is_next = step.0 + step.1 == glide.step.0 + glide.step.1 + 1 && !scene.is_a_blur();
        *glide = Glide { step, began: is_next.then(std::time::Instant::now) };
    }
    let seconds = match scene.playback.is_running() {
        true => (0.9 / scene.playback.steps_a_second() as f32).min(0.3),
        false => 0.12,
    };
    let elapsed = glide.began.map_or(f32::MAX, |began| began.elapsed().as_secs_f32() / seconds);
    // An episode's first step shows the agent on its start before it moves.
    let is_first = scene.journal.taken.is_some_and(|taken| taken.step == 1 && taken.episode > 1) && step.1 == 0;
    let share = if is_first { (elapsed - 0.4) / 0.6 } else { elapsed }.max(0.0);
    let gliding = scene.last_move().filter(|_| share < 1.0).map(|made| {
        let landing = scene.world.landing(made.state, made.outcome.moved);
        viewport.centre(made.state).lerp(viewport.centre(landing), share * share * (3.0 - 2.0 * share))
    });
    let is_shown = viewport.area.is_some() && scene.mode == Mode::Learn;
    let at = is_shown.then(|| {
        let side = if viewport.cell < SMALLEST_CELL_WITH_A_NUMBER {
            (viewport.cell * 0.7).max(9.0)
        } else {
            viewport.cell * 0.25
        };
        (gliding.unwrap_or(viewport.centre(scene.agent())), side)
    });

    world.resource_mut::<Screen>().wants_frame |= gliding.is_some();
    let agent = world.query_filtered::<Entity, With<Agent>>().single(world)?;
    match at {
        Some((centre, side)) => show(world, agent, Shape::Square, centre, side),
        None => place(&mut world.entity_mut(agent), None),
    }
    Ok(())
}
