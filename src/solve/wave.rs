//! The order of sweeps on a slippery map.
//!
//! A cell's value cannot settle before those nearer the reward have, so sweeping the whole map again and again is
//! mostly waste. A front moves outwards from the reward instead, and behind it only the cells whose successors changed
//! are backed up. Each cell then takes some dozens of backups, however large the map.

use super::{Budget, Exhausted};
use crate::grid::ActionSet;
use crate::world::{Link, World};

/// Calls `back_up`, which says whether a node's value changed, until none does or about `most_backups` are made.
/// Returns whether the values settled.
pub(super) fn sweep(
    world: &World,
    most_backups: usize,
    budget: &mut Budget,
    mut back_up: impl FnMut(usize) -> bool,
) -> Result<bool, Exhausted> {
    budget.spend(world.nodes() * 100)?;
    let distances = world.steps_to(|_| ActionSet::ALL, Link::rewards);
    let distance = |node: u32| distances[node as usize].unwrap_or(u32::MAX);
    // No value depends on a hub that nothing leads to.
    let matters = |&node: &usize| node < world.cells() || world.predecessors(node).next().is_some();
    let mut order: Vec<u32> = world.live_nodes().filter(matters).map(|node| node as u32).collect();
    order.sort_by_key(|&node| distance(node));
    let mut rank = vec![order.len() as u32; world.nodes()];
    order.iter().zip(0..).for_each(|(&node, place)| rank[node as usize] = place);

    // A bit for each place in the order, set while that node is due for a backup.
    let mut due = vec![u64::MAX; order.len() / 64 + 1];
    let (mut rear, mut front, mut backups) = (0, 0, 0);
    while backups < most_backups {
        if let Some(&next) = order.get(front) {
            front += order[front..].partition_point(|&node| distance(node) == distance(next));
        }
        let (mut place, earlier_backups) = (std::mem::replace(&mut rear, front), backups);
        while place < front {
            let ahead = due[place / 64] >> (place % 64);
            if ahead & 1 == 0 {
                place += (ahead.trailing_zeros() as usize).min(64 - place % 64);
                continue;
            }
            due[place / 64] &= !(1 << (place % 64));
            let node = order[place] as usize;
            backups += 1 + world.hub(node).len() / 8;
            if back_up(node) {
                for earlier in world.predecessors(node).map(|earlier| rank[earlier] as usize) {
                    due[earlier / 64] |= 1 << (earlier % 64);
                    rear = rear.min(earlier);
                }
            }
            place += 1;
        }
        budget.spend((backups - earlier_backups) * 25)?;
        if rear == order.len() {
            return Ok(true);
        }
    }
    Ok(false)
}
