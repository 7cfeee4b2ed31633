//! Above the board: which facts it shows, and the ways to look at others.

use bevy_egui::egui::{Button, Label, Rect, Response, RichText, ScrollArea, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use crate::drawing::{miniature, signs};
use crate::game::Command;
use crate::game::facts::Fact;
use crate::game::notice::Notice;
use crate::game::tabs::Tab;
use crate::game::view::ViewCommand;
use crate::layout::{Facts, Grid};
use crate::ui::context::Cx;
use crate::ui::paint::paint;
use crate::ui::theme::{self, Hue};
use crate::words::{count, printable};

/// Beyond so many, the arrows are the way to the other sets.
const MOST_SWITCHES: usize = 64;

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    let scene = cx.scene;
    let Some(grid) = scene.board_world().map(|world| world.grid()).filter(|grid| grid.has_facts()) else { return };
    let (shown, sets) = (scene.facts(), grid.fact_sets());
    let look_at = |facts| Command::View(ViewCommand::Facts(facts));
    ui.horizontal(|ui| {
        if scene.tab == Tab::Learn {
            let follows = scene.viewing.facts.is_none();
            cx.on_click(ui.add(Button::new("Follow the agent").selected(follows)), look_at(follows.then_some(shown)))
                .on_hover_text(
                    "A state is a cell and its facts. Show the values for the facts that the agent has now.",
                );
        }
        for (sign, facts, help) in
            [("◀", shown + sets - 1, "The facts before these"), ("▶", shown + 1, "The next facts")]
        {
            cx.on_click(ui.button(sign), look_at(Some(facts % sets))).on_hover_text(help);
        }
        ui.weak(format!("Facts {} of {}:", count(shown as u64 + 1), count(sets as u64)));
        let aside = match scene.tab == Tab::Learn && scene.viewing.facts.is_none() && scene.is_too_fast_to_read() {
            true => " (held still at this speed)",
            false => "",
        };
        let name = RichText::new(printable(&grid.facts_name(shown)) + aside);
        ui.add(Label::new(name.font(theme::bold(15.0)).color(Hue::Next.on(ui))).truncate());
    });
    if scene.tab == Tab::Compare || !miniature::fit_side_by_side(grid) {
        ScrollArea::horizontal().id_salt("facts").show(ui, |ui| ui.horizontal(|ui| switches(ui, cx, grid, shown)));
    }
}

/// A button for each single fact, which turns it round.
fn switches(ui: &mut Ui, cx: &mut Cx, grid: &Grid, shown: usize) {
    let (known, survey) = (grid.facts(shown), cx.scene.survey);
    ui.spacing_mut().item_spacing.x = 3.0;
    for &fact in survey.facts.iter().take(MOST_SWITCHES) {
        let response = switch(ui, grid, fact, &known);
        if let (Fact::Used(cell), true) = (fact, response.hovered()) {
            cx.screen.pointed_at = Vec::from_iter(grid.size().place(cell));
        }
        if response.clicked() {
            cx.send(match fact.flipped_in(grid, shown) {
                Some(facts) => Command::View(ViewCommand::Facts(Some(facts))),
                None => Command::Notify(Notice::success("No episode can come to such facts.")),
            });
        }
    }
}

fn switch(ui: &mut Ui, grid: &Grid, fact: Fact, known: &Facts) -> Response {
    let is_so = fact.is_among(known);
    let text = match fact {
        Fact::Holds(item) => item.to_string(),
        Fact::PassengerAt(Some(stop)) => format!("at {stop}"),
        Fact::PassengerAt(None) => "aboard".into(),
        Fact::BoundFor(stop) => format!("to {stop}"),
        Fact::Used(cell) => {
            let tile = grid.drawn(cell);
            let noun = if signs::is_coin(&tile) { "coin" } else { "tile" };
            let name = format!("The {noun} at {cell} is {}", if is_so { "gone" } else { "there" });
            let response = ui.add(Button::new("").min_size(vec2(24.0, 22.0)));
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
            let picture = Rect::from_center_size(response.rect.center(), Vec2::splat(18.0));
            match is_so {
                true => drop(ui.painter().circle_stroke(picture.center(), 7.0, (1.0, ui.visuals().weak_text_color()))),
                false => paint(ui.painter(), |canvas| signs::once(canvas, picture, &tile)),
            }
            return response.on_hover_text(format!("{name}. Click to look at the other case."));
        }
    };
    let button = Button::new(format!("{} {}", if is_so { '☑' } else { '☐' }, printable(&text))).selected(is_so);
    ui.add(button).on_hover_text("Click to look at the other case.")
}
