//! Saving a loop that ran elsewhere, and playing it.

pub mod student;
pub mod tables;

use qgrid::diagnosis::{self, Recorder, Report};
use qgrid::learn::{Cause, Update};
use qgrid::level::{Level, Slip};
use qgrid::mdp::Action;
use qgrid::run::{Close, History, MAX_RECORDED_STEPS, Run, Target, Until, saved};
use qgrid::world::World;
use rand::RngExt;

use self::student::{Habit, Student};
use crate::support::{CHANCY, Folder, assert_has, assert_near, built_in, dice, level, project_file};

pub const LAKE: [&str; 3] = ["SFFF", "FHFH", "FFFG"];

pub fn on_lake(habit: Habit, steps: u64) -> Student {
    Student::on_table(tables::lake(&LAKE, 1.0, [1.0, 0.0, 0.0]), &LAKE, habit, steps)
}

fn reopened(student: &Student) -> (Level, Run) {
    let folder = Folder::new();
    student.save(&folder.path("mine.qrun")).unwrap();
    saved::open(&folder.path("mine.qrun")).unwrap()
}

/// Plays it all. Every step must follow the rule, and the end must be the student's.
#[track_caller]
fn assert_plays_as_it_ran(student: &Student) -> Level {
    let (level, mut run) = reopened(student);
    let recorded = run.recording().unwrap().clone();
    assert_eq!(run.progress().steps(), 0);
    for step in &student.recorder.recording().steps {
        let journal = run.step(None);
        let made = journal.taken.unwrap().made;
        assert_eq!((recorded.number(made.state).unwrap(), made.choice.action), step.pair());
        assert_eq!(made.outcome.reward, step.reward);
        assert!(journal.updates.iter().all(|update| !matches!(update.cause, Cause::AgainstRule(_))), "{journal:?}");
    }
    for state in run.world().live_states() {
        assert_eq!(run.q().values(state), student.q[recorded.number(state).unwrap()]);
    }
    assert_eq!(run.progress().curve(), student.recorder.progress().curve());
    assert_eq!((run.step(None).taken, run.progress()), (None, recorded.end()));
    level
}

#[test]
fn any_lake_is_drawn_with_its_own_slip_and_rewards() {
    let cases: [(&[&str], f64, [f64; 3]); 5] = [
        (&LAKE, 1.0, [1.0, 0.0, 0.0]),
        (&LAKE, 1.0 / 3.0, [1.0, 0.0, 0.0]),
        (&["SFH", "FFF", "HFG", "SFF"], 0.8, [10.0, -5.0, -0.01]),
        (&["SFFFG"], 0.5, [1.0, 0.0, 0.0]),
        (&["GS.", "HxG"], 0.0, [2.0, -1.0, 0.0]),
    ];
    for (map, success, rewards) in cases {
        let level =
            assert_plays_as_it_ran(&Student::on_table(tables::lake(map, success, rewards), map, Habit::QLearning, 400));
        assert_near(level.rules.slip.map_or(0.0, Slip::chance), 1.0 - success, 1e-12);
        assert_eq!((level.rules.size.height, level.rules.step_reward), (map.len(), rewards[2]));
    }
}

#[test]
fn the_cliff_and_taxi_are_drawn() {
    for success in [1.0, 1.0 / 3.0] {
        assert_eq!(
            assert_plays_as_it_ran(&Student::on_table(tables::cliff(success), &[], Habit::Sarsa, 900)).name,
            "Cliff"
        );
    }
    let taxi = Student::on_table(tables::taxi(), &[], Habit::QLearning, 8000);
    assert!(taxi.recorder.progress().found_reward());
    assert_eq!(assert_plays_as_it_ran(&taxi).name, "Taxi");
}

#[test]
fn a_level_is_drawn_with_its_facts_and_its_changes_of_map() {
    let walled = r#"(map: ["S...G"], changes: [(at_step: 5, map: ["S###G"]), (at_step: 40, map: ["..S.G"])])"#;
    for level in
        [level(CHANCY), built_in("key-and-door"), built_in("teleports"), built_in("windy-kings"), level(walled)]
    {
        assert_plays_as_it_ran(&Student::on_level(level, Habit::QLearning, 600));
    }
}

