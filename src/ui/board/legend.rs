//! The key below the board.

use bevy_egui::egui::{FontId, Label, Rect, Sense, TextFormat, Ui, Vec2, text::LayoutJob, vec2};

use crate::drawing::key::{self, Symbol};
use crate::game::tabs::Tab;
use crate::learn::{Learner, Updates};
use crate::ui::context::Cx;
use crate::ui::paint::paint;
use crate::ui::theme::Hue;

const SIDE: f32 = 18.0;

pub(in crate::ui) fn show(ui: &mut Ui, cx: &mut Cx) {
    let (scene, contents) = (&cx.scene, cx.scene.contents(cx.screen.scale));
    let (mut entries, mark_means) = (key::entries(&contents), scene.learner.internals().mark_means);
    let of_step = [(scene.learner.about().updates != Updates::OneAStep, '▢', "also changed"), (true, '•', mark_means)];
    for (is_there, sign, meaning) in of_step {
        if is_there && scene.tab == Tab::Learn && !meaning.is_empty() {
            entries.push((Symbol::Letter(sign, Hue::Note.on(ui)), meaning.into()));
        }
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(10.0, 2.0);
        ui.spacing_mut().interact_size.y = SIDE;
        let (rect, response) = ui.allocate_exact_size(vec2(key::SCALE_WIDTH, 1.0) * SIDE, Sense::hover());
        paint(ui.painter(), |canvas| key::colour_scale(canvas, &contents, rect));
        response.on_hover_text("The tint of a number. A few far larger than the rest do not stretch the scale.");
        for (symbol, meaning) in entries {
            let mut entry = LayoutJob::default();
            entry.append(
                &meaning,
                SIDE + 3.0,
                TextFormat::simple(FontId::proportional(12.0), ui.visuals().text_color()),
            );
            let row = ui.add(Label::new(entry).extend()).rect;
            let rect = Rect::from_center_size(row.left_center() + vec2(SIDE / 2.0, 0.0), Vec2::splat(SIDE));
            paint(ui.painter(), |canvas| symbol.draw(canvas, rect));
        }
    });
}
