//! Lessons: their expressions, their mistakes, their verdicts, and the built-in ones.

use qgrid::grid::Act;
use qgrid::lesson::{Ask, Guess, LessonFile, Played, builtin};
use qgrid::level::LevelError;
use qgrid::solve::Budget;
use rand::RngExt;

use crate::support::{Folder, assert_has, dice, pick, project_file};

fn play(text: &str) -> (Played, Vec<LevelError>) {
    LessonFile { name: "mine.ron".into(), text: text.into() }.play(&mut Budget::unlimited())
}

/// A lesson of one page, which stands on the second line.
fn in_hall(page: &str) -> String {
    format!("(title: \"T\", levels: {{ \"hall\": (map: [\"S.G\"], learning: (alpha: 0.5)) }}, pages: [\n({page})])")
}

fn text_after(commands: &str, text: &str) -> String {
    let (played, errors) = play(&in_hall(&format!(r#"scene: ["level hall", {commands}], text: "{text}""#)));
    assert_eq!(errors, []);
    played.pages[0].text.clone()
}

#[test]
fn texts_hold_hand_worked_numbers() {
    // The goal's step is worth 50 after one walk, and the step before it half of 0.9 × 50 after two.
    let text = "{old} {reward} {next} {target} {new} {q(0, 1, right)} {best(0, 0)} {exact_v(0, 0)} {episodes} {steps}";
    assert_eq!(text_after(r#""right 3""#, text), "0 0 50 45 22.5 50 right 90 1 3");
    assert_eq!(text_after(r#""right 4", "back 2", "note a = v(0, 1)", "forget""#, "{a} {v(0, 1)}"), "50 0");
    let sweep = r#""set gamma 0.5", "plan value-iteration", "sweeps 2""#;
    assert_eq!(text_after(sweep, "{planned_v(0, 0)} {planned_best(0, 0)} {sweeps}"), "50 right 2");
    let sums = "{1 + 2 * 3} {-2 ^ 2} {2 ^ 3 ^ 2} {8 / 4 / 2} {5 - 2 - 1} {(1 + 2) * 1000} {1 / 8%} {right + up}";
    assert_eq!(text_after("", sums), "7 −4 512 1 2 3,000 12.5% up and right");
}

#[test]
fn an_average_is_the_mean_of_the_runs_with_those_seeds() {
    let steps = |seed| text_after(&format!(r#""set seed {seed}", "episodes 3""#), "{steps}").parse::<u32>().unwrap();
    let mean = r#""set seed 7", "episodes 3", "average mean = steps over 3 seeds""#;
    assert_ne!(steps(7), steps(8));
    assert_eq!(text_after(mean, "{3 * mean}"), (steps(7) + steps(8) + steps(9)).to_string());
}

#[test]
fn a_mistake_is_told_at_its_place() {
    let cases = [
        (r#"scene: ["level hall"], txet: """#, "txet", "did you mean `text`?"),
        (r#"scene: ["level hal"], text: """#, "\"level hal", "did you mean `hall`?"),
        (r#"scene: ["level ../a.ron"], text: """#, "\"level", "cannot open a file"),
        (r#"scene: ["step"], text: """#, "\"step", "no level is open"),
        (r#"scene: ["level hall", "episods 3"], text: """#, "\"epi", "did you mean `episodes`?"),
        (r#"scene: ["level hall", "set alpha 2"], text: """#, "\"set", "from 0 to 1"),
        (r#"scene: ["level hall", "stay"], text: """#, "\"stay", "no action `stay`"),
        (r#"scene: ["level hall", "sweeps 2"], text: """#, "\"sweeps", "no plan"),
        (r#"scene: ["level hall", "note steps = 1"], text: """#, "\"note", "has a meaning already"),
        (r#"scene: ["level hall"], text: "It is {gama}.""#, "gama", "did you mean `gamma`?"),
        (r#"scene: ["level hall"], text: "It is {v(0, 9)}.""#, "v(0", "off the map"),
        (r#"scene: ["level hall"], text: "It is {v(0, 2)}.""#, "v(0", "no step is ever taken"),
        (r#"scene: ["level hall"], text: "It is {q(0, 0)}.""#, "q(0", "q(row, col, action)"),
        (r#"scene: ["level hall"], text: "It is {new}.""#, "new}", "no update"),
        (r#"scene: ["level hall"], text: "It is {1""#, "{1", "never closed"),
        (r#"scene: ["level hall"], point_at: [(4, 0)], text: """#, "(4", "off the map"),
        (r#"scene: ["level hall"], text: "", claims: ["alpha > 0 and 1 < 2 < 2"]"#, "\"alpha", "it reads 2 < 2"),
        (r#"scene: ["level hall"], text: "", ask: Do("steps = 0"), answer: """#, "\"steps", "true before"),
        (r#"scene: ["level hall"], text: "", ask: Do("steps = 1"), answer: """#, "\"steps", "is false"),
        (r#"scene: ["level hall"], text: "", ask: Action("1"), answer: """#, "\"1", "ask for actions"),
        (r#"scene: ["level hall", "episodes 1000000000000"], text: """#, "\"epi", "too much work"),
        (r#"scene: ["level hall", "left 18446744073709551615"], text: """#, "\"left", "too much work"),
    ];
    for (page, at, words) in cases {
        let (_, errors) = play(&in_hall(page));
        assert_has(&errors[0].to_string(), words);
        assert_eq!(errors[0].place, Some((2, page.find(at).unwrap() + 2)), "{}", errors[0]);
    }
    let (_, errors) = play("(title: \"T\", pages: [()], levels: {\n\"a\": (map: [\"S.G\"], slip: 2) })");
    assert_eq!(errors[0].place, Some((2, 27)));
    assert_has(&play("(version: 2, chapters: [])").1[0].to_string(), "newer qgrid");
}

#[test]
fn an_episode_that_never_ends_is_refused() {
    let page = r#"scene: ["level a", "set max_steps 1000000000000", "to end"], text: """#;
    let text = format!(r#"(title: "T", levels: {{ "a": (map: ["S."]) }}, pages: [({page})])"#);
    let (_, errors) = LessonFile { name: "a".into(), text }.play(&mut Budget::of(50_000_000));
    assert_has(&errors[0].message, "too much work");
}

#[test]
fn any_mutation_of_a_lesson_plays_or_is_refused_at_a_place() {
    let rng = &mut dice(3);
    for _ in 0..300 {
        let mut text: Vec<char> = builtin::named(pick(rng, &["discount", "iteration"])).unwrap().text.chars().collect();
        let at = rng.random_range(0..text.len());
        text[at] = pick(rng, &['0', '9', '{', '}', '(', ')', '"', '\\', ' ', '-', '=', 'γ', ',']);
        let file = LessonFile { name: "a".into(), text: String::from_iter(text) };
        let (played, errors) = file.play(&mut Budget::of(100_000_000));
        assert!(errors.iter().all(|error| error.place.is_some()) && (errors.len() + played.pages.len() > 0));
    }
}

#[test]
fn a_verdict_accepts_sensible_rounding() {
    let is_right = |ask: &Ask, typed: &str| ask.judge(&Guess::Typed(typed.into())).unwrap().is_right;
    for (truth, right, wrong) in [
        (2.0 / 3.0, &["0.67", ".66", "2/3", "66.7%"][..], &["0.7", "1", "-0.67"][..]),
        (-19.0, &["-19", "−19.0", "-10 + 0.1 * -90"], &["19", "-20", "-19.4"]),
        (0.0, &["0", "-0"], &["0.01"]),
        (1024.0, &["1024", "2^10"], &["1000", "1023"]),
    ] {
        assert!(right.iter().all(|typed| is_right(&Ask::Number(truth), typed)), "{truth}");
        assert!(!wrong.iter().any(|typed| is_right(&Ask::Number(truth), typed)), "{truth}");
    }
    assert!(is_right(&Ask::Estimate(-48.0), "-40") && !is_right(&Ask::Estimate(-48.0), "-13"));
    assert_has(&Ask::Number(0.5).judge(&Guess::Typed("0,5".into())).unwrap_err(), "write 0.5");
    assert_has(&Ask::Number(0.5).judge(&Guess::Typed("half".into())).unwrap_err(), "Type a number");
    let either = Ask::Action(vec![Act::Down, Act::Right]);
    assert_eq!([Act::Right, Act::Up].map(|act| either.judge(&Guess::Action(act)).unwrap().is_right), [true, false]);
}

#[test]
fn every_built_in_lesson_holds_and_mostly_asks() {
    assert_eq!(std::fs::read_dir(project_file("assets/lessons")).unwrap().count(), builtin::ALL.len());
    for lesson in builtin::ALL.iter() {
        let (played, errors) = play(lesson.text);
        assert!(errors.is_empty(), "{}", errors[0]);
        let questions = played.pages.iter().filter(|page| page.question.is_some()).count();
        assert!((6..=9).contains(&played.pages.len()) && 2 * questions > played.pages.len(), "{}", lesson.name);
        assert!(played.claims >= played.pages.len(), "{}", lesson.name);
        // Users are invited to edit that one.
        assert!(!lesson.text.contains("level classic"));
    }
}

#[test]
fn no_built_in_text_has_a_number_of_its_own() {
    let mut texts = 0;
    for lesson in builtin::ALL.iter() {
        for rest in ["text: \"", "answer: \""].iter().flat_map(|field| lesson.text.split(field).skip(1)) {
            let text = rest.split('"').next().unwrap();
            let outside_braces: String = text.split(['{', '}']).step_by(2).collect();
            let words: Vec<&str> = ["."].into_iter().chain(outside_braces.split_whitespace()).collect();
            for pair in words.windows(2).filter(|pair| pair[1].contains(|it: char| it.is_ascii_digit())) {
                assert!(["Example", "Figure"].contains(&pair[0]), "{}: {text}", lesson.name);
            }
            texts += 1;
        }
    }
    assert!(texts > 100);
}

#[test]
fn the_commands_list_print_and_check_lessons() {
    let folder = Folder::new();
    assert_has(&folder.exits(0, "lessons").0, "Monte Carlo against TD");
    assert_has(&folder.exits(0, "lessons first-update").0, "0 + 0.1 × (−100) = −10");
    assert_has(&folder.exits(1, "--lesson discont").1, "did you mean `discount`?");
    let source = folder.exits(0, "lessons discount --source").0;
    folder.write("mine.ron", &source);
    assert_has(&folder.exits(0, "check mine.ron cliff").0, "mine.ron: ok");
    assert_has(&folder.exits(0, "--lesson mine.ron").0, "Answer:");
    folder.write("mine.ron", source.replace("S....G", "S.....G"));
    let report: serde_json::Value = serde_json::from_str(&folder.exits(1, "check mine.ron --json").0).unwrap();
    assert_eq!(report["errors"][0]["message"], "this claim is false");
    assert_has(&folder.exits(1, "--lesson mine.ron").1, "this claim is false");
}
