//! What a background job is given and what it answers can be sent as bytes, and comes out the same.

use std::fmt::Debug;
use std::sync::Arc;

use qgrid::experiment::{Experiment, Measure, Summary, results_table};
use qgrid::findings;
use qgrid::jobs::{self, Control, Job, RunExperiment, SolveDraft};
use qgrid::learn::{Algorithm, Settings};
use qgrid::mdp::Shape;
use qgrid::run::{History, Intervention, Run, Target, Until};
use qgrid::solve::Budget;
use qgrid::world::World;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::{CHANCY, LEFT, dice, level, random_table, run_by, solved, world_of};

/// A copy by way of MessagePack, with the names of the fields and without.
#[track_caller]
fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let named: T = rmp_serde::from_slice(&rmp_serde::to_vec_named(value).unwrap()).unwrap();
    let copy: T = rmp_serde::from_slice(&rmp_serde::to_vec(&named).unwrap()).unwrap();
    assert_eq!(rmp_serde::to_vec(&copy).unwrap(), rmp_serde::to_vec(value).unwrap());
    copy
}

#[track_caller]
fn assert_survives<T: Serialize + DeserializeOwned + Debug>(value: &T) {
    assert_eq!(format!("{:?}", sent(value)), format!("{value:?}"));
}

#[test]
fn worlds_keep_their_tables_and_layouts() {
    assert_survives(&level(CHANCY).rules);
    assert_survives(&world_of(&level(CHANCY)));
    assert_survives(&World::from_table(random_table(&mut dice(30), Shape { states: 5, actions: 6 })).unwrap());
}

#[test]
fn solutions_grades_and_findings_keep_every_bit() {
    let farm = level(r#"(map: ["Sp.G"], tiles: {'p': (reward: 30)}, learning: (gamma: 1))"#);
    let (solution, budget) = (solved(&farm), &mut Budget::unlimited());
    let (copy, found) = (sent(&solution), findings::of_level(&solution, &farm.settings, budget).unwrap());
    assert_eq!((copy.values.start(), copy.values.unbounded()), (f64::INFINITY, solution.values.unbounded()));
    assert_eq!(copy.policy(), solution.policy());
    assert!(found[0].remedies.iter().any(|remedy| !remedy.change.edits.is_empty()));
    assert!(found[0].remedies.iter().any(|remedy| !remedy.change.settings.0.is_empty()));
    assert_survives(&found);
    assert_survives(&run_by(Algorithm::Sarsa, CHANCY).grade(budget).unwrap());
}

#[test]
fn runs_and_their_histories_go_on_the_same() {
    for &algorithm in Algorithm::ALL {
        let mut run = run_by(algorithm, CHANCY);
        let mut history = History::new(run.clone());
        history.intervene(0, Intervention::Act(LEFT));
        history.advance(&mut run.parts(), Target::moment(200), &mut ());
        assert_eq!((&sent(run.q()), &sent(run.progress())), (run.q(), run.progress()));

        let (mut copy, mut history): (Run, _) = (sent(&run), sent(&history));
        history.rewind(&mut copy.parts(), Target::moment(100));
        history.advance(&mut copy.parts(), Target::moment(400), &mut ());
        let mut straight = sent(&run);
        [&mut run, &mut straight].into_iter().for_each(|run| run.train(Until::steps(400)));
        assert!(copy == run && straight == run, "{algorithm:?}");
    }
}

#[test]
fn an_experiment_gives_the_same_results() {
    let world: Arc<World> = world_of(&level(CHANCY));
    let experiment = Experiment::new(world, vec![Settings { episodes: 30, ..Settings::default() }], 3).unwrap();
    let [ours, theirs] = [&experiment, &sent(&experiment)].map(|it| it.run(&Budget::unlimited(), &|_| true).unwrap());
    assert_eq!(sent(&theirs), ours);
}

#[test]
fn a_comparison_that_is_divided_among_workers_has_the_same_runs() {
    let world = world_of(&level(CHANCY));
    let combinations =
        [0.1, 0.5].map(|alpha| Settings { alpha, episodes: 30, seed: u64::MAX - 2, ..Settings::default() });
    let job = || RunExperiment {
        experiment: Experiment::measuring(Measure::Error, None, world.clone(), combinations.into(), 7).unwrap(),
        states: world.states(),
    };
    let in_worker = |part: RunExperiment| -> Vec<Summary> {
        let answer =
            jobs::run_serialised(RunExperiment::DOING, &rmp_serde::to_vec(&part).unwrap(), &Control::default());
        rmp_serde::from_slice(&answer.unwrap()).unwrap()
    };
    let whole = job().run(&Control::default()).unwrap();
    for workers in [1, 3, 16] {
        let parts = job().split(workers);
        assert_eq!(parts.len(), workers.min(7));
        let joined = parts.into_iter().map(in_worker).reduce(RunExperiment::join).unwrap();
        for measure in [Measure::Return, Measure::Error] {
            assert_eq!(results_table(&joined, measure), results_table(&whole, measure));
        }
        for (ours, theirs) in joined.iter().zip(&whole) {
            assert_eq!((ours.settings, ours.steps, &ours.grades), (theirs.settings, theirs.steps, &theirs.grades));
        }
    }
}

#[test]
fn a_draft_is_solved_under_the_map_that_is_painted() {
    let text = r#"(map: ["kSD.G"], changes: [(at_step: 5, map: ["kS..G"])], actions: [Right, Left], tiles: {
        'k': (gives: "key", slip: None, fence: [Up]), 'D': (needs: "key"),
    }, learning: (gamma: 0.5))"#;
    let start = |at_step| {
        let job = SolveDraft { rules: level(text).rules, at_step, settings: level(text).settings };
        sent(&sent(&job).run(&Control::default()).unwrap()).unwrap().solution.values.start()
    };
    // Five steps by way of the key, and three once the door is gone.
    assert_eq!([start(0), start(5)], [6.25, 25.0]);
}
