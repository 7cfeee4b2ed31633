//! Printing: the two streams, progress and tables.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::failure::Failure;
use crate::files::Output;
use crate::words::{amount, counted, printable};

/// Writes the result to standard output. A reader that has seen enough and closes the pipe is no error.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes an error or a note to standard error. If that is closed, there is nobody left to tell.
pub(super) fn tell(message: &dyn Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Starts a command's results before its work, so that a bad path is found at once. None may replace one of `keep`.
pub(super) fn outputs<const N: usize>(
    paths: [&Option<PathBuf>; N],
    keep: Option<&Path>,
) -> Result<[Option<Output>; N], Failure> {
    let mut outputs = [const { None }; N];
    for (index, path) in paths.iter().enumerate().filter_map(|(index, path)| Some((index, path.as_ref()?))) {
        let output = Output::for_results(path, keep.as_slice())?;
        outputs[index] = Some(apart_from(&outputs, output, path)?);
    }
    Ok(outputs)
}

/// The output that was started at `path`, unless one of the others would be written there too.
pub(super) fn apart_from(others: &[Option<Output>], output: Output, path: &Path) -> Result<Output, Failure> {
    if others.iter().flatten().any(|other| output.collides_with(other)) {
        let path = printable(&path.to_string_lossy());
        return Err(Failure::Usage(format!("two outputs would both be written to {path}")));
    }
    Ok(output)
}

/// A progress bar that appears only when the work turns out to be long.
pub(super) struct Bar {
    bar: ProgressBar,
    began: Instant,
}

impl Bar {
    pub fn new(total: u64, unit: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} {msg}, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden());
        Self {
            bar: bar.with_style(style.unwrap_or(ProgressStyle::default_bar())).with_message(unit),
            began: Instant::now(),
        }
    }

    pub fn advance(&self, done: u64) {
        if self.began.elapsed() > Duration::from_millis(400) && self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(done);
    }

    /// Clears the bar, and says how long the work took.
    pub fn finish(self) -> Duration {
        self.bar.finish_and_clear();
        self.began.elapsed()
    }
}

/// Does work whose length is not known beforehand, under a spinner.
pub(super) fn spin<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(doing);
    spinner.enable_steady_tick(Duration::from_millis(150));
    let done = work();
    spinner.finish_and_clear();
    done
}

/// Prints rows in columns.
pub(super) fn table(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    for row in rows {
        let cells: Vec<String> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        writeln!(out, "{}", cells.join("   ").trim_end())?;
    }
    Ok(())
}

/// Says how fast the training alone was.
pub(super) fn tell_speed(steps: u64, took: Duration) {
    let seconds = took.as_secs_f64();
    tell(&format!(
        "{} in {seconds:.4} s: {} steps a second",
        counted(steps, "step"),
        amount(steps as f64 / seconds.max(1e-9))
    ));
}
