//! The key to a board. It lists only what is on it.

use ecolor::Color32;
use emath::{Align2, Rect, vec2};

use super::canvas::{Canvas, Font};
use super::contents::Contents;
use super::look::Look;
use super::palette::Hue;
use super::shown::Shown;
use super::signs;
use super::sprites::Sprite;
use crate::grid::{Act, Direction};
use crate::learn::{Estimand, Learner};
use crate::level::{Effect, Ground, Role, Slip, Tile};
use crate::words::{printable, significant};

const MOST_TILES: usize = 14;
/// On a larger map, a search for a cell that these facts never reach would slow each frame.
const MOST_CELLS_SEARCHED: usize = 2500;

#[derive(Clone, Copy)]
pub enum Symbol {
    Letter(char, Color32),
    Swatch(Color32),
    Path,
    Agent,
    Tile(Look),
    Stop(char),
    Passenger,
    Destination,
}

impl Symbol {
    pub fn draw(self, canvas: &mut Canvas, rect: Rect) {
        let (palette, inner) = (canvas.palette, rect.shrink(rect.width() / 12.0));
        match self {
            Self::Letter(letter, colour) => signs::letter(canvas, inner, letter, colour),
            Self::Swatch(colour) => {
                canvas.fill(inner, 2.0, colour);
                canvas.rim(inner, 2.0, (1.0, palette.line));
            }
            Self::Path => {
                let band = rect.shrink2(vec2(0.0, rect.height() * 0.3));
                canvas.fill(band, 0.0, palette.path);
                canvas.rim(band, 0.0, (1.0, palette.line));
            }
            Self::Agent => Sprite::Agent.draw(canvas, inner),
            Self::Tile(look) => look.draw(canvas, rect),
            Self::Stop(stop) => signs::stop(canvas, inner, stop),
            Self::Passenger => signs::passenger(canvas, inner),
            Self::Destination => signs::destination(canvas, inner),
        }
    }
}

/// Each symbol, and what it means.
pub fn entries(contents: &Contents) -> Vec<(Symbol, String)> {
    let (rules, palette, survey) = (contents.rules, contents.palette, contents.survey);
    let letter = |letter| Symbol::Letter(letter, palette.ink);
    let has_cells_out_of_reach = match rules.size.cells() {
        cells @ ..=MOST_CELLS_SEARCHED => (0..cells).any(|place| contents.is_out_of_reach(place)),
        _ => survey.has_cells_out_of_reach,
    };
    let arrows_mean = match (contents.learner.map(|learner| learner.about().estimates), contents.shown) {
        (_, Some(Shown::Exact(_) | Shown::Solved(_) | Shown::Plan(_))) => "best action",
        (_, Some(Shown::Submitted(_))) => "its action",
        (Some(Estimand::OwnPolicy), Some(Shown::Values(_) | Shown::OwnExact(_) | Shown::OwnError(_))) => {
            "as long as its chance"
        }
        (Some(Estimand::GivenPolicy), _) => "the given policy",
        _ => "best action",
    };
    let (stop, has_values) =
        (rules.passenger.as_ref().and_then(|it| it.stops.chars().next()), contents.shown.is_some());
    let has_act = |act| has_values && rules.actions.contains(&act);
    let others = [
        (stop.is_some(), Symbol::Stop(stop.unwrap_or_default()), "stop"),
        (stop.is_some(), Symbol::Passenger, "passenger"),
        (stop.is_some(), Symbol::Destination, "destination"),
        (!survey.starts_anywhere(), letter('S'), "start"),
        (survey.tiles.values().any(|(tile, _)| tile.effect == Some(Effect::Restart)), letter('↺'), "restart"),
        (
            contents.q.is_some() && (contents.is_learned() || contents.is_counts()),
            Symbol::Swatch(palette.untried),
            "untried",
        ),
        (has_cells_out_of_reach, letter('╱'), "out of reach"),
        (has_values, letter('→'), arrows_mean),
        (has_act(Act::Stay), letter('○'), "stay"),
        (has_act(Act::PickUp), letter('P'), "pick up"),
        (has_act(Act::DropOff), letter('D'), "drop off"),
        (contents.judges_arrows(), Symbol::Letter('×', palette.hue(Hue::Wrong)), "not optimal"),
        (has_values && !contents.origins().is_empty(), Symbol::Path, "greedy path"),
    ];
    let others = others.into_iter().filter(|entry| entry.0).map(|(_, symbol, meaning)| (symbol, meaning.into()));
    let agent = contents.agent.map(|_| (Symbol::Agent, "agent".into()));
    agent.into_iter().chain(tiles(contents).into_iter().take(MOST_TILES)).chain(others).collect()
}

