//! max Q(s, ·), and argmax Q(s, ·) with all its ties. Every step needs them, so rows of four have a vector version.

use std::cmp::Ordering;

use wide::{f64x2, f64x4};

use crate::mdp::{Action, ActionSet};

/// The largest value, given the actions that have it.
#[inline(always)]
pub(super) fn max(values: &[f64], best: impl FnOnce() -> ActionSet) -> f64 {
    match values.try_into() {
        Ok(&four) => max_of_four(four).to_array()[0],
        Err(_) => values[best().first().index()],
    }
}

/// The actions whose values are not below the largest. Never empty, even if values have diverged to NaN.
#[inline(always)]
pub(super) fn argmax(values: &[f64]) -> ActionSet {
    if let Ok(&four) = values.try_into() {
        return argmax_of_four(four);
    }
    let max = values.iter().fold(values[0], |max, &value| if value > max { value } else { max });
    ActionSet::all(values.len()).without(ActionSet::of_row(values, |value| value < max))
}

/// Changes one value of a row, and returns the row's argmax, given what that was before.
#[inline(always)]
pub(super) fn set_and_argmax(values: &mut [f64], action: Action, value: f64, best: ActionSet) -> ActionSet {
    /// For each action, a mask that selects its lane of the vector.
    static MASKS: [[f64; 4]; 4] = {
        let (on, off) = (f64::from_bits(u64::MAX), 0.0);
        [[on, off, off, off], [off, on, off, off], [off, off, on, off], [off, off, off, on]]
    };
    if let Ok(four) = <&mut [f64; 4]>::try_from(&mut *values) {
        // Blending in registers: a vector load just after a store of one number would stall.
        let mask = f64x4::from_array(MASKS[action.index() % 4]);
        *four = mask.select(f64x4::splat(value), f64x4::from_array(*four)).to_array();
        return argmax_of_four(*four);
    }
    let max = values[best.first().index()];
    values[action.index()] = value;
    match value.partial_cmp(&max) {
        Some(Ordering::Greater) => ActionSet::only(action),
        Some(Ordering::Less) if !best.contains(action) => best,
        _ => argmax(values),
    }
}

/// The largest value, in both halves of a vector.
#[inline(always)]
fn max_of_four([a, b, c, d]: [f64; 4]) -> f64x2 {
    let pair = f64x2::from_array([a, b]).fast_max(f64x2::from_array([c, d]));
    let [first, second] = pair.to_array();
    pair.fast_max(f64x2::from_array([second, first]))
}

#[inline(always)]
fn argmax_of_four(values @ [a, b, c, d]: [f64; 4]) -> ActionSet {
    let (low, high, max) = (f64x2::from_array([a, b]), f64x2::from_array([c, d]), max_of_four(values));
    let beaten = low.simd_lt(max).to_bitmask() | high.simd_lt(max).to_bitmask() << 2;
    ActionSet::from_bits(beaten as u16 ^ 0b1111)
}
