//! The order in which to eliminate a system's rows, so that they stay short: nested dissection.
//!
//! Cut the rows into two halves that have no term in common, order each half, and put the cut last.

use crate::world::Lists;

/// A row with this many times the mean number of neighbours would be in every cut.
const CROWDED: usize = 10;

/// The rows in order, and roughly the work of eliminating them.
pub(super) struct Order {
    pub rows: Vec<u32>,
    pub work: usize,
}

/// `terms` gives the rows that a row has terms for. Positions are a short cut to good halves, and may be missing.
pub(super) fn dissect<I: Iterator<Item = usize>>(positions: &[Option<[u16; 2]>], terms: impl Fn(usize) -> I) -> Order {
    let rows = positions.len();
    let mut search = None;
    let new_search = || Search::new(rows, &terms);
    // Where the other rows have positions, those that have none are hubs.
    let mut is_placed: Vec<bool> = match positions.iter().any(Option::is_some) {
        true => positions.iter().map(Option::is_none).collect(),
        false => search.insert(new_search()).crowded(),
    };
    let (mut backwards, rest): (Vec<u32>, Vec<u32>) = (0..rows as u32).partition(|&row| is_placed[row as usize]);
    let (mut parts, mut is_low, mut work) = (vec![rest], vec![false; rows], 0usize);
    while let Some(mut part) = parts.pop() {
        if part.len() <= 4 {
            backwards.append(&mut part);
            continue;
        }
        if !halve_by_position(&part, positions, &mut is_low) {
            search.get_or_insert_with(new_search).halve(&part, &mut is_low);
        }
        let before = backwards.len();
        for row in part.iter().map(|&row| row as usize) {
            for other in terms(row) {
                if !is_placed[row] && !is_placed[other] && is_low[row] != is_low[other] {
                    is_placed[other] = true;
                    backwards.push(other as u32);
                }
            }
        }
        work = work.saturating_add((backwards.len() - before).saturating_pow(3));
        let (low, high) =
            part.into_iter().filter(|&row| !is_placed[row as usize]).partition(|&row| is_low[row as usize]);
        parts.extend([low, high]);
    }
    backwards.reverse();
    Order { rows: backwards, work }
}

/// Halves a part across its longer side. Returns `false` if its rows have no positions, or all the same one.
fn halve_by_position(part: &[u32], positions: &[Option<[u16; 2]>], is_low: &mut [bool]) -> bool {
    let along = |row: u32, axis: usize| u32::from(positions[row as usize].unwrap_or_default()[axis]);
    let extent = |axis| {
        part.iter().map(|&row| along(row, axis)).fold((u32::MAX, 0), |(low, high), at| (low.min(at), high.max(at)))
    };
    let extents = [extent(0), extent(1)];
    let axis = usize::from(extents[1].1 - extents[1].0 > extents[0].1 - extents[0].0);
    let (low, high) = extents[axis];
    part.iter().for_each(|&row| is_low[row as usize] = along(row, axis) <= (low + high) / 2);
    low < high
}

/// Halves parts by their terms alone, with breadth-first searches.
struct Search {
    neighbours: Lists<u32>,
    is_unseen: Vec<bool>,
}

impl Search {
    fn new<I: Iterator<Item = usize>>(rows: usize, terms: impl Fn(usize) -> I) -> Self {
        let neighbours = Lists::gather(rows, |add| {
            for (row, other) in (0..rows).flat_map(|row| terms(row).map(move |other| (row, other))) {
                add(row, other as u32);
                add(other, row as u32);
            }
        });
        Self { neighbours, is_unseen: vec![false; rows] }
    }

    fn crowded(&self) -> Vec<bool> {
        let degrees = (0..self.is_unseen.len()).map(|row| self.neighbours[row].len());
        let most = CROWDED * degrees.clone().sum::<usize>() / self.is_unseen.len();
        degrees.map(|degree| degree > most).collect()
    }

    /// The low half is the rows nearest to one end of the part. A search from anywhere finishes at such an end.
    fn halve(&mut self, part: &[u32], is_low: &mut [bool]) {
        let end = self.by_distance(part, part[0])[part.len() - 1];
        for (rank, row) in self.by_distance(part, end).into_iter().enumerate() {
            is_low[row as usize] = rank < part.len() / 2;
        }
    }

    /// The rows of a part, nearest first. Those that are cut off from `origin` come last.
    fn by_distance(&mut self, part: &[u32], origin: u32) -> Vec<u32> {
        part.iter().for_each(|&row| self.is_unseen[row as usize] = true);
        let mut is_new = |&row: &u32| std::mem::take(&mut self.is_unseen[row as usize]);
        let (mut found, mut visited) = (Vec::with_capacity(part.len()), 0);
        for root in [origin].iter().chain(part) {
            found.extend(is_new(root).then_some(*root));
            while let Some(&row) = found.get(visited) {
                found.extend(self.neighbours[row as usize].iter().copied().filter(&mut is_new));
                visited += 1;
            }
        }
        found
    }
}