fn tiles(contents: &Contents) -> Vec<(Symbol, String)> {
    let (plain, mut entries) = (Tile::default(), Vec::<(Symbol, String)>::new());
    let mut add = |is_there: bool, name: &str, tile: Tile, role: Role| {
        if is_there && entries.iter().all(|(_, other)| other != name) {
            entries.push((Symbol::Tile(Look::of(tile, role)), name.into()));
        }
    };
    for (wanted, name) in [(Role::Goal, "goal"), (Role::Trap, "trap")] {
        add(contents.survey.tiles.values().any(|&(_, role)| role == wanted), name, plain, wanted);
    }
    for (tile, _) in contents.survey.tiles.values() {
        let mut add = |is_there, name: &str, tile| add(is_there, name, tile, Role::Floor);
        add(contents.scenery.is_icy(tile), "ice", Tile { slip: Ground::Slippery(Slip::Sideways(1.0)), ..plain });
        let wind = Tile { wind: tile.wind, gusty: tile.gusty, ..plain };
        add(tile.wind.is_some(), if tile.gusty { "gusty wind" } else { "wind" }, wind);
        add(matches!(tile.effect, Some(Effect::Teleport(_))), "teleport", Tile { effect: tile.effect, ..plain });
        add(tile.fence != plain.fence, "fence", Tile { fence: plain.fence.with(Direction::Right, true), ..plain });
        let once = Tile { once: true, reward: tile.reward, ..plain };
        add(tile.is_used_up() && tile.gives.is_none(), if signs::is_coin(tile) { "coin" } else { "acts once" }, once);
        for (item, kind, tile) in [
            (tile.gives, "", Tile { gives: tile.gives, ..plain }),
            (tile.needs, "door for the ", Tile { needs: tile.needs, ..plain }),
        ] {
            item.into_iter().for_each(|item| add(true, &printable(&format!("{kind}{item}")), tile));
        }
    }
    entries
}

/// The width of the colour scale, in heights.
pub const SCALE_WIDTH: f32 = 9.5;

/// The tints, between the values at their two ends.
pub fn colour_scale(canvas: &mut Canvas, contents: &Contents, rect: Rect) {
    const BANDS: u8 = 20;
    let (palette, scale, is_counts) = (canvas.palette, contents.scale, contents.is_counts());
    let bar = rect.shrink2(vec2(rect.width() * 0.32, rect.height() * 0.15));
    for band in 0..BANDS {
        let [from, middle] = [0.0, 0.5].map(|part| (f32::from(band) + part) / f32::from(BANDS));
        let colour = palette.tint(palette.floor, if is_counts { middle } else { 2.0 * middle - 1.0 });
        canvas.fill(bar.with_min_x(bar.left() + bar.width() * from), 0.0, colour);
    }
    canvas.rim(bar, 0.0, (1.0, palette.line));
    let end = |value: f64| if value.abs() < 1e4 { significant(value, 3) } else { format!("{value:.0e}") };
    let [below, above] = if scale.is_exceeded { ["≤", "≥"] } else { ["", ""] };
    let low = if is_counts { "0".into() } else { format!("{below}{}", end(0.0 - scale.full)) };
    let high = format!("{above}{}", end(scale.full));
    let (font, gap) = (Font::regular((rect.height() * 0.67).round()), vec2(rect.height() / 4.0, 0.0));
    canvas.text(bar.left_center() - gap, Align2::RIGHT_CENTER, low, font, palette.ink);
    canvas.text(bar.right_center() + gap, Align2::LEFT_CENTER, high, font, palette.ink);
}
