//! The text on the board: each cell's numbers, and what its tile does.

use std::collections::HashSet;

use emath::{Align2, Pos2, Rect, Vec2, vec2};

use super::canvas::{Canvas, Font};
use super::contents::{Contents, Numbers};
use super::palette::Hue;
use super::placement::Placement;
use super::scale::DUST;
use super::slots::Slot;
use crate::grid::Act;
use crate::level::{Effect, Tile};
use crate::mdp::{Action, ActionSet, State};
use crate::words::{label, number, printable};

/// Numbers that the explanation of a step points at.
#[derive(Default)]
pub struct Spotlight {
    /// The state, the actions, and the colour of the term.
    pub terms: Vec<(State, ActionSet, Hue)>,
    /// The other values that the step changed.
    pub others: HashSet<(State, usize)>,
    /// The place that paid, and what.
    pub reward: Option<(usize, f64)>,
    /// Whether the update changed anything. If not, its terms are coloured and not boxed.
    pub is_change: bool,
}

impl Spotlight {
    /// The colour of some actions' numbers and the width of their box, if they are lit.
    fn on(&self, state: State, actions: ActionSet) -> Option<(Hue, f32)> {
        let term = self.terms.iter().find(|term| term.0 == state && !term.1.and(actions).is_empty());
        let is_other = || actions.iter().any(|action| self.others.contains(&(state, action.index())));
        term.map(|term| (term.2, self.rim())).or_else(|| is_other().then_some((Hue::Note, 1.0)))
    }

    fn rim(&self) -> f32 {
        if self.is_change { 2.0 } else { 0.0 }
    }
}

/// A value with at most so many digits, shortened until it fits a width in ems.
fn fitted(value: f64, digits: usize, width: f32) -> String {
    let is_whole = (value - value.round()).abs() < DUST;
    let fits = |text: &str| {
        let ems: f32 = text.bytes().map(|byte| if b".-".contains(&byte) { 0.35 } else { 0.62 }).sum();
        let has_decimals = text.contains('.') && !text.contains('e');
        ems <= width && !(has_decimals && (is_whole || text.matches(char::is_numeric).count() > digits))
    };
    if value != 0.0 && value.abs() < DUST { "≈0".into() } else { label(value, fits) }
}

/// Text on a plate of the floor's colour, with a rim of some width.
pub fn plate(canvas: &mut Canvas, at: Pos2, anchor: Align2, text: String, size: f32, (hue, rim): (Hue, f32)) {
    let (font, colour) = (Font::bold(size), canvas.palette.hue(hue));
    let rect = anchor.anchor_size(at, font.measure(&text)).expand2(vec2(1.5 + rim, rim));
    canvas.fill(rect, 4.0, canvas.palette.floor);
    if rim > 0.0 {
        canvas.rim(rect, 4.0, (rim, colour));
    }
    canvas.text(rect.center(), Align2::CENTER_CENTER, text, font, colour);
}

pub fn draw(canvas: &mut Canvas, contents: &Contents, at: &Placement, spotlight: &Spotlight) {
    if !at.has_room_for_numbers() {
        return;
    }
    let mut labels = Labels { canvas, contents, spotlight, size: (at.cell * 0.12).clamp(10.0, 30.0).floor() };
    let has_room_for_each = at.cell >= contents.slots.smallest_cell();
    for place in at.visible() {
        let (rect, numbers, state) = (at.rect(place), contents.numbers(place), contents.scenery.state(place));
        // An untried cell shows its starting values while an update looks at them.
        let is_lit =
            |&state: &State| matches!(numbers, Numbers::Untried) && spotlight.terms.iter().any(|it| it.0 == state);
        match (state, state.filter(is_lit).map_or(numbers, |state| contents.starting_numbers(state))) {
            (Some(state), Numbers::Each(values)) if has_room_for_each => labels.each(state, rect, &values),
            (Some(state), Numbers::Each(values)) => labels.one(state, rect, contents.gist(&values)),
            (Some(state), Numbers::One(value)) => labels.one(state, rect, value),
            _ => {}
        }
        let is_bare = matches!(numbers, Numbers::None);
        let is_top_taken = matches!(numbers, Numbers::One(_)) || (!is_bare && !has_room_for_each);
        let room = if is_bare || is_top_taken { rect } else { contents.slots.for_signs(rect, labels.size) };
        labels.signs(place, room, is_top_taken);
        labels.reward(place, (rect, room), is_bare);
    }
}

struct Labels<'a> {
    canvas: &'a mut Canvas,
    contents: &'a Contents<'a>,
    spotlight: &'a Spotlight,
    /// Of an action's number.
    size: f32,
}

