//! Asynchronous value iteration (Sutton & Barto, section 4.5), for worlds where actions can slip.
//!
//! A state's value cannot settle before those nearer the reward have, so sweeping the whole world again and again is
//! mostly waste. A front moves outwards from the reward instead, and behind it only the states whose successors changed
//! are backed up. Each state then takes some dozens of backups, however large the world.
//!
//! A large hub changes with every move of the front, and would make every state due each time. So it waits until the
//! states have settled, and its change spreads as a wave of its own. If those waves do not die down, the states
//! depend heavily on the hub, and it joins every pass.

use super::{Budget, Exhausted};
use crate::world::{Link, World};

/// The nodes that are due for a backup, by their places in the order.
struct Due {
    /// Each node's place. One that has none gets the place after the last.
    rank: Vec<u32>,
    bits: Vec<u64>,
    /// The earliest place that became due during this pass.
    rear: usize,
}

impl Due {
    #[inline(always)]
    fn add_predecessors(&mut self, world: &World, node: usize) {
        for place in world.predecessors(node).map(|earlier| self.rank[earlier] as usize) {
            self.bits[place / 64] |= 1 << (place % 64);
            self.rear = self.rear.min(place);
        }
    }

    /// Takes out the first place in a range that is due.
    #[inline(always)]
    fn take_first(&mut self, mut place: usize, end: usize) -> Option<usize> {
        while place < end {
            let ahead = self.bits[place / 64] >> (place % 64);
            if ahead & 1 == 1 {
                self.bits[place / 64] &= !(1 << (place % 64));
                return Some(place);
            }
            place += (ahead.trailing_zeros() as usize).min(64 - place % 64);
        }
        None
    }
}

/// Calls `back_up`, which says whether a node's value changed, until none does or about `most_backups` are made.
/// Returns whether the values settled.
pub(super) fn sweep(
    world: &World,
    most_backups: usize,
    budget: &mut Budget,
    mut back_up: impl FnMut(usize) -> bool,
) -> Result<bool, Exhausted> {
    budget.spend(world.nodes() * 100)?;
    let distances = world.steps_through(|node| !world.is_large_hub(node), |_| world.all_actions(), Link::rewards);
    let distance = |node: u32| distances[node as usize].unwrap_or(u32::MAX);
    // No value depends on a hub that nothing leads to.
    let matters = |&node: &usize| node < world.states() || world.predecessors(node).next().is_some();
    let nodes = world.live_nodes().filter(matters).map(|node| node as u32);
    let (large_hubs, mut order): (Vec<u32>, Vec<u32>) = nodes.partition(|&node| world.is_large_hub(node as usize));
    order.sort_by_key(|&node| distance(node));
    let mut rank = vec![order.len() as u32; world.nodes()];
    order.iter().zip(0..).for_each(|(&node, place)| rank[node as usize] = place);

    let mut due = Due { rank, bits: vec![u64::MAX; order.len() / 64 + 1], rear: 0 };
    let (mut front, mut backups, mut first_wave) = (0, 0, None);
    while backups < most_backups {
        if let Some(&next) = order.get(front) {
            front += order[front..].partition_point(|&node| distance(node) == distance(next));
        }
        let (mut first, mut work) = (std::mem::replace(&mut due.rear, front), 1);
        while let Some(place) = due.take_first(first, front) {
            if back_up(order[place] as usize) {
                due.add_predecessors(world, order[place] as usize);
            }
            (first, work) = (place + 1, work + 1);
        }
        let has_settled = due.rear == order.len();
        let is_feeding_back = first_wave.is_some_and(|first_wave| backups > 3 * first_wave);
        if has_settled || is_feeding_back {
            for hub in large_hubs.iter().map(|&hub| hub as usize) {
                work += world.hub(hub).map_or(0, |hub| hub.states().len() / 8);
                if back_up(hub) {
                    due.add_predecessors(world, hub);
                }
            }
            first_wave.get_or_insert(backups + work);
            front = if is_feeding_back { order.len() } else { due.rear };
        }
        backups += work;
        budget.spend(work * 25)?;
        if due.rear == order.len() {
            return Ok(true);
        }
    }
    Ok(false)
}
