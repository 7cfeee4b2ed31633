//! The examples in the docs.

use crate::support::{Folder, assert_has, assert_near, project_file};

/// The fenced blocks of a page that are marked with this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(project_file(page)).unwrap().replace('\r', "");
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned())).collect()
}

#[test]
fn every_example_level_is_sound_and_has_the_start_value_that_it_claims() {
    let examples = blocks("docs/levels.md", "ron");
    assert!(examples.len() >= 6);
    for example in examples {
        let claimed = example.lines().find_map(|line| line.strip_prefix("// Start value: ")).expect(&example);
        let folder = Folder::with_level(&example);
        assert_near(folder.json("solve level.ron")["start_value"].as_f64().unwrap(), claimed.parse().unwrap(), 5e-4);
        assert_has(&folder.exits(0, "check level.ron").0, "ok");
    }
}

#[test]
fn the_example_error_is_the_real_one() {
    let folder = Folder::new();
    folder.write("mine.ron", "(\n    map: [\"S..G\"],\n    slip: 0.2,\n)");
    assert_has(&folder.exits(1, "check mine.ron").1, &blocks("docs/levels.md", "text")[0]);
}

#[test]
fn the_example_lesson_holds_and_its_error_is_the_real_one() {
    let (folder, lesson) = (Folder::new(), &blocks("docs/lessons.md", "ron")[0]);
    folder.write("mine.ron", lesson);
    assert_has(&folder.exits(0, "check mine.ron").0, "ok");
    folder.write("mine.ron", lesson.replace("alpha: 0.5", "alpha: 0.1"));
    assert_has(&folder.exits(1, "check mine.ron").1, &blocks("docs/lessons.md", "text")[0]);
}

#[test]
fn the_example_state_is_a_real_one() {
    let example: serde_json::Value = serde_json::from_str(&blocks("docs/commands.md", "json")[0]).unwrap();
    assert!(Folder::new().json("solve key-and-door")["states"].as_array().unwrap().contains(&example));
}

#[test]
fn the_commands_for_experiments_run() {
    let (folder, script) = (Folder::new(), blocks("docs/experiments.md", "sh").concat());
    let commands: Vec<_> = script.lines().filter_map(|line| line.split('#').next()?.strip_prefix("qgrid ")).collect();
    assert!(commands.len() >= 5);
    for command in commands {
        folder.exits(0, command);
    }
}

#[test]
#[ignore = "needs Python"]
fn the_python_example_agrees_with_the_solver() {
    let folder = Folder::new();
    folder.exits(0, "solve frozen-lake --transitions lake.json");
    let mut python = std::process::Command::new("python3");
    let printed =
        python.arg(project_file("docs/check_values.py")).current_dir(folder.path("")).output().unwrap().stdout;
    assert_near(String::from_utf8(printed).unwrap().trim().parse().unwrap(), 0.542025932, 1e-9);
}
