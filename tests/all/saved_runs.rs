//! Saving a run, and going on with it.

use qgrid::learn::Algorithm;
use qgrid::run::{Until, saved};

use crate::support::{CHANCY, Folder, assert_has, level, project_file, run_by};

#[test]
fn a_run_stopped_at_any_step_goes_on_as_if_never_stopped() {
    let folder = Folder::new();
    for &algorithm in Algorithm::ALL {
        let (mut straight, mut stopped) = (run_by(algorithm, CHANCY), run_by(algorithm, CHANCY));
        for steps in (0..40).chain([300, 1000]) {
            stopped.train(Until::steps(steps));
            let mut bytes = Vec::new();
            saved::write(&level(CHANCY), &stopped, &mut bytes).unwrap();
            stopped = saved::open(&folder.write("run.qrun", bytes)).unwrap().1;
        }
        straight.train(Until::steps(1000));
        assert!(stopped == straight, "{algorithm:?}");
    }
}

#[test]
fn resuming_asks_for_that_many_more_and_reports_totals() {
    let folder = Folder::with_level(CHANCY);
    for (flag, first, more) in [("steps", 101, 57), ("episodes", 10, 5)] {
        folder.exits(0, &format!("train level.ron --algorithm sarsa --{flag} {first} --save run.qrun"));
        let resumed = folder.json(&format!("train --resume run.qrun --{flag} {more} --save run.qrun"));
        let straight = folder.json(&format!("train level.ron --algorithm sarsa --{flag} {}", first + more));
        assert_eq!((&resumed[flag], &resumed["q"]), (&(first + more).into(), &straight["q"]));
    }
    assert_has(&folder.exits(2, "train --resume run.qrun --algorithm dyna-q").1, "keeps its algorithm");
}

/// The samples were written by the first release of format 1. Never write them again.
#[test]
fn the_samples_of_format_1_open_whole() {
    let folder = Folder::new();
    let expected = std::fs::read_to_string(project_file("tests/samples/format-1/expected.json")).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_str(&expected).unwrap();
    assert_eq!(expected.len(), 9);
    for (flag, expected) in expected {
        let sample = project_file(&format!("tests/samples/format-1/{flag}.qrun"));
        let (stored, run) = saved::open(&sample).unwrap();
        assert_eq!((stored.rules.map.len(), run.settings().algorithm.about().flag), (15, flag.as_str()));
        assert_eq!(
            (run.settings().epsilon_decay, run.progress().curve().latest(u64::MAX).episodes),
            (0.99, run.progress().episodes())
        );
        std::fs::copy(sample, folder.path("sample.qrun")).unwrap();
        let report = folder.json("train --resume sample.qrun --steps 0");
        ["episodes", "steps", "q"].into_iter().for_each(|key| assert_eq!(report[key], expected[key], "{flag}"));
        assert_eq!(folder.json("train --resume sample.qrun --steps 100")["steps"], 303);
    }
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    let folder = Folder::with_level(CHANCY);
    folder.exits(0, "train level.ron --save run.qrun");
    let good = std::fs::read(folder.path("run.qrun")).unwrap();
    let with = |index: usize, byte: u8| [&good[..index], &[byte], &good[index + 1..]].concat();
    let cases = [
        (with(900, !good[900]), "damaged"),
        (good[..good.len() - 1].to_vec(), "damaged"),
        (good[..12].to_vec(), "cut short"),
        (with(10, 2), "newer qgrid"),
        (CHANCY.into(), "not a saved qgrid run"),
        (Vec::new(), "not a saved qgrid run"),
    ];
    for (bytes, message) in cases {
        folder.write("bad.qrun", bytes);
        assert_has(&folder.exits(1, "train --resume bad.qrun").1, message);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_is_still_printed_and_saved() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = Folder::with_level(CHANCY);
    let mut command =
        folder.command("train level.ron --episodes 999999999999 --save run.qrun --csv /dev/stderr --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A row of the table shows that training has begun.
    let mut rows = BufReader::new(child.stderr.take().unwrap()).lines();
    rows.nth(1).unwrap().unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    rows.for_each(drop);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let printed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(printed["q"], folder.json("train --resume run.qrun --steps 0")["q"]);
}
