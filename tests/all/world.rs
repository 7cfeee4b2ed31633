//! The rules of one step.

use qgrid::level::Role;
use qgrid::mdp::Action;

use crate::support::{DOWN, LEFT, MOVES, RIGHT, UP, assert_near, level, world_of};

/// The chance, the next state, the reward and the ending of each outcome of an action from the first start.
fn outcomes(fields: &str, action: Action) -> Vec<(f64, usize, f64, bool)> {
    let world = world_of(&level(&format!("({fields})")));
    let outcomes = world.outcomes(world.starts().next().unwrap(), action);
    outcomes.map(|(chance, outcome)| (chance, outcome.next, outcome.reward, outcome.link.ends())).collect()
}

/// The next state and the reward of an action that has one outcome.
fn step(fields: &str, action: Action) -> (usize, f64) {
    let [(1.0, next, reward, _)] = outcomes(fields, action)[..] else { panic!("several outcomes") };
    (next, reward)
}

#[test]
fn walls_and_the_edge_stop_the_agent_and_pay_the_bump() {
    let fields = r##"map: ["#S."], step_reward: -1, bump_reward: -5"##;
    assert_eq!([LEFT, UP, RIGHT].map(|action| step(fields, action)), [(1, -5.0), (1, -5.0), (2, -1.0)]);
    assert_eq!(step(r#"map: ["S."], step_reward: -1"#, UP), (0, -1.0));
}

#[test]
fn a_move_goes_across_the_wind_first_and_passed_cells_do_nothing() {
    let tiles = "tiles: {'S': (wind: Up(2))}";
    assert_eq!(step(&format!(r##"map: ["#.", "#X", "S."], {tiles}"##), RIGHT), (1, 0.0));
    assert_eq!(step(&format!(r##"map: ["..", "..", "S#"], {tiles}"##), RIGHT), (0, 0.0));
}

#[test]
fn cancelling_the_wind_is_no_bump_and_being_pinned_by_it_is() {
    let fields = r#"map: ["S", "."], tiles: {'S': (wind: Up(1))}, step_reward: -1, bump_reward: -5"#;
    assert_eq!([DOWN, UP].map(|action| step(fields, action)), [(0, -1.0), (0, -5.0)]);
}

#[test]
fn the_strongest_wind_stops_at_the_edge() {
    assert_eq!(step(r#"map: ["S..."], tiles: {'S': (wind: Right(4294967295))}"#, RIGHT), (3, 0.0));
}

#[test]
fn the_rewards_of_leaving_and_entering_add_up() {
    let fields = r#"map: ["Sp"], tiles: {'S': (on: Leave, reward: 2), 'p': (reward: 5)}, bump_reward: -9"#;
    assert_eq!([RIGHT, UP].map(|action| step(fields, action)), [(1, 7.0), (0, 2.0)]);
}

#[test]
fn staying_put_and_arriving_by_teleport_set_nothing_off() {
    assert_eq!(step(r#"map: ["S."], tiles: {'S': (reward: 3)}"#, UP), (0, 0.0));
    let pair = r#"map: ["SA.B"], tiles: {'A': (effect: Teleport('B')), 'B': (reward: 9, effect: Teleport('A'))}"#;
    assert_eq!(step(pair, RIGHT), (3, 0.0));
}

#[test]
fn a_tile_that_acts_on_leaving_ignores_the_action_and_the_slip() {
    let fields = r#"map: ["S.a"], tiles: {'S': (on: Leave, effect: Teleport('a')), 'a': ()}, step_reward: -1, slip: Anywhere(0.5)"#;
    assert_eq!(MOVES.map(|action| step(fields, action)), [(2, -1.0); 4]);
}

#[test]
fn a_restart_draws_among_the_starts_and_does_not_end() {
    let fields = r#"map: ["SCS"], tiles: {'C': (reward: -100, effect: Restart)}"#;
    assert_eq!(outcomes(fields, RIGHT), [(0.5, 0, -100.0, false), (0.5, 2, -100.0, false)]);
}

#[test]
fn slips_share_their_chance_among_the_other_directions() {
    for (slip, expected) in [("Sideways(0.3)", [0.7, 0.15, 0.15, 0.0]), ("Anywhere(0.3)", [0.7, 0.1, 0.1, 0.1])] {
        let found = outcomes(&format!(r#"map: ["...", ".S.", "..."], slip: {slip}"#), UP);
        for (cell, chance) in [1, 3, 5, 7].into_iter().zip(expected) {
            assert_near(found.iter().filter(|it| it.1 == cell).map(|it| it.0).sum(), chance, 1e-12);
        }
    }
}

#[test]
fn a_written_none_clears_a_built_in_property() {
    assert_eq!(outcomes(r#"map: ["SG"], tiles: {'G': (effect: None)}"#, RIGHT), [(1.0, 1, 100.0, false)]);
    assert_eq!(outcomes(r#"map: ["SG"], tiles: {'G': (reward: None)}"#, RIGHT), [(1.0, 1, 0.0, true)]);
}

#[test]
fn where_no_ending_pays_the_best_one_but_x_is_the_goal() {
    let tiles =
        "'G': (reward: -1), 'X': (reward: 0), 'H': (reward: -2, effect: End), 'C': (reward: -9, effect: Restart)";
    let world = world_of(&level(&format!(r#"(map: ["SGXHC"], tiles: {{{tiles}}})"#)));
    assert_eq!([1, 2, 3, 4].map(|state| world.grid().role(state)), [Role::Goal, Role::Trap, Role::Trap, Role::Trap]);
}
