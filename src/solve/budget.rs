//! A limit on work that needs no clock, so that the same job always gets the same answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The work ran past its budget, or was called off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the exact answer needs more work than was allowed")]
pub struct Exhausted;

/// How much work may still be done. A unit is about a nanosecond.
#[derive(Clone, Debug)]
pub struct Budget {
    left: u64,
    called_off: Option<Arc<AtomicBool>>,
}

impl Budget {
    /// No limit.
    pub fn unlimited() -> Self {
        Self::of(u64::MAX)
    }

    /// What a command spends on exact figures unless told otherwise: ample for 50 × 50, and quickly refused on a map
    /// that is far too large.
    pub fn standard(states: usize) -> Self {
        Self::of(match states {
            ..=2_500 => 3_000_000_000,
            2_501..=40_000 => 400_000_000,
            _ => 100_000_000,
        })
    }

    /// So many units.
    pub fn of(units: u64) -> Self {
        Self { left: units, called_off: None }
    }

    /// A share of this budget.
    pub fn divided_by(self, parts: u64) -> Self {
        Self { left: self.left / parts, ..self }
    }

    /// The same budget, which runs out as soon as the flag is set.
    pub fn until(self, called_off: Arc<AtomicBool>) -> Self {
        Self { called_off: Some(called_off), ..self }
    }

    /// A budget with no limit, which is called off together with this one.
    pub fn without_limit(&self) -> Self {
        Self { left: u64::MAX, ..self.clone() }
    }

    /// The units that are left.
    pub fn left(&self) -> u64 {
        self.left
    }

    /// Does some work with at most so many of the units.
    pub fn within<T>(&mut self, units: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let held_back = self.left.saturating_sub(units);
        self.left -= held_back;
        let result = work(self);
        self.left += held_back;
        result
    }

    /// Takes units out, if they are there.
    pub fn spend(&mut self, units: usize) -> Result<(), Exhausted> {
        let is_called_off = self.called_off.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        self.left = self.left.checked_sub(units as u64).filter(|_| !is_called_off).ok_or(Exhausted)?;
        Ok(())
    }
}
