//! Text as rows of fields, however a program or a person set them apart.

use csv::StringRecord;

use super::ReadError;

/// A line of a file.
pub(super) struct Row {
    /// Counted from 1.
    pub line: usize,
    pub fields: StringRecord,
}

impl Row {
    pub fn get(&self, column: usize) -> &str {
        self.fields.get(column).unwrap_or_default().trim().trim_matches(['\'', '"'])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.fields.len()).map(|column| self.get(column))
    }

    pub fn is_blank(&self) -> bool {
        self.iter().all(str::is_empty)
    }

    /// Whether `np.loadtxt` would skip it. In a grid of arrows, it begins with a wall.
    pub fn is_comment(&self) -> bool {
        self.get(0).starts_with('#')
    }
}

pub(super) struct Sheet {
    pub rows: Vec<Row>,
    has_decimal_commas: bool,
}

impl Sheet {
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = Vec::from_iter(text.lines().map(|line| if line.starts_with("```") { "" } else { line })).join("\n");
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        // Titles and notes have punctuation of their own, so a separator must be on most lines.
        let data = || lines().filter(|line| !line.starts_with('#') || !line.contains(char::is_alphanumeric));
        let is_usual =
            |mark: &u8| data().filter(|it| it.trim().contains(char::from(*mark))).count() * 2 > data().count();
        let rows = match [b'\t', b';', b','].into_iter().find(is_usual) {
            _ if text.trim_start().starts_with('[') || text.starts_with("array(") => lists(&text),
            Some(separator) => separated(&text, separator)?,
            None => text.lines().zip(1..).filter_map(|(text, line)| spaced(text, line, "|")).collect(),
        };
        let has_point = |field: &str| field.contains('.') && field.parse::<f64>().is_ok();
        Ok(Self { has_decimal_commas: !rows.iter().any(|row| row.iter().any(has_point)), rows })
    }

    pub fn of_rows<'a>(rows: impl Iterator<Item = &'a [String]>) -> Self {
        let rows = rows.zip(1..).map(|(fields, line)| Row { line, fields: fields.into() });
        Self { rows: rows.collect(), has_decimal_commas: false }
    }

    /// The number in a field, if it is one.
    pub fn number(&self, field: &str) -> Option<f64> {
        field.parse().ok().or_else(|| {
            let field = field.replace('−', "-");
            if self.has_decimal_commas { field.replace(',', ".") } else { field }.parse().ok()
        })
    }
}

fn separated(text: &str, separator: u8) -> Result<Vec<Row>, ReadError> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let row = |record: csv::Result<StringRecord>| {
        let fields = record.map_err(|cause| ReadError::new(cause.to_string()))?;
        // A record's position is that of the empty lines before it.
        let (byte, line) = fields.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        Ok(Row { line: line + text.as_bytes()[byte..].iter().take_while(|&&it| it == b'\n').count(), fields })
    };
    reader.records().map(row).collect()
}

/// The words between spaces and some other marks, if there are any.
pub(super) fn spaced(text: &str, line: usize, marks: &str) -> Option<Row> {
    let words = text.split(|symbol: char| symbol.is_whitespace() || marks.contains(symbol));
    let fields: StringRecord = words.filter(|word| !word.is_empty()).collect();
    (!fields.is_empty()).then_some(Row { line, fields })
}

/// Nested lists, as JSON has them and Python prints them: each innermost list is a row.
fn lists(text: &str) -> Vec<Row> {
    let mut line = 1;
    let row = |piece: &str| {
        line += piece.matches('\n').count();
        spaced(piece.rsplit_once('[')?.1, line, ",")
    };
    text.split(']').filter_map(row).collect()
}