#[test]
fn a_world_that_is_no_level_is_refused_with_the_difference() {
    let (mut paying, mut elsewhere) = (tables::cliff(1.0), tables::cliff(1.0));
    paying.outcomes[25][2][0].reward = -3.0;
    elsewhere.starts.swap(0, 36);
    let lake = || tables::lake(&LAKE, 1.0, [1.0, 0.0, 0.0]);
    let cases: [(_, &[&str], _); 5] = [
        (paying, &[], "P[25][2] is 100% to state 36 for -3, where the level would give 100% to state 36 for -100"),
        (elsewhere, &[], "its episodes begin in other states"),
        (lake(), &[], "a world of 12 states and 4 actions has no map"),
        (lake(), &["SF", "FG"], "its map has 4 cells, but its `P` has 12 states"),
        (lake(), &["SFFF", "FFFH", "FFFG"], "P[1][1] is 100% to state 5 (an end)"),
    ];
    let folder = Folder::new();
    let refusal = |student: Student| student.save(&folder.path("mine.qrun")).unwrap_err().to_string();
    for (table, map, cause) in cases {
        assert_has(&refusal(Student::on_table(table, map, Habit::QLearning, 10)), cause);
    }
    let mut leaping = on_lake(Habit::QLearning, 0);
    assert_has(&refusal(on_lake(Habit::QLearning, 0)), "it has no step");
    leaping.recorder.reset(0);
    leaping.recorder.step(Action::new(2), 0.0, 10, None, false);
    assert_has(&refusal(leaping), "at episode 1, step 1, action 2 led from state 0 to state 10");
    assert!(folder.names().is_empty());
}

#[test]
fn the_step_of_a_mistake_has_both_the_rules_value_and_the_tables() {
    let student = on_lake(Habit::IgnoresEndings, 1500);
    let (_, mut run) = reopened(&student);
    let mistakes = run.recording().unwrap().verdict().mistakes.clone();
    assert_eq!(mistakes, student.report().mistakes);
    run.train(Until::steps(mistakes[0].moment - 1));
    // Into a hole: 1 + 0.5 × (0 − 1), where the loop makes it 1 + 0.5 × (0 + 0.9 × 1 − 1).
    let [Update { cause: Cause::AgainstRule(by_rule), new, .. }] = run.step(None).updates[..] else { panic!() };
    assert_near(by_rule, 0.5, 1e-9);
    assert_near(new, 0.95, 1e-9);
}

#[test]
fn any_moment_is_made_again_and_nothing_lies_past_the_end() {
    let (level, origin) = reopened(&on_lake(Habit::LooksBack, 300));
    let (mut history, mut run, rng) = (History::new(origin.clone()), origin.clone(), &mut dice(1));
    assert_eq!(history.span(), (0, 300));
    for moment in std::iter::repeat_with(|| rng.random_range(0..400)).take(30) {
        history.rewind(&mut run.parts(), Target::moment(moment));
        history.advance(&mut run.parts(), Target::moment(moment), &mut ());
        let mut straight = origin.clone();
        straight.train(Until::steps(moment));
        assert!(run == straight && run.progress().steps() == moment.min(300));
    }
    let mut bytes = Vec::new();
    saved::write(&level, &run, &mut bytes).unwrap();
    assert!(run.progress().steps() > 0 && saved::from_bytes(&bytes, "again").unwrap().1 == origin);
}

