//! Solves V = c + P V for a group of nodes that can all reach each other.
//!
//! Nodes are eliminated one by one, by the method of Grassmann, Taksar and Heyman: 1 − P(stay) is found by adding up
//! the ways to leave, never by subtracting. That stays accurate for a policy that needs 10⁴⁰ steps to end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::order::{Order, dissect};
use super::{Budget, Exhausted};

/// Up to this size, elimination on a map takes milliseconds and is the more exact. Beyond it, sweeps are tried first.
const ALWAYS_ELIMINATE: usize = 12_000;
/// Rows whose terms reach far have no small cuts. Where eliminating them is more work than this, sweeps are tried too.
const MUCH_WORK: usize = 100_000_000;

#[derive(Default)]
pub(super) struct System {
    /// Every row's terms, as a row number and its weight.
    pub terms: Vec<(u32, f64)>,
    rows: Vec<Row>,
    /// By row: where its state lies, if the layout says.
    positions: Vec<Option<[u16; 2]>>,
}

struct Row {
    terms: std::ops::Range<u32>,
    constant: f64,
    /// 1 minus the sum of the weights, given apart so that it is exact.
    leak: f64,
}

impl System {
    /// Makes a row of the terms pushed since the last one.
    pub fn close_row(&mut self, (constant, leak): (f64, f64), position: Option<[u16; 2]>) {
        let terms = self.rows.last().map_or(0, |row| row.terms.end)..self.terms.len() as u32;
        self.rows.push(Row { terms, constant, leak });
        self.positions.push(position);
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
            let gain =
                if gains && loses { self.eliminate(self.order(), budget)?.gain_per_round } else { constants().sum() };
            let cancels = gains && loses && gain.abs() <= 1e-10 * constants().map(f64::abs).fold(0.0, f64::max);
            return everywhere(if cancels { f64::NAN } else { gain * f64::INFINITY });
        }
        let on_a_map = 2 * self.rows.len().isqrt();
        if self.rows.len() > ALWAYS_ELIMINATE
            && let Some(values) = self.sweep(on_a_map, budget)?
        {
            return Ok(values);
        }
        let order = self.order();
        let as_much_work = order.work / self.terms.len() / 3;
        if order.work > MUCH_WORK
            && as_much_work > on_a_map
            && let Some(values) = self.sweep(as_much_work, budget)?
        {
            return Ok(values);
        }
        Ok(self.eliminate(order, budget)?.values)
    }

    fn order(&self) -> Order {
        dissect(&self.positions, |row| self.terms_of(row).map(|(other, _)| other))
    }

    /// Gauss–Seidel sweeps, if they settle within so many.
    fn sweep(&self, allowed: usize, budget: &mut Budget) -> Result<Option<Vec<f64>>, Exhausted> {
        const SETTLED: f64 = 1e-15;
        // Each value, and the weight of what it has not yet counted, which bounds its error.
        let mut state = vec![(0.0, 1.0); self.rows.len()];
        let (stretch, mut earlier_bound) = (allowed / 16, 1.0);
        for sweep in 1..=allowed {
            budget.spend(self.terms.len() * 3)?;
            let mut bound: f64 = 0.0;
            for step in 0..state.len() {
                let row = if sweep % 2 == 0 { step } else { state.len() - 1 - step };
                let (value, uncounted) =
                    self.terms_of(row).fold((self.rows[row].constant, 0.0), |sum, (other, weight)| {
                        (sum.0 + weight * state[other].0, sum.1 + weight * state[other].1)
                    });
                // Subnormal numbers are slow, and far too small to matter.
                let flushed = |number: f64| if number.abs() < 1e-290 { 0.0 } else { number };
                state[row] = (flushed(value), flushed(uncounted));
                bound = bound.max(uncounted);
            }
            if bound < SETTLED {
                return Ok(Some(state.into_iter().map(|(value, _)| value).collect()));
            }
            if sweep % stretch == 0 {
                // The bound stays near 1 until every row has counted some leak, and then falls by a steady factor.
                // Stop early if that rate will not do.
                let is_rate_known = earlier_bound < 0.9 || sweep >= allowed / 2;
                let stretches_left = (allowed - sweep) / stretch;
                if is_rate_known && bound * (bound / earlier_bound).powi(2 * stretches_left as i32) > SETTLED {
                    break;
                }
                earlier_bound = bound;
            }
        }
        Ok(None)
    }

    fn eliminate(&self, Order { rows: order, .. }: Order, budget: &mut Budget) -> Result<Eliminated, Exhausted> {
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
}

struct Eliminated {
    values: Vec<f64>,
    /// In a closed group: the expected reward from the last row until the agent is back there.
    gain_per_round: f64,
}
