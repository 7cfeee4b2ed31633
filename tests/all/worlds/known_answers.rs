//! The built-in ones, against their sources or against answers worked by hand.

use qgrid::grid::Act;
use qgrid::level::Level;
use qgrid::mdp::{Policy, State};
use qgrid::solve::{self, Budget};

use crate::support::{assert_near, built_in, solved, world_of};

#[test]
fn taxi_has_its_published_start_values() {
    let mut taxi = built_in("taxi");
    assert_near(solved(&taxi).values.start(), 6.327464, 5e-7);
    taxi.settings.gamma = 1.0;
    assert_near(solved(&taxi).values.start(), 7.93, 1e-9);
}

/// A state of Gymnasium's Taxi: the row, the column, the passenger's stop or 4 for aboard, and their destination.
type TaxiState = (usize, usize, usize, usize);

/// The next state and the reward by Gymnasium's rules. A delivery has no next state.
fn gymnasium_step((row, col, passenger, destination): TaxiState, action: usize) -> (Option<TaxiState>, f64) {
    const PICTURE: [&str; 5] = ["|R: | : :G|", "| : | : : |", "| : : : : |", "| | : | : |", "|Y| : |B: |"];
    let stop = [(0, 0), (0, 4), (4, 0), (4, 3)].iter().position(|&stop| stop == (row, col));
    let is_open = |gap: usize| usize::from(PICTURE[row].as_bytes()[2 * gap] == b':');
    let to = |row, col, passenger| Some((row, col, passenger, destination));
    match (action, stop) {
        (0, _) => (to((row + 1).min(4), col, passenger), -1.0),
        (1, _) => (to(row.saturating_sub(1), col, passenger), -1.0),
        (2, _) => (to(row, col + is_open(col + 1), passenger), -1.0),
        (3, _) => (to(row, col - is_open(col), passenger), -1.0),
        (4, Some(stop)) if stop == passenger => (to(row, col, 4), -1.0),
        (5, Some(stop)) if passenger == 4 && stop == destination => (None, 20.0),
        (5, Some(stop)) if passenger == 4 => (to(row, col, stop), -1.0),
        _ => (to(row, col, passenger), -10.0),
    }
}

#[test]
fn every_step_of_taxi_is_gymnasiums() {
    let world = world_of(&built_in("taxi"));
    let grid = world.grid();
    let decode = |state: State| {
        let (cell, ride) = (grid.cell(state), grid.facts(grid.facts_of(state)).passenger.unwrap());
        let number = |stop: char| "RGYB".find(stop).unwrap();
        (cell.row, cell.col, ride.at.map_or(4, number), number(ride.destination))
    };
    // Of Gymnasium's 500, those with the passenger at their destination come only after the end.
    assert_eq!(std::collections::BTreeSet::from_iter(world.live_states().map(decode)).len(), 400);
    for state in world.live_states() {
        for action in world.all_actions().iter() {
            let outcomes = world.outcomes(state, action);
            let found = outcomes.map(|(chance, it)| (chance, ((!it.link.ends()).then(|| decode(it.next)), it.reward)));
            assert_eq!(Vec::from_iter(found), [(1.0, gymnasium_step(decode(state), action.index()))]);
        }
    }
}

#[test]
fn kings_moves_give_the_answers_of_exercises_6_9_and_6_10() {
    let steps = |level: &Level| -solved(level).values.start();
    let mut level = built_in("windy-kings");
    assert_eq!(steps(&level), 7.0);
    level.rules.actions.push(Act::Stay);
    assert_eq!(steps(&level), 7.0);
    level.rules.actions.pop();
    level.rules.tiles.values_mut().for_each(|tile| tile.gusty = tile.wind.is_some());
    assert_near(steps(&level), 10.964609, 5e-7);
    level.rules.actions.truncate(4);
    assert_near(steps(&level), 20.628258, 5e-7);
}

#[test]
fn the_mazes_of_examples_8_2_and_8_3_change_their_shortest_way() {
    for (name, change, before, after) in [("blocking-maze", 1000, 10, 16), ("shortcut-maze", 3000, 16, 10)] {
        let world = world_of(&built_in(name));
        for (step, length) in [(0, before), (change - 1, before), (change, after)] {
            let solution = solve::solve(world.at_step(step), 0.95, &mut Budget::unlimited()).unwrap();
            assert_near(solution.values.start(), 0.95f64.powi(length - 1), 1e-12);
        }
    }
}

#[test]
fn the_random_walks_have_the_values_of_examples_6_2_and_7_1() {
    for (name, cells, left) in [("random-walk", 5, 0.0), ("random-walk-19", 19, -1.0)] {
        let level = built_in(name);
        let world = world_of(&level);
        let uniform = Policy::uniform(world.shape());
        let values = solve::evaluate(&world, level.settings.gamma, &uniform, &mut Budget::unlimited()).unwrap();
        for cell in 1..=cells {
            assert_near(values.v(cell), left + (1.0 - left) * cell as f64 / (cells + 1) as f64, 1e-10);
        }
        assert_near(values.start(), (1.0 + left) / 2.0, 1e-10);
    }
}

#[test]
fn the_key_turns_the_best_action_round() {
    // Four steps to the key, six to the door and one through it cost 11, and the next pays 20.
    let solution = solved(&built_in("key-and-door"));
    assert_eq!(solution.values.start(), 9.0);
    let grid = solution.values.world().grid();
    let at_start = |facts| grid.arrows(solution.best(grid.state_at(facts, 7 + 3).unwrap()));
    assert_eq!([0, 1].map(at_start), ["↑←", "→"]);
}

#[test]
fn a_coin_counts_only_while_it_is_there() {
    // Round the edge, five steps cost 1, two pay 5 and the last pays 10. With no coin left, the goal is four steps away.
    let solution = solved(&built_in("coins"));
    assert_eq!(solution.values.start(), 15.0);
    let grid = solution.values.world().grid();
    let both_used = (0..grid.fact_sets()).find(|&facts| grid.facts(facts).used.len() == 2).unwrap();
    assert_eq!((grid.fact_sets(), solution.values.v(grid.state_at(both_used, 2 * 5).unwrap())), (4, 7.0));
}
