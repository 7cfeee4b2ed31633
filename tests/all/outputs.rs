//! Files that the commands write: none loses another, none replaces other work, and a stop leaves no litter.

use crate::support::{CLASSIC, Folder, assert_has};

const RESULTS: [&str; 5] = ["train --csv", "train --trace", "train --q-table", "solve --transitions", "compare --csv"];

#[test]
fn only_a_saved_run_replaces_a_saved_run_and_nothing_a_level_whatever_their_names() {
    let folder = Folder::new();
    folder.exits(0, "train cliff --save run.csv");
    let run = std::fs::read(folder.path("run.csv")).unwrap();
    folder.write("level.txt", format!("\u{feff}// mine\n{CLASSIC}"));
    for flag in RESULTS {
        assert_has(&folder.exits(1, &format!("{flag} run.csv cliff")).1, "would replace a saved run");
        assert_has(&folder.exits(1, &format!("{flag} level.txt cliff")).1, "would replace a level");
    }
    assert_has(&folder.exits(1, "train cliff --save level.txt").1, "would replace a level");
    assert_has(&folder.exits(2, "train cliff --save a --csv a").1, "two outputs");
    assert_eq!(std::fs::read(folder.path("run.csv")).unwrap(), run);
    folder.exits(0, "train maze --save run.csv");
    assert_eq!(qgrid::run::saved::open(&folder.path("run.csv")).unwrap().1.world().states(), 54);
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::{Child, ChildStdout, Command, Stdio};

    use super::*;

    /// Runs a script in which `$0` is the program.
    fn shell(folder: &Folder, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_qgrid")]).current_dir(folder.path(""));
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        command
    }

    /// Starts a script, and waits until it has printed something.
    fn begun(folder: &Folder, script: &str) -> (Child, BufReader<ChildStdout>) {
        let mut child = shell(folder, script).spawn().unwrap();
        let mut out = BufReader::new(child.stdout.take().unwrap());
        assert!(!out.fill_buf().unwrap().is_empty());
        (child, out)
    }

    fn send(signal: &str, child: &Child) {
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    }

    fn status_after_reading(mut child: Child, mut out: impl Read) -> Option<i32> {
        std::io::copy(&mut out, &mut std::io::sink()).unwrap();
        child.wait().unwrap().code()
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_under_one_output_loses_no_other() {
        let flags = ["--csv", "--trace", "--q-table", "--save"];
        let whole = Folder::new();
        let all = "train cliff --csv csv --trace trace --q-table q-table --save save";
        let report = whole.exits(0, all).0;
        for flag in flags {
            let folder = Folder::new();
            let (out, err) =
                folder.exits(1, &all.replace(&format!("{flag} {}", &flag[2..]), &format!("{flag} /dev/full")));
            assert_has(&err, "cannot write /dev/full");
            assert_eq!((&out, folder.names().len()), (&report, 3));
            for name in folder.names() {
                assert!(std::fs::read(folder.path(&name)).unwrap() == std::fs::read(whole.path(&name)).unwrap());
            }
        }
        let folder = Folder::new();
        assert_has(&folder.exits(1, "solve cliff --transitions /dev/full").0, "Start value: -13");
        assert_has(&folder.exits(1, "compare cliff --runs 2 --csv /dev/full --plot a.svg").0, "2 runs");
        assert_eq!(folder.names(), ["a.svg"]);
    }

    #[test]
    fn a_closed_pipe_or_a_file_that_cannot_be_replaced_at_the_end_loses_no_other() {
        let folder = Folder::new();
        let script =
            r#"exec "$0" train cliff --steps 90000 --trace /dev/stdout --save taken --csv a.csv --q-table q.csv"#;
        let (mut child, out) = begun(&folder, script);
        std::fs::create_dir(folder.path("taken")).unwrap();
        drop(out);
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert_eq!(folder.names(), ["a.csv", "q.csv", "taken"]);
        assert_eq!(folder.table("q.csv")[1..].iter().map(|row| row[6].parse::<u64>().unwrap()).sum::<u64>(), 90_000);
    }

    #[test]
    fn a_file_that_the_shell_opened_is_added_to_in_order() {
        let folder = Folder::new();
        let report = folder.exits(0, "train cliff --csv a.csv").0;
        let table = folder.read("a.csv");
        let cases = [
            ("/dev/stdout >> log", format!("old\n{table}{report}")),
            ("log >> log", format!("old\n{table}{report}")),
            ("/dev/stdout > log", format!("{table}{report}")),
            ("/dev/fd/3 3>> log", format!("old\n{table}")),
        ];
        for (redirection, expected) in cases {
            folder.write("log", "old\n");
            assert!(
                shell(&folder, &format!(r#""$0" train cliff --csv {redirection}"#)).output().unwrap().status.success()
            );
            assert!(folder.read("log") == expected, "{redirection}");
        }
    }

    #[test]
    fn links_are_kept_and_hide_no_level() {
        let folder = Folder::with_level("half-written");
        let mode = |name| folder.path(name).metadata().unwrap().permissions().mode();
        symlink("level.ron", folder.path("level.csv")).unwrap();
        assert_has(&folder.exits(1, "train cliff --csv level.csv").1, "would replace a level");

        symlink("real.csv", folder.path("dangling.csv")).unwrap();
        folder.exits(2, "train cliff --csv dangling.csv --trace real.csv");
        folder.exits(0, "train cliff --csv dangling.csv");
        assert!(folder.path("dangling.csv").is_symlink());
        assert_eq!((folder.table("real.csv").len(), mode("real.csv")), (501, mode("level.ron")));

        std::fs::set_permissions(folder.path("real.csv"), PermissionsExt::from_mode(0o600)).unwrap();
        folder.exits(0, "train cliff --episodes 1 --csv dangling.csv");
        assert_eq!((folder.table("real.csv").len(), mode("real.csv") & 0o777), (2, 0o600));
    }

    #[test]
    fn a_name_may_be_as_long_as_the_file_system_allows() {
        let (folder, name) = (Folder::new(), "n".repeat(255));
        folder.exits(0, &format!("train cliff --csv {name}"));
        assert_eq!(folder.exits(1, &format!("train cliff --csv {name}n")).0, "");
        assert_eq!(folder.names(), [name]);
    }

    const ENDLESS: &str =
        r#"exec "$0" train cliff --episodes 999999999999 --save run.qrun --csv a.csv --trace /dev/stdout"#;

    #[test]
    fn each_signal_stops_and_saves() {
        for signal in ["INT", "TERM", "HUP"] {
            let folder = Folder::new();
            let (child, out) = begun(&folder, ENDLESS);
            send(signal, &child);
            assert_eq!(status_after_reading(child, out), Some(130), "{signal}");
            assert_eq!(folder.names(), ["a.csv", "run.qrun"]);
            assert_eq!(folder.json("train --resume run.qrun --steps 0")["episodes"], folder.table("a.csv").len() - 1);
        }
    }

    #[test]
    fn a_hangup_that_is_ignored_as_under_nohup_stops_nothing() {
        let folder = Folder::new();
        let (child, out) = begun(&folder, r#"trap '' HUP; exec "$0" train cliff --steps 90000 --trace /dev/stdout"#);
        send("HUP", &child);
        assert_eq!(status_after_reading(child, out), Some(0));
    }

    #[test]
    fn a_forced_stop_leaves_no_file() {
        for signal in ["INT", "KILL"] {
            let folder = Folder::new();
            // Nobody reads the trace, so the training cannot stop in good order.
            let (mut child, _out) = begun(&folder, ENDLESS);
            while child.try_wait().unwrap().is_none() {
                send(signal, &child);
            }
            assert!(folder.names().is_empty(), "{signal}");
        }
    }

    fn large_level() -> Folder {
        let rows = [vec![format!("S{}", ".".repeat(499))], vec![".".repeat(500); 498], vec!["G".repeat(500)]].concat();
        Folder::with_level(&format!("(map: {rows:?}, slip: Anywhere(0.6), step_reward: -1, learning: (gamma: 1))"))
    }

    #[test]
    fn a_stop_in_the_middle_of_a_write_leaves_no_hidden_file() {
        let folder = large_level();
        let mut child = shell(&folder, r#"exec "$0" solve level.ron --transitions p.json"#).spawn().unwrap();
        while folder.names().len() == 1 && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        send("TERM", &child);
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(folder.names().iter().all(|name| !name.starts_with('.')));
    }

    #[test]
    fn a_stop_while_the_exact_figures_are_worked_out_is_a_stop() {
        let folder = large_level();
        // The first line on standard error comes between the training and the solving.
        let (mut child, mut out) = begun(&folder, r#"exec "$0" train level.ron --steps 5 --exact 2>&1"#);
        send("INT", &child);
        let mut printed = String::new();
        out.read_to_string(&mut printed).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(printed.contains("5 steps") && !printed.contains("--exact forces"), "{printed}");
    }
}
