//! Where a level has few sets of facts, a small board for each. A click puts one on the large board.

use bevy_egui::egui::text::{LayoutJob, TextWrapping};
use bevy_egui::egui::{FontId, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use crate::drawing::miniature;
use crate::drawing::placement::{Placement, extent};
use crate::drawing::sprites::Sprite;
use crate::game::Command;
use crate::game::view::ViewCommand;
use crate::layout::{Facts, Grid};
use crate::ui::context::Cx;
use crate::ui::paint::paint;
use crate::ui::theme::{self, Hue};
use crate::words::printable;

const LARGEST_CELL: f32 = 22.0;
/// What each board needs beside its cells: a gap all round, and a caption.
const TRIM: Vec2 = vec2(10.0, 25.0);

/// Some boards in rows.
#[derive(Clone, Copy)]
struct Arrangement {
    columns: usize,
    /// The side of a cell.
    side: f32,
    /// Of one board with its trim, and of them all.
    each: Vec2,
    all: Vec2,
}

impl Arrangement {
    /// The one with the largest cells that fits.
    fn within(room: Vec2, boards: usize, map: Vec2) -> Self {
        let with_columns = |columns: usize| {
            let counts = vec2(columns as f32, boards.div_ceil(columns) as f32);
            let side = ((room / counts - TRIM) / map).min_elem().clamp(1.0, LARGEST_CELL).floor();
            let each = map * side + TRIM;
            Self { columns, side, each, all: each * counts }
        };
        let fill = |it: &Self| (it.all / room).min_elem();
        let is_better = |a: &Self, b: &Self| a.side.total_cmp(&b.side).then(fill(b).total_cmp(&fill(a)));
        (1..=boards).map(with_columns).max_by(is_better).unwrap_or(with_columns(1))
    }
}

/// Draws them beside the large board or above it, whichever leaves it larger, and returns what is left of the area.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx, area: Rect) -> Rect {
    let Some(grid) = cx.scene.board_world().map(|world| world.grid()).filter(|grid| miniature::fit_side_by_side(grid))
    else {
        return area;
    };
    let (boards, map) = (grid.fact_sets(), extent(grid.size()));
    let [beside, above] =
        [vec2(0.4, 1.0), vec2(1.0, 0.26)].map(|share| Arrangement::within(area.size() * share, boards, map));
    let (left, below) = (area.with_max_x(area.right() - beside.all.x - 6.0), area.with_min_y(area.top() + above.all.y));
    let merit = |rest: Rect, small: Arrangement| (rest.size() / map).min_elem() * small.side.min(12.0);
    let (rest, small, corner) = match merit(left, beside) >= merit(below, above) {
        true => (left, beside, left.right_center() - vec2(0.0, beside.all.y / 2.0)),
        false => (below, above, area.center_top() - vec2(above.all.x / 2.0, 0.0)),
    };
    if small.side < 3.0 {
        return area;
    }
    for facts in 0..boards {
        let offset = vec2((facts % small.columns) as f32, (facts / small.columns) as f32) * small.each;
        one(ui, cx, grid, facts, Rect::from_min_size((corner + offset).round(), small.each));
    }
    rest
}

fn one(ui: &mut Ui, cx: &mut Cx, grid: &Grid, facts: usize, frame: Rect) {
    let (scene, name) = (cx.scene, printable(&grid.facts_name(facts)));
    let (response, is_shown) = (ui.interact(frame, ui.id().with(facts), Sense::click()), facts == scene.facts());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_shown, &name));
    let (painter, area) = (ui.painter(), Rect::from_min_size(frame.min + Vec2::splat(5.0), frame.size() - TRIM));
    let contents = scene.subject().under(facts, cx.screen.scale);
    let at = Placement::whole(grid.size(), area.min, (area.width() / extent(grid.size()).x).round());
    paint(painter, |canvas| {
        miniature::draw(canvas, &at, &contents.scenery, |state| {
            let fill = contents.fill(grid.place(state), contents.numbers_of(state));
            (Some(fill), contents.arrows(state).0.iter().next().map(|action| grid.act(action)))
        });
        if let Some(place) = contents.agent.and_then(|state| contents.scenery.place(state)) {
            Sprite::Agent.draw(canvas, at.rect(place).shrink(at.cell * 0.12));
        }
    });
    if is_shown || response.hovered() {
        painter.rect_stroke(
            area.expand(1.0),
            2.0,
            (if is_shown { 3.0 } else { 1.0 }, Hue::Next.on(ui)),
            StrokeKind::Outside,
        );
    }
    let (font, ink) =
        (if is_shown { theme::bold(12.0) } else { FontId::proportional(12.0) }, ui.visuals().text_color());
    let mut job = LayoutJob::simple_singleline(
        caption(&grid.facts(facts)).unwrap_or(name.trim_start_matches("with ").into()),
        font,
        ink,
    );
    job.wrap = TextWrapping::truncate_at_width(frame.width() - 2.0);
    let galley = painter.layout_job(job);
    painter.galley(area.center_bottom() + vec2(-galley.size().x / 2.0, 4.0), galley, ink);
    cx.on_click(response, Command::View(ViewCommand::Facts(Some(facts))))
        .on_hover_text(format!("Show the board {name}"));
}

/// A ride or the used tiles in short, as the full name would not fit. The picture shows the other facts.
fn caption(facts: &Facts) -> Option<String> {
    let used = || Vec::from_iter(facts.used.iter().map(|cell| format!("{},{}", cell.row, cell.col))).join(" ");
    match &facts.passenger {
        Some(ride) => Some(printable(&format!("{} → {}", ride.at.map_or("in".into(), String::from), ride.destination))),
        None => (!facts.used.is_empty() && facts.items.is_empty()).then(|| format!("used {}", used())),
    }
}