impl Labels<'_> {
    fn one(&mut self, state: State, rect: Rect, value: f64) {
        let Self { canvas, contents, spotlight, .. } = self;
        let size = (rect.width() * 0.19).clamp(10.0, 44.0).floor();
        let room = if contents.scenery.stop(contents.grid.place(state)).is_some() { 0.42 } else { 0.7 };
        let (at, text) = (rect.lerp_inside([0.5, 0.18]), fitted(value, 4, rect.width() * room / size));
        match spotlight.on(state, ActionSet::all(contents.grid.rules().actions.len())) {
            Some(lit) => plate(canvas, at, Align2::CENTER_CENTER, text, size, lit),
            None => drop(canvas.text(at, Align2::CENTER_CENTER, text, Font::regular(size), canvas.palette.ink)),
        }
    }

    fn each(&mut self, state: State, rect: Rect, values: &[f64]) {
        let Self { canvas, contents, spotlight, size } = self;
        let (best, moves, palette) = (contents.arrows(state).0, contents.slots.of_moves(rect), canvas.palette);
        if moves != rect {
            canvas.line([moves.left_bottom(), moves.right_bottom()], (1.0, palette.untried));
        }
        for (index, &value) in values.iter().enumerate() {
            let action = Action::new(index);
            let act = contents.grid.act(action);
            let Slot { frame, anchor, width } = contents.slots.number(rect, act);
            // The numbers in the strip are told apart by their actions' signs.
            let (sign, size) = match act.is_move() {
                true => (String::new(), *size),
                false => (format!("{}\u{2009}", act.arrow()), (*size - 1.0).max(10.0)),
            };
            let width = width - if sign.is_empty() { 0.0 } else { 0.8 * size };
            let inner = frame.shrink(rect.width() * 0.02 + 2.0).translate(Vec2::splat(0.5));
            let (at, text) = (anchor.pos_in_rect(&inner), sign + &fitted(value, 3, width / size));
            let (font, ink) = match spotlight.on(state, ActionSet::only(action)) {
                // In a small cell a plate at the side moves out to the edge, to keep clear of the agent.
                Some((hue, rim)) if matches!(act, Act::Left | Act::Right) && rect.width() < 90.0 => {
                    plate(canvas, anchor.pos_in_rect(&rect.shrink(2.0)), anchor, text, size, (hue, rim.min(1.5)));
                    continue;
                }
                Some(lit) => {
                    plate(canvas, at, anchor, text, size, lit);
                    continue;
                }
                None if contents.is_untried(state, action) => (Font::regular((size - 2.0).max(9.0)), palette.quiet_ink),
                None if best.contains(action) && value.abs() >= DUST => (Font::bold(size), palette.ink),
                None => (Font::regular(size), palette.faint_ink),
            };
            canvas.text(at, anchor, text, font, ink);
        }
    }

    /// What a tile does, in signs that keep clear of the cell's numbers.
    fn signs(&mut self, place: usize, rect: Rect, is_top_taken: bool) {
        let Self { canvas, contents, size, .. } = self;
        let (scenery, symbol, ink) = (&contents.scenery, contents.rules.map[place], canvas.palette.ink);
        let tile @ Tile { effect, start, gusty, .. } = scenery.tile(place).0;
        if scenery.lock(&tile).is_some() {
            return;
        }
        let is_linked = matches!(effect, Some(Effect::Teleport(_))) || contents.survey.is_target(symbol);
        let is_named = contents.names_tiles && !".#SGX".contains(symbol) && scenery.stop(place).is_none();
        let letter = (is_linked || is_named).then(|| printable(&symbol.to_string()));
        let wind = tile.wind.map(|wind| wind.push()).filter(|wind| wind.1 > 0).map(|(way, strength)| {
            format!("{}{strength}{}", ['⇑', '⇓', '⇐', '⇒'][way.index()], if gusty { "±1" } else { "" })
        });
        let signs = [
            (Align2::LEFT_BOTTOM, (start && !contents.survey.starts_anywhere()).then(|| "S".into()), ink),
            (Align2::LEFT_TOP, letter.or((effect == Some(Effect::Restart)).then(|| "↺".into())), ink),
            // Three chevrons, or a goal in their place, do not tell the strength.
            (Align2::RIGHT_TOP, wind.filter(|_| !scenery.look(place).shows_its_wind()), canvas.palette.hue(Hue::Next)),
        ];
        let mut room = rect.shrink2(vec2(4.0, 2.0));
        for (corner, text, colour) in signs.into_iter().filter_map(|(corner, text, ink)| Some((corner, text?, ink))) {
            let anchor = if is_top_taken { Align2::LEFT_BOTTOM } else { corner };
            let written = canvas.text(anchor.pos_in_rect(&room), anchor, text, Font::bold(*size), colour);
            if is_top_taken {
                room.min.x = written.right() + 2.0;
            }
        }
    }

    /// What a tile pays, or what the latest step was paid there: in the open on a cell with no numbers, else in a corner.
    fn reward(&mut self, place: usize, (rect, room): (Rect, Rect), is_bare: bool) {
        let Self { canvas, contents, spotlight, size } = self;
        let (anchor, size) = match is_bare {
            true => (Align2::CENTER_BOTTOM, (rect.width() * 0.18).clamp(10.0, 44.0).floor()),
            false => (Align2::RIGHT_BOTTOM, *size),
        };
        let (at, lit) = (anchor.pos_in_rect(&room.shrink2(vec2(5.0, 3.0))), (Hue::Reward, spotlight.rim()));
        let signed = |reward: f64| format!("{}{}", if reward > 0.0 { "+" } else { "" }, number(reward));
        match (spotlight.reward.filter(|paid| paid.0 == place), contents.scenery.tile(place).0.reward) {
            (Some((_, paid)), _) if is_bare => plate(canvas, at, anchor, signed(paid), size, lit),
            // Between two rows of numbers.
            (Some((_, paid)), _) => {
                let at = contents.slots.of_moves(rect).lerp_inside([0.93, 0.72]);
                plate(canvas, at, Align2::RIGHT_CENTER, format!("r {}", number(paid)), (size - 1.0).max(10.0), lit)
            }
            (None, Some(reward)) => drop(canvas.text(at, anchor, signed(reward), Font::bold(size), canvas.palette.ink)),
            (None, None) => {}
        }
    }
}
