//! What holds of the findings on any level, with any algorithm.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use qgrid::findings::{self, Change, Finding};
use qgrid::learn::{Algorithm, Estimand, Exploration, Settings, Value};
use qgrid::level::{Draft, Level};
use qgrid::run::{Run, Until};
use qgrid::solve::{Budget, Exhausted, Grade, Solution};
use qgrid::words::number;

use crate::support::{assert_has, built_in, dice, level, pick, random_level, solved, world_of};

fn trained(level: &Level, settings: Settings, episodes: u64) -> (Run, Grade) {
    let mut run = Run::new(world_of(level), settings);
    run.train(Until::episodes(episodes));
    let grade = run.grade(&mut Budget::unlimited());
    (run, grade.unwrap())
}

fn of_run(solution: &Solution, (run, grade): &(Run, Grade), mut budget: Budget) -> Result<Vec<Finding>, Exhausted> {
    findings::of_finished_run(solution, run, *grade, &mut budget)
}

fn of_level(level: &Level) -> Vec<Finding> {
    findings::of_level(&solved(level), &level.settings, &mut Budget::unlimited()).unwrap()
}

fn changed(level: &Level, change: &Change) -> Level {
    let mut draft = Draft::new(level.clone());
    change.edits.iter().for_each(|edit| draft.edit(edit.clone()));
    let mut level = draft.level().clone();
    level.settings = change.settings.apply(level.settings);
    level
}

/// Every number of a level, by name.
fn amounts(level: &Level) -> BTreeMap<String, f64> {
    let settings = qgrid::learn::Field::ALL.iter().filter_map(|field| match (field.get)(&level.settings) {
        Value::Real(value) => Some((field.name.to_owned(), value)),
        Value::Count(value) => Some((field.name.to_owned(), value as f64)),
        _ => None,
    });
    let rules = &level.rules;
    let tiles = rules.tiles.iter().filter_map(|(symbol, tile)| Some((symbol.to_string(), tile.reward?)));
    let bump = rules.bump_reward.map(|bump| ("bump".into(), bump));
    settings.chain(tiles).chain([("step".into(), rules.step_reward)]).chain(bump).collect()
}

fn assert_no_two_pull_apart(level: &Level, findings: &[Finding], case: &str) {
    let remedies = findings.iter().flat_map(|finding| &finding.remedies);
    let after: Vec<_> = remedies.map(|remedy| amounts(&changed(level, &remedy.change))).collect();
    for (name, before) in amounts(level) {
        assert!(after.iter().all(|it| it[&name] >= before) || after.iter().all(|it| it[&name] <= before), "{case}");
    }
}

#[test]
fn a_poor_run_is_explained_and_every_remedy_does_what_it_says() {
    let (rng, mut short, mut remedied) = (&mut dice(10), 0, 0);
    for &algorithm in Algorithm::ALL.iter().filter(|it| it.about().estimates != Estimand::GivenPolicy).cycle().take(650)
    {
        let text = random_level(rng);
        let mut level = level(&text);
        level.settings = Settings {
            algorithm,
            alpha: pick(rng, &[0.01, 0.1, 0.5]),
            alpha_decay: pick(rng, &[1.0, 1.0, 0.9]),
            epsilon: pick(rng, &[0.0, 0.1, 0.1, 1.0]),
            exploration: pick(rng, &[Exploration::EpsilonGreedy, Exploration::EpsilonGreedy, Exploration::Softmax]),
            initial_q: pick(rng, &[0.0, 0.0, 200.0, -20.0]),
            planning_steps: 2,
            episodes: 40,
            max_steps: Some(pick(rng, &[3, 30, 30])),
            ..level.settings
        };
        let (solution, run) = (solved(&level), trained(&level, level.settings, pick(rng, &[0, 5, 25, 40, 40])));
        let (best, grade) = (solution.values.start(), run.1);
        let found = of_run(&solution, &run, Budget::of(8_000_000)).unwrap();
        let case = format!("{text}\n{:?}\n{found:#?}", level.settings);
        let is_best = |value: f64| (value - best).abs() <= 1e-9 * (1.0 + best.abs());

        assert!(!solution.is_optimal(&run.0.policy()) || is_best(grade.value), "{case}");
        if best.is_finite() && !is_best(grade.value) && (grade.value.is_nan() || grade.value <= best - best.abs() / 5.0)
        {
            short += 1;
            assert!(found.iter().any(|it| !it.remedies.is_empty() || !it.advice.is_empty()), "{case}");
        }
        for finding in &found {
            assert!(!finding.claim.contains("is optimal") || is_best(grade.value), "{case}");
            for remedy in &finding.remedies {
                let settings = remedy.change.settings.apply(level.settings);
                let (again, after) = trained(&level, settings, settings.episodes);
                assert!(!remedy.result.contains("an optimal") || is_best(after.value), "{case}");
                remedied += 1;
                if finding.code == "price-of-exploring" {
                    let recent = |run: &Run| run.progress().curve().latest(50).mean_return();
                    assert!(is_best(after.value) && recent(&again) > recent(&run.0), "{case}");
                    continue;
                }
                assert_has(&remedy.result, &format!("worth {}", number(after.value)));
                let gains = after.value > grade.value || (grade.value.is_nan() && after.value.is_finite());
                let is_no_worse = is_best(after.value) || after.value >= grade.value;
                let mends_values = finding.claim.starts_with("The values");
                let ends = grade.may_never_end && !after.may_never_end;
                let is_now_optimal = solution.is_optimal(&again.policy());
                assert!(gains || (is_no_worse && (mends_values || ends || is_now_optimal)), "{case}");
            }
        }
        assert_no_two_pull_apart(&level, &[of_level(&level), found].concat(), &case);
    }
    assert!(short > 100 && remedied > 100, "{short} runs fell short, and {remedied} remedies were offered");
}

#[test]
fn every_remedy_for_a_level_ends_its_finding_and_brings_no_other() {
    let (rng, mut remedied) = (&mut dice(11), 0);
    let codes = |findings: &[Finding]| Vec::from_iter(findings.iter().map(|finding| finding.code.clone()));
    for _ in 0..2000 {
        let text = random_level(rng);
        let level = level(&text);
        let found = of_level(&level);
        for finding in &found {
            assert!(!finding.remedies.is_empty() || !finding.advice.is_empty(), "{text}\n{found:#?}");
            for remedy in &finding.remedies {
                let left = codes(&of_level(&changed(&level, &remedy.change)));
                assert!(left.iter().all(|code| *code != finding.code && codes(&found).contains(code)), "{text}");
                remedied += 1;
            }
        }
        assert_no_two_pull_apart(&level, &found, &text);
    }
    assert!(remedied > 100, "{remedied}");
}

#[test]
fn with_no_work_left_a_poor_run_still_gets_its_finding_unless_it_is_called_off() {
    let level = built_in("cliff");
    let settings = Settings { algorithm: Algorithm::MonteCarlo, ..level.settings };
    let (solution, run) = (solved(&level), trained(&level, settings, 500));
    assert_has(&of_run(&solution, &run, Budget::of(0)).unwrap()[0].advice, "No change could be tried");
    assert!(of_run(&solution, &run, Budget::unlimited().until(Arc::new(AtomicBool::new(true)))).is_err());
}