#[test]
fn a_long_loop_keeps_its_first_steps_and_the_count_of_all() {
    let level = level(r#"(map: ["SG"])"#);
    let world = World::new(&level.rules).unwrap();
    let mut recorder = Recorder::new(world.shape());
    recorder.reset(0);
    (0..MAX_RECORDED_STEPS + 6).for_each(|_| recorder.step(Action::new(0), 0.0, 0, None, false));
    recorder.step(Action::new(3), 100.0, 1, Some(Close::Terminated), true);
    let (_, run) = diagnosis::replay(&recorder, &Report::default(), &world, Some(&level), None, None).unwrap();
    let recorded = run.recording().unwrap();
    assert_eq!(
        (recorded.end().steps(), recorded.end().episodes(), recorded.watched_steps()),
        (2_000_000, 0, 2_000_007)
    );
}

/// The sample was written by the first release that saved recordings. Never write it again.
#[test]
fn the_sample_opens_whole_and_cannot_be_resumed() {
    let (folder, sample) = (Folder::new(), project_file("tests/samples/recording-1.qrun"));
    let (level, mut run) = saved::open(&sample).unwrap();
    run.train(Until::episodes(u64::MAX));
    let verdict = run.recording().unwrap().verdict();
    assert_eq!((level.rules.map.len(), run.progress().steps(), verdict.mistakes.len()), (12, 500, 1));
    assert_near(verdict.rule.unwrap().gamma, 0.9, 1e-9);
    assert_eq!(run.q().values(0), on_lake(Habit::IgnoresEndings, 500).q[0]);
    std::fs::copy(sample, folder.path("mine.qrun")).unwrap();
    assert_has(&folder.exits(2, "train --resume mine.qrun").1, "it is a recording of a loop that ran elsewhere");
}

#[test]
fn a_changed_recording_is_refused_or_plays_to_its_end() {
    let good = std::fs::read(project_file("tests/samples/recording-1.qrun")).unwrap();
    let (header, body) = (&good[..14], &good[18..]);
    let after = |name: &[u8]| body.windows(name.len()).rposition(|bytes| bytes == name).unwrap() + name.len();
    // The steps and the changes are packed, each behind three bytes that give its length.
    let repacked = |name: &[u8], change: &mut dyn FnMut(&mut Vec<u8>)| {
        let at = after(name);
        let end = at + 2 + usize::from(u16::from_be_bytes([body[at], body[at + 1]]));
        let mut records = miniz_oxide::inflate::decompress_to_vec_zlib(&body[at + 2..end]).unwrap();
        change(&mut records);
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(&records, 1);
        [&body[..at], &(packed.len() as u16).to_be_bytes(), &packed, &body[end..]].concat()
    };
    let open = |body: &[u8]| saved::from_bytes(&[header, &crc32fast::hash(body).to_le_bytes(), body].concat(), "it");
    let (steps, changes) = (&b"steps\xc5"[..], &b"changes\xc5"[..]);
    let cases = [
        (repacked(steps, &mut |it| it.clear()), "it has no step"),
        (repacked(steps, &mut |it| it.push(0)), "its steps cannot be read"),
        (repacked(steps, &mut |it| it[4] = 5), "it steps off the map"),
        (repacked(steps, &mut |it| it[13] = 10), "which the world does not allow"),
        (repacked(steps, &mut |it| it[5..13].fill(255)), "a reward is too large, or no number"),
        (repacked(changes, &mut |it| it.truncate(13)), "its changes are not those of its steps"),
        (repacked(changes, &mut |it| it[0] = 12), "it changes a value that the table lacks"),
    ];
    cases.iter().for_each(|(body, cause)| assert_has(&open(body).unwrap_err().to_string(), cause));

    let (rng, mut refused) = (&mut dice(5), 0);
    for round in 0..300 {
        let mut scramble = |bytes: &mut Vec<u8>, from: usize| {
            let at = rng.random_range(from..bytes.len());
            bytes[at] = rng.random::<u8>() >> rng.random_range(0..8);
        };
        let mut changed = body.to_vec();
        match round % 3 {
            0 => scramble(&mut changed, after(b"verdict")),
            kind => changed = repacked([steps, changes][kind - 1], &mut |it| scramble(it, 0)),
        }
        match open(&changed) {
            Ok((_, mut run)) => {
                run.train(Until::episodes(u64::MAX));
                assert_eq!(run.progress().steps(), 500);
            }
            Err(_) => refused += 1,
        }
    }
    assert!((50..290).contains(&refused), "{refused}");
}
