//! Checks on what a saved run holds. A file with a right checksum may still hold indices that are out of range.

use crate::mdp::Shape;

/// No run counts this far, and a few such counts can be added without overflow.
pub(crate) const MOST_COUNTED: u64 = 1 << 60;

/// State that is read from a saved run.
pub(crate) trait Loaded {
    /// Whether its indices, lengths and numbers are ones that a run in a world of this shape can have.
    fn is_sound(&self, shape: Shape) -> bool;
}

/// The sum of some counts, unless no run could have reached it.
pub(crate) fn total(counts: impl IntoIterator<Item = u64>) -> Option<u64> {
    counts.into_iter().try_fold(0, u64::checked_add).filter(|&sum| sum <= MOST_COUNTED)
}
