//! What an action can turn into, by a slip or a gust, and how likely that is.

use crate::grid::Act;
use crate::level::{Rules, Slip, Tile};
use crate::world::Chances;

/// What a gust adds to the wind's strength.
const GUSTS: [i64; 3] = [0, -1, 1];

/// What the agent really does in a step. Each transition of a state is one of these.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub act: Act,
    pub gust: i64,
}

/// What decides the chances of the steps from a tile.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Footing {
    slip: Option<Slip>,
    is_gusty: bool,
}

impl Footing {
    pub fn new(tile: &Tile, rules: &Rules) -> Self {
        Self { slip: tile.slip_in(rules.slip), is_gusty: tile.gusty && tile.wind.is_some() }
    }
}

/// Numbers a level's motions: its actions, then the moves that only a slip makes, and then all those again in gusts.
#[derive(Debug)]
pub(super) struct Motions {
    acts: Vec<Act>,
    actions: usize,
}

impl Motions {
    pub fn new(rules: &Rules) -> Self {
        let slips_sideways = |tile: &Tile| matches!(tile.slip_in(rules.slip), Some(Slip::Sideways(_)));
        let mut acts = rules.actions.clone();
        if rules.tiles.values().chain([&Tile::default()]).any(slips_sideways) {
            for turn in rules.actions.iter().filter_map(|act| act.sideways()).flatten() {
                acts.extend((!acts.contains(&turn)).then_some(turn));
            }
        }
        Self { acts, actions: rules.actions.len() }
    }

    #[inline]
    pub fn get(&self, number: usize) -> Motion {
        match self.acts.get(number) {
            Some(&act) => Motion { act, gust: 0 },
            None => Motion { act: self.acts[number % self.acts.len()], gust: GUSTS[number / self.acts.len()] },
        }
    }

    /// The chance of each motion under each action.
    pub fn chances(&self, Footing { slip, is_gusty }: Footing) -> Chances {
        let gusts = |act: Act| if is_gusty && !matches!(act, Act::PickUp | Act::DropOff) { GUSTS.len() } else { 1 };
        let of_action = |&aim: &Act| {
            let with_gusts = |(act, chance): (Act, f64)| {
                let number = self.acts.iter().position(|&other| other == act).expect("every slip has a number");
                (0..gusts(act)).map(move |gust| (gust * self.acts.len() + number, chance / gusts(act) as f64))
            };
            self.slips(aim, slip).into_iter().flat_map(with_gusts).collect()
        };
        let by_action: Vec<Vec<_>> = self.acts[..self.actions].iter().map(of_action).collect();
        Chances::new(self.acts.len() * gusts(Act::Stay), &by_action)
    }

    /// What an action can turn into, itself first, and the chance of each. The order is part of every seed's run.
    fn slips(&self, aim: Act, slip: Option<Slip>) -> Vec<(Act, f64)> {
        let (Some(slip), Some(sideways)) = (slip, aim.sideways()) else { return vec![(aim, 1.0)] };
        let mut others: Vec<Act> = sideways.into();
        if let Slip::Anywhere(_) = slip {
            others = self.acts[..self.actions].iter().copied().filter(|&act| act.is_move() && act != aim).collect();
            let order = [aim.opposite(), Some(sideways[0]), Some(sideways[1])];
            others.sort_by_key(|&act| (order.iter().position(|&first| first == Some(act)).unwrap_or(order.len()), act));
        }
        let astray = if others.is_empty() { 0.0 } else { slip.chance() };
        let each = astray / others.len() as f64;
        [(aim, 1.0 - astray)].into_iter().chain(others.into_iter().map(|act| (act, each))).collect()
    }
}
