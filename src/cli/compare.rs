//! `qgrid compare`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::failure::{Attempts, Failure};
use super::flags::{self, ExactFlags, LearningFlags};
use super::opened::{ActionsFlag, Opened};
use super::{signals, terminal};
use crate::experiment::{Experiment, Measure, Summary, TooLarge, results_table};
use crate::export::json::{self, List};
use crate::export::{plot, tables};
use crate::learn::{Field, Value};
use crate::words::{counted, printable};

/// Train every combination of some settings many times, and compare them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  qgrid compare cliff --algorithm q-learning,sarsa --plot cliff.svg\n  \
    qgrid compare maze --planning-steps 0,5,50 --measure length --plot dyna.png")]
pub(super) struct Compare {
    /// A file or a built-in name
    level: PathBuf,
    /// Runs of each combination; run i uses the seed plus i
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = flags::count::<1, 10_000_000>)]
    runs: u64,
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = flags::count::<1, 1024>)]
    threads: Option<u64>,
    /// Write a row for each combination and episode
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the mean curves, as .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// What the plot shows
    #[arg(long, value_enum, default_value_t)]
    measure: Measure,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    actions: ActionsFlag,
    #[command(flatten)]
    exact: ExactFlags,
    #[command(flatten)]
    learning: LearningFlags<true>,
}

#[derive(serde::Serialize)]
struct Entry<R, C, L> {
    #[serde(flatten)]
    settings: BTreeMap<&'static str, Value>,
    runs: u64,
    steps: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    median_greedy_value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    never_ending_share: Option<f64>,
    mean_return: R,
    ci95: C,
    mean_length: L,
}

impl Compare {
    pub fn run(self) -> Result<(), Failure> {
        let format = self.plot.as_deref().map(plot::Format::of).transpose().map_err(Failure::Usage)?;
        let Opened { source, level, world } = self.actions.open(&self.level)?;
        let too_large = |error: TooLarge| Failure::Usage(error.to_string());
        let combinations = self.learning.0.combinations(level.settings).map_err(too_large)?;
        let experiment = Experiment::new(world.clone(), combinations, self.runs).map_err(too_large)?;
        let [csv, picture] = terminal::outputs([&self.csv, &self.plot], source.path())?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0) as usize).build();
        let pool = pool.map_err(|error| Failure::Work(format!("cannot start the threads: {error}")))?;

        let interrupted = signals::catch();
        // Every run is graded, so each gets a tenth of what one run of `train` may spend.
        let grading = self.exact.budget(world.states()).divided_by(10).until(interrupted.clone());
        let bar = terminal::Bar::new(experiment.total_episodes(), "episodes");
        let summaries = pool.install(|| {
            experiment.run(&grading, &|episodes| {
                bar.advance(episodes);
                !interrupted.load(Ordering::Relaxed)
            })
        });
        let took = bar.finish();
        let summaries = summaries.ok_or(Failure::Interrupted)?;
        terminal::tell_speed(summaries.iter().map(|summary| summary.steps).sum(), took);
        if summaries.iter().any(|summary| summary.grades.is_none()) {
            self.exact.note_left_out("the exact values of the greedy policies");
        }

        let mut attempts = Attempts::default();
        attempts.write(csv, |out| tables::comparison(&summaries, world.places(), out));
        if let Some(format) = format {
            attempts.write(picture, |out| plot::write(&level.name, &summaries, self.measure, format, out));
        }
        attempts.note(terminal::print(|out| {
            if self.json {
                return write_json(&summaries, world.places(), out);
            }
            writeln!(out, "{}: {} of each, with 95% intervals\n", printable(&level.name), counted(self.runs, "run"))?;
            terminal::table(out, &results_table(&summaries, self.measure))
        }));
        attempts.outcome()
    }
}

fn write_json(summaries: &[Summary], cells: usize, out: &mut dyn Write) -> io::Result<()> {
    let results = List(|| {
        summaries.iter().map(|summary| Entry {
            settings: Field::ALL
                .iter()
                .map(|field| (field.name, (field.get)(&summary.settings.resolved(cells))))
                .collect(),
            runs: summary.runs,
            steps: summary.steps,
            median_greedy_value: summary.median_greedy_value(),
            never_ending_share: summary.never_ending_share(),
            mean_return: List(|| summary.episodes.iter().map(|episode| episode.total_reward.mean())),
            ci95: List(|| summary.episodes.iter().map(|episode| episode.total_reward.ci95())),
            mean_length: List(|| summary.mean_lengths()),
        })
    });
    json::write(&BTreeMap::from([("results", results)]), out)
}
