//! Saved runs whose checksum is right and whose contents are not.

use qgrid::learn::{Algorithm, Learner};
use qgrid::run::{Run, Until, saved};
use rand::RngExt;
use serde_json::{Value, json};

use crate::support::{CHANCY, Folder, assert_has, dice, level, pick, run_by};

/// The mark, the format's version and the checksum.
const HEADER: usize = 18;

fn body_of(text: &str, run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    saved::write(&level(text), run, &mut bytes).unwrap();
    bytes.split_off(HEADER)
}

/// The body of a run that is in the middle of an episode.
fn body(algorithm: Algorithm) -> Vec<u8> {
    let mut run = run_by(algorithm, CHANCY);
    run.train(Until::episodes(5));
    run.train(Until::steps(run.progress().steps() + 2));
    body_of(CHANCY, &run)
}

fn open(folder: &Folder, body: &[u8]) -> Result<Run, String> {
    let file = [b"qgrid run\n\x01\0\0\0", &crc32fast::hash(body).to_le_bytes()[..], body].concat();
    saved::open(&folder.write("run.qrun", file)).map(|(_, run)| run).map_err(|error| error.to_string())
}

fn opened_after(algorithm: Algorithm, edit: impl FnOnce(&mut Value)) -> Result<Run, String> {
    let mut contents: Value = rmp_serde::from_slice(&body(algorithm)).unwrap();
    edit(&mut contents);
    let mut body = rmp_serde::to_vec(&contents).unwrap();
    // JSON has no NaN, so the text "NaN" stands for it.
    if let Some(at) = body.windows(4).position(|bytes| bytes == b"\xa3NaN") {
        body.splice(at..at + 4, rmp_serde::to_vec(&f64::NAN).unwrap());
    }
    open(&Folder::new(), &body)
}

#[test]
fn each_impossible_part_is_refused_as_damage() {
    use Algorithm::*;
    let cases = [
        (QLearning, "/settings/alpha", json!(1.5)),
        (QLearning, "/settings/gamma", json!("NaN")),
        (QLearning, "/settings/max_steps", json!(0)),
        (DynaQ, "/settings/planning_steps", json!(u64::MAX)),
        (QLearning, "/settings/algorithm", json!("Sarsa")),
        (QLearning, "/at", json!(15)),
        (QLearning, "/at", json!(6)),
        (QLearning, "/q", json!([])),
        (QLearning, "/q/0/0/1", json!("NaN")),
        (QLearning, "/q/0/1/1", json!(u64::MAX)),
        (QLearning, "/rng/s", json!([0, 0, 0, 0])),
        (QLearning, "/level", json!("(map: [")),
        (QLearning, "/progress/episodes", json!(6)),
        (QLearning, "/progress/restarts", json!(u64::MAX)),
        (QLearning, "/progress/episode_reward", json!("NaN")),
        (QLearning, "/progress/previous/last_state", json!(15)),
        (QLearning, "/progress/curve/width", json!(0)),
        (QLearning, "/progress/curve/full/0/successes", json!(2)),
        (Sarsa, "/learner/Sarsa/next_action/best", json!(0)),
        (DoubleQ, "/learner/DoubleQ/tables/1", json!([])),
        (MonteCarlo, "/learner/MonteCarlo/first_visits/0/state", json!(15)),
        (MonteCarlo, "/learner/MonteCarlo/visited", json!([])),
        (SarsaLambda, "/learner/SarsaLambda/traces/live/0/state", json!(15)),
        (QLambda, "/learner/QLambda/traces/live/0/strength", json!("NaN")),
        (DynaQ, "/learner/DynaQ/model/numbers/14/0", json!(999)),
        (DynaQ, "/learner/DynaQ/model/pairs/0/outcomes", json!([])),
        (DynaQ, "/learner/DynaQ/model/pairs/0/outcomes/0/next", json!(15)),
        (PrioritizedSweeping, "/learner/PrioritizedSweeping/predecessors/0", json!([999])),
        (PrioritizedSweeping, "/learner/PrioritizedSweeping/queue", json!(vec![1; 99])),
    ];
    for (algorithm, place, value) in cases {
        opened_after(algorithm, |_| ()).unwrap();
        let opened = opened_after(algorithm, |contents| *contents.pointer_mut(place).expect(place) = value);
        assert_has(&opened.map(drop).expect_err(place), "the file is damaged");
    }
    // A Q-table, and then a name, that claim a length of four billion.
    for body in [b"\x81\xa1q\xdd\xff\xff\xff\xff".as_slice(), b"\x81\xa4name\xdb\xff\xff\xff\xff"] {
        assert_has(&open(&Folder::new(), body).unwrap_err(), "the file is damaged");
    }
}

