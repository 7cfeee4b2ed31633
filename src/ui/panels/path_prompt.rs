//! Asks for a file to write or to open. Its path can always be typed.

use std::path::PathBuf;

use bevy_egui::egui::text::CCursorRange;
use bevy_egui::egui::{Id, Key, TextEdit, Ui};

use crate::game::documents::requests::{Departure, Document, FileCommand, Reply};
use crate::platform::files;
use crate::run::saved;
use crate::ui::scene::Scene;
use crate::ui::theme::Hue;
use crate::words::printable;

#[derive(Clone)]
struct Typed {
    text: String,
    /// The path that the user was warned already exists.
    warned_of: Option<PathBuf>,
}

pub(super) fn forget(ui: &Ui) {
    ui.data_mut(|data| data.remove::<Typed>(Id::new("path")));
}

/// The headline, and the name to suggest.
fn wording(document: Option<Document>, stem: &str) -> (&'static str, String) {
    match document {
        None => ("Open a level, a saved run or a link", String::new()),
        Some(Document::Level) => ("Save the level as", format!("my-{stem}.ron")),
        Some(Document::Run) => ("Save the run as", format!("{stem}.{}", saved::EXTENSION)),
        Some(Document::Curve) => ("Save the curves as", format!("{stem}-curves.csv")),
        Some(Document::GreedyValues) => ("Save the greedy values as", format!("{stem}-greedy.csv")),
        Some(Document::QTable(_)) => ("Save the Q-table as", format!("{stem}-q.csv")),
        Some(Document::Transitions) => ("Save the transition table as", format!("{stem}-transitions.json")),
        Some(Document::ComparisonTable) => ("Save the comparison as", format!("{stem}-comparison.csv")),
        Some(Document::ComparisonPlot(_)) => ("Save the plot as", format!("{stem}.svg")),
    }
}

/// With no document, it asks for a file to open.
pub(super) fn show(ui: &mut Ui, scene: &Scene, document: Option<Document>) -> Option<FileCommand> {
    let (headline, suggestion) = wording(document, &scene.level.file_stem());
    let known = ui.data(|data| data.get_temp::<Typed>(Id::new("path")));
    let is_new = known.is_none();
    let mut typed = known.unwrap_or(Typed { text: suggestion, warned_of: None });
    let label = ui.heading(headline);
    let mut field = TextEdit::singleline(&mut typed.text).desired_width(f32::INFINITY).show(ui);
    if is_new {
        // Selected, so that typing replaces the suggestion.
        field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), field.response.id);
    }
    let field = field.response.response.labelled_by(label.id);
    let mut is_confirmed = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    let path = files::typed_path(&typed.text);
    let is_warned = typed.warned_of.as_ref() == Some(&path);
    match is_warned {
        true => ui.colored_label(Hue::Wrong.on(ui), "That file exists. Replace it?"),
        false if !files::HAVE_PATHS => ui.weak("It goes to your downloads."),
        false => ui.weak(printable(&files::full_path(&path).to_string_lossy())),
    };
    let mut command = None;
    ui.horizontal(|ui| {
        let verb = document.map_or("Open", |_| if is_warned { "Replace" } else { "Save" });
        is_confirmed |= ui.button(verb).clicked();
        if files::HAVE_PATHS
            && ui.button("Browse…").on_hover_text("Use the system's file dialog, if it has one").clicked()
        {
            command = Some(FileCommand::Browse(path.file_name().unwrap_or_default().to_string_lossy().into()));
        }
        if ui.button("Cancel").clicked() {
            command = Some(FileCommand::Answer(Reply::Cancel));
        }
    });
    if scene.dialog.has_browsed_in_vain {
        ui.weak("No file was picked. If no dialog opened, this system has none: type the path.");
    }
    match document {
        _ if !is_confirmed || path.as_os_str().is_empty() => {}
        Some(_) if !is_warned && files::exists(&path) => typed.warned_of = Some(path),
        Some(document) => command = Some(FileCommand::Write(document, path)),
        None => command = Some(FileCommand::Leave(Departure::to(path))),
    }
    ui.data_mut(|data| data.insert_temp(Id::new("path"), typed));
    command
}
