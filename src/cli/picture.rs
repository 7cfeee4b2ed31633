//! The flags that ask for a picture of the board.

use std::io;
use std::path::{Path, PathBuf};

use super::failure::{Attempts, Failure};
use super::{flags, terminal};
use crate::files::Output;
use crate::picture::{Format, NoMap, Picture, USUAL_WIDTH, WIDTHS};

#[derive(clap::Args, Default)]
pub(super) struct PictureFlags {
    /// Also draw the board, as .svg or .png
    #[arg(long, value_name = "FILE")]
    pub picture: Option<PathBuf>,
    /// The picture's width, if not 1600
    #[arg(
        long,
        value_name = "PIXELS",
        requires = "picture",
        value_parser = flags::count::<{ *WIDTHS.start() as u64 }, { *WIDTHS.end() as u64 }>
    )]
    pub picture_width: Option<u64>,
}

/// A picture's file, begun before the work so that a bad name is found at once.
pub(super) struct Order {
    output: Output,
    format: Format,
    width: u32,
}

impl PictureFlags {
    /// It may be neither one of the `others` nor the file to `keep`.
    pub fn start(&self, others: &[&[Option<Output>]], keep: Option<&Path>) -> Result<Option<Order>, Failure> {
        let Some(path) = &self.picture else { return Ok(None) };
        let format = Format::of(path).map_err(Failure::Usage)?;
        let output = Output::for_results(path, keep.as_slice())?;
        let output = others.iter().try_fold(output, |output, others| terminal::apart_from(others, output, path))?;
        Ok(Some(Order { output, format, width: self.picture_width.map_or(USUAL_WIDTH, |width| width as u32) }))
    }
}

impl Attempts {
    /// `picture` is given the width.
    pub fn draw(&mut self, order: Option<Order>, picture: impl FnOnce(u32) -> Result<Picture, NoMap>) {
        if let Some(Order { output, format, width }) = order {
            self.write(Some(output), |out| picture(width).map_err(io::Error::other)?.write(format, out));
        }
    }
}
