//! The one field in which a number is typed. Leaving it applies the number, and Esc cancels.

use bevy_egui::egui::text::CCursorRange;
use bevy_egui::egui::{DragValue, Id, Key, TextEdit, Ui};

use crate::learn::{Kind, Value};
use crate::ui::theme::Hue;
use crate::words::{count, printable, significant};

pub(super) struct NumberField<'a> {
    /// What a refusal calls it.
    name: &'a str,
    kind: Kind,
    /// How fast a drag changes it, if it can be dragged.
    drag_speed: Option<f64>,
    width: f32,
    /// Whether an empty field stands for [`Value::Automatic`].
    is_optional: bool,
    label: Option<Id>,
}

impl<'a> NumberField<'a> {
    pub fn new(name: &'a str, kind: Kind) -> Self {
        Self { name, kind, drag_speed: None, width: 64.0, is_optional: false, label: None }
    }

    pub fn dragged_at(self, speed: f64) -> Self {
        Self { drag_speed: Some(speed), ..self }
    }

    pub fn wide(self) -> Self {
        Self { width: 110.0, ..self }
    }

    pub fn optional(self, is_optional: bool) -> Self {
        // There must be room for the word that an empty field shows.
        Self { is_optional, width: self.width.max(if is_optional { 78.0 } else { 0.0 }), ..self }
    }

    pub fn labelled_by(self, label: Id) -> Self {
        Self { label: Some(label), ..self }
    }

    pub fn real(self, ui: &mut Ui, value: &mut f64) {
        if let Some(Value::Real(new)) = self.show(ui, Value::Real(*value)) {
            *value = new;
        }
    }

    pub fn count(self, ui: &mut Ui, value: u64) -> u64 {
        if let Some(Value::Count(new)) = self.show(ui, Value::Count(value)) { new } else { value }
    }

    /// Returns a new value, once the user has given one.
    pub fn show(self, ui: &mut Ui, value: Value) -> Option<Value> {
        let show = |ui: &mut Ui| {
            // A click gives the keyboard to this id, and from then on it is the text field's.
            let id = ui.next_auto_id();
            let is_typed_in =
                ui.memory(|memory| memory.has_focus(id)) || ui.data(|data| data.get_temp::<String>(id).is_some());
            match self.drag_speed.filter(|_| !is_typed_in) {
                Some(speed) => self.drag(ui, value, speed),
                None => self.type_in(ui, value, id),
            }
        };
        ui.push_id(self.name, show).inner.filter(|&new| new != value)
    }

    fn drag(&self, ui: &mut Ui, value: Value, speed: f64) -> Option<Value> {
        let (mut number, low, high) = match (value, self.kind) {
            (Value::Real(real), Kind::Real(low, high)) => (real, low, high),
            (Value::Count(count), Kind::Count(low, high)) => (count as f64, low as f64, high as f64),
            _ => return None,
        };
        let response = ui.add(DragValue::new(&mut number).speed(speed).custom_formatter(|_, _| text_of(value)));
        let number = response.dragged().then_some(number.clamp(low, high))?;
        Some(if let Value::Count(_) = value { Value::Count(number.round() as u64) } else { Value::Real(number) })
    }

    fn type_in(&self, ui: &mut Ui, value: Value, id: Id) -> Option<Value> {
        let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
        let mut text = typed.clone().unwrap_or_else(|| text_of(value));
        let hint = if self.is_optional { "automatic" } else { "" };
        let mut field = TextEdit::singleline(&mut text).id(id).desired_width(self.width).hint_text(hint).show(ui);
        let response = field.response.response;
        self.label.into_iter().for_each(|label| drop(response.clone().labelled_by(label)));
        let parsed =
            if self.is_optional && text.trim().is_empty() { Ok(Value::Automatic) } else { self.kind.parse(&text) };
        if ui.memory(|memory| memory.has_focus(id)) {
            if response.gained_focus() {
                field.state.cursor.set_char_range(Some(CCursorRange::select_all(&field.galley)));
                field.state.store(ui.ctx(), id);
            }
            if let Err(advice) = parsed {
                response.show_tooltip_ui(|ui| drop(ui.colored_label(Hue::Wrong.on(ui), printable(&advice))));
            }
            // Until something is typed, the field follows the value, and leaving it changes nothing.
            if typed.is_some() || response.changed() {
                ui.data_mut(|data| data.insert_temp(id, text));
            }
            return None;
        }
        if (typed.is_none() && !response.changed()) || ui.input(|input| input.key_pressed(Key::Escape)) {
            return None;
        }
        let refusal = |advice| format!("{} was left as it was, because “{text}” cannot be used: {advice}.", self.name);
        parsed.map_err(|advice| ui.data_mut(|data| data.insert_temp(Id::new(REFUSAL), refusal(advice)))).ok()
    }
}

const REFUSAL: &str = "refused number";

/// Why a number that was typed in this frame could not be used, if one could not.
pub(in crate::ui) fn take_refusal(ui: &Ui) -> Option<String> {
    ui.data_mut(|data| data.remove_temp::<String>(Id::new(REFUSAL))).map(|refusal| printable(&refusal))
}

fn text_of(value: Value) -> String {
    match value {
        Value::Real(real) => significant(real, 6),
        Value::Count(whole) => count(whole),
        Value::Name(_) | Value::Automatic => String::new(),
    }
}
