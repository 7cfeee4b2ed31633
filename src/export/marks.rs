//! A class's grades as CSV. It holds users' own text, which a spreadsheet must not take for a formula.

use std::io::{self, Write};

use crate::grading::{AnswerKey, OtherOrder, ReadError, Score};
use crate::words::printable;
use crate::world::World;

const HEADER: [&str; 8] =
    ["file", "value", "optimal_value", "success", "optimal", "wrong_cells", "largest_error", "note"];

/// A row for each file, by its name. One that could not be read has the reason, and no figures.
pub fn write(
    world: &World,
    key: &AnswerKey,
    marked: &[(String, Result<Score, ReadError>)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    table.write_record(HEADER)?;
    for (file, outcome) in marked {
        let score = outcome.as_ref().ok();
        let note = match outcome {
            Ok(score) => score.other_order.as_ref().map(OtherOrder::describe).unwrap_or_default(),
            Err(error) => format!("not graded: {error}"),
        };
        table.serialize((
            as_text(file),
            (score.map(|it| it.grade.value), key.optimal_value(), score.and_then(|it| it.success)),
            (score.map(|it| it.is_optimal), score.map(|it| it.wrong_cells(world).len())),
            (score.and_then(|it| it.largest_error), as_text(&note)),
        ))?;
    }
    table.flush()
}

/// Text with an apostrophe before whatever would begin a formula. Some spreadsheets split a row at its semicolons, so
/// one could begin after those too.
fn as_text(text: &str) -> String {
    let guard = |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.into(),
    };
    printable(text).split_inclusive(';').map(guard).collect()
}
