//! How many states a level may have, and which of its tiles are to blame for more.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::flaw::Site;
use super::{Flaw, Rules};
use crate::words::{count, counted};

/// The most states that a level may have.
pub const MAX_STATES: usize = 2_000_000;
/// The most changes of map.
pub const MAX_CHANGES: usize = 100;
/// Each map has a table of its own, with a row for every state.
const MAX_STATES_IN_ALL_MAPS: usize = 8_000_000;
/// The most `once` cells, items and stops together. A state's facts keep a bit for each.
const MAX_FACTS: usize = 1000;
const MOST_NAMED: usize = 4;

/// Something that multiplies the states.
struct Multiplier {
    site: Site,
    facts: usize,
    words: String,
}

impl Rules {
    /// The most states that it may have, for its number of maps.
    pub(crate) fn most_states(&self) -> usize {
        MAX_STATES.min(MAX_STATES_IN_ALL_MAPS / (1 + self.changes.len()))
    }

    pub(super) fn check_limits(&self) -> Result<(), Flaw> {
        if self.changes.len() > MAX_CHANGES {
            let message = format!("the level has {}", counted(self.changes.len() as u64, "change"));
            return Err(Flaw::new(Site::Entry("changes", MAX_CHANGES), message, format!("the limit is {MAX_CHANGES}")));
        }
        let multipliers = self.multipliers();
        let facts: usize = multipliers.iter().map(|it| it.facts).sum();
        if facts > MAX_FACTS {
            let message =
                format!("a state would have {} facts, because of {}", count(facts as u64), named(&multipliers));
            let help = format!(
                "the limit is {} `once` cells, items and stops in all, and each may double the states, of which a level may have {}",
                count(MAX_FACTS as u64),
                count(MAX_STATES as u64)
            );
            return Err(Flaw::new(multipliers[0].site, message, help));
        }
        Ok(())
    }

    /// The flaw of a level that has more than [`Rules::most_states`].
    pub(crate) fn too_many_states(&self) -> Flaw {
        let (multipliers, most) = (self.multipliers(), count(self.most_states() as u64));
        let blame = |site, limit: String| match multipliers.first() {
            Some(worst) => Flaw::new(
                worst.site,
                format!("the level has more than {limit}, because of {}", named(&multipliers)),
                "each `once` cell and each item can double the states, so use fewer of them, or a smaller map",
            ),
            None => Flaw::new(site, format!("the level has more than {limit}"), "use fewer changes, or a smaller map"),
        };
        match self.most_states() {
            MAX_STATES => blame(Site::Map(0), format!("{most} states")),
            _ => blame(Site::Field("changes"), format!("{most} states, the limit for {} maps", 1 + self.changes.len())),
        }
    }

    /// What multiplies the states, the worst first.
    fn multipliers(&self) -> Vec<Multiplier> {
        let in_use = self.tiles_in_use();
        let mut cells: BTreeMap<char, usize> =
            in_use.iter().filter(|(_, tile)| tile.is_used_up()).map(|&(symbol, _)| (symbol, 0)).collect();
        // A cell counts once, however many of the maps have such a tile there.
        for place in 0..if cells.is_empty() { 0 } else { self.size.cells() } {
            let symbol = self.maps().filter_map(|map| map.get(place)).find(|symbol| cells.contains_key(symbol));
            symbol.and_then(|symbol| cells.get_mut(symbol)).into_iter().for_each(|cells| *cells += 1);
        }
        let once = cells.into_iter().filter(|&(_, cells)| cells > 0).map(|(symbol, cells)| Multiplier {
            site: Site::Tile(symbol),
            facts: cells,
            words: format!("{} of {symbol:?} with `once`", counted(cells as u64, "cell")),
        });
        let givers: BTreeMap<_, _> = in_use.iter().filter_map(|(symbol, tile)| Some((tile.gives?, *symbol))).collect();
        let items = givers.into_iter().map(|(item, symbol)| Multiplier {
            site: Site::Tile(symbol),
            facts: 1,
            words: format!("the item \"{item}\" from {symbol:?}"),
        });
        let stops = Some(self.stops().count()).filter(|&stops| stops > 0).map(|stops| Multiplier {
            site: Site::Stops,
            facts: stops,
            words: format!("the passenger's {}", counted(stops as u64, "stop")),
        });
        let mut multipliers: Vec<_> = once.chain(items).chain(stops).collect();
        multipliers.sort_by_key(|it| Reverse(it.facts));
        multipliers
    }
}

fn named(multipliers: &[Multiplier]) -> String {
    let more = multipliers.len().checked_sub(MOST_NAMED + 1).map(|more| counted(more as u64 + 1, "more tile"));
    crate::words::listed(multipliers.iter().take(MOST_NAMED).map(|it| it.words.clone()).chain(more))
}
