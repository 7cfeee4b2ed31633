//! Looks over the whole map, a few strips a frame: for the largest number, and when cells are tiny, to draw each as
//! one texel. So a frame costs the same on a million cells as on forty thousand.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::egui;

use super::cells::SMALLEST_DRAWN_CELL;
use super::contents::{Contents, Numbers};
use super::sprites::Placed;
use crate::game::view::Viewing;
use crate::grid::Size;
use crate::level::Role;
use crate::ui::scene::SceneParam;
use crate::ui::screen::Screen;
use crate::ui::{miniature, signs, theme};

const CELLS_IN_STRIP: usize = 20_000;
const STRIPS_A_FRAME: usize = 2;

#[derive(Resource, Default)]
pub(super) struct Overview {
    size: Size,
    strips: Vec<Entity>,
    next: usize,
    /// Whether cells were tiny at the last look, if the board was shown.
    was_tiny: Option<bool>,
    facts: usize,
}

/// Some whole rows of the map.
#[derive(Component)]
pub(super) struct Strip {
    rows: std::ops::Range<usize>,
    largest: f64,
}

fn is_tiny(screen: &Screen) -> Option<bool> {
    screen.viewport.area.map(|_| screen.viewport.cell < SMALLEST_DRAWN_CELL)
}

pub(super) fn fit_strips(mut overview: ResMut<Overview>, scene: SceneParam, mut commands: Commands) {
    let size = scene.into_scene().rules().size;
    if overview.size == size {
        return;
    }
    overview.strips.iter().for_each(|&strip| commands.entity(strip).despawn());
    let height = CELLS_IN_STRIP / size.width;
    let spawn = |first: usize| {
        let strip = Strip { rows: first..size.height.min(first + height), largest: 0.0 };
        commands.spawn((strip, Sprite::from_color(theme::for_bevy(theme::UNTRIED), Vec2::ONE), Visibility::Hidden)).id()
    };
    *overview = Overview { size, strips: (0..size.height).step_by(height).map(spawn).collect(), ..default() };
}

pub(super) fn refresh(
    mut overview: ResMut<Overview>,
    mut strips: Query<(&mut Strip, &mut Sprite)>,
    scene: SceneParam,
    viewing: Res<Viewing>,
    mut screen: ResMut<Screen>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let was_tiny = std::mem::replace(&mut overview.was_tiny, is_tiny(&screen));
    let Some(is_tiny) = overview.was_tiny else { return Ok(()) };
    let (have_changed, scene) = (scene.shown.have_changed(), scene.into_scene());
    let has_other_facts = std::mem::replace(&mut overview.facts, scene.facts()) != scene.facts();
    if have_changed || has_other_facts || viewing.is_changed() || was_tiny != Some(is_tiny) {
        // Twice round: the first finds the scale that the second paints with.
        screen.stale_strips = 2 * overview.strips.len();
    }
    let (contents, width) = (Contents::new(&scene, &screen), overview.size.width);
    for _ in 0..STRIPS_A_FRAME.min(overview.strips.len()).min(screen.stale_strips) {
        overview.next = (overview.next + 1) % overview.strips.len();
        let (mut strip, mut sprite) = strips.get_mut(overview.strips[overview.next])?;
        let mut texels = is_tiny.then(|| Vec::with_capacity(4 * CELLS_IN_STRIP));
        strip.largest = look_over(&contents, strip.rows.start * width..strip.rows.end * width, texels.as_mut());
        if let Some(texels) = texels {
            *sprite = Sprite::from_image(images.add(image(texels, width, strip.rows.len())));
        }
        (screen.stale_strips, screen.wants_frame) = (screen.stale_strips - 1, true);
    }
    screen.largest = strips.iter().map(|(strip, _)| strip.largest).fold(0.0, f64::max);
    if miniature::fit_side_by_side(contents.grid) && contents.world.is_some() {
        // Boards side by side share one scale.
        let largest_under =
            |facts| look_over(&Contents::with_facts(&scene, &screen, facts), 0..overview.size.cells(), None);
        screen.largest = (0..contents.grid.fact_sets()).map(largest_under).fold(0.0, f64::max);
    }
    Ok(())
}

/// Returns the largest number in some cells, and adds their colours to `texels` if there are any.
fn look_over(contents: &Contents, cells: std::ops::Range<usize>, mut texels: Option<&mut Vec<u8>>) -> f64 {
    let mut largest = 0.0;
    for place in cells {
        let numbers = contents.numbers(place);
        let values = match &numbers {
            Numbers::One(value) => std::slice::from_ref(value),
            Numbers::Each(values) if texels.is_some() => &[contents.gist(values)],
            Numbers::Each(values) => &values[..],
            _ => &[],
        };
        for size in values.iter().map(|value| value.abs()) {
            if size > largest && size.is_finite() {
                largest = size;
            }
        }
        if let Some(texels) = &mut texels {
            let colour = match matches!(numbers, Numbers::None).then(|| contents.scenery.tile(place)) {
                Some((_, Role::Goal)) => theme::GOAL,
                Some((_, Role::Trap)) => theme::TRAP,
                Some((tile, _)) if signs::is_coin(&tile) => signs::COIN,
                Some((tile, _)) if let Some(item) = contents.scenery.lock(&tile).or(tile.gives) => {
                    signs::colour_of(item)
                }
                _ => contents.fill(place, numbers),
            };
            texels.extend_from_slice(&colour.to_array());
        }
    }
    largest
}

pub(super) fn place(mut strips: Query<(&Strip, Placed)>, screen: Res<Screen>) {
    let (viewport, board) = (&screen.viewport, screen.viewport.board());
    for (strip, mut sprite) in &mut strips {
        let rows = [strip.rows.start, strip.rows.end].map(|row| board.top() + row as f32 * viewport.cell);
        let rect = egui::Rect::from_x_y_ranges(board.x_range(), rows[0]..=rows[1]);
        let (centre, size) = (viewport.to_camera(rect.center(), 0.0), viewport.to_camera_size(rect.size()));
        sprite.place((is_tiny(&screen) == Some(true)).then_some((centre, size)));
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
