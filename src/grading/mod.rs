//! Grading a policy or a Q-table that was made elsewhere: reading it as people save it, and scoring it.
//!
//! A file becomes a [`Submission`], which an [`AnswerKey`] gives a [`Score`].

mod arrows;
mod error;
mod file;
mod npy;
mod numbering;
mod score;
mod sheet;
mod submission;
mod symbols;
mod table;

pub use error::ReadError;
pub use file::{MAX_FILE_BYTES, read_bytes};
pub(crate) use numbering::Numbering;
pub use score::{AnswerKey, OtherOrder, Score};
pub use submission::Submission;
