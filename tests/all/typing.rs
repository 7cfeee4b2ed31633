//! Numbers and lists as people type them.

use qgrid::experiment::Sweep;
use qgrid::learn::Value::{Count, Real};
use qgrid::learn::{Field, Kind, Value};
use rand::RngExt;

use crate::support::{Folder, assert_has, dice, pick};

const COUNT: Kind = Kind::Count(0, u64::MAX);

#[test]
fn a_number_is_read_as_qgrid_writes_it_and_a_doubtful_one_is_refused() {
    assert_eq!(["2,000", " 1,234,567 "].map(|text| COUNT.parse(text)), [Ok(Count(2000)), Ok(Count(1_234_567))]);
    assert_eq!(["−2.5", "-1,000.5"].map(|text| Kind::AMOUNT.parse(text)), [Ok(Real(-2.5)), Ok(Real(-1000.5))]);
    let refused = [
        (Kind::AMOUNT, "-2,5", "write -2.5"),
        (Kind::AMOUNT, "1,500", "write 1500 or 1.500"),
        (Kind::SHARE, "0,125", "write 0.125"),
        (Kind::SHARE, "2,5", "it must be a number from 0 to 1"),
        (COUNT, "2.000", "write 2000"),
        (COUNT, "2 000", "write 2000"),
        (COUNT, "1e6", "write 1000000"),
        (COUNT, "20,00", "it must be a whole number from 0 up"),
    ];
    for (kind, text, advice) in refused {
        assert_eq!(kind.parse(text), Err(advice.into()));
    }
}

#[test]
fn a_list_is_split_at_commas_and_spaces() {
    let counts = [
        ("0,5,50", vec![0, 5, 50]),
        ("100,200", vec![100, 200]),
        ("5,50", vec![5, 50]),
        (" 1, 500  2,", vec![1, 500, 2]),
        ("\"50, 100\"", vec![50, 100]),
        ("", vec![]),
    ];
    for (text, values) in counts {
        assert_eq!(COUNT.parse_list(text), Ok(values.into_iter().map(Count).collect()), "{text}");
    }
    let reals = [
        ("0.1,0.5", [0.1, 0.5]),
        ("0.5,1", [0.5, 1.0]),
        ("0.0,1.0", [0.0, 1.0]),
        ("0 1", [0.0, 1.0]),
        ("−1,−2", [-1.0, -2.0]),
    ];
    for (text, values) in reals {
        assert_eq!(Kind::AMOUNT.parse_list(text), Ok(values.map(Real).into()), "{text}");
    }
    assert_eq!(Kind::AMOUNT.parse_list("0,5,50"), Ok([0.0, 5.0, 50.0].map(Real).into()));
}

#[test]
fn a_doubtful_list_is_refused_with_what_to_write_for_each_meaning() {
    let refused = [
        (COUNT, "1,000", r#"write 1000, or "1, 0" for a list of 2"#),
        (COUNT, "2,500", r#"write 2500, or "2, 500" for a list of 2"#),
        (COUNT, "100,000", "write 100000, or"),
        (COUNT, "500,1,000", "000 looks like part of a number"),
        (COUNT, "1 000", "000 looks like part of a number"),
        (Kind::SHARE, "0,1", "write 0.1, or 0.0,1.0 for a list of 2"),
        (Kind::SHARE, "0,5", "write 0.5 in place of 0,5"),
        (Kind::SHARE, "0,1, 0,5", "write 0.1, or"),
        (Kind::AMOUNT, "0,1,0,5", "write 0.1,0.5, or 0.0,1.0,0.0,5.0"),
        (Kind::AMOUNT, "-2,5", "write -2.5, or -2.0,5.0"),
        (Kind::SHARE, "0.5,2", "for `2`, it must be a number from 0 to 1"),
    ];
    for (kind, text, advice) in refused {
        assert_has(&kind.parse_list(text).expect_err(text), advice);
    }
}

#[test]
fn the_flags_of_any_sweep_read_back_the_same() {
    let rng = &mut dice(4);
    for _ in 0..5000 {
        let field = &Field::ALL[rng.random_range(0..Field::ALL.len())];
        let length = rng.random_range(1..5);
        let mut any = || match field.kind {
            Kind::Real(..) => Real(pick(rng, &[0.0, 1.0, 0.5, 1e-7, -2.0, 5.0, 100.0, 1e12])),
            Kind::Count(..) => Count(pick(rng, &[0, 1, 5, 50, 100, 500, 1000, u64::MAX])),
            Kind::Name(names) => Value::Name(pick(rng, names).1),
        };
        let values: Vec<_> =
            std::iter::repeat_with(&mut any).filter(|&it| field.kind.allows(it)).take(length).collect();
        let flags = Sweep(vec![(field, values.clone())]).flags();
        assert_eq!(field.kind.parse_list(&flags[1]), Ok(values), "{flags:?}");
    }
}

#[test]
fn the_commands_take_the_same_forms() {
    let folder = Folder::with_level(r#"(map: ["SG"], learning: (episodes: 1, max_steps: 5))"#);
    assert_eq!(folder.json("train level.ron --steps 2,000")["steps"], 2000);
    assert_eq!(folder.json("train level.ron --episodes 1,000")["episodes"], 1000);
    let result = &folder.json("compare level.ron --runs 1,000 --max-steps automatic")["results"][0];
    assert_eq!((&result["runs"], &result["max_steps"]), (&1000.into(), &10_000.into()));
    for (arguments, advice) in [
        ("compare level.ron --episodes 1,000", "write 1000"),
        ("compare level.ron --alpha 0,1", "0.0,1.0"),
        ("compare level.ron --alpha ,", "from 0 to 1"),
        ("solve level.ron --gamma 0,9", "write 0.9"),
    ] {
        assert_has(&folder.exits(2, arguments).1, advice);
    }
}
