//! The states and values of random levels, against a plain search and plain value iteration.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::plain::{Map, State};
use super::random_rules::{random_rules, text};
use crate::support::{Folder, dice, mean, numbers};

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

/// The action values of each state that `solve --json` reports.
fn reported(report: &Value) -> BTreeMap<State, Vec<f64>> {
    let pair = |row: &Value, col: &Value| (row.as_i64().unwrap() as i32, col.as_i64().unwrap() as i32);
    let stop = |name: &Value| name.as_str()?.parse::<char>().ok();
    let state = |entry: &Value| {
        let facts = &entry["facts"];
        State {
            cell: pair(&entry["row"], &entry["col"]),
            items: list(&facts["items"]).map(|item| item.as_str().unwrap().into()).collect(),
            used: list(&facts["used"]).map(|cell| pair(&cell[0], &cell[1])).collect(),
            ride: stop(&facts["destination"]).map(|to| (stop(&facts["passenger"]), to)),
        }
    };
    if let Some(states) = report.get("states") {
        return list(states).map(|entry| (state(entry), numbers(&entry["q"]))).collect();
    }
    let cells =
        list(&report["q"]).zip(0..).flat_map(|(cells, row)| list(cells).zip(0..).map(move |(q, col)| ((row, col), q)));
    cells.filter(|(_, q)| !q.is_null()).map(|(cell, q)| (State { cell, ..State::default() }, numbers(q))).collect()
}

#[test]
fn random_levels_have_the_states_and_values_of_a_plain_search() {
    let (rng, mut states_with_facts) = (&mut dice(13), 0);
    for _ in 0..300 {
        let rules = random_rules(rng);
        let (text, mut reached) = (text(&rules), BTreeSet::new());
        let folder = Folder::with_level(&text);
        for (at_step, rows) in &rules.maps {
            let (map, context) = (Map { rules: &rules, rows }, format!("at step {at_step} of\n{text}"));
            reached =
                map.search(reached.iter().flat_map(|state| map.after_change(state)).chain(map.starts()).collect());
            let report = folder.json(&format!("solve level.ron --at-step {at_step}"));
            let (found, has_facts) = (reported(&report), report.get("states").is_some());
            let states = BTreeSet::from_iter(found.keys().cloned());
            assert_eq!(reached.difference(&states).next(), None, "a state is missing {context}");
            // Without facts every cell is a state, and with changes all the maps share their states.
            if has_facts && rules.maps.len() == 1 {
                assert_eq!(states.difference(&reached).next(), None, "a state cannot be reached {context}");
                states_with_facts += states.len();
            }
            let expected = map.action_values(&map.search(states.into_iter().collect()));
            for (state, q) in &found {
                let agrees = q.iter().zip(&expected[state]).all(|(found, expected)| (found - expected).abs() < 1e-7);
                assert!(agrees, "{state:?} has {q:?} and not {:?} {context}", expected[state]);
            }
            let best = |state: &State| expected[state].iter().copied().fold(f64::MIN, f64::max);
            let start_value = mean(&Vec::from_iter(map.starts().iter().map(best)));
            assert!((report["start_value"].as_f64().unwrap() - start_value).abs() < 1e-7, "the start {context}");
        }
    }
    assert!(states_with_facts > 5000, "{states_with_facts}");
}
