//! The one source of randomness in a run.
//!
//! A step makes one 64-bit draw and shares it out: 24 bits decide whether to explore, 16 pick among actions, and
//! 24 decide the slip. Changing that split changes every seed's run.

use rand::Rng as _;
use serde::{Deserialize, Serialize};

/// A seeded generator that gives the same numbers on every platform.
pub type Generator = rand::rngs::Xoshiro256PlusPlus;

const LUCK_BITS: u32 = 24;

/// A uniform random number, to be held against a [`Chance`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Luck(u32);

/// A probability, rounded to a multiple of 2⁻²⁴ so that testing it is one integer comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chance(u32);

impl Chance {
    pub fn new(probability: f64) -> Self {
        Self((probability * f64::from(1 << LUCK_BITS)).round() as u32)
    }

    #[inline(always)]
    pub fn fires(self, luck: Luck) -> bool {
        luck.0 < self.0
    }
}

/// One step's random bits.
#[derive(Clone, Copy)]
pub(crate) struct Draw(u64);

impl Draw {
    #[inline(always)]
    pub fn new(rng: &mut Generator) -> Self {
        Self(rng.next_u64())
    }

    #[inline(always)]
    pub fn explore(self) -> Luck {
        Luck((self.0 >> 40) as u32)
    }

    #[inline(always)]
    pub fn slip(self) -> Luck {
        Luck((self.0 >> 16) as u32 & ((1 << LUCK_BITS) - 1))
    }

    /// A number below 12, which divides evenly among one, two, three or four actions.
    #[inline(always)]
    pub fn pick(self) -> usize {
        (usize::from(self.0 as u16) * 12) >> 16
    }

    /// A number from 0 up to 1, made of bits that the slip does not use.
    #[inline(always)]
    pub fn fraction(self) -> f64 {
        (self.0 >> 40 << 16 | self.0 & 0xffff) as f64 / (1u64 << 40) as f64
    }
}
