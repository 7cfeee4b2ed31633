//! The text on the board: each cell's numbers, and what its tile does.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::contents::{Contents, Numbers};
use super::slots::Slot;
use crate::game::tabs::Tab;
use crate::game::view::View;
use crate::grid::Act;
use crate::learn::{Basis, Cause};
use crate::level::{Effect, Role, Tile};
use crate::mdp::{Action, ActionSet, State};
use crate::ui::context::Cx;
use crate::ui::theme::{self, Hue};
use crate::words::{label, number, printable};

pub(super) const SMALLEST_CELL_WITH_A_NUMBER: f32 = 34.0;

/// Numbers that the explanation of the step points at.
#[derive(Default)]
struct Spotlight {
    /// The state, the actions, and the colour of the term.
    terms: Vec<(State, ActionSet, Hue)>,
    /// The step's other updates.
    others: std::collections::HashSet<(State, usize)>,
    /// The place that paid, and what.
    reward: Option<(usize, f64)>,
}

impl Spotlight {
    fn new(contents: &Contents, cx: &Cx) -> Self {
        let scene = &cx.scene;
        if scene.tab != Tab::Learn || !contents.is_learned() || scene.demo.is_some() || scene.is_too_fast_to_read() {
            return Self::default();
        }
        let others = scene.journal.updates.iter().map(|update| (update.state, update.action.index())).collect();
        let paid = scene.last_move().map(|made| (contents.grid.place(made.outcome.landing), made.outcome.reward));
        let Some((_, update)) = scene.explained() else { return Self { reward: paid, ..Self::default() } };
        // A term from one of two tables is lit only where that table is on show.
        let shows =
            |table: usize| !matches!(update.cause, Cause::Table(_)) || cx.scene.viewing.view != View::Table(1 - table);
        let own = if let Cause::Table(table) = update.cause { table } else { 0 };
        let next = match update.next.basis {
            Basis::Best(state, actions) => Some((state, actions)),
            Basis::Action(state, action) => Some((state, ActionSet::only(action))),
            Basis::Expected(state) | Basis::Value(state) => Some((state, scene.world.all_actions())),
            Basis::Ended | Basis::Return | Basis::Model => None,
        };
        let mut terms =
            Vec::from_iter(shows(own).then_some((update.state, ActionSet::only(update.action), Hue::Value)));
        terms.extend(next.filter(|_| shows(1 - own)).map(|(state, actions)| (state, actions, Hue::Next)));
        let reward = if matches!(update.cause, Cause::Planning | Cause::Bonus(_) | Cause::Episode | Cause::Steps(_)) {
            None
        } else {
            paid
        };
        Self { terms, others, reward }
    }

    fn hue(&self, state: State, actions: ActionSet) -> Option<Hue> {
        self.terms.iter().find(|term| term.0 == state && !term.1.and(actions).is_empty()).map(|term| term.2)
    }
}

/// A value, shortened until it fits a width.
fn fitted(value: f64, is_count: bool, size: f32, width: f32) -> String {
    let fits = |text: &str| {
        let ems: f32 = text.bytes().map(|byte| if b".-".contains(&byte) { 0.33 } else { 0.6 }).sum();
        ems * size <= width && !(is_count && text.contains('.') && !text.contains('e'))
    };
    // What is left of a rounding error has a long exponent, which would run into the arrow.
    if value != 0.0 && value.abs() < 1e-9 && !fits(&format!("{value:.0e}0")) {
        "≈0".into()
    } else {
        label(value, fits)
    }
}

fn write(painter: &Painter, at: Pos2, anchor: Align2, text: String, font: FontId, colour: Color32) {
    painter.text(at, anchor, text, font, colour);
}

/// Text on a white plate with a coloured rim.
pub(super) fn plate(painter: &Painter, at: Pos2, anchor: Align2, text: String, size: f32, (hue, rim): (Hue, f32)) {
    let galley = painter.layout_no_wrap(text, theme::bold(size), hue.on_board());
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect(rect.expand2(vec2(1.5, 0.0)), 3.0, theme::CELL, Stroke::new(rim, hue.on_board()), StrokeKind::Outside);
    painter.galley(rect.min, galley, hue.on_board());
}

