//! Which value gets the full tint. It is not simply the largest, since one fall off a cliff would wash out the rest.

/// A value nearer to zero reads as ≈0, and has no say in the scale.
pub const DUST: f64 = 1e-6;

/// The low bits of an `f32` that a bin ignores. That leaves four bins for each doubling.
const IGNORED_BITS: u32 = 21;
const BINS: usize = 1 << (31 - IGNORED_BITS);

/// A histogram of the sizes of values.
#[derive(Clone)]
pub struct Magnitudes {
    counts: [u32; BINS],
    largest: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scale {
    /// The size of value that gets the full tint.
    pub full: f64,
    /// Whether some value is larger still.
    pub is_exceeded: bool,
}

impl Default for Magnitudes {
    fn default() -> Self {
        Self { counts: [0; BINS], largest: 0.0 }
    }
}

impl Magnitudes {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let size = value.abs();
        if (DUST..f64::INFINITY).contains(&size) {
            self.counts[((size.min(1e38) as f32).to_bits() >> IGNORED_BITS) as usize] += 1;
            self.largest = self.largest.max(size);
        }
    }

    pub fn merged(mut self, other: &Self) -> Self {
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, more)| *count += more);
        Self { largest: self.largest.max(other.largest), ..self }
    }

    /// The largest value, unless that is more than four times the size that four fifths of the values stay under.
    pub fn scale(&self) -> Scale {
        let (most, mut seen) = (self.counts.iter().sum::<u32>() as f64 * 0.8, 0);
        let bin = self.counts.iter().position(|count| {
            seen += count;
            f64::from(seen) >= most
        });
        let usual = f64::from(f32::from_bits((bin.unwrap_or(0) as u32 + 1) << IGNORED_BITS));
        // Where most values are still near zero, the few that are not must keep their differences.
        let full = if self.largest > 4.0 * usual { usual.max(self.largest / 20.0) } else { self.largest };
        Scale { full, is_exceeded: full < self.largest }
    }
}

impl Scale {
    /// A value's share of the full tint.
    #[inline]
    pub fn share(self, value: f64) -> f32 {
        if value.abs() < DUST { 0.0 } else { (value / self.full) as f32 }
    }
}
