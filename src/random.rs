//! The one source of randomness in a run.
//!
//! A step makes one 64-bit draw and shares it out: 24 bits decide whether to explore, 16 pick among actions, and
//! 24 decide what comes of the action. Changing that split changes every seed's run.

use rand::Rng as _;
use serde::{Deserialize, Serialize};

use crate::mdp::{Action, ActionSet};

/// A seeded generator that gives the same numbers on every platform.
pub type Generator = rand::rngs::Xoshiro256PlusPlus;

const UNIFORM_BITS: u32 = 24;

/// A uniform random number from 0 up to 1, in steps of 2⁻²⁴.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Uniform(u32);

/// A probability, rounded to a multiple of 2⁻²⁴ so that testing it is one integer comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chance(u32);

impl Chance {
    pub fn new(probability: f64) -> Self {
        Self((probability * f64::from(1 << UNIFORM_BITS)).round() as u32)
    }
}

impl Uniform {
    /// A new one, for a step whose action was chosen elsewhere.
    #[inline(always)]
    pub fn draw(rng: &mut Generator) -> Self {
        Draw::new(rng).for_world()
    }

    /// Whether an event of this chance happens.
    #[inline(always)]
    pub(crate) fn is_below(self, chance: Chance) -> bool {
        self.0 < chance.0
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

    /// The number that decides whether to explore.
    #[inline(always)]
    pub fn for_agent(self) -> Uniform {
        Uniform((self.0 >> 40) as u32)
    }

    /// The number that decides what comes of the action.
    #[inline(always)]
    pub fn for_world(self) -> Uniform {
        Uniform((self.0 >> 16) as u32 & ((1 << UNIFORM_BITS) - 1))
    }

    /// One of some actions, each as likely as the others.
    #[inline(always)]
    pub fn pick(self, among: ActionSet) -> Action {
        let below = |bound: usize| (usize::from(self.0 as u16) * bound) >> 16;
        match PICKS_OF_FOUR[below(12)].get(usize::from(among.bits())) {
            Some(&action) => action,
            // Counting through the set would end at a point that the processor cannot foresee.
            None if among == ActionSet::all(among.len()) => Action::new(below(among.len())),
            None => {
                std::hint::cold_path();
                among.nth(below(among.len()))
            }
        }
    }

    /// A number below `bound`, each as likely as the others. It is drawn with the bits that [`Draw::pick`] does not use.
    #[inline(always)]
    pub fn index(self, bound: usize) -> usize {
        (((self.0 >> 24) * bound as u64) >> 40) as usize
    }

    /// An action, with these chances. It is drawn with all the bits that the world does not use.
    #[inline(always)]
    pub fn weighted(self, chances: &[f64]) -> Action {
        let fraction = (self.0 >> 40 << 16 | self.0 & 0xffff) as f64 / (1u64 << 40) as f64;
        let sums = chances[..chances.len() - 1].iter().scan(0.0, |sum, chance| {
            *sum += chance;
            Some(*sum)
        });
        Action::new(sums.filter(|&sum| fraction >= sum).count())
    }
}

/// Picks from each set of the first four actions, worked out beforehand for 12 equally likely numbers.
/// Twelve divides evenly among one, two, three or four actions.
static PICKS_OF_FOUR: [[Action; 16]; 12] = {
    let mut picks = [[Action::new(0); 16]; 12];
    let mut entry = 0;
    while entry < 12 * 16 {
        let (number, bits) = (entry / 16, entry % 16);
        let set = ActionSet::from_bits(bits as u16);
        if bits > 0 {
            picks[number][bits] = set.nth(number % set.len());
        }
        entry += 1;
    }
    picks
};
