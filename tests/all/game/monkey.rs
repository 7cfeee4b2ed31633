//! Random keys and clicks, beginning from a very long run.

use std::process::Command as Program;

use bevy_egui::egui::{self, epaint::Primitive};
use qgrid::game::Command;
use qgrid::game::documents::requests::{FileCommand, Reply};
use qgrid::learn::Settings;
use qgrid::run::Target;
use rand::RngExt;

use super::harness::Panels;
use crate::support::{CLASSIC, dice, pick};

const UNDER_CAP: &str = "QGRID_MONKEY";
const MOST_KILOBYTES: u32 = 1_500_000;
const PIXELS: usize = 1280 * 720;

#[test]
fn a_monkey_after_ten_million_episodes_stays_within_its_memory() {
    if std::env::var_os(UNDER_CAP).is_some() {
        return (0..3).for_each(monkey);
    }
    // The cap is on a whole process, so this test runs itself again as one.
    let name = std::thread::current().name().unwrap().to_owned();
    let mut shell = Program::new("sh");
    shell.args(["-c", &format!(r#"ulimit -d {MOST_KILOBYTES} && exec "$0" --exact "$1""#)]);
    let output = shell.arg(std::env::current_exe().unwrap()).arg(name).env(UNDER_CAP, "1").output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
}

fn monkey(seed: u64) {
    let (rng, mut panels) = (&mut dice(seed), Panels::new(CLASSIC));
    panels.game().go_to(Target::episodes(10_000_000));
    // Each way to leave a long run behind comes first once.
    let openings = ["Shift+R", "b Right", "4"];
    panels.game().press(openings[seed as usize]);
    for round in 0..250 {
        match rng.random_range(0..10) {
            0..4 => panels.click_at(egui::pos2(rng.random_range(0.0..1280.0), rng.random_range(40.0..720.0))),
            4 => {
                let settings = Settings { gamma: pick(rng, &[0.0, 0.9, 1.0]), ..*panels.game().scene().settings };
                panels.game().send(Command::Tune(Box::new(settings)));
            }
            _ => panels.game().press(pick(
                rng,
                &["n", "b", "r", "v", "g", "Right", "Space", "f", "1", "1", "1", "2", "3", "4", "Shift+R", "Ctrl+z"],
            )),
        }
        // No click may reach a dialog that writes a file.
        panels.game().send(Command::File(FileCommand::Answer(Reply::Cancel)));
        panels.0.run_steps(2);
        let meshes = panels.0.ctx.tessellate(panels.0.output().shapes.clone(), 1.0);
        let vertices = |it: &egui::ClippedPrimitive| {
            if let Primitive::Mesh(mesh) = &it.primitive { mesh.vertices.len() } else { 0 }
        };
        assert!(meshes.iter().map(vertices).sum::<usize>() < PIXELS / 4, "seed {seed}, round {round}");
    }
}