pub(super) fn paint(painter: &Painter, contents: &Contents, cx: &Cx) {
    let viewport = &cx.screen.viewport;
    if viewport.cell < SMALLEST_CELL_WITH_A_NUMBER {
        return;
    }
    let spotlight = Spotlight::new(contents, cx);
    let size = (viewport.cell * 0.125).clamp(10.0, 24.0).floor();
    let has_room_for_each = viewport.cell >= contents.slots.smallest_cell();
    for place in viewport.visible() {
        let (rect, numbers, state) = (viewport.rect(place), contents.numbers(place), contents.scenery.state(place));
        let is_lit = spotlight.terms.iter().any(|term| Some(term.0) == state);
        let one = |state: State, value: f64| {
            let size = (viewport.cell * 0.2).clamp(10.0, 28.0).floor();
            let room = if contents.scenery.stop(place).is_some() { 0.5 } else { 0.8 };
            let (at, text) = (
                rect.center_top() + vec2(0.0, viewport.cell * 0.21),
                fitted(value, contents.is_counts(), size, viewport.cell * room),
            );
            match spotlight.hue(state, cx.scene.world.all_actions()) {
                Some(hue) => plate(painter, at, Align2::CENTER_CENTER, text, size, (hue, 2.0)),
                None => write(painter, at, Align2::CENTER_CENTER, text, FontId::proportional(size), theme::INK),
            }
        };
        let each =
            |state: State, values: &[f64]| paint_each(painter, contents, &spotlight, (state, rect), values, size);
        // An untried cell shows its starting values while an update looks at them.
        let shown = state.filter(|_| is_lit && matches!(numbers, Numbers::Untried));
        match (state, shown.map_or(numbers, |state| contents.starting_numbers(state))) {
            (Some(state), Numbers::Each(values)) if has_room_for_each => each(state, &values),
            (Some(state), Numbers::Each(values)) => one(state, contents.gist(&values)),
            (Some(state), Numbers::One(value)) => one(state, value),
            _ => {}
        }
        let paid = spotlight.reward.filter(|paid| paid.0 == place).map(|paid| paid.1);
        let (is_bare, small) = (matches!(numbers, Numbers::None), (size - 1.0).max(10.0));
        let is_top_taken = matches!(numbers, Numbers::One(_)) || (!is_bare && !has_room_for_each);
        let room = if is_bare || is_top_taken { rect } else { contents.slots.for_signs(rect, small) };
        paint_signs(painter, contents, (place, room), is_top_taken, small);
        paint_reward(painter, (rect, room), (contents.scenery.tile(place).0.reward, paid), is_bare, small);
    }
}

fn paint_each(
    painter: &Painter,
    contents: &Contents,
    spotlight: &Spotlight,
    (state, rect): (State, Rect),
    values: &[f64],
    size: f32,
) {
    let (best, _) = contents.arrows(state);
    let moves = contents.slots.of_moves(rect);
    if moves != rect {
        painter.hline(rect.x_range(), moves.bottom(), (1.0, theme::UNTRIED));
    }
    for (index, &value) in values.iter().enumerate() {
        let action = Action::new(index);
        let act = contents.grid.act(action);
        let Slot { frame, anchor, width } = contents.slots.number(rect, act);
        // The numbers in the strip are told apart by their actions' signs.
        let (sign, size) = match act.is_move() {
            true => (String::new(), size),
            false => (format!("{}\u{2009}", act.arrow()), (size - 1.0).max(10.0)),
        };
        let width = width - if sign.is_empty() { 0.0 } else { 0.8 * size };
        let inner = frame.shrink(rect.width() * 0.02 + 2.0).translate(Vec2::splat(0.5));
        let (at, text) = (anchor.pos_in_rect(&inner), sign + &fitted(value, contents.is_counts(), size, width));
        // In a small cell a plate at the side moves out to the edge, to keep clear of the agent.
        let is_tight = matches!(act, Act::Left | Act::Right) && rect.width() < 90.0;
        let is_other = || spotlight.others.contains(&(state, index));
        match spotlight.hue(state, ActionSet::only(action)) {
            Some(hue) if is_tight => {
                plate(painter, anchor.pos_in_rect(&rect.shrink(2.0)), anchor, text, size, (hue, 1.5))
            }
            Some(hue) => plate(painter, at, anchor, text, size, (hue, 2.0)),
            None if is_other() => plate(painter, at, anchor, text, size, (Hue::Note, 1.0)),
            None if best.contains(action) => write(painter, at, anchor, text, theme::bold(size), theme::INK),
            None => write(painter, at, anchor, text, FontId::proportional(size), theme::FAINT_INK),
        }
    }
}

