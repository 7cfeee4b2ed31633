//! Pictures of the board, from the library and from the commands.

use qgrid::drawing::palette::{AGENT, GOAL, LIGHT, TRAP};
use qgrid::drawing::scale::Magnitudes;
use qgrid::level::builtin::ALL;
use qgrid::picture::{Format, NoMap, Picture};
use qgrid::world::{Entry, Table, World};
use quick_xml::events::Event;

use crate::support::{Folder, assert_has, built_in, level, solved, world_of};

/// The title and every text of a well-formed SVG.
pub fn texts(svg: &str) -> Vec<String> {
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().as_ref() != b"svg" => {
                assert!([&b"text"[..], b"title"].contains(&tag.name().as_ref()), "{tag:?}");
                let text = reader.read_text(tag.name()).unwrap();
                texts.push(quick_xml::escape::unescape(std::str::from_utf8(&text).unwrap()).unwrap().into_owned());
            }
            Event::Eof => return texts,
            _ => {}
        }
    }
}

fn drawn(folder: &Folder, command: &str) -> Vec<String> {
    folder.exits(0, &format!("{command} --picture board.svg"));
    texts(&folder.read("board.svg"))
}

fn assert_among(texts: &[String], wanted: &[&str]) {
    wanted.iter().for_each(|text| assert!(texts.iter().any(|it| it == text), "no {text:?} in {texts:?}"));
}

#[test]
fn a_picture_has_the_books_values_a_key_and_a_caption() {
    let folder = Folder::new();
    // Sutton & Barto, Figure 4.1.
    let texts = drawn(&folder, "solve corners --policy uniform");
    assert_eq!(["-14", "-18", "-20", "-22"].map(|it| texts.iter().filter(|text| *text == it).count()), [4, 2, 6, 3]);
    assert_among(&texts, &["Corners", "goal", "best action"]);
    assert_has(&texts.join(" "), "Exact values of the random policy at γ 1.");
    assert_among(&drawn(&folder, "plan corners --method policy-iteration --sweeps 2"), &["-1.75", "-2"]);
    assert_among(&drawn(&folder, "solve key-and-door"), &["with the key", "key", "door for the key"]);
    assert_has(&drawn(&folder, "train cliff --episodes 7").join(" "), "Learned Q after 7 episodes: Q-learning, α 0.5");
}

#[test]
fn dust_reads_as_about_zero() {
    let folder = Folder::with_level(r#"(map: ["S..G"], tiles: {'G': (reward: 1)}, learning: (gamma: 0.000002))"#);
    assert_among(&drawn(&folder, "solve level.ron"), &["≈0", "2e-6", "1"]);
}

#[test]
fn a_levels_name_stays_text() {
    let name = "</text><script>alert(1)</script> & ]]>";
    let folder = Folder::with_level(&format!(r#"(name: "{name}", map: ["S.G"])"#));
    assert_eq!(drawn(&folder, "solve level.ron").iter().filter(|text| *text == name).count(), 2);
}

#[test]
fn a_png_has_the_width_asked_for_and_needs_no_display() {
    let folder = Folder::new();
    for (command, width) in
        [("--episodes 5 --screenshot b.png", 1600), ("plan maze --picture b.png --picture-width 333", 333)]
    {
        folder.exits(0, command);
        let file = std::io::Cursor::new(std::fs::read(folder.path("b.png")).unwrap());
        assert_eq!(png::Decoder::new(file).read_info().unwrap().info().width, width);
    }
}

#[test]
fn a_bad_name_or_size_is_refused_before_the_work() {
    let folder = Folder::new();
    assert_has(&folder.exits(2, "train cliff --episodes 1000000000 --picture b.jpg").1, ".svg or .png");
    assert_has(&folder.exits(2, "solve cliff --picture b.png --picture-width 9000").1, "--picture-width");
    assert_has(&folder.exits(2, "train cliff --picture b.svg --csv b.svg").1, "two outputs");
    assert!(!folder.path("b.svg").exists());
}

#[test]
fn each_thing_is_drawn_where_the_map_has_it() {
    let world = world_of(&level(r#"(map: ["X#.G", "..S."])"#));
    let picture = Picture::of_state(&world, world.starts().next().unwrap(), 700).unwrap();
    let (rgb, width) = (picture.rgb(), picture.size().0 as usize);
    let centre = |colour: ecolor::Color32| {
        let spots = rgb.chunks(3).enumerate().filter(|(_, pixel)| **pixel == colour.to_array()[..3]);
        let spots = Vec::from_iter(spots.map(|(index, _)| emath::vec2((index % width) as f32, (index / width) as f32)));
        spots.iter().fold(emath::Vec2::ZERO, |sum, &spot| sum + spot) / spots.len() as f32
    };
    let cell = centre(AGENT).y - centre(LIGHT.wall).y;
    for (colour, cells_right) in [(TRAP, -1.0), (AGENT, 1.0), (GOAL, 2.0)] {
        assert!(((centre(colour).x - centre(LIGHT.wall).x) / cell - cells_right).abs() < 0.05, "{colour:?}");
    }
}

#[test]
fn every_level_is_drawn_at_any_width_and_a_vast_one_stays_small() {
    let vast = format!("(map: {:?})", [vec![format!("SG{}", ".".repeat(398))], vec![".".repeat(400); 99]].concat());
    let tall = format!("(map: {:?})", [vec!["S"], vec!["."; 900], vec!["G"]].concat());
    for level in ALL.iter().map(|it| built_in(it.name)).chain([level(&vast), level(&tall)]) {
        let solution = solved(&level);
        for width in [64, 900] {
            let (picture, mut svg) = (Picture::of_solution(&level.name, &solution, width).unwrap(), Vec::new());
            picture.write(Format::Svg, &mut svg).unwrap();
            assert!(svg.len() < 300_000 && texts(std::str::from_utf8(&svg).unwrap()).contains(&level.name));
            assert_eq!(picture.rgb().len() as u32, 3 * width * picture.size().1);
        }
    }
}

#[test]
fn a_few_huge_values_do_not_wash_out_the_tints() {
    let scale_of = |values: &[f64]| {
        let mut magnitudes = Magnitudes::default();
        values.iter().for_each(|&value| magnitudes.add(value));
        magnitudes.scale()
    };
    let usual = Vec::from_iter((1..=13).map(|steps| -f64::from(steps)));
    assert_eq!(scale_of(&usual).full, 13.0);
    let with_falls = scale_of(&[&usual[..], &[-113.0, f64::NEG_INFINITY, f64::NAN]].concat());
    assert!(with_falls.is_exceeded && (11.0..=14.0).contains(&with_falls.full));
    assert_eq!(scale_of(&[0.0, 4e-12]).share(4e-12), 0.0);
}

#[test]
fn a_world_with_no_map_has_no_picture() {
    let outcomes = vec![vec![vec![Entry { chance: 1.0, next: 0, reward: 1.0, ends: true }]]];
    let world = World::from_table(Table { outcomes, starts: vec![1.0] }).unwrap().into();
    let solution = qgrid::solve::solve(&world, 0.9, &mut qgrid::solve::Budget::unlimited()).unwrap();
    assert_eq!(
        [Picture::of_solution("", &solution, 99).err(), Picture::of_state(&world, 0, 99).err()],
        [Some(NoMap); 2]
    );
}
