//! `qgrid train`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Failure;
use super::assessment::{Assessment, FindingEntry};
use super::flags::{ExactFlags, LearningFlags};
use super::terminal;
use crate::export::{json, tables};
use crate::files::Output;
use crate::level::{Level, Source};
use crate::run::{Observer, Progress, Run, Until, saved};
use crate::words::{amount, counted, number, percent, printable};
use crate::world::World;

/// Train in the terminal, and print the policy and the statistics
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  qgrid train cliff --algorithm sarsa --csv episodes.csv\n  \
    qgrid train maze --save maze.qrun\n  qgrid train --resume maze.qrun --episodes 100")]
pub(super) struct Train {
    /// A file or a built-in name
    #[arg(required_unless_present = "resume")]
    pub level: Option<PathBuf>,
    /// Train for exactly this many steps, in place of a number of episodes
    #[arg(long, value_name = "N", conflicts_with = "episodes")]
    pub steps: Option<u64>,
    /// Write a row for each episode
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write a row for each step
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write the Q-table as CSV
    #[arg(long, value_name = "FILE")]
    pub q_table: Option<PathBuf>,
    /// Save the run, to resume it or to open it in the window
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Go on with a saved run; --episodes or --steps then ask for that many more
    #[arg(long, value_name = "FILE", conflicts_with = "level")]
    pub resume: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub exact: ExactFlags,
    #[command(flatten)]
    pub learning: LearningFlags,
}

#[derive(serde::Serialize)]
struct Report<Q> {
    episodes: u64,
    steps: u64,
    q: Q,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal_value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    greedy_value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<FindingEntry>>,
}

impl Train {
    pub fn run(self) -> Result<(), Failure> {
        let (level, mut run, level_file) = self.begin()?;
        let [mut csv, mut trace, q_table, save] =
            terminal::outputs([&self.csv, &self.trace, &self.q_table, &self.save], level_file.as_deref())?;
        // Only another saved run may take the place of the one that is resumed.
        for output in [&csv, &trace, &q_table].into_iter().flatten() {
            output.refuse_to_replace(self.resume.as_deref().as_slice())?;
        }
        let interrupted = terminal::catch_interrupt();
        let steps_before = run.progress().steps();

        let took = if csv.is_some() || trace.is_some() {
            let world = run.world().clone();
            let mut recorder =
                tables::Recorder::new(&world, csv.as_mut().map(Output::writer), trace.as_mut().map(Output::writer))?;
            let took = self.train(&mut run, &mut recorder, &interrupted);
            let mut results: Vec<_> = recorder.finish().into_iter().zip([csv, trace]).collect();
            // If one table failed, the other is incomplete too, and must not be put in place.
            results.sort_by_key(|(result, _)| result.is_ok());
            for (result, output) in results {
                output.map(|output| output.finish(|_| result)).transpose()?;
            }
            took
        } else {
            self.train(&mut run, &mut (), &interrupted)
        };
        save.map(|file| file.finish(|out| saved::write(&level, &run, out))).transpose()?;
        q_table.map(|file| file.finish(|out| tables::q_table(run.world(), run.q(), out))).transpose()?;
        terminal::tell_speed(run.progress().steps() - steps_before, took);

        let was_interrupted = interrupted.swap(false, Ordering::Relaxed);
        let assessment = Assessment::of(&run, self.exact, interrupted);
        terminal::print(|out| match self.json {
            true => self.write_json(&run, &assessment, out),
            false => write_text(&level, &run, &assessment, out),
        })?;
        if was_interrupted { Err(Failure::Interrupted) } else { Ok(()) }
    }

    /// The level, the run with its flags in force, and the level's file if it has one.
    fn begin(&self) -> Result<(Level, Run, Option<PathBuf>), Failure> {
        let Some(path) = &self.resume else {
            let source = Source::find(self.level.as_deref().unwrap_or("classic".as_ref()))?;
            let (level, _) = source.load()?;
            let run = Run::new(Arc::new(World::new(&level.rules)?), self.learning.overrides().apply(level.settings));
            return Ok((level, run, source.path().map(PathBuf::from)));
        };
        let (level, mut run) = saved::open(path)?;
        run.resume_with(&self.learning.overrides()).map_err(Failure::Usage)?;
        if self.steps.is_none() && run.settings().episodes <= run.progress().episodes() {
            terminal::tell(&"note: this run has done its episodes; --episodes N or --steps N asks for more");
        }
        Ok((level, run, None))
    }

    fn train(&self, run: &mut Run, observer: &mut impl Observer, interrupted: &AtomicBool) -> Duration {
        let (until, unit, done): (_, _, fn(&Progress) -> u64) = match self.steps {
            Some(steps) => (Until::steps(run.progress().steps().saturating_add(steps)), "steps", Progress::steps),
            None => (Until::episodes(run.settings().episodes), "episodes", Progress::episodes),
        };
        let bar = terminal::Progress::new(until.steps.min(until.episodes).saturating_sub(done(run.progress())), unit);
        while !until.is_reached(run.progress()) && !interrupted.load(Ordering::Relaxed) {
            let (stretch, before) = (until.next_stretch(run.progress(), run.settings()), done(run.progress()));
            if run.parts().train(stretch, observer) {
                break;
            }
            bar.advance(done(run.progress()) - before);
        }
        bar.finish()
    }

    fn write_json(&self, run: &Run, assessment: &Assessment, out: &mut dyn Write) -> io::Result<()> {
        let file = self.level.as_ref().or(self.resume.as_ref()).map(|path| path.to_string_lossy()).unwrap_or_default();
        let report = Report {
            episodes: run.progress().episodes(),
            steps: run.progress().steps(),
            q: json::grid(run.world(), |state| run.q().values(state)),
            optimal_value: assessment.optimal_value,
            greedy_value: assessment.grade.map(|grade| grade.value),
            findings: assessment.findings.as_ref().map(|findings| FindingEntry::all(&file, findings)),
        };
        json::write(&report, out)
    }
}

fn write_text(level: &Level, run: &Run, assessment: &Assessment, out: &mut dyn Write) -> io::Result<()> {
    let (progress, q) = (run.progress(), run.q());
    writeln!(out, "{}: {}\n", printable(&level.name), run.settings().describe())?;
    terminal::map(out, run.world(), |state| {
        if q.best(state).len() == 4 { '·' } else { q.best(state).first().arrow() }.into()
    })?;
    writeln!(
        out,
        "\nTrained:        {}, {}",
        counted(progress.episodes(), "episode"),
        counted(progress.steps(), "step")
    )?;
    let recent = progress.curve().latest(Progress::RECENT);
    if recent.episodes > 0 {
        let (episodes, mean_return, length) =
            (amount(recent.episodes as f64), number(recent.mean_return()), number(recent.mean_length()));
        let success = if run.world().has_ending() {
            format!(", success {}", percent(recent.success_rate()))
        } else {
            String::new()
        };
        writeln!(out, "{:16}mean return {mean_return}, length {length}{success}", format!("Last {episodes}: "))?;
    }
    assessment.write_text(out)
}
