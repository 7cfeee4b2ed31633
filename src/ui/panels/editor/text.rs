//! The level as the text of its file, which takes effect as it is typed.

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Color32, Label, RichText, ScrollArea, TextBuffer, TextEdit, TextFormat, TextStyle, Ui};

use crate::level::{Edit, LevelError};
use crate::ui::scene::Scene;
use crate::ui::theme::{self, Hue};

/// Returns the edit that was typed in this frame.
pub(super) fn show(ui: &mut Ui, scene: &Scene) -> Option<Edit> {
    let Some(mut text) = scene.survey.text.clone() else {
        ui.label("This map is too large to type in here. Save the level, and edit its file.");
        return None;
    };
    let mistake = scene.draft.mistake();
    let label = ui.weak("The level's file. It takes effect as you type.");
    let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mut job = marked(ui, text.as_str(), mistake);
        job.wrap.max_width = width;
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    let height = ui.clip_rect().height() * 0.6;
    let field = TextEdit::multiline(&mut text).code_editor().desired_width(f32::INFINITY).layouter(&mut lay_out);
    let scrolled = ScrollArea::vertical().id_salt("text").min_scrolled_height(height).max_height(height);
    let response = scrolled.show(ui, |ui| ui.add(field)).inner.labelled_by(label.id);
    if let Some(LevelError { place, message, help, .. }) = mistake {
        let place = place.map_or(String::new(), |(line, column)| format!("Line {line}, column {column}: "));
        ui.add(
            Label::new(RichText::new(format!("{place}{message}")).font(theme::bold(14.0)).color(Hue::Wrong.on(ui)))
                .wrap(),
        );
        help.iter().for_each(|help| drop(ui.label(help)));
    }
    response.changed().then_some(Edit::Text(text))
}

/// The text, with the line of its mistake shaded and the place underlined.
fn marked(ui: &Ui, text: &str, mistake: Option<&LevelError>) -> LayoutJob {
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), ui.visuals().text_color());
    let Some((line, column)) = mistake.and_then(|mistake| mistake.place) else {
        return LayoutJob::single_section(text.into(), plain);
    };
    let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let at = text[start..end].char_indices().nth(column - 1).map_or(end, |(offset, _)| start + offset);
    let shade = ui.visuals().extreme_bg_color.lerp_to_gamma(Color32::RED, 0.12);
    let shaded = TextFormat { background: shade, ..plain.clone() };
    let underlined = TextFormat { underline: (2.0, Hue::Wrong.on(ui)).into(), ..shaded.clone() };
    let mut job = LayoutJob::default();
    for (part, format) in
        [(0..start, plain.clone()), (start..at, shaded), (at..end, underlined), (end..text.len(), plain)]
    {
        job.append(&text[part], 0.0, format);
    }
    job
}
