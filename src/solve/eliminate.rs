//! Solves V = c + P V for a group of nodes that can all reach each other.
//!
//! Nodes are eliminated one by one, by the method of Grassmann, Taksar and Heyman: 1 − P(stay) is found by adding up
//! the ways to leave, never by subtracting. That stays accurate for a policy that needs 10⁴⁰ steps to end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Budget, Exhausted};
use crate::grid::Cell;

/// Up to this size, elimination takes milliseconds and is the more exact. Beyond it, sweeps are tried first.
const ALWAYS_ELIMINATE: usize = 12_000;

#[derive(Default)]
pub(super) struct System {
    /// Every row's terms, as a row number and its weight.
    pub terms: Vec<(u32, f64)>,
    rows: Vec<Row>,
}

struct Row {
    terms: std::ops::Range<u32>,
    constant: f64,
    /// 1 minus the sum of the weights, given apart so that it is exact.
    leak: f64,
    /// Row and column on the map; a hub has none.
    place: Option<[u16; 2]>,
}

impl System {
    /// Makes a row of the terms pushed since the last one.
    pub fn close_row(&mut self, (constant, leak): (f64, f64), cell: Option<Cell>) {
        let terms = self.rows.last().map_or(0, |row| row.terms.end)..self.terms.len() as u32;
        self.rows.push(Row { terms, constant, leak, place: cell.map(|cell| [cell.row as u16, cell.col as u16]) });
    }

    /// Whether nothing leaks: the agent stays in the group for ever, undiscounted.
    pub fn is_closed(&self) -> bool {
        self.rows.iter().all(|row| row.leak == 0.0)
    }

    fn terms_of(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let range = &self.rows[row].terms;
        self.terms[range.start as usize..range.end as usize].iter().map(|&(other, weight)| (other as usize, weight))
    }

    pub fn solve(&self, budget: &mut Budget) -> Result<Vec<f64>, Exhausted> {
        let constants = || self.rows.iter().map(|row| row.constant);
        let everywhere = |value: f64| Ok(vec![value; self.rows.len()]);
        let (gains, loses) = (constants().any(|c| c > 0.0), constants().any(|c| c < 0.0));
        if constants().any(|constant| !constant.is_finite()) {
            return everywhere(constants().sum());
        }
        if !gains && !loses {
            return everywhere(0.0);
        }
        if self.is_closed() {
            let gain = if gains && loses { self.eliminate(budget)?.gain_per_round } else { constants().sum() };
            let cancels = gains && loses && gain.abs() <= 1e-10 * constants().map(f64::abs).fold(0.0, f64::max);
            return everywhere(if cancels { f64::NAN } else { gain * f64::INFINITY });
        }
        let swept = if self.rows.len() > ALWAYS_ELIMINATE { self.sweep(budget)? } else { None };
        swept.map_or_else(|| Ok(self.eliminate(budget)?.values), Ok)
    }

    /// Gauss–Seidel sweeps, if they settle before they have cost what elimination would.
    fn sweep(&self, budget: &mut Budget) -> Result<Option<Vec<f64>>, Exhausted> {
        const SETTLED: f64 = 1e-15;
        let allowed = 2 * self.rows.len().isqrt();
        // Each value, and the weight of what it has not yet counted, which bounds its error.
        let mut state = vec![(0.0, 1.0); self.rows.len()];
        let (stretch, mut earlier_doubt) = (allowed / 16, 1.0);
        for sweep in 1..=allowed {
            budget.spend(self.terms.len() * 3)?;
            let mut doubt: f64 = 0.0;
            for step in 0..state.len() {
                let row = if sweep % 2 == 0 { step } else { state.len() - 1 - step };
                let (value, uncounted) =
                    self.terms_of(row).fold((self.rows[row].constant, 0.0), |sum, (other, weight)| {
                        (sum.0 + weight * state[other].0, sum.1 + weight * state[other].1)
                    });
                // Subnormal numbers are slow, and far too small to matter.
                let flushed = |number: f64| if number.abs() < 1e-290 { 0.0 } else { number };
                state[row] = (flushed(value), flushed(uncounted));
                doubt = doubt.max(uncounted);
            }
            if doubt < SETTLED {
                return Ok(Some(state.into_iter().map(|(value, _)| value).collect()));
            }
            if sweep % stretch == 0 {
                // Doubt stays near 1 until news has crossed the map. From then on it falls by a steady factor.
                let has_pace = earlier_doubt < 0.9 || sweep >= allowed / 2;
                let stretches_left = (allowed - sweep) / stretch;
                if has_pace && doubt * (doubt / earlier_doubt).powi(2 * stretches_left as i32) > SETTLED {
                    break;
                }
                earlier_doubt = doubt;
            }
        }
        Ok(None)
    }

