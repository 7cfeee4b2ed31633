//! Writes edits back into a level's own text, so that its comments, order and line ends survive.

use std::ops::Range;

use super::tree::{Item, Node};
use super::{Level, Tile, format, syntax};
use crate::learn::Overrides;

/// The steps from the top of a level to one of its values.
#[derive(Clone, Copy)]
enum Key {
    Field(&'static str),
    Tile(char),
}

impl Key {
    fn names(self, item: &Item) -> bool {
        match self {
            Self::Field(name) => item.is_field(name),
            Self::Tile(symbol) => item.is_tile(symbol),
        }
    }

    fn entry(self, value: &str) -> String {
        match self {
            Self::Field(name) => format!("{name}: {value}"),
            Self::Tile(symbol) => format!("{}: {value}", ron_text(&symbol)),
        }
    }
}

impl Level {
    /// The text that it was read from, with only the edited parts changed.
    pub fn to_text(&self) -> String {
        rewrite(self)
    }
}

fn rewrite(level: &Level) -> String {
    let mut text = Text(level.text.to_string());
    // The text was read once already, so this cannot fail; and an unnamed level stays so unless it is renamed.
    let Ok(old) = syntax::parse(&level.text).and_then(|tree| format::read(&level.text, &level.default_name, &tree))
    else {
        return text.0;
    };
    let (before, after) = (&old.rules, &level.rules);
    let fields = [
        ("name", ron_text(&old.name), ron_text(&level.name)),
        ("about", ron_text(&old.about), ron_text(&level.about)),
        ("step_reward", before.step_reward.to_string(), after.step_reward.to_string()),
        ("bump_reward", amount(before.bump_reward), amount(after.bump_reward)),
        ("slip", variant(before.slip), variant(after.slip)),
    ];
    for (name, _, new) in fields.iter().filter(|(_, old, new)| old != new) {
        text.set(&[Key::Field(name)], new);
    }
    for (field, value) in Overrides::between(&old.settings, &level.settings).0 {
        text.set(&[Key::Field("learning"), Key::Field(field.name)], &field.in_file(value));
    }
    for (&symbol, tile) in &after.tiles {
        let path = [Key::Field("tiles"), Key::Tile(symbol)];
        let old_tile = before.tiles.get(&symbol).copied().unwrap_or_else(|| {
            text.set(&path, "()");
            Tile::default()
        });
        for (_, (name, new)) in properties(&old_tile).into_iter().zip(properties(tile)).filter(|(old, new)| old != new)
        {
            text.set(&[path[0], path[1], Key::Field(name)], &new);
        }
    }
    let rows = |level: &Level| level.rules.rows().map(|row| ron_text(&String::from_iter(row))).collect::<Vec<_>>();
    text.set_rows(&rows(&old), &rows(level));
    text.0
}

fn properties(tile: &Tile) -> [(&'static str, String); 5] {
    [
        ("reward", amount(tile.reward)),
        ("effect", variant(tile.effect)),
        ("on", variant(Some(tile.on))),
        ("wind", variant(tile.wind)),
        ("start", tile.start.to_string()),
    ]
}

fn ron_text(value: &impl serde::Serialize) -> String {
    ron::to_string(value).unwrap_or_default()
}

fn variant(value: Option<impl serde::Serialize>) -> String {
    value.map_or("None".into(), |value| ron_text(&value))
}

fn amount(value: Option<f64>) -> String {
    value.map_or("None".into(), |value| value.to_string())
}

struct Text(String);

impl Text {
    /// Gives a key its value, adding whatever is missing on the way to it.
    fn set(&mut self, path: &[Key], value: &str) {
        let Ok(tree) = syntax::parse(&self.0) else { return };
        let mut node = &tree;
        for (depth, key) in path.iter().enumerate() {
            let Some(item) = node.items.iter().find(|item| key.names(item)) else {
                let wrap = |inner: String, key: &Key| match key {
                    Key::Tile(_) => format!("{{ {} }}", key.entry(&inner)),
                    Key::Field(_) => format!("({})", key.entry(&inner)),
                };
                let value = path[depth + 1..].iter().rev().fold(value.to_owned(), wrap);
                return self.append(node, &[key.entry(&value)]);
            };
            node = &item.value;
        }
        self.0.replace_range(node.span.clone(), value);
    }

    fn set_rows(&mut self, old: &[String], new: &[String]) {
        let Ok(tree) = syntax::parse(&self.0) else { return };
        let Some(map) = tree.field("map").filter(|_| old != new) else { return };
        if new.len() > old.len() {
            self.append(map, &new[old.len()..]);
        }
        // From the bottom up, so that the places of the rows still to do stay true.
        for (row, item) in map.items.iter().enumerate().rev() {
            match new.get(row) {
                Some(written) if *written != old[row] => self.0.replace_range(item.value.span.clone(), written),
                Some(_) => {}
                None => self.0.replace_range(self.with_its_line(item.start()..item.end()), ""),
            }
        }
    }

    /// Adds entries at the end of some brackets, laid out like the last one there.
    fn append(&mut self, brackets: &Node, entries: &[String]) {
        let close = brackets.span.end - 1;
        let Some(last) = brackets.items.last() else { return self.0.insert_str(close, &entries.join(", ")) };
        let indent = self.0[self.line_start(last.start())..last.start()].to_owned();
        let line_end = self.0[last.end()..close].find(['\r', '\n']).map(|offset| last.end() + offset);
        match line_end.filter(|_| indent.trim().is_empty()) {
            Some(line_end) => {
                // A comment at the end of the line stays with the entry that it is about.
                let at = if self.0[last.end()..line_end].contains("/*") { last.end() } else { line_end };
                let newline = if self.0[line_end..].starts_with('\r') { "\r\n" } else { "\n" };
                let lines: String = entries.iter().map(|entry| format!("{newline}{indent}{entry},")).collect();
                self.0.insert_str(at, &lines);
            }
            None => {
                let comma = if last.comma.is_some() { "," } else { "" };
                self.0.insert_str(last.end(), &format!(" {}{comma}", entries.join(", ")));
            }
        }
        if last.comma.is_none() {
            self.0.insert(last.end(), ',');
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.0[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// The span, grown to its whole line if nothing else stands there.
    fn with_its_line(&self, span: Range<usize>) -> Range<usize> {
        let start = self.line_start(span.start);
        let end = self.0[span.end..].find('\n').map(|newline| span.end + newline + 1);
        let is_blank = |part: Range<usize>| self.0[part].trim().is_empty();
        end.filter(|&end| is_blank(start..span.start) && is_blank(span.end..end)).map_or(span, |end| start..end)
    }
}
