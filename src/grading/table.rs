//! A table of numbers as text, with whatever headings and index it was saved with.

use std::collections::HashMap;

use super::error::quoted;
use super::numbering::{Arrangement, Numbering};
use super::sheet::{self, Row, Sheet};
use super::submission::{Entries, needs_choice};
use super::{ReadError, Submission, symbols};
use crate::grid::{Act, Cell};
use crate::layout::FactsEntry;
use crate::mdp::State;
use crate::words::counted;
use crate::world::World;

/// Whether a sheet holds numbers, and not arrows, which may have `+1` on a goal or numbers beside their rows.
pub(super) fn is_table(sheet: &Sheet) -> bool {
    let is_numbers = |row: &&Row| {
        let arrows = row.iter().filter(|field| sheet.number(field).is_none() && symbols::of_cell(field).is_some());
        is_data(sheet, row) && arrows.count() * 3 < row.iter().filter(|it| sheet.number(it).is_some()).count()
    };
    let rows = sheet.rows.iter().filter(|row| !row.is_blank() && !row.is_comment());
    let from_first = rows.skip_while(|row| !is_data(sheet, row)).take(100);
    from_first.clone().filter(is_numbers).count() * 2 > from_first.count()
}

/// Whether a row is mostly numbers, as no title is.
fn is_data(sheet: &Sheet, row: &Row) -> bool {
    let filled = row.iter().filter(|field| !field.is_empty());
    let numbers = filled.clone().filter(|field| sheet.number(field).is_some()).count();
    !row.is_comment() && numbers > 0 && numbers * 2 >= filled.count()
}

/// Whether some fields are 0, 1, 2 and so on, or count likewise from another number.
fn counts_from<'a>(first: usize, fields: impl Iterator<Item = &'a str>) -> bool {
    fields.zip(first..).all(|(field, number)| field.parse() == Ok(number))
}

pub(super) fn read(world: &World, sheet: &Sheet) -> Result<Submission, ReadError> {
    let read = |keeps_blank_rows| Table::find(world, sheet, keeps_blank_rows)?.read();
    // pandas writes a row of NaN as a row of empty fields.
    read(false).or_else(|error| read(true).map_err(|_| error))
}

struct Table<'a> {
    world: &'a World,
    sheet: &'a Sheet,
    /// By column. It is empty if there are none.
    headings: Vec<String>,
    rows: Vec<&'a Row>,
    /// Those that hold anything.
    columns: Vec<usize>,
}

/// How the rows say which state they are about.
enum Key {
    /// They are in order.
    None,
    /// A column has the state's number, or its cell as `(row, col)`.
    Index(usize),
    /// Columns have the cell's row and column, and perhaps the facts.
    Cell(usize, usize, Option<usize>),
}

impl<'a> Table<'a> {
    fn find(world: &'a World, sheet: &'a Sheet, keeps_blank_rows: bool) -> Result<Self, ReadError> {
        let rows: Vec<&Row> = sheet.rows.iter().filter(|row| keeps_blank_rows || !row.is_blank()).collect();
        let filled = |row: &Row| row.iter().filter(|field| !field.is_empty()).count();
        let is_title = |at: usize| filled(rows[at]) == 2 && rows.get(at + 1).is_some_and(|next| filled(next) > 2);
        let is_first = |&at: &usize| {
            rows[at].is_blank()
                || is_data(sheet, rows[at]) && !(is_title(at) && sheet.number(rows[at].get(0)).is_none())
        };
        let (above, below) = rows.split_at((0..rows.len()).find(is_first).unwrap_or(0));
        let rows: Vec<&Row> = below.iter().copied().filter(|row| !row.is_comment()).collect();

        let widest = rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        let mut is_used = vec![false; widest];
        rows.iter().for_each(|row| row.iter().zip(&mut is_used).for_each(|(field, used)| *used |= !field.is_empty()));
        let columns: Vec<usize> = (0..widest).filter(|&column| is_used[column]).collect();
        let mut table = Self { world, sheet, headings: Vec::new(), rows, columns };
        table.refuse_ragged_rows()?;
        if table.rows.len() > 1 && table.begins_with_numbers_of_columns() {
            table.headings = table.rows.remove(0).iter().map(String::from).collect();
        } else {
            // A heading that names actions counts even if a note, or a row of units, comes after it.
            let mut all = above.iter().rev().map(|row| table.headings_in(row));
            table.headings = all.clone().find(|it| named(it).count() > 1).or(all.next()).unwrap_or_default();
        }
        Ok(table)
    }

