//! A board as SVG or PNG, with a title, a colour key and a caption. It needs no display.
//!
//! ```
//! use qgrid::picture::{Format, Picture};
//! use qgrid::solve::{Budget, solve};
//!
//! let world = qgrid::world::World::new(&qgrid::level::Level::open("classic")?.rules)?.into();
//! let solution = solve(&world, 0.9, &mut Budget::unlimited())?;
//! let mut svg = Vec::new();
//! Picture::of_solution("Classic", &solution, 1600)?.write(Format::Svg, &mut svg)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod formats;
mod laid_out;
#[doc(hidden)]
pub mod raster;
#[doc(hidden)]
pub mod sheet;
mod subjects;
mod svg;

pub use laid_out::{Picture, USUAL_WIDTH, WIDTHS};
pub use subjects::NoMap;

pub use crate::export::plot::Format;
