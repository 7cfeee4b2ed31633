//! `qgrid compare`.

use qgrid::learn::Algorithm;

use crate::support::{CHANCY, Folder, assert_has, assert_near, mean, numbers};

#[test]
fn run_i_is_train_with_the_seed_plus_i() {
    // Enough runs that some are trained side by side, and an odd one alone.
    const RUNS: usize = 17;
    let folder = Folder::with_level(CHANCY);
    for flag in Algorithm::ALL.iter().map(|algorithm| algorithm.about().flag) {
        let result =
            &folder.json(&format!("compare level.ron --algorithm {flag} --runs {RUNS} --seed 5"))["results"][0];
        let train = |run: usize| {
            folder.exits(0, &format!("train level.ron --algorithm {flag} --seed {} --csv run.csv --no-exact", 5 + run));
            folder.table("run.csv")
        };
        let runs: Vec<_> = (0..RUNS).map(train).collect();
        let of = |episode: usize, column: usize| -> Vec<f64> {
            runs.iter().map(|run| run[episode + 1][column].parse().unwrap()).collect()
        };
        for episode in 0..60 {
            let returns = of(episode, 2);
            let variance = returns.iter().map(|it| (it - mean(&returns)).powi(2)).sum::<f64>() / 16.0;
            // Student's t for 16 degrees of freedom.
            let ci95 = 2.1199 * (variance / 17.0).sqrt();
            for (key, expected) in [("mean_return", mean(&returns)), ("mean_length", mean(&of(episode, 1)))] {
                assert_near(numbers(&result[key])[episode], expected, 1e-9);
            }
            assert_near(numbers(&result["ci95"])[episode], ci95, 1e-4 * ci95);
        }
        assert_eq!(result["steps"].as_f64(), Some((0..60).flat_map(|episode| of(episode, 1)).sum()));
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let folder = Folder::with_level(CHANCY);
    let with = |threads: u32| {
        folder.exits(0, &format!("compare level.ron --alpha 0.1,0.7 --runs 150 --json --threads {threads}")).0
    };
    assert!(with(1) == with(2) && with(1) == with(7));
}

#[test]
fn combinations_come_in_the_order_given() {
    let folder = Folder::with_level(CHANCY);
    let report = folder.json("compare level.ron --algorithm sarsa,q-learning --alpha 0.5,0.1 --runs 1 --csv out.csv");
    let results = report["results"].as_array().unwrap();
    let order: Vec<_> =
        results.iter().map(|it| format!("{} {}", it["algorithm"].as_str().unwrap(), it["alpha"])).collect();
    assert_eq!(order, ["sarsa 0.5", "sarsa 0.1", "q-learning 0.5", "q-learning 0.1"]);
    assert!(results[0]["ci95"][0].is_null());
    assert_eq!(folder.table("out.csv").len(), 1 + 4 * 60);
}

#[test]
fn a_plot_has_its_labels_and_a_name_in_it_stays_text() {
    let folder = Folder::with_level(r#"(name: "<script>&", map: ["S.G"], learning: (episodes: 30))"#);
    folder.exits(0, "compare level.ron --algorithm q-learning,sarsa --plot plot.svg");
    for part in ["&lt;script&gt;&amp;", "Episode", "Return per episode", "SARSA", "<polygon"] {
        assert_has(&folder.read("plot.svg"), part);
    }
    folder.exits(0, "compare level.ron --plot plot.png");
    assert!(std::fs::read(folder.path("plot.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_legend_names_every_one_of_thirty_curves() {
    let folder = Folder::with_level(r#"(map: ["S.G"], learning: (episodes: 30))"#);
    let alphas = "0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,1.0";
    let sweep = format!("--algorithm q-learning,sarsa,expected-sarsa --alpha {alphas} --runs 2");
    folder.exits(0, &format!("compare level.ron {sweep} --plot plot.svg"));
    for name in ["1: Q-learning, α 0.1", "17: SARSA, α 0.7", "30: Expected SARSA, α 1"] {
        assert_has(&folder.read("plot.svg"), name);
    }
}

#[test]
fn the_table_is_of_the_measure_that_was_asked_for() {
    // The wind carries the agent to the goal whatever it does, so every episode takes one step and pays 100.
    let folder = Folder::with_level(r#"(map: ["S.G"], tiles: {'S': (wind: Right(5))}, learning: (episodes: 30))"#);
    for (measure, mean) in [("return", "100 ± 0"), ("length", " 1 ± 0")] {
        let (table, _) = folder.exits(0, &format!("compare level.ron --measure {measure}"));
        assert_has(&table, &format!("mean {measure}"));
        assert_eq!(table.matches(mean).count(), 2, "{table}");
    }
}
