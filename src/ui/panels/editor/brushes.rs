//! The brushes, each with a picture of what it paints.

use bevy_egui::egui::{Align2, FontId, Rect, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use crate::drawing::look::Look;
use crate::drawing::placement::heading;
use crate::drawing::signs;
use crate::game::Command;
use crate::game::view::ViewCommand;
use crate::grid::{Act, Direction};
use crate::level::{Brush, Edit, Effect, Fence, Role, Rules, Terrain, Tile, WALL};
use crate::ui::context::Cx;
use crate::ui::paint::paint;
use crate::ui::theme;
use crate::words::printable;

/// A level may define thousands of characters; the file is the place to edit those.
pub(super) const MOST_TILES: usize = 60;
const BUTTON: Vec2 = vec2(51.0, 53.0);
const PICTURE: f32 = 32.0;

pub(super) fn name_of(symbol: char) -> String {
    Tile::NAMES.iter().find(|name| name.0 == symbol).map_or_else(|| format!("{symbol:?}"), |name| name.1.into())
}

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, edits: &mut Vec<Edit>) {
    let (rules, chosen) = (&cx.scene.draft.level().rules, cx.scene.viewing.brush);
    let common = common(rules, chosen);
    let painted: Vec<char> = common.iter().filter_map(|(_, brush)| Some(brush.tile(rules)?.0)).collect();
    let others = rules.tiles.keys().filter(|symbol| !painted.contains(symbol)).take(MOST_TILES).map(|&symbol| {
        let name = if rules.is_stop(symbol) { format!("Stop {symbol}") } else { name_of(symbol) };
        (printable(&name), Brush::Paint(symbol))
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for (name, brush) in common.into_iter().map(|(name, brush)| (name.into(), brush)).chain(others) {
            let is_chosen = match (brush, chosen) {
                (Brush::Teleport(_), Brush::Teleport(_)) => true,
                (_, Brush::Paint(symbol)) => brush == chosen || brush.tile(rules).is_some_and(|it| it.0 == symbol),
                _ => brush == chosen,
            };
            let (response, picture) = button(ui, &name, is_chosen);
            paint_picture(ui, picture, brush, cx);
            cx.on_click(response, Command::View(ViewCommand::Brush(brush)));
        }
        let (response, picture) = button(ui, "New tile", false);
        ui.painter().text(picture.center(), Align2::CENTER_CENTER, "+", theme::bold(22.0), ui.visuals().text_color());
        if response.on_hover_text("A tile of your own, with any properties").clicked() {
            let symbol = rules.unused_symbol("");
            edits.push(Edit::Define(symbol, Tile::default()));
            cx.send(Command::View(ViewCommand::Brush(Brush::Paint(symbol))));
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.weak(advice(chosen));
        if let Brush::Terrain(Terrain::Wind(chosen_way)) = chosen {
            for way in Direction::ALL {
                let choice = ui.selectable_label(way == chosen_way, format!("{} {way}", Act::from(way).arrow()));
                cx.on_click(choice, Command::View(ViewCommand::Brush(Brush::Terrain(Terrain::Wind(way)))));
            }
        }
    });
}

/// The brushes that every level has.
fn common(rules: &Rules, chosen: Brush) -> Vec<(&'static str, Brush)> {
    let way = match chosen {
        Brush::Terrain(Terrain::Wind(way)) => way,
        _ => rules.tiles.values().find_map(|tile| tile.wind).map_or(Direction::Up, |wind| wind.push().0),
    };
    let terrains = [
        ("Cliff", Terrain::Cliff),
        ("Ice", Terrain::Ice),
        ("Wind", Terrain::Wind(way)),
        ("Coin", Terrain::Coin),
        ("Key", Terrain::Key),
        ("Door", Terrain::Door),
    ];
    let built_in = Tile::NAMES.map(|(symbol, name)| (name, Brush::Paint(symbol)));
    let tools = [("Fence", Brush::Fence), ("Teleport", Brush::Teleport(None)), ("Move", Brush::Move)];
    built_in.into_iter().chain(terrains.map(|(name, it)| (name, Brush::Terrain(it)))).chain(tools).collect()
}

fn advice(brush: Brush) -> &'static str {
    match brush {
        Brush::Terrain(Terrain::Wind(_)) => "It blows",
        Brush::Paint(_) | Brush::Terrain(_) => "Click or drag to paint. The right button or two fingers pan.",
        Brush::Fence => "Click near a side of a cell. A second click removes the fence.",
        Brush::Teleport(None) => "Click the cell that the teleport is from.",
        Brush::Teleport(Some(_)) => "Now click where it leads, or the same cell to cancel.",
        Brush::Move => "Drag a tile to another cell.",
    }
}

/// A button with its name at the bottom. Also returns the place for its picture.
fn button(ui: &mut Ui, name: &str, is_chosen: bool) -> (Response, Rect) {
    let (rect, response) = ui.allocate_exact_size(BUTTON, Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, name));
    let (look, painter) = (ui.style().interact_selectable(&response, is_chosen), ui.painter());
    if is_chosen || response.hovered() || response.has_focus() {
        let outline = if is_chosen { ui.visuals().selection.stroke } else { look.bg_stroke };
        painter.rect(rect, 4.0, look.weak_bg_fill, outline, StrokeKind::Inside);
    }
    let bottom = rect.center_bottom() - vec2(0.0, 2.0);
    painter.text(bottom, Align2::CENTER_BOTTOM, name, FontId::proportional(12.0), look.text_color());
    (response, Rect::from_center_size(rect.center_top() + vec2(0.0, 4.0 + PICTURE / 2.0), Vec2::splat(PICTURE)))
}

fn paint_picture(ui: &Ui, rect: Rect, brush: Brush, cx: &Cx) {
    let (rules, plain, painter) = (&cx.scene.draft.level().rules, Tile::default(), ui.painter());
    let (tile, role) = match (brush, brush.tile(rules)) {
        (_, Some((symbol, tile))) => {
            // A role is known only for what is on the map, where an ending is held against the others.
            let on_map = cx.scene.survey.tiles.get(&symbol).map(|&(_, role)| role);
            (tile, on_map.unwrap_or_else(|| role_alone(&tile, rules)))
        }
        (Brush::Paint(WALL), _) => (plain, Role::Wall),
        (Brush::Fence, _) => (Tile { fence: Fence::default().with(Direction::Right, true), ..plain }, Role::Floor),
        (Brush::Teleport(_), _) => (Tile { effect: Some(Effect::Teleport('.')), ..plain }, Role::Floor),
        _ => {
            let ink = ui.visuals().text_color();
            for way in Direction::ALL {
                painter.arrow(rect.center(), heading(way) * PICTURE * 0.4, (1.5, ink));
            }
            return;
        }
    };
    paint(painter, |canvas| Look::of(tile, role).draw(canvas, rect));
    if let Brush::Paint(stop) = brush
        && rules.is_stop(stop)
    {
        paint(painter, |canvas| signs::stop(canvas, rect.shrink(PICTURE / 5.0), stop));
    }
}

fn role_alone(tile: &Tile, rules: &Rules) -> Role {
    let pay = tile.reward.unwrap_or(rules.step_reward);
    match tile.effect {
        Some(Effect::End | Effect::Restart) if pay < rules.step_reward => Role::Trap,
        Some(Effect::End) => Role::Goal,
        _ => Role::Floor,
    }
}
