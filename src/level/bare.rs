//! Bare maps, as courses hand them out: a grid of characters, or of tokens between commas, semicolons or spaces.

use std::collections::HashSet;

use super::MAX_SIDE;
use crate::words::{count, counted};

const EMPTY: &str = "empty";
const SPACE: &str = "space";

/// The rows of a bare map, with each token as [`name`] writes it.
pub(super) struct BareMap {
    rows: Vec<Row>,
}

struct Row {
    /// Its line in the file, from 1.
    line: usize,
    tokens: Vec<String>,
}

impl BareMap {
    /// Splits a text into cells. `is_given` tells whether a token has a meaning, which makes a space a cell too.
    pub fn read(text: &str, is_given: impl Fn(&str) -> bool) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n");
        // Excel may name its separator on a line of its own.
        let is_row = |line: &str| !line.trim().is_empty() && !line.starts_with("sep=");
        let numbered = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| is_row(line));
        let (numbers, lines): (Vec<usize>, Vec<&str>) = numbered.take(MAX_SIDE + 1).unzip();
        if lines.len() > MAX_SIDE || lines.iter().any(|line| line.len() > 32 * MAX_SIDE) {
            return Err(format!("a map has at most {} cells on each side", count(MAX_SIDE as u64)));
        }
        let is_common =
            |mark: &u8| 2 * lines.iter().filter(|line| line.contains(*mark as char)).count() >= lines.len().max(1);
        let mut cells = match b";,\t".iter().copied().find(is_common) {
            Some(separator) => fields(&lines, separator, is_given(EMPTY)),
            None => lines.iter().map(|line| vec![unquoted(line).to_owned()]).collect(),
        };
        if cells.iter().all(|row| row.len() == 1) {
            cells = split(&cells.concat(), is_given(SPACE));
        }
        let mut rows: Vec<Row> = numbers.into_iter().zip(cells).map(|(line, tokens)| Row { line, tokens }).collect();
        // Where no other cell is empty, a row of empty cells is a spreadsheet's blank line.
        let is_blank = |row: &Row| row.tokens.iter().all(String::is_empty);
        if !is_given(EMPTY) && rows.iter().all(|row| is_blank(row) || !row.tokens.iter().any(String::is_empty)) {
            rows.retain(|row| !is_blank(row));
        }
        rows.iter_mut().flat_map(|row| &mut row.tokens).for_each(|token| *token = name(token));
        if rows.is_empty() { Err("it holds no map".into()) } else { Ok(Self { rows }) }
    }

    /// The map in a text that is no level, if it looks more like a map than like a level, prose or a table of data.
    pub fn recognise(text: &str) -> Option<Self> {
        if text.contains(['(', ':', '[', '{']) || text.contains("//") {
            return None;
        }
        let map = Self::read(text, |_| false).ok()?;
        let tokens = map.tokens();
        let is_grid = map.rows.len() > 1 || (tokens.contains(&"S") && tokens.contains(&"G"));
        (is_grid && tokens.len() <= 16 && tokens.iter().all(|token| token.chars().count() <= 5)).then_some(map)
    }

    /// Each different token, in the order of first appearance.
    pub fn tokens(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.rows().flatten().map(String::as_str).filter(|token| seen.insert(*token)).collect()
    }

    pub fn rows(&self) -> impl Iterator<Item = &[String]> {
        self.rows.iter().map(|row| row.tokens.as_slice())
    }

    /// Fails if the rows are not all of one length.
    pub fn check_lengths(&self) -> Result<(), String> {
        let votes = |width: &usize| self.rows().filter(|row| row.len() == *width).count();
        let width = self.rows.iter().rev().map(|row| row.tokens.len()).max_by_key(votes).unwrap_or(0);
        self.rows.iter().find(|row| row.tokens.len() != width).map_or(Ok(()), |Row { line, tokens }| {
            Err(format!("line {line} has {}, but others have {width}", counted(tokens.len() as u64, "cell")))
        })
    }
}

/// A token as a legend writes it. Some cannot be typed there as they are, and `1.0` is the same token as `1`.
pub(super) fn name(token: &str) -> String {
    let plain = token.replace(',', ".").replace('−', "-");
    match (token, plain.parse::<f64>()) {
        ("", _) => EMPTY.into(),
        (" ", _) => SPACE.into(),
        (",", _) => "comma".into(),
        // Adding zero turns -0 into 0.
        (_, Ok(number)) if number.abs() < 1e15 => (number + 0.0).to_string(),
        _ => plain,
    }
}

/// The lines as CSV. A separator at the end of each line adds no column, unless empty cells have a meaning.
fn fields(lines: &[&str], separator: u8, keeps_empty: bool) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).delimiter(separator);
    let read = |line: &&str| {
        let record = reader.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
        record.iter().map(|field| unquoted(field.trim()).to_owned()).collect::<Vec<_>>()
    };
    let mut rows: Vec<Vec<String>> = lines.iter().map(read).collect();
    let width = rows.iter().filter_map(|row| row.iter().rposition(|field| !field.is_empty())).max().unwrap_or(0) + 1;
    if !keeps_empty {
        rows.iter_mut().for_each(|row| row.truncate(width));
    }
    rows
}

/// Splits lines at their spaces or into their characters, whichever makes a grid.
fn split(lines: &[String], spaces_are_cells: bool) -> Vec<Vec<String>> {
    let each = |cut: fn(&str) -> Vec<String>| lines.iter().map(|line| cut(line)).collect::<Vec<_>>();
    let is_even = |rows: &[Vec<String>]| {
        let mut widths = rows.iter().map(Vec::len).filter(|&width| width > 0);
        widths.next().is_none_or(|first| widths.all(|width| width == first))
    };
    let words = each(|line| line.split_whitespace().map(|word| unquoted(word).to_owned()).collect());
    let trimmed = each(|line| line.trim().chars().map(String::from).collect());
    let whole = each(|line| line.chars().map(String::from).collect());
    let characters = if is_even(&whole) && (spaces_are_cells || !is_even(&trimmed)) { whole } else { trimmed };

    let is_token = |word: &String| {
        word.chars().count() == 1 || word.parse::<f64>().is_ok() || word.chars().all(char::is_alphanumeric)
    };
    let are_tokens = words.iter().flatten().all(is_token);
    let is_spaced = match is_even(&characters) {
        true => is_even(&words) && are_tokens,
        false => is_even(&words) || are_tokens,
    };
    let has_spaces = 2 * words.iter().filter(|row| row.len() > 1).count() > words.len();
    if is_spaced && has_spaces && !spaces_are_cells { words } else { characters }
}

fn unquoted(text: &str) -> &str {
    let within = |quote: char| text.trim().strip_prefix(quote)?.strip_suffix(quote).filter(|it| !it.contains(quote));
    within('"').or(within('\'')).unwrap_or(text)
}
