//! Changes values in RON text, and leaves the rest of it as it was written.

use std::ops::Range;

use super::syntax;
use super::tree::{Item, Kind, Node};

/// A step from a value to one inside it.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Field(&'static str),
    Tile(char),
    Index(usize),
}

impl Key {
    fn find(self, node: &Node) -> Option<&Item> {
        match self {
            Self::Field(name) => node.items.iter().find(|item| item.is_field(name)),
            Self::Tile(symbol) => node.items.iter().find(|item| item.is_tile(symbol)),
            Self::Index(index) => node.items.get(index),
        }
    }

    fn entry(self, value: &str) -> String {
        match self {
            Self::Field(name) => format!("{name}: {value}"),
            Self::Tile(symbol) => format!("{}: {value}", ron_text(&symbol)),
            Self::Index(_) => value.into(),
        }
    }
}

fn find<'a>(tree: &'a Node, path: &[Key]) -> Option<&'a Item> {
    let (last, way) = path.split_last()?;
    last.find(way.iter().try_fold(tree, |node, key| Some(without_some(&key.find(node)?.value)))?)
}

/// `Some(…)` may be written around a value, or left out.
fn without_some(node: &Node) -> &Node {
    node.items.first().filter(|_| node.name.as_deref() == Some("Some")).map_or(node, |item| &item.value)
}

pub(super) fn ron_text(value: &impl serde::Serialize) -> String {
    ron::to_string(value).unwrap_or_default()
}

pub(super) fn list(items: &[String]) -> String {
    format!("[{}]", items.join(", "))
}

/// How a file ends its lines and indents the level's fields.
struct LineStyle {
    newline: &'static str,
    indent: String,
}

impl LineStyle {
    /// What stands between a field's brackets.
    fn lines(&self, entries: &[String]) -> String {
        let Self { newline, indent } = self;
        let lines: String = entries.iter().map(|entry| format!("{newline}{indent}{indent}{entry},")).collect();
        format!("{lines}{newline}{indent}")
    }
}

pub(super) struct Text(pub String);

impl Text {
    /// Gives a key its value, adding whatever is missing on the way to it.
    pub fn set(&mut self, path: &[Key], value: &str) {
        let Ok(tree) = syntax::parse(&self.0) else { return };
        let mut node = &tree;
        for (depth, key) in path.iter().enumerate() {
            node = without_some(node);
            let Some(item) = key.find(node) else {
                let wrap = |inner: String, key: &Key| match key {
                    Key::Tile(_) => format!("{{ {} }}", key.entry(&inner)),
                    Key::Field(_) => format!("({})", key.entry(&inner)),
                    Key::Index(_) => list(&[inner]),
                };
                let value = path[depth + 1..].iter().rev().fold(value.to_owned(), wrap);
                return self.append(node, &[key.entry(&value)]);
            };
            node = &item.value;
        }
        self.0.replace_range(node.span.clone(), value);
    }

    /// Takes out a key and its value, if they are there.
    pub fn remove(&mut self, path: &[Key]) {
        let Ok(tree) = syntax::parse(&self.0) else { return };
        find(&tree, path).into_iter().for_each(|item| self.remove_item(item));
    }

    /// Changes a list item by item, or writes it whole if it was left out.
    pub fn set_list(&mut self, path: &[Key], old: &[String], new: &[String]) {
        let Some(Ok(tree)) = (old != new).then(|| syntax::parse(&self.0)) else { return };
        let Some(Item { value: written, .. }) = find(&tree, path) else { return self.set(path, &list(new)) };
        if new.len() > old.len() {
            self.append(written, &new[old.len()..]);
        }
        // From the last to the first, so that the places of the items still to do stay true.
        for (index, item) in written.items.iter().enumerate().rev() {
            match new.get(index) {
                Some(value) if *value != old[index] => self.0.replace_range(item.value.span.clone(), value),
                Some(_) => {}
                None => self.remove_item(item),
            }
        }
    }

    /// A new list inside one of the level's fields, with an item to a line if the fields have lines of their own.
    pub fn tall_list(&self, items: &[String]) -> String {
        self.line_style().map_or_else(|| list(items), |style| format!("[{}]", style.lines(items)))
    }

    fn line_style(&self) -> Option<LineStyle> {
        let start = syntax::parse(&self.0).ok()?.items.last()?.start();
        let indent = Some(&self.0[self.line_start(start)..start]).filter(|indent| indent.trim().is_empty())?;
        Some(LineStyle { newline: if self.0.contains("\r\n") { "\r\n" } else { "\n" }, indent: indent.into() })
    }

    fn remove_item(&mut self, item: &Item) {
        self.0.replace_range(self.with_its_line(item.start()..item.end()), "");
    }

    /// Adds entries at the end of some brackets, laid out like the last one there.
    fn append(&mut self, brackets: &Node, entries: &[String]) {
        let close = brackets.span.end - 1;
        let Some(last) = brackets.items.last() else {
            // A table of tiles grows, so each gets a line, if the level's own fields have.
            let style = self.line_style().filter(|_| brackets.kind == Kind::Map && brackets.span.len() == 2);
            let written = style.map_or(entries.join(", "), |style| style.lines(entries));
            return self.0.insert_str(close, &written);
        };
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
