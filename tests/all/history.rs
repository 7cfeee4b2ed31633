//! Going back and forth in time.

use qgrid::learn::{Algorithm, Settings};
use qgrid::run::{History, Intervention, Run, Target, Until};
use rand::RngExt;

use crate::support::{CHANCY, MOVES, dice, pick, run, run_by};

fn go_to(history: &mut History, run: &mut Run, target: Target) {
    history.rewind(&mut run.parts(), target);
    history.advance(&mut run.parts(), target, &mut ());
}

#[test]
fn any_mix_of_commands_rewound_and_replayed_gives_the_identical_state() {
    let rng = &mut dice(6);
    for &algorithm in Algorithm::ALL {
        let mut run = run_by(algorithm, CHANCY);
        let mut history = History::new(run.clone());
        // The state at each moment of the present timeline, made with no history at all.
        let mut states = vec![run.clone()];
        for _ in 0..600 {
            let now = run.progress().moment() as usize;
            let (mut plain, mut target) = (states[now].clone(), now + 1);
            match rng.random_range(0..8) {
                0 => target = rng.random_range(now.saturating_sub(9)..states.len()),
                1 => {
                    let settings = Settings { alpha: rng.random(), gamma: rng.random(), ..*run.settings() };
                    history.retune(run.progress(), settings);
                    *run.parts().settings = settings;
                    states.truncate(now + 1);
                    (*states[now].parts().settings, target) = (settings, now);
                }
                2 | 3 => {
                    let act = Intervention::Act(pick(rng, &MOVES));
                    let intervention = pick(rng, &[act, act, Intervention::Restart]);
                    match intervention {
                        Intervention::Act(action) => plain.parts().step(Some(action), &mut ()),
                        Intervention::Restart => plain.parts().restart(&mut ()),
                    };
                    if history.intervene(now as u64, intervention) || states.len() == target {
                        states.truncate(target);
                        states.push(plain);
                    }
                }
                _ if target == states.len() => {
                    plain.step(None);
                    states.push(plain);
                }
                _ => {}
            }
            go_to(&mut history, &mut run, Target::moment(target as u64));
            assert!(run == states[target], "{algorithm:?} at {target}");
        }
        for (moment, state) in states.iter().enumerate().rev() {
            go_to(&mut history, &mut run, Target::moment(moment as u64));
            assert!(run == *state, "{algorithm:?} at {moment}");
        }
    }
}

#[test]
fn jumps_across_snapshots_land_on_the_state_of_a_straight_run() {
    let mut travelled = run(CHANCY);
    let mut history = History::new(travelled.clone());
    for moment in [5_000_000, 1_048_577, 3_333_333, 1_048_576, 0] {
        go_to(&mut history, &mut travelled, Target::moment(moment));
        let mut straight = run(CHANCY);
        straight.train(Until::steps(moment));
        assert!(travelled == straight, "at {moment}");
    }
}

#[test]
fn a_long_curve_keeps_its_totals_in_bounded_memory() {
    let mut run = run(r#"(map: ["SG"])"#);
    run.train(Until::episodes(100_001));
    let (curve, all) = (run.progress().curve(), run.progress().curve().latest(u64::MAX));
    assert!(curve.buckets().count() < 20_000);
    assert_eq!((all.episodes, all.steps, all.total_reward), (100_001, run.progress().steps(), 100.0 * 100_001.0));
}
