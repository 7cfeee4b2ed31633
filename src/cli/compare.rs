//! `qgrid compare`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use super::failure::{Attempts, Failure};
use super::flags::{self, ExactFlags, LearningFlags};
use super::opened::{ActionsFlag, Opened};
use super::policy::PolicyFlag;
use super::{signals, terminal};
use crate::experiment::{
    Experiment, Figure, Look, MOST_SMOOTHED, Measure, TooLarge, originals, parse_range, results_table,
};
use crate::export::comparison::Report;
use crate::export::{json, plot};
use crate::learn::Field;
use crate::words::{counted, nearest, printable};

/// Train every combination of some settings many times, and compare them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  qgrid compare cliff --algorithm q-learning,sarsa --plot cliff.svg\n  \
    qgrid compare maze --planning-steps 0,5,50 --measure length --plot dyna.png\n  \
    qgrid compare cliff --alpha 0.1,0.5,0.9 --measure error --against alpha --plot alpha.svg")]
pub(super) struct Compare {
    /// A file or a built-in name
    level: PathBuf,
    /// Runs of each combination; run i uses the seed plus i
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = flags::count::<1, 10_000_000>)]
    runs: u64,
    /// Train each run for so many steps, in place of its episodes
    #[arg(long, value_name = "N", value_parser = flags::count::<1, { u64::MAX - 1 }>)]
    steps: Option<u64>,
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = flags::count::<1, 1024>)]
    threads: Option<u64>,
    /// Write a row for each combination and episode, or for each point that is plotted
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the mean curves, as .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// What to measure
    #[arg(long, value_enum, default_value_t)]
    measure: Measure,
    /// Put a setting that has a list on the x-axis, and a run's mean of the measure on the y-axis
    #[arg(long, value_name = "SETTING", value_parser = setting)]
    against: Option<&'static Field>,
    /// The plot's title [default: the level's name]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// Plot the mean of up to N episodes around each; 1 is none [default: only noisy returns and lengths]
    #[arg(long, value_name = "N", value_parser = flags::count::<1, MOST_SMOOTHED>, conflicts_with = "against")]
    smooth: Option<u64>,
    /// The ends of the plot's y-axis
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_range, allow_hyphen_values = true)]
    y_range: Option<(f64, f64)>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    actions: ActionsFlag,
    #[command(flatten)]
    policy: PolicyFlag,
    #[command(flatten)]
    exact: ExactFlags,
    #[command(flatten)]
    learning: LearningFlags<true>,
}

fn setting(text: &str) -> Result<&'static Field, String> {
    Field::named(&text.replace('-', "_")).ok_or_else(|| {
        let flags: Vec<String> = Field::ALL.iter().map(Field::flag).collect();
        let meant = nearest(text, flags.iter().map(String::as_str));
        meant.map_or(format!("it must be one of {}", flags.join(", ")), |meant| format!("did you mean {meant}?"))
    })
}

impl Compare {
    fn check(&self) -> Result<(), String> {
        if self.measure.is_exact() && self.exact.is_refused() {
            return Err(format!("--measure {} needs the exact values that --no-exact leaves out", self.measure.flag()));
        }
        let has_list =
            |against: &Field| self.learning.0.0.iter().any(|(field, values)| *field == against && values.len() > 1);
        match self.against.filter(|field| !has_list(field)).map(Field::flag) {
            Some(flag) => Err(format!("--against {flag} needs a list of two or more values in --{flag}")),
            None => Ok(()),
        }
    }

    pub fn run(self) -> Result<(), Failure> {
        self.check().map_err(Failure::Usage)?;
        let format = self.plot.as_deref().map(plot::Format::of).transpose().map_err(Failure::Usage)?;
        let Opened { source, level, world } = self.actions.open(&self.level)?;
        let too_large = |error: TooLarge| Failure::Usage(error.to_string());
        let combinations = self.learning.0.combinations(level.settings).map_err(too_large)?;
        let policy = self.policy.read(&world, &Vec::from_iter(combinations.iter().map(|it| it.algorithm)))?;
        let experiment = Experiment::measuring(self.measure, self.steps, world.clone(), combinations, self.runs)
            .map_err(too_large)?
            .following(policy.as_ref());
        let [csv, picture] = terminal::outputs([&self.csv, &self.plot], source.path())?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0) as usize).build();
        let pool = pool.map_err(|error| Failure::Work(format!("cannot start the threads: {error}")))?;

        let interrupted = signals::catch();
        // Every run is graded, so each gets a tenth of what one run of `train` may spend.
        let grading = self.exact.budget(world.states()).divided_by(10).until(interrupted.clone());
        let bar = terminal::Bar::new(experiment.total_work(), if self.steps.is_some() { "steps" } else { "episodes" });
        let summaries = pool.install(|| {
            experiment.run(&grading, &|work| {
                bar.advance(work);
                !interrupted.load(Ordering::Relaxed)
            })
        });
        let took = bar.finish();
        let summaries = summaries.ok_or(Failure::Interrupted)?;
        let trained = BTreeSet::from_iter(originals(summaries.iter().map(|summary| &summary.settings)));
        terminal::tell_speed(trained.into_iter().map(|index| summaries[index].steps).sum(), took);
        if summaries.iter().any(|summary| summary.grades.is_none()) {
            self.exact.note_left_out("the exact values of the greedy policies");
        }

        let mut attempts = Attempts::default();
        let report =
            Report { summaries: &summaries, places: world.places(), measure: self.measure, against: self.against };
        attempts.write(csv, |out| report.write_csv(out));
        if let Some(format) = format {
            let against = self.against.map(|field| field.name.into());
            let look = Look { against, title: self.title, smooth: self.smooth, y_range: self.y_range };
            let figure = Figure::new(&level.name, &world, &summaries, self.measure, &look);
            attempts.write(picture, |out| plot::write(&figure, format, out));
        }
        attempts.note(terminal::print(|out| {
            if self.json {
                return json::write(&report, out);
            }
            writeln!(out, "{}: {} of each, with 95% intervals\n", printable(&level.name), counted(self.runs, "run"))?;
            terminal::table(
                out,
                &Vec::from_iter(results_table(&summaries, self.measure).into_iter().map(|row| row.cells)),
            )
        }));
        attempts.outcome()
    }
}