#[test]
fn what_only_a_newer_release_could_write_is_not_called_damage() {
    let edits: [fn(&mut Value); 5] = [
        |it| it["settings"]["algorithm"] = json!("MuZero"),
        |it| it["settings"]["momentum"] = json!(0.001),
        |it| it["level"] = json!(r#"(map: ["SG"], weather: ())"#),
        |it| it["level"] = json!(r#"(map: ["SG"], learning: (algorithm: MuZero))"#),
        |it| (it["release"], it["q"]) = (json!("1000.0.0"), json!("another form")),
    ];
    for edit in edits {
        let error = opened_after(Algorithm::QLearning, edit).unwrap_err();
        assert!(error.contains("newer qgrid") && !error.contains("damaged"), "{error}");
    }
    let opened = opened_after(Algorithm::QLearning, |it| {
        assert_eq!(it["release"], env!("CARGO_PKG_VERSION"));
        (it["release"], it["remark"]) = (json!("1000.0.0"), json!("a field with a default"));
    });
    assert_eq!(opened.unwrap().progress().episodes(), 5);
}

#[test]
fn a_long_run_with_restarts_opens_and_so_does_one_that_diverged() {
    let (folder, mut run) = (Folder::new(), run_by(Algorithm::QLearning, CHANCY));
    for episodes in [16_383, 16_384, 16_385, 40_001] {
        run.train(Until::episodes(episodes));
        assert!(open(&folder, &body_of(CHANCY, &run)).unwrap() == run);
    }
    run.step(None);
    for _ in 0..2 {
        run.parts().restart(&mut ());
        assert!(open(&folder, &body_of(CHANCY, &run)).unwrap() == run);
    }
    let diverged = opened_after(Algorithm::SarsaLambda, |it| it["q"][0][0][0] = json!("NaN"));
    let diverged = diverged.unwrap();
    assert!(diverged.q().values(0)[0].is_nan());
    let carried_over = Run::carrying_over(run.world().clone(), *run.settings(), &diverged);
    assert!(open(&folder, &body_of(CHANCY, &carried_over)).unwrap() == carried_over);
}

#[test]
fn any_mutation_of_a_run_is_refused_or_can_be_trained() {
    let integers =
        [0, 1, 2, 14, 15, 16, 255, u32::MAX.into(), 1 << 60, 1 << 63, u64::MAX].map(|it| rmp_serde::to_vec(&it));
    let reals = [f64::NAN, f64::INFINITY, f64::MAX, -1.0, 0.0].map(|it| rmp_serde::to_vec(&it));
    let mut pieces: Vec<Vec<u8>> = integers.into_iter().chain(reals).map(Result::unwrap).collect();
    pieces.extend([vec![], vec![0xc0], vec![0x90], vec![0xdd, 255, 255, 255, 255], vec![0xdf, 255, 255, 255, 255]]);
    let pieces: Vec<&[u8]> = pieces.iter().map(Vec::as_slice).collect();
    let (folder, rng, mut trained) = (Folder::new(), &mut dice(3), 0);
    for &algorithm in Algorithm::ALL {
        let sound = body(algorithm);
        for _ in 0..2000 {
            let mut body = sound.clone();
            for _ in 0..pick(rng, &[1, 1, 2]) {
                let (at, byte) = (rng.random_range(0..body.len()), [rng.random()]);
                // A real number takes nine bytes, and a small whole one takes one.
                let end = body.len().min(at + if body[at] == 0xcb { 9 } else { 1 });
                let piece = pick(rng, &pieces);
                body.splice(at..end, pick(rng, &[piece, piece, &byte]).iter().copied());
            }
            let Ok(mut run) = open(&folder, &body) else { continue };
            let steps = run.progress().steps() + 30;
            run.learner().internals();
            run.step(None);
            run.train(Until::steps(steps));
            run.parts().restart(&mut ());
            assert_eq!(run.progress().steps(), steps);
            assert_eq!(run.progress().curve().latest(u64::MAX).episodes, run.progress().episodes());
            qgrid::export::tables::q_table(run.world(), run.q(), &mut std::io::sink()).unwrap();
            trained += 1;
        }
    }
    assert!(trained > 500, "{trained}");
}