    fn refuse_ragged_rows(&self) -> Result<(), ReadError> {
        let (width, length) = (self.columns.last().map_or(0, |last| last + 1), |row: &Row| row.fields.len());
        // `print` gives a pandas table's heading no field above its index.
        let mut rows =
            self.rows.iter().skip(usize::from(self.rows.first().is_some_and(|it| counts_from(0, it.iter()))));
        let Some(short) = rows.clone().find(|row| length(row) < width && !row.is_blank()) else { return Ok(()) };
        let long = rows.clone().find(|row| length(row) >= width).unwrap_or(short);
        let is_short_usual = rows.by_ref().filter(|row| length(row) == length(short)).count() * 2 > self.rows.len();
        let (odd, usual) = if is_short_usual { (long, short) } else { (short, long) };
        let found = counted(length(odd) as u64, "field");
        Err(ReadError::on_line(odd.line, format!("it has {found}, but line {} has {}", usual.line, length(usual))))
    }

    /// Whether the first row is the 0, 1, 2 … that pandas writes above columns that have no names.
    fn begins_with_numbers_of_columns(&self) -> bool {
        let (first, shape) = (self.rows[0], [self.rows.len(), self.columns.len()]);
        let fields = || self.columns.iter().filter(|&&at| at < first.fields.len()).map(|&column| first.get(column));
        let numbers = || fields().skip_while(|field| self.sheet.number(field).is_none());
        // A grid of actions may begin with 0, 1, 2 too.
        let has_fractions = || self.rows.iter().any(|row| row.iter().any(|field| field.contains(['.', ','])));
        numbers().count() > 0
            && counts_from(0, numbers())
            && (Arrangement::of(self.world, &shape).is_none() || shape[1] > 1 && has_fractions())
    }

    fn headings_in(&self, row: &Row) -> Vec<String> {
        // `np.savetxt` writes its header as it is given, whatever sets the numbers apart.
        let comment = row.is_comment().then(|| sheet::spaced(&Vec::from_iter(row.iter()).join(" "), row.line, "#,;"));
        let mut headings: Vec<String> = comment.flatten().as_ref().unwrap_or(row).iter().map(String::from).collect();
        if self.columns.last() == Some(&headings.len()) && named(&headings).count() > 1 {
            headings.insert(0, String::new());
        }
        headings
    }

    fn column(&self, names: &[&str]) -> Option<usize> {
        let is_named = |heading: &String| names.contains(&symbols::plain(heading).as_str());
        self.columns.iter().copied().find(|&column| self.headings.get(column).is_some_and(is_named))
    }

    fn read(&self) -> Result<Submission, ReadError> {
        let (key, by_name) = (self.key(), self.action_columns()?);
        let keys = match key {
            Key::None => vec![],
            Key::Index(column) => vec![Some(column)],
            Key::Cell(row, col, facts) => vec![Some(row), Some(col), facts],
        };
        // An index says nothing beside the columns that name the state.
        let mut spare = vec![self.column(&["visits"]), self.column(&["unnamed0", "index"]), self.column(&["state"])];
        spare.push(self.column(&[""]).filter(|column| Some(column) == self.columns.first() && !keys.is_empty()));
        let is_value = |column: &usize| !keys.contains(&Some(*column)) && !spare.contains(&Some(*column));
        let policy = self.column(&["action", "policy", "bestaction"]).filter(|_| self.columns.len() <= keys.len() + 2);
        let names_actions = by_name.is_some();
        let columns = by_name.or(policy.map(|it| vec![it]));
        let columns = columns.unwrap_or_else(|| self.columns.iter().copied().filter(is_value).collect());

        let shape = [self.rows.len(), columns.len()];
        let is_in_order = match key {
            Key::None => true,
            Key::Index(at) => self.counts(at) && Arrangement::of(self.world, &shape).is_some(),
            Key::Cell(..) => false,
        };
        let get = |row: &Row, column: usize| self.sheet.number(row.get(columns[column])).unwrap_or(f64::NAN);
        let cite = |row: &Row, column: usize| format!("{} on line {}", quoted(row.get(columns[column])), row.line);
        let submission = if is_in_order {
            if names_actions && Numbering::with_rows(self.world, shape[0]).is_none() {
                return Err(ReadError::new(Arrangement::misfit(self.world, &shape)));
            }
            let get = |index: usize| get(self.rows[index / shape[1]], index % shape[1]);
            let cite = |index: usize| cite(self.rows[index / shape[1]], index % shape[1]);
            Submission::of_array(self.world, &shape, &get, &cite)
        } else if [1, self.world.actions()].contains(&columns.len()) {
            let rows = self.rows_by_state(&key)?;
            let get = |state: State, column| rows[state].map_or(f64::NAN, |row| get(row, column));
            let cite = |state: State, column| rows[state].map(|row| cite(row, column)).unwrap_or_default();
            Submission::of_entries(self.world, &Entries { width: columns.len(), get: &get, cite: &cite })
        } else {
            Err(ReadError::new(Arrangement::misfit(self.world, &shape)))
        };
        Ok(Submission { names_actions, ..submission? })
    }

    /// Whether a column only counts the rows.
    fn counts(&self, column: usize) -> bool {
        [0, 1].into_iter().any(|first| counts_from(first, self.rows.iter().map(|row| row.get(column))))
    }

