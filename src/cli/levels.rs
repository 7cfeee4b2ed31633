//! `qgrid levels` and `qgrid new`.

use std::path::PathBuf;

use super::{Failure, terminal};
use crate::files;
use crate::level::{Source, builtin};
use crate::words::printable;

pub(super) fn list() -> Result<(), Failure> {
    let mut rows = Vec::new();
    for built_in in builtin::ALL {
        // A checkout's own edits are compiled in, and one broken level should not hide the rest.
        let Ok((level, _)) = Source::Embedded(built_in).load() else {
            rows.push(vec![built_in.name.into(), String::new(), "cannot be read".into()]);
            continue;
        };
        let (size, gist) = (level.rules.size, level.about.split_inclusive(". ").next().unwrap_or_default());
        rows.push(vec![built_in.name.into(), format!("{} × {}", size.height, size.width), gist.into()]);
    }
    Ok(terminal::print(|out| terminal::table(out, &rows))?)
}

/// Write a commented level to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  qgrid new my.ron --from cliff")]
pub(super) struct New {
    /// The file to write, which must not exist
    file: PathBuf,
    /// The level to copy: a file or a built-in name
    #[arg(long, value_name = "LEVEL", default_value = "classic")]
    from: PathBuf,
}

impl New {
    pub fn run(self) -> Result<(), Failure> {
        let (level, encoding) = Source::find(&self.from)?.load()?;
        files::write_new(&self.file, &encoding.encode(&level.to_text()))?;
        let file = printable(&self.file.to_string_lossy());
        terminal::tell(&format!("Wrote {file}. Open it with `qgrid {file}`, then edit and save it to see the change."));
        Ok(())
    }
}
