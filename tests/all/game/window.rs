//! The real window, on a display of its own. These need Xvfb, xdotool and ImageMagick.

use std::io::{BufRead, BufReader, Cursor};
use std::process::{Child, Command, Stdio};

use bevy_egui::egui::{Color32, Rect, pos2};
use qgrid::drawing::palette::{AGENT, LIGHT};

use super::wait_until;
use crate::support::{CLASSIC, Folder, assert_has};

/// A program that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Desktop {
    folder: Folder,
    display: String,
    window: String,
    programs: Vec<Running>,
}

impl Desktop {
    fn new(text: &str) -> Self {
        let arguments = "-displayfd 1 -noreset -nolisten tcp -screen 0 1280x720x24".split(' ');
        let mut server = Running(Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            folder: Folder::with_level(text),
            display: format!(":{number}"),
            window: String::new(),
            programs: vec![server],
        }
    }

    fn qgrid(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        command.env("DISPLAY", &self.display);
        command
    }

    /// A desktop with the paused window open and drawn.
    fn open(text: &str) -> Self {
        let mut desktop = Self::new(text);
        desktop.programs.insert(0, Running(desktop.qgrid("level.ron --paused").spawn().unwrap()));
        wait_until("the first frame", || extent_of(AGENT, &desktop.screen()).is_positive());
        desktop.window = desktop.xdotool("search --onlyvisible --name qgrid");
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    fn tool(&self, name: &str, arguments: &str) -> Vec<u8> {
        Command::new(name).args(arguments.split(' ')).env("DISPLAY", &self.display).output().unwrap().stdout
    }

    fn xdotool(&self, arguments: &str) -> String {
        String::from_utf8(self.tool("xdotool", arguments)).unwrap().trim().into()
    }

    fn screen(&self) -> Vec<u8> {
        self.tool("import", "-silent -window root png24:-")
    }

    #[track_caller]
    fn keys_give_title(&self, keys: &str, title: &str) {
        self.xdotool(&format!("key --delay 100 {keys}"));
        wait_until(title, || self.xdotool(&format!("getwindowname {}", self.window)) == title);
    }
}

/// The rectangle around the solid areas of a colour in a PNG, left of the side panel and its brushes. The legend's
/// signs are too small to count.
fn extent_of(colour: Color32, png: &[u8]) -> Rect {
    const SOLID: usize = 16;
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut rgb).unwrap().width as usize;
    let is_it = |index: usize| {
        index % width < 860
            && rgb
                .get(3 * index..3 * index + 3)
                .is_some_and(|pixel| (0..3).all(|part| pixel[part].abs_diff(colour[part]) <= 2))
    };
    let corners =
        (0..rgb.len() / 3).filter(|&index| (0..SOLID).all(|step| is_it(index + step) && is_it(index + step * width)));
    let square = |index: usize| {
        Rect::from_min_size(pos2((index % width) as f32, (index / width) as f32), [SOLID as f32; 2].into())
    };
    corners.map(square).fold(Rect::NOTHING, Rect::union)
}

/// Walls in two corners show where the board is.
const FRAMED: &str = "// Mine\n(name: \"Framed\", map: [\"#S..\", \"....\", \"G..#\"])\n";

/// The middle of a cell of that level on the screen.
fn centre_of(row: u8, col: u8, screen: &[u8]) -> bevy_egui::egui::Pos2 {
    extent_of(LIGHT.wall, screen).lerp_inside([(f32::from(col) + 0.5) / 4.0, (f32::from(row) + 0.5) / 3.0])
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_reach_the_window() {
    let desktop = Desktop::open(CLASSIC);
    let presses = [("n n n b", (1, 2)), ("r", (2, 0)), ("shift+r Right Right Down", (1, 3)), ("n", (2, 1))];
    for (keys, (episode, step)) in presses {
        desktop.keys_give_title(keys, &format!("Classic - paused at episode {episode}, step {step} - qgrid"));
    }
    desktop.keys_give_title("shift+r space", "Classic - qgrid");
    desktop.folder.exits(0, "train level.ron --csv episodes.csv");
    let last_step = &desktop.folder.table("episodes.csv")[1000][1];
    desktop.keys_give_title("f", &format!("Classic - paused at episode 1000, step {last_step} - qgrid"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_agent_is_drawn_where_it_is_and_follows_a_saved_file() {
    let desktop = Desktop::open(FRAMED);
    let is_at = |row, col| {
        let screen = desktop.screen();
        extent_of(AGENT, &screen).center().distance(centre_of(row, col, &screen)) < 3.0
    };
    desktop.keys_give_title("Down Right", "Framed - paused at episode 1, step 2 - qgrid");
    wait_until("the agent to move", || is_at(1, 2));
    desktop.folder.write("level.ron", FRAMED.replace("#S..", "#..S"));
    wait_until("the new start", || is_at(0, 3));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_painted_stroke_is_saved_to_the_file() {
    let desktop = Desktop::open(FRAMED);
    desktop.xdotool("key 4");
    wait_until("the editor", || !extent_of(AGENT, &desktop.screen()).is_positive());
    let (from, to) = (centre_of(1, 1, &desktop.screen()).round(), centre_of(1, 2, &desktop.screen()).round());
    let stroke = format!(
        "mousemove {} {} sleep 0.5 mousedown 1 sleep 0.5 mousemove {} {} sleep 0.5 mouseup 1",
        from.x, from.y, to.x, to.y
    );
    desktop.xdotool(&stroke);
    wait_until("the saved stroke", || {
        desktop.xdotool("key --delay 100 ctrl+s");
        desktop.folder.read("level.ron") == FRAMED.replace("....", ".##.")
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_graphics_adapter_it_says_what_to_install_and_trains() {
    let desktop = Desktop::new(CLASSIC);
    let output = desktop.qgrid("level.ron").env("VK_ICD_FILENAMES", "none.json").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "mesa-vulkan-drivers");
    assert_has(&String::from_utf8_lossy(&output.stdout), "1,000 episodes");
}