    fn key(&self) -> Key {
        let cell = self.column(&["row"]).zip(self.column(&["col", "column"]));
        if let Some((row, col)) = cell.filter(|_| self.world.as_grid().is_some()) {
            return Key::Cell(row, col, self.column(&["facts"]));
        }
        let first = self.columns.first().copied().filter(|_| self.columns.len() > 1);
        let fits = Arrangement::of(self.world, &[self.rows.len(), self.columns.len()]).is_some();
        let unnamed = self.column(&["", "unnamed0", "index", "s"]).filter(|&column| {
            Some(column) == first && self.headings.get(column).is_some_and(|it| symbols::of_name(it).is_none())
        });
        // A column of actions cannot count past the last action.
        let counting = first.filter(|&column| self.counts(column) && (!fits || self.rows.len() > self.world.actions()));
        self.column(&["state"]).or(unnamed).or(counting).map_or(Key::None, Key::Index)
    }

    /// The column of each of the world's actions, if the headings name actions.
    fn action_columns(&self) -> Result<Option<Vec<usize>>, ReadError> {
        let Some(grid) = self.world.as_grid() else { return Ok(None) };
        // Beside whole names, `V` is a value and `r` a row.
        let has_words = named(&self.headings).any(|(column, _)| self.headings[column].chars().count() > 2);
        let is_meant = |&(column, _): &(usize, Act)| !has_words || self.headings[column].len() > 1;
        let named: Vec<(usize, Act)> = named(&self.headings).filter(is_meant).collect();
        if named.len() < self.world.actions().min(2) {
            return Ok(None);
        }
        if let Some((_, act)) = named.iter().find(|(_, act)| grid.action(*act).is_none()) {
            return Err(ReadError::new(format!("it has a column for `{act}`, which is no action of the level")));
        }
        let column = |act: &Act| match Vec::from_iter(named.iter().filter(|(_, other)| other == act))[..] {
            [(column, _)] => Ok(*column),
            [] => Err(ReadError::new(format!("it has no column for `{act}`"))),
            _ => Err(ReadError::new(format!("it has more than one column for `{act}`"))),
        };
        grid.rules().actions.iter().map(column).collect::<Result<_, _>>().map(Some)
    }

    /// The row about each state. Every state that needs one must have one.
    fn rows_by_state(&self, key: &Key) -> Result<Vec<Option<&'a Row>>, ReadError> {
        let (world, grid) = (self.world, self.world.as_grid());
        let numbering = match *key {
            Key::Cell(_, _, Some(_)) => Numbering::States,
            Key::Index(at) if grid.is_none() || !self.rows[0].get(at).starts_with('(') => Numbering::usual(world),
            _ => Numbering::Cells,
        };
        let fact_sets: HashMap<String, usize> = grid.map_or_else(HashMap::new, |grid| {
            (0..grid.fact_sets()).map(|facts| (FactsEntry::from(grid.facts(facts)).text(), facts)).collect()
        });
        let whole = |text: &str| self.sheet.number(text.trim()).filter(|it| it.fract() == 0.0 && *it >= 0.0);
        let place = |row, col| grid?.size().place(Cell { row: whole(row)? as usize, col: whole(col)? as usize });
        let number_of = |row: &'a Row| match *key {
            Key::Cell(at, col, None) => place(row.get(at), row.get(col)),
            Key::Cell(at, col, Some(facts)) => {
                grid?.state_at(*fact_sets.get(row.get(facts))?, place(row.get(at), row.get(col))?)
            }
            Key::Index(at) => match row.get(at).strip_prefix('(') {
                Some(cell) => cell.trim_end_matches(')').split_once(',').and_then(|(row, col)| place(row, col)),
                None => whole(row.get(at)).map(|number| number as usize),
            },
            Key::None => None,
        };

        let mut by_number: Vec<Option<&Row>> = vec![None; numbering.rows(world).unwrap_or_default()];
        for &row in &self.rows {
            let Some(slot) = number_of(row).and_then(|number| by_number.get_mut(number)) else {
                let begins = quoted(&Vec::from_iter(row.iter()).join(" "));
                return Err(ReadError::on_line(row.line, format!("{begins} is about no state of this level")));
            };
            if let Some(earlier) = slot.replace(row) {
                return Err(ReadError::on_line(
                    row.line,
                    format!("it is about the same state as line {}", earlier.line),
                ));
            }
        }
        let rows: Vec<_> = numbering.numbers(world).into_iter().map(|number| by_number[number]).collect();
        match (0..world.states()).find(|&state| rows[state].is_none() && needs_choice(world, state)) {
            Some(state) => Err(ReadError::new(format!("it has no row for {}", world.layout().state_name(state)))),
            None => Ok(rows),
        }
    }
}

/// The columns whose headings name actions.
fn named(headings: &[String]) -> impl Iterator<Item = (usize, Act)> {
    headings.iter().enumerate().filter_map(|(column, heading)| Some((column, symbols::of_name(heading)?)))
}
