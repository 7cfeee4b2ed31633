//! Looks over the whole map, a few strips a frame: for the scale of the tints, and when cells are tiny, to draw each as
//! one texel. So a frame costs the same on a million cells as on forty thousand.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_egui::egui;

use super::sprites::Placed;
use crate::drawing::scale::Magnitudes;
use crate::drawing::{ground, miniature};
use crate::game::preferences::Preferences;
use crate::game::view::Viewing;
use crate::grid::Size;
use crate::ui::scene::SceneParam;
use crate::ui::screen::Screen;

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
    magnitudes: Magnitudes,
}

fn is_tiny(screen: &Screen) -> Option<bool> {
    screen.viewport.area.map(|_| screen.viewport.is_tiny())
}

pub(super) fn fit_strips(mut overview: ResMut<Overview>, scene: SceneParam, mut commands: Commands) {
    let size = scene.into_scene().rules().size;
    if overview.size == size {
        return;
    }
    overview.strips.iter().for_each(|&strip| commands.entity(strip).despawn());
    let height = CELLS_IN_STRIP / size.width;
    let spawn = |first: usize| {
        let strip = Strip { rows: first..size.height.min(first + height), magnitudes: default() };
        commands.spawn((strip, Sprite::from_color(Color::NONE, Vec2::ONE), Visibility::Hidden)).id()
    };
    *overview = Overview { size, strips: (0..size.height).step_by(height).map(spawn).collect(), ..default() };
}

pub(super) fn refresh(
    mut overview: ResMut<Overview>,
    mut strips: Query<(&mut Strip, &mut Sprite)>,
    scene: SceneParam,
    viewing: Res<Viewing>,
    preferences: Res<Preferences>,
    mut screen: ResMut<Screen>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let was_tiny = std::mem::replace(&mut overview.was_tiny, is_tiny(&screen));
    let Some(is_tiny) = overview.was_tiny else { return Ok(()) };
    let (have_changed, scene) = (scene.shown.have_changed(), scene.into_scene());
    let has_other_facts = std::mem::replace(&mut overview.facts, scene.facts()) != scene.facts();
    if have_changed || has_other_facts || viewing.is_changed() || preferences.is_changed() || was_tiny != Some(is_tiny)
    {
        // Twice round: the first finds the scale that the second paints with.
        screen.stale_strips = 2 * overview.strips.len();
    }
    let (contents, width) = (scene.contents(screen.scale), overview.size.width);
    if screen.stale_strips == 0 {
        return Ok(());
    }
    for _ in 0..STRIPS_A_FRAME.min(overview.strips.len()).min(screen.stale_strips) {
        overview.next = (overview.next + 1) % overview.strips.len();
        let (mut strip, mut sprite) = strips.get_mut(overview.strips[overview.next])?;
        let mut texels = Vec::new();
        strip.magnitudes = contents.magnitudes(strip.rows.start * width..strip.rows.end * width, |place, numbers| {
            if is_tiny {
                texels.extend_from_slice(&ground::texel(&contents, place, numbers).to_array());
            }
        });
        if is_tiny {
            *sprite = Sprite::from_image(images.add(image(texels, width, strip.rows.len())));
        }
        (screen.stale_strips, screen.wants_frame) = (screen.stale_strips - 1, true);
    }
    screen.scale = match miniature::fit_side_by_side(contents.grid) && contents.world.is_some() {
        true => contents.scale_of(0..contents.grid.fact_sets()),
        false => strips.iter().fold(Magnitudes::default(), |all, (strip, _)| all.merged(&strip.magnitudes)).scale(),
    };
    Ok(())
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
