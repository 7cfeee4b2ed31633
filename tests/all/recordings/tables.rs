//! Gymnasium's tables, written out from its documentation.

use qgrid::world::{Entry, Table};

fn table(states: usize, actions: usize, starts: &[usize], outcomes: impl Fn(usize, usize) -> Vec<Entry>) -> Table {
    Table {
        outcomes: (0..states).map(|state| (0..actions).map(|action| outcomes(state, action)).collect()).collect(),
        starts: (0..states).map(|state| f64::from(starts.contains(&state)) / starts.len() as f64).collect(),
    }
}

/// The action and the two beside it, with their chances.
fn slips(action: usize, success: f64) -> impl Iterator<Item = (usize, f64)> {
    let aside = (1.0 - success) / 2.0;
    [((action + 3) % 4, aside), (action, success), ((action + 1) % 4, aside)].into_iter().filter(|slip| slip.1 > 0.0)
}

fn moved(cell: usize, [height, width]: [usize; 2], [down, right]: [isize; 2]) -> usize {
    let within = |at: usize, by: isize, size: usize| at.saturating_add_signed(by).min(size - 1);
    within(cell / width, down, height) * width + within(cell % width, right, width)
}

pub fn lake(map: &[&str], success: f64, [goal, hole, ice]: [f64; 3]) -> Table {
    let cells = map.concat().into_bytes();
    let starts = Vec::from_iter((0..cells.len()).filter(|&cell| cells[cell] == b'S'));
    table(cells.len(), 4, &starts, |state, action| {
        if b"GH".contains(&cells[state]) {
            return vec![Entry { chance: 1.0, next: state, reward: 0.0, ends: true }];
        }
        Vec::from_iter(slips(action, success).map(|(way, chance)| {
            let next = moved(state, [map.len(), map[0].len()], [[0, -1], [1, 0], [0, 1], [-1, 0]][way]);
            let reward = match cells[next] {
                b'G' => goal,
                b'H' => hole,
                _ => ice,
            };
            Entry { chance, next, reward, ends: b"GH".contains(&cells[next]) }
        }))
    })
}

pub fn cliff(success: f64) -> Table {
    table(48, 4, &[36], |state, action| {
        Vec::from_iter(slips(action, success).map(|(way, chance)| {
            match moved(state, [4, 12], [[-1, 0], [0, 1], [1, 0], [0, -1]][way]) {
                37..47 => Entry { chance, next: 36, reward: -100.0, ends: false },
                next => Entry { chance, next, reward: -1.0, ends: next == 47 },
            }
        }))
    })
}

pub fn taxi() -> Table {
    const STOPS: [usize; 4] = [0, 4, 20, 23];
    /// The cells with a wall on their right.
    const WALLED: [usize; 6] = [1, 6, 15, 17, 20, 22];
    let starts = Vec::from_iter((0..500).filter(|state| state / 4 % 5 < 4 && state / 4 % 5 != state % 4));
    table(500, 6, &starts, |state, action| {
        let (mut cell, mut passenger, destination) = (state / 20, state / 4 % 5, state % 4);
        let (stop, mut reward) = (STOPS.iter().position(|&stop| stop == cell), -1.0);
        match (action, stop) {
            (..4, _) => {
                let aim = moved(cell, [5, 5], [[1, 0], [-1, 0], [0, 1], [0, -1]][action]);
                cell = if action >= 2 && WALLED.contains(&aim.min(cell)) { cell } else { aim };
            }
            (4, Some(stop)) if stop == passenger => passenger = 4,
            (5, Some(stop)) if passenger == 4 => {
                (passenger, reward) = (stop, if stop == destination { 20.0 } else { -1.0 })
            }
            _ => reward = -10.0,
        }
        vec![Entry { chance: 1.0, next: (cell * 5 + passenger) * 4 + destination, reward, ends: reward == 20.0 }]
    })
}