/// A reward with its sign.
pub(super) fn signed(reward: f64) -> String {
    if reward > 0.0 { format!("+{}", number(reward)) } else { number(reward) }
}

/// What a tile does, in signs that keep clear of the cell's numbers.
fn paint_signs(painter: &Painter, contents: &Contents, (place, rect): (usize, Rect), is_top_taken: bool, size: f32) {
    let (scenery, symbol) = (&contents.scenery, contents.rules.map[place]);
    let (tile @ Tile { effect, start, gusty, .. }, role) = scenery.tile(place);
    if scenery.lock(&tile).is_some() {
        return;
    }
    let is_linked = matches!(effect, Some(Effect::Teleport(_))) || contents.is_target(symbol);
    let is_named = contents.names_tiles && !".#SGX".contains(symbol) && scenery.stop(place).is_none();
    let letter = (is_linked || is_named).then(|| (printable(&symbol.to_string()), Hue::Value.on_board()));
    let wind = tile.wind.map(|wind| wind.push()).filter(|wind| wind.1 > 0).map(|(way, strength)| {
        format!("{}{strength}{}", ['⇑', '⇓', '⇐', '⇒'][way.index()], if gusty { "±1" } else { "" })
    });
    let ice = (scenery.is_icy(&tile) && role == Role::Floor).then(|| "❄".into());
    let signs = [
        (Align2::LEFT_BOTTOM, (start && !contents.starts_anywhere()).then(|| ("S".into(), theme::INK))),
        (Align2::LEFT_TOP, letter.or((effect == Some(Effect::Restart)).then(|| ("↺".into(), theme::INK)))),
        (Align2::RIGHT_TOP, wind.or(ice).map(|weather| (weather, Hue::Next.on_board()))),
    ];
    let mut room = rect.shrink2(vec2(4.0, 2.0));
    for (corner, (text, colour)) in signs.into_iter().filter_map(|(corner, sign)| Some((corner, sign?))) {
        let anchor = if is_top_taken { Align2::LEFT_BOTTOM } else { corner };
        let written = painter.text(anchor.pos_in_rect(&room), anchor, text, theme::bold(size), colour);
        if is_top_taken {
            room.min.x = written.right() + 2.0;
        }
    }
}

/// What a tile pays, or what the latest step was paid there: in the open on a cell with no numbers, else in a corner.
fn paint_reward(
    painter: &Painter,
    (rect, room): (Rect, Rect),
    (reward, paid): (Option<f64>, Option<f64>),
    is_bare: bool,
    size: f32,
) {
    let (anchor, size) =
        if is_bare { (Align2::CENTER_BOTTOM, (size * 1.25).floor()) } else { (Align2::RIGHT_BOTTOM, size) };
    let at = anchor.pos_in_rect(&room.shrink2(vec2(5.0, 3.0)));
    match (paid, reward) {
        (Some(paid), _) if is_bare => plate(painter, at, anchor, signed(paid), size, (Hue::Reward, 2.0)),
        // Astride the corner, where four cells have no number.
        (Some(paid), _) => {
            plate(
                painter,
                rect.right_bottom(),
                Align2::CENTER_CENTER,
                format!("r {}", number(paid)),
                size,
                (Hue::Reward, 2.0),
            );
        }
        (None, Some(reward)) => write(painter, at, anchor, signed(reward), theme::bold(size), theme::INK),
        (None, None) => {}
    }
}
