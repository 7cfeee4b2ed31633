//! `qgrid levels` and `qgrid new`.

use std::path::PathBuf;

use super::failure::Failure;
use super::{signals, terminal};
use crate::files;
use crate::level::{Encoding, Legend, Level, Source, builtin};
use crate::words::{printable, shell_path};

pub(super) fn list() -> Result<(), Failure> {
    let mut rows = Vec::new();
    for built_in in builtin::ALL {
        let (name, topic) = (built_in.name.to_owned(), built_in.topic.to_owned());
        // A checkout's own edits are compiled in, and one broken level should not hide the rest.
        let Ok((level, _)) = Source::Embedded(built_in).load() else {
            rows.push(vec![name, String::new(), topic, "cannot be read".into()]);
            continue;
        };
        let (size, gist) = (level.rules.size, level.about.split_inclusive(". ").next().unwrap_or_default());
        rows.push(vec![name, format!("{} × {}", size.height, size.width), topic, gist.into()]);
    }
    Ok(terminal::print(|out| terminal::table(out, &rows))?)
}

/// Write a commented level to edit
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  qgrid new my.ron --from cliff\n  qgrid new lake.ron --map lake.txt --as \"F=.,H=X\""
)]
pub(super) struct New {
    /// The file to write, which must not exist
    file: PathBuf,
    /// The level to copy: a file or a built-in name
    #[arg(long, value_name = "LEVEL", default_value = "classic")]
    from: PathBuf,
    /// A file with a bare map: a grid of characters, or of tokens between commas, semicolons or spaces
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    map: Option<PathBuf>,
    /// What the map's tokens stand for, as in "*=#,F=.,H=X": . floor, # wall, S start, G goal, X trap
    #[arg(long = "as", value_name = "LEGEND", requires = "map", conflicts_with = "from", allow_hyphen_values = true)]
    legend: Option<Legend>,
}

impl New {
    pub fn run(self) -> Result<(), Failure> {
        signals::quit_on_any();
        let legend = self.legend.unwrap_or_default();
        let (level, encoding) = match &self.map {
            Some(map) => (Level::from_bare_map(map, &legend, &self.file)?, Encoding::default()),
            None => Source::find(&self.from)?.load()?,
        };
        files::write_new(&self.file, &encoding.encode(&level.to_text()))?;
        let (file, word) = (printable(&self.file.to_string_lossy()), shell_path(&self.file));
        terminal::tell(&format!("Wrote {file}. Open it with `qgrid {word}`, then edit and save it to see the change."));
        for symbol in legend.own_symbols() {
            terminal::tell(&format!("note: {symbol:?} is plain floor until you give it properties under `tiles`"));
        }
        Ok(())
    }
}