    fn eliminate(&self, budget: &mut Budget) -> Result<Eliminated, Exhausted> {
        let order = self.dissection_order();
        let mut rank = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &row)| rank[row as usize] = place);

        // Row by row, rewritten in terms of later rows only.
        let (mut later, mut weights, mut starts) = (Vec::<u32>::new(), Vec::<f64>::new(), vec![0]);
        let (mut constants, mut leaks) = (Vec::<f64>::new(), Vec::<f64>::new());
        let mut gain_per_round = 0.0;
        let mut dense = vec![0.0; order.len()];
        let mut touched_by = vec![u32::MAX; order.len()];
        let (mut earlier, mut kept) = (BinaryHeap::new(), Vec::new());
        for (place, &row) in (0u32..).zip(&order) {
            let Row { mut constant, mut leak, .. } = self.rows[row as usize];
            touched_by[place as usize] = place;
            let mut add = |other: u32, weight: f64, dense: &mut [f64], earlier: &mut BinaryHeap<Reverse<u32>>| {
                dense[other as usize] += weight;
                if touched_by[other as usize] != place {
                    touched_by[other as usize] = place;
                    if other < place { earlier.push(Reverse(other)) } else { kept.push(other) }
                }
            };
            for (other, weight) in self.terms_of(row as usize) {
                add(rank[other] as u32, weight, &mut dense, &mut earlier);
            }
            let mut work = 50;
            while let Some(Reverse(other)) = earlier.pop() {
                let other = other as usize;
                let weight = std::mem::take(&mut dense[other]);
                constant += weight * constants[other];
                leak += weight * leaks[other];
                let terms = starts[other]..starts[other + 1];
                work += 20 + terms.len();
                for (&next, &onward) in later[terms.clone()].iter().zip(&weights[terms]) {
                    add(next, weight * onward, &mut dense, &mut earlier);
                }
            }
            budget.spend(work)?;

            dense[place as usize] = 0.0;
            let leaving = kept.iter().fold(leak, |sum, &other| sum + dense[other as usize]).max(f64::MIN_POSITIVE);
            weights.extend(kept.iter().map(|&other| std::mem::take(&mut dense[other as usize]) / leaving));
            later.append(&mut kept);
            starts.push(later.len());
            constants.push(constant / leaving);
            leaks.push(leak / leaving);
            gain_per_round = constant;
        }

        let mut solved = constants;
        for place in (0..solved.len()).rev() {
            let terms = starts[place]..starts[place + 1];
            solved[place] += terms.map(|term| weights[term] * solved[later[term] as usize]).sum::<f64>();
        }
        Ok(Eliminated { values: rank.iter().map(|&place| solved[place]).collect(), gain_per_round })
    }

    /// Nested dissection: cut the map in two, order each half, and put the cut last. Rows then stay short.
    fn dissection_order(&self) -> Vec<u32> {
        let (cells, hubs): (Vec<u32>, Vec<u32>) =
            (0..self.rows.len() as u32).partition(|&row| self.rows[row as usize].place.is_some());
        let mut ordered = vec![false; self.rows.len()];
        hubs.iter().for_each(|&hub| ordered[hub as usize] = true);
        let mut backwards = hubs;
        let mut parts = vec![cells];
        while let Some(mut part) = parts.pop() {
            if part.len() <= 4 {
                backwards.append(&mut part);
                continue;
            }
            let place = |row: u32, axis: usize| self.rows[row as usize].place.unwrap_or_default()[axis];
            let extent =
                |axis| part.iter().fold((u16::MAX, 0), |(lo, hi), &r| (lo.min(place(r, axis)), hi.max(place(r, axis))));
            let extents = [extent(0), extent(1)];
            let axis = usize::from(extents[1].1 - extents[1].0 > extents[0].1 - extents[0].0);
            let is_low = |row: u32| place(row, axis) <= (extents[axis].0 + extents[axis].1) / 2;
            for &row in &part {
                for (other, _) in self.terms_of(row as usize) {
                    if !ordered[row as usize] && !ordered[other] && is_low(row) != is_low(other as u32) {
                        ordered[other] = true;
                        backwards.push(other as u32);
                    }
                }
            }
            let (low, high) = part.into_iter().filter(|&row| !ordered[row as usize]).partition(|&row| is_low(row));
            parts.extend([low, high]);
        }
        backwards.reverse();
        backwards
    }
}

struct Eliminated {
    values: Vec<f64>,
    /// In a closed group: the expected reward from the last row until the agent is back there.
    gain_per_round: f64,
}
