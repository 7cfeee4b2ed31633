//! The rules of one step, worked out for every cell and direction.

use std::collections::BTreeMap;

use super::{Link, Turns, World};
use crate::grid::{Action, ActionSet, State};
use crate::level::{Effect, Role, Rules, Slip, Tile, Trigger};
use crate::random::Chance;

struct Compiler<'a> {
    rules: &'a Rules,
    /// The tile and role of each character, and the node that its effect leads to.
    kinds: Vec<(Tile, Role, Option<Link>)>,
    /// Each cell's entry in `kinds`.
    kind_of: Vec<u32>,
    /// How many free cells lie in each direction, so that a strong wind costs no more than a weak one.
    clearance: Vec<[u16; 4]>,
}

pub(super) fn compile(rules: &Rules) -> World {
    let legend = rules.legend();
    let symbols: Vec<char> = legend.keys().copied().collect();
    let kind_of: Vec<u32> = rules.map.iter().map(|symbol| symbols.partition_point(|s| s < symbol) as u32).collect();
    let tiles: Vec<(Tile, Role)> = legend.into_values().collect();
    let roles: Vec<Role> = kind_of.iter().map(|&kind| tiles[kind as usize].1).collect();

    let mut hub_of = BTreeMap::new();
    for (tile, _) in &tiles {
        if let Some(Effect::Teleport(target)) = tile.effect {
            let next_hub = hub_of.len() + 1;
            hub_of.entry(target).or_insert(next_hub);
        }
    }
    let mut hubs = vec![Vec::new(); hub_of.len() + 1];
    for (state, symbol) in rules.map.iter().enumerate() {
        let starts = tiles[kind_of[state] as usize].0.start.then_some(0);
        starts.iter().chain(hub_of.get(symbol)).for_each(|&hub| hubs[hub].push(state as u32));
    }
    let link_to = |hub: usize| match hubs[hub].as_slice() {
        &[only] => Link(only),
        _ => Link((rules.map.len() + hub) as u32 | Link::TO_HUB),
    };
    let destination = |tile: &Tile| match tile.effect? {
        Effect::End => None,
        Effect::Restart => Some(link_to(0)),
        Effect::Teleport(target) => Some(link_to(hub_of[&target])),
    };
    let kinds = tiles.iter().map(|&(tile, role)| (tile, role, destination(&tile))).collect();
    let compiler = Compiler { rules, kinds, kind_of, clearance: clearance(rules, &roles) };

    let (links, (rewards, landings)) = (0..rules.map.len())
        .map(|state| {
            let moves = Action::ALL.map(|direction| compiler.step(state, direction));
            (moves.map(|it| it.0), (moves.map(|it| it.1), moves.map(|it| it.2 as u32)))
        })
        .unzip();
    let turns = Turns::new(Slip::turns(rules.slip));
    let slips = turns.can_slip().then(|| [1, 2, 3].map(|least| Chance::new(turns.chances[least..].iter().sum())));
    let has_ending = tiles.iter().any(|(tile, _)| tile.effect == Some(Effect::End));
    let (rules, live, predecessors) = (rules.clone(), Vec::new(), Default::default());
    let mut world =
        World { rules, links, rewards, landings, hubs, turns, slips, roles, live, has_ending, predecessors };
    world.live = world.reached(|_| ActionSet::ALL);
    world
}

fn clearance(rules: &Rules, roles: &[Role]) -> Vec<[u16; 4]> {
    let width = rules.size.width;
    let mut free = vec![[0; 4]; roles.len()];
    let mut extend = |state: State, from: State, direction: Action| {
        if roles[from] != Role::Wall {
            free[state][direction.index()] = free[from][direction.index()] + 1;
        }
    };
    for state in 0..roles.len() {
        let mirrored = roles.len() - 1 - state;
        if state >= width {
            extend(state, state - width, Action::Up);
            extend(mirrored, mirrored + width, Action::Down);
        }
        if state % width > 0 {
            extend(state, state - 1, Action::Left);
            extend(mirrored, mirrored + 1, Action::Right);
        }
    }
    free
}

impl Compiler<'_> {
    fn tile(&self, state: State) -> &Tile {
        &self.kinds[self.kind_of[state] as usize].0
    }

    /// The link, the reward and the landing cell of a move.
    fn step(&self, state: State, direction: Action) -> (Link, f64, State) {
        let here = self.tile(state);
        let leaving = here.reward_on(Trigger::Leave);
        let found = |reward: Option<f64>| if reward > Some(0.0) { Link::REWARDS } else { 0 };
        if here.effect_on(Trigger::Leave).is_some() {
            let link = Link(self.effect_of(state).0 | found(leaving) | Link::IGNORES_ACTION);
            return (link, leaving.unwrap_or(self.rules.step_reward), state);
        }

        let (landing, stopped) = self.travel(state, direction);
        let entered = Some(self.tile(landing)).filter(|_| landing != state);
        let entering = entered.and_then(|tile| tile.reward_on(Trigger::Enter));
        let link = match entered.and_then(|tile| tile.effect_on(Trigger::Enter)) {
            Some(_) => self.effect_of(landing),
            None => Link(landing as u32),
        };
        let bump = self.rules.bump_reward.filter(|_| stopped && landing == state);
        let tiles_pay = [leaving, entering].into_iter().flatten().reduce(|a, b| a + b);
        let reward = tiles_pay.or(bump).unwrap_or(self.rules.step_reward);
        (Link(link.0 | found(leaving) | found(entering)), reward, landing)
    }

    /// Where the effect of this cell's tile leads.
    fn effect_of(&self, state: State) -> Link {
        let (_, role, destination) = self.kinds[self.kind_of[state] as usize];
        let success = if role == Role::Goal { Link::SUCCEEDS | Link::REWARDS } else { 0 };
        destination.unwrap_or(Link(state as u32 | Link::ENDS | success))
    }

    /// Adds the direction to the wind, and goes across the wind and then along it. Also says if something stopped it.
    fn travel(&self, state: State, direction: Action) -> (State, bool) {
        let (downwind, strength) = self.tile(state).wind.map_or((direction, 0), |wind| wind.push());
        let strength = strength as usize;
        let legs = match direction {
            _ if direction == downwind => [(direction, 0), (downwind, strength + 1)],
            _ if direction == downwind.turned(1) && strength > 0 => [(direction, 0), (downwind, strength - 1)],
            _ => [(direction, 1), (downwind, strength)],
        };
        legs.into_iter().fold((state, false), |(at, stopped), (heading, wanted)| {
            let distance = wanted.min(self.clearance[at][heading.index()].into());
            let (down, right) = heading.offset();
            let stride = down * self.rules.size.width as isize + right;
            (at.wrapping_add_signed(stride * distance as isize), stopped || distance < wanted)
        })
    }
}
