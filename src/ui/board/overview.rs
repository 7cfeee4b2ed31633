//! Looks over the whole map, a few strips a frame: for the largest number, and when cells are tiny, to draw each as
//! one texel. So a frame costs the same on a million cells as on forty thousand.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::egui;

use super::cells::SMALLEST_DRAWN_CELL;
use super::faces::{Faces, Numbers};
use crate::game::Mode;
use crate::grid::Size;
use crate::level::Role;
use crate::ui::scene::Scene;
use crate::ui::screen::{Screen, View};
use crate::ui::theme;

const CELLS_IN_STRIP: usize = 20_000;
const STRIPS_A_FRAME: usize = 2;

#[derive(Resource, Default)]
pub(super) struct Overview {
    size: Size,
    strips: Vec<Strip>,
    next: usize,
    shown: Option<Showing>,
}

struct Strip {
    rows: std::ops::Range<usize>,
    sprite: Entity,
    largest: f64,
}

/// All that the colours depend on.
#[derive(PartialEq)]
struct Showing {
    what: (Mode, View, (bool, u64)),
    run: (u64, u64),
    sweeps: Option<u64>,
    sources: (bool, Option<usize>),
    is_tiny: bool,
}

pub(super) fn draw(world: &mut World) {
    world.resource_scope(|world, mut overview: Mut<Overview>| {
        let (scene, screen) = (Scene::new(world), world.resource::<Screen>());
        let (size, is_shown) = (scene.rules().size, screen.viewport.area.is_some());
        let is_tiny = is_shown && screen.viewport.cell < SMALLEST_DRAWN_CELL;
        let faces = Faces::new(&scene, screen);
        let showing = Showing {
            what: (scene.mode, screen.view, scene.rules_version()),
            run: (scene.timeline.version, scene.progress.moment()),
            sweeps: scene.planning.planner.as_ref().map(|planner| planner.progress().sweeps),
            sources: (faces.is_ready(), faces.world.map(|world| std::ptr::from_ref(world).addr())),
            is_tiny,
        };
        if is_shown {
            overview.fit_strips(world, size);
            if overview.shown.as_ref() != Some(&showing) {
                // Twice round: the first finds the scale that the second paints with.
                world.resource_mut::<Screen>().scale.stale_strips = 2 * overview.strips.len();
            }
            overview.shown = Some(showing);
            overview.refresh(world, is_tiny);
        }
        overview.place(world, is_tiny);
    });
}

impl Overview {
    fn fit_strips(&mut self, world: &mut World, size: Size) {
        if std::mem::replace(&mut self.size, size) == size {
            return;
        }
        for strip in self.strips.drain(..) {
            world.despawn(strip.sprite);
        }
        let height = CELLS_IN_STRIP / size.width;
        for first in (0..size.height).step_by(height) {
            let sprite =
                world.spawn((Sprite::from_color(super::colour(theme::UNTRIED), Vec2::ONE), Visibility::Hidden)).id();
            self.strips.push(Strip { rows: first..size.height.min(first + height), sprite, largest: 0.0 });
        }
    }

    fn refresh(&mut self, world: &mut World, is_tiny: bool) {
        let count = STRIPS_A_FRAME.min(self.strips.len()).min(world.resource::<Screen>().scale.stale_strips);
        let due: Vec<usize> = (self.next..self.next + count).map(|index| index % self.strips.len()).collect();
        self.next += count;
        let mut pictures = Vec::new();
        let (scene, screen) = (Scene::new(world), world.resource::<Screen>());
        let faces = Faces::new(&scene, screen);
        for index in due {
            let strip = &mut self.strips[index];
            let mut texels = Vec::with_capacity(if is_tiny { 4 * CELLS_IN_STRIP } else { 0 });
            strip.largest = 0.0;
            for state in strip.rows.start * self.size.width..strip.rows.end * self.size.width {
                let numbers = faces.numbers(state);
                let values = match numbers {
                    Numbers::One(value) => [value; 4],
                    Numbers::Four(values) if is_tiny => [faces.gist(values); 4],
                    Numbers::Four(values) => values,
                    _ => [0.0; 4],
                };
                for size in values.map(f64::abs) {
                    if size > strip.largest && size.is_finite() {
                        strip.largest = size;
                    }
                }
                if is_tiny {
                    let role = if matches!(numbers, Numbers::None) { faces.tile(state).1 } else { Role::Floor };
                    let colour = match role {
                        Role::Goal => theme::GOAL,
                        Role::Trap => theme::TRAP,
                        _ => faces.fill(state, numbers),
                    };
                    texels.extend_from_slice(&colour.to_array());
                }
            }
            pictures.extend(is_tiny.then(|| (strip.sprite, image(texels, self.size.width, strip.rows.len()))));
        }
        for (entity, picture) in pictures {
            let handle = world.resource_mut::<Assets<Image>>().add(picture);
            world.entity_mut(entity).insert(Sprite::from_image(handle));
        }
        let mut screen = world.resource_mut::<Screen>();
        screen.scale.largest = self.strips.iter().map(|strip| strip.largest).fold(0.0, f64::max);
        screen.scale.stale_strips -= count;
        screen.wants_frame |= count > 0;
    }

    fn place(&self, world: &mut World, is_visible: bool) {
        for strip in &self.strips {
            let viewport = &world.resource::<Screen>().viewport;
            let board = viewport.board();
            let rows = [strip.rows.start, strip.rows.end].map(|row| board.top() + row as f32 * viewport.cell);
            let rect = egui::Rect::from_x_y_ranges(board.x_range(), rows[0]..=rows[1]);
            let (centre, size) = (viewport.to_camera(rect.center(), 0.0), viewport.to_camera_size(rect.size()));
            super::sprites::place(&mut world.entity_mut(strip.sprite), is_visible.then_some((centre, size)));
        }
    }
}

/// A picture that stays sharp when enlarged and is smoothed when shrunk.
fn image(rgba: Vec<u8>, width: usize, height: usize) -> Image {
    let size = Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 };
    let mut image =
        Image::new(size, TextureDimension::D2, rgba, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD);
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        min_filter: ImageFilterMode::Linear,
        ..ImageSamplerDescriptor::nearest()
    });
    image
}
