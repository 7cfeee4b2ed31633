//! Reading level files: as people save them, and as they get them wrong.

use qgrid::learn::Settings;
use qgrid::level::{Level, Source, builtin};
use rand::RngExt;

use crate::support::{CHANCY, CLASSIC, Folder, assert_has, dice, level, pick, world_of};

#[test]
fn only_the_map_is_required() {
    let level = Level::parse(r#"(map: ["SG"])"#, "worlds/tiny.ron").unwrap();
    let Settings { alpha, gamma, epsilon, initial_q, lambda, planning_steps, episodes, seed, .. } = level.settings;
    assert_eq!((level.name.as_str(), level.rules.step_reward, level.rules.slip), ("tiny", 0.0, None));
    assert_eq!([alpha, gamma, epsilon, initial_q, lambda], [0.1, 0.9, 0.1, 0.0, 0.9]);
    assert_eq!([planning_steps, episodes, seed], [10, 1000, 0]);
    assert_eq!([2, 400].map(|cells| level.settings.step_limit(cells)), [10_000, 40_000]);
}

#[test]
fn files_as_people_save_them_read_like_a_clean_one_and_are_written_back_the_same() {
    let marked = format!("\u{feff}{}", CLASSIC.replace('\n', "\r\n"));
    let forms: [Vec<u8>; 7] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CLASSIC.replace("    ", "\t").into(),
        format!("// é\n/* a /* nested */ comment */ Level{CLASSIC} // no newline").into(),
        format!("#![enable(implicit_some)]\n{CLASSIC}\n\n").into(),
        CLASSIC.replace("1000", "1_000").replace("0.01", "1.e-2").replace("0.9", ".9").into(),
    ];
    let (folder, clean) = (Folder::new(), level(CLASSIC));
    for bytes in forms {
        let (read, encoding) = Source::File(folder.write("level.ron", &bytes)).load().unwrap();
        assert_eq!((&read.name, &read.rules, read.settings), (&clean.name, &clean.rules, clean.settings));
        assert_eq!(encoding.encode(&read.to_text()), bytes);
    }
}

#[test]
fn a_cell_is_one_unicode_scalar_value() {
    let level = level(r#"(map: ["S🧊é", "  G"], tiles: {'🧊': (), 'é': (), ' ': ()})"#);
    assert_eq!((level.rules.size.height, level.rules.size.width), (2, 3));
}

#[test]
fn a_mistake_gets_its_place_and_what_to_write() {
    // The ^ stands just before the place that is to be blamed.
    let mistakes = [
        (r#"map: ["S.^g"]"#, "did you mean 'G'?"),
        (r#"map: ["S..", ^"..", "..G"]"#, "add 1 cell"),
        (r#"map: [^"S.", "...", "..G"]"#, "add 1 cell"),
        (r#"map: ^["..G"]"#, "no start"),
        (r#"map: ^[]"#, "the map is empty"),
        (r#"map: ["S."^ ".G"]"#, "comma is missing"),
        ("map: [S^..G]", "double quotes"),
        ("^step_rewrad: -1", "did you mean `step_reward`?"),
        ("^alpha: 0.5", "learning: (alpha"),
        ("step_reward: -1, ^step_reward: -2", "given twice"),
        ("step_reward: ^1e13", "1e12"),
        ("step_reward: ^NaN", "a number from"),
        ("step_reward: ^1e999", "a number from"),
        ("slip: ^0.2", "Sideways(0.2)"),
        ("slip: ^Sidways(0.2)", "did you mean `Sideways`?"),
        ("slip: Sideways(^2/3)", "write 0.666"),
        ("slip: Sideways(^1.5)", "from 0 to 1"),
        ("learning: (algorithm: ^q-learning)", "write QLearning"),
        ("learning: (episodes: ^1e6)", "write 1000000"),
        ("learning: (episodes: ^10,000)", "write 10000"),
        ("learning: (alpha: ^0,5)", "write 0.5"),
        ("learning: (max_steps: ^0)", "from 1 up"),
        ("^# a comment", "write `//`"),
        (r#"tiles: {^"G": (reward: 1)}"#, "write 'G'"),
        ("tiles: {'G': (), ^'G': ()}", "given twice"),
        ("tiles: {^'#': ()}", "cannot be redefined"),
        ("tiles: {^'S': (effect: End)}", "is a start"),
        ("tiles: {^'G': (effect: Teleport('z'))}", "not on the map"),
        ("tiles: {^'G': (effect: Teleport('#'))}", "is a wall"),
        ("name: ^“Mine”", "curly quotes"),
    ];
    for (marked, advice) in mistakes {
        let map = if marked.starts_with("map") { "" } else { r#"map: ["SG"],"# };
        let line = marked.replace('^', "");
        let error = Level::parse(&format!("({map}\n{line}\n)"), "mine.ron").expect_err(marked).to_string();
        assert_has(&error, &format!("mine.ron:2:{}\n", marked.chars().position(|symbol| symbol == '^').unwrap() + 1));
        assert_has(&error, &line);
        assert_has(&error, advice);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::new();
    let map = |height: usize, width: usize| format!("(map: {:?})", vec!["S".repeat(width); height]).into_bytes();
    let cases = [
        (map(1, 1025), "at most 1,024"),
        (map(1025, 1), "at most 1,024"),
        (vec![b' '; (16 << 20) + 1], "16 MiB"),
        (b"(name: \"caf\xe9\", map: [\"SG\"])".to_vec(), "save it as UTF-8"),
        (Vec::new(), "holds no level"),
        (b"// old\r(map: [\"SG\"])".to_vec(), "LF or CRLF"),
        (vec![b'('; 200_000], "error"),
    ];
    for (bytes, message) in cases {
        assert_has(&Level::open(folder.write("level.ron", bytes)).unwrap_err().to_string(), message);
    }
    assert_eq!(Level::open(folder.write("level.ron", map(1024, 1024))).unwrap().rules.map.len(), 1 << 20);
}

#[test]
fn any_mutation_of_a_level_loads_or_is_refused_with_a_place() {
    let pieces: Vec<&str> = r#"( ) [ ] { } , : " ' \ / // /* */ # #![ r" r#" b' - . e 0x 1e999 0 é 🧊 \u{ None Some( S"#.split(' ').collect();
    let sources: Vec<&str> = builtin::ALL[1..].iter().map(|level| level.text).chain([CLASSIC, CHANCY]).collect();
    let (rng, mut loaded) = (&mut dice(2), 0);
    for _ in 0..20_000 {
        let mut text = pick(rng, &sources).to_owned();
        for _ in 0..rng.random_range(1..4) {
            let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + pick(rng, &[0, 0, 1, 1, 5, 40, 900]));
            let piece = pick(rng, &pieces);
            text.replace_range(start..end, pick(rng, &[piece, piece, piece, "", "\n", "\r", "\u{a0}"]));
        }
        match Level::parse(&text, "mutant.ron") {
            Ok(level) => loaded += world_of(&level).starts().len().min(1),
            Err(error) => assert!(error.place.is_some_and(|(line, _)| line <= text.lines().count().max(1)), "{text}"),
        }
    }
    assert!(loaded > 500);
}
