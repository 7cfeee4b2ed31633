//! A policy drawn as a grid of arrows. Anything may stand in a cell that no step is taken from.

use super::error::quoted;
use super::sheet::{Row, Sheet};
use super::submission::needs_choice;
use super::{ReadError, Submission, symbols};
use crate::grid::Size;
use crate::mdp::{ActionSet, Policy, State};
use crate::words::counted;
use crate::world::World;

/// What `qgrid train` prints where all actions are tied.
const ANY: &str = "·";

/// A line, and its cells.
type Drawn = (usize, Vec<String>);

pub(super) fn are_in(sheet: &Sheet) -> bool {
    sheet.rows.iter().any(|row| has_arrows(&(row.line, split(row, 0))))
}

/// Whether a row has arrows, and is no sentence with a `d` or a `v` in it.
fn has_arrows((_, cells): &Drawn) -> bool {
    let is_arrow = |cell: &&String| *cell == ANY || symbols::of_cell(cell).is_some();
    let is_prose = |cell: &&String| !is_arrow(cell) && cell.contains(char::is_lowercase);
    cells.iter().filter(is_arrow).count() > cells.iter().filter(is_prose).count()
}

pub(super) fn read(world: &World, sheet: &Sheet) -> Result<Submission, ReadError> {
    if !are_in(sheet) {
        return Err(ReadError::new("it has neither a table of numbers nor a grid of arrows (^ v < > or U D L R)"));
    }
    let no_numbers = || ReadError::new("it has no table of numbers, and arrows need a world with a map");
    let grid = world.as_grid().ok_or_else(no_numbers)?;
    let cells = cells(sheet, grid.size())?;
    let actions = |state: State| {
        let (line, text) = &cells[grid.place(state)];
        let fault = |fault: String| {
            ReadError::on_line(*line, format!("the cell {} has {}, {fault}", grid.cell(state), quoted(text)))
        };
        let action = |act| grid.action(act).ok_or_else(|| fault(format!("but the level has no action `{act}`")));
        let actions = match symbols::of_cell(text) {
            Some(acts) => acts.into_iter().map(action).collect(),
            None if text == ANY => Ok(world.all_actions()),
            None => Err(fault("but the agent can stand there, so it needs one of ^ v < > or U D L R".into())),
        };
        if needs_choice(world, state) { actions } else { actions.or(Ok(world.all_actions())) }
    };
    let actions: Result<Vec<ActionSet>, ReadError> = (0..world.states()).map(actions).collect();
    Ok(Submission { policy: Policy::among(actions?), q: None, names_actions: true })
}

/// By place: the line that the cell is on, and its text.
fn cells(sheet: &Sheet, size: Size) -> Result<Vec<(usize, String)>, ReadError> {
    let rows: Vec<&Row> = sheet.rows.iter().filter(|row| !row.is_blank()).collect();
    // The cells may also be listed, on one line or one to a line.
    let listed = |width: usize| fit(&rows, Size { height: size.cells() / width, width });
    let drawn = fit(&rows, size).or_else(|error| listed(size.cells()).or_else(|_| listed(1)).map_err(|_| error))?;
    Ok(drawn.into_iter().flat_map(|(line, cells)| cells.into_iter().map(move |cell| (line, cell))).collect())
}

/// The rows of a grid of this size, without any title, frame or note around them.
fn fit(rows: &[&Row], Size { height, width }: Size) -> Result<Vec<Drawn>, ReadError> {
    let mut drawn: Vec<Drawn> = rows.iter().map(|row| (row.line, split(row, width))).collect();
    let fitting = drawn.iter().filter(|(_, cells)| cells.len() == width).count();
    let misfit = drawn.iter().find(|row| row.1.len() != width && has_arrows(row));
    if let Some((line, cells)) = misfit.filter(|_| fitting < height) {
        let found = counted(cells.len() as u64, "cell");
        return Err(ReadError::on_line(*line, format!("the row has {found}, but the map is {width} wide")));
    }
    drawn.retain(|(_, cells)| cells.len() == width);
    let is_heading = |row: &Drawn| !has_arrows(row) && row.1.iter().any(|cell| cell.contains(char::is_alphanumeric));
    let headings = drawn.iter().take(drawn.len().saturating_sub(height)).take_while(|row| is_heading(row)).count();
    drawn.drain(..headings);
    if drawn.len() != height {
        let found = counted(drawn.len() as u64, "row");
        return Err(ReadError::new(format!("it has {found} of {width} cells, but the map has {height}")));
    }
    Ok(drawn)
}

/// A row's cells: its fields, or else its characters. If neither are as many as wanted, the likelier of the two.
fn split(row: &Row, width: usize) -> Vec<String> {
    let mut fields: Vec<String> = row.iter().map(String::from).collect();
    while fields.len() > width && fields.last().is_some_and(String::is_empty) {
        fields.pop();
    }
    // pandas numbers the rows, and a sheet may have a margin.
    if fields.len() == width + 1 && fields[0].chars().all(|symbol| symbol.is_ascii_digit()) {
        fields.remove(0);
    }
    let is_cell = |symbol: &char| !symbol.is_whitespace() && *symbol != '\u{fe0f}';
    let symbols: Vec<String> = row.iter().flat_map(str::chars).filter(is_cell).map(String::from).collect();
    // Among several fields, `↑→` is a tie, and must not make up for a cell that is missing.
    if fields.len() != width && row.iter().filter(|field| !field.is_empty()).count() == 1 { symbols } else { fields }
}
