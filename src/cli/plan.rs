//! `qgrid plan`.

use std::io::{self, Write};

use super::answer::Answer;
use super::failure::{Attempts, Failure};
use super::picture::PictureFlags;
use super::task::{Task, TaskFlags};
use super::{flags, signals, terminal};
use crate::learn::Kind;
use crate::solve::{self, Budget, MOST_SWEEPS, Method, PlanOptions, Planner};
use crate::words::{count, counted, number, printable};

/// The changes of a longer plan are printed only for its first sweeps and its last.
const MOST_PRINTED_CHANGES: usize = 24;

/// Run value iteration or policy iteration, for so many sweeps or to the end
#[derive(clap::Args)]
#[command(after_help = "Examples:
  qgrid plan four-by-three --sweeps 3
  qgrid plan four-by-three --tolerance 0.001 --in-place
  qgrid plan corners --method policy-iteration --evaluation-sweeps 3")]
pub(super) struct Plan {
    #[command(flatten)]
    task: TaskFlags,
    /// How to plan
    #[arg(long, value_enum, default_value_t = Method::ValueIteration)]
    method: Method,
    /// Make exactly K sweeps, or with --tolerance at most K
    #[arg(long, value_name = "K", value_parser = flags::count::<0, MOST_SWEEPS>)]
    sweeps: Option<u64>,
    /// Stop after the first sweep whose largest change is below T; in policy iteration, stop each evaluation there
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = tolerance)]
    tolerance: Option<f64>,
    /// Let a backup read the values that its own sweep has already written
    #[arg(long)]
    in_place: bool,
    /// In policy iteration, cut each evaluation off after K sweeps
    #[arg(long, value_name = "K", value_parser = flags::count::<1, MOST_SWEEPS>)]
    evaluation_sweeps: Option<u64>,
    #[command(flatten)]
    picture: PictureFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// How the plan went.
#[derive(serde::Serialize)]
struct Figures {
    sweeps: u64,
    improvements: u64,
    changes: Vec<f64>,
}

fn tolerance(text: &str) -> Result<f64, String> {
    flags::real(Kind::Real(PlanOptions::TOLERANCES.0, PlanOptions::TOLERANCES.1), text)
}

impl Plan {
    pub fn run(self) -> Result<(), Failure> {
        signals::quit_on_any();
        let Self { method, in_place, tolerance, evaluation_sweeps, .. } = self;
        if evaluation_sweeps.is_some() && method == Method::ValueIteration {
            return Err(Failure::Usage("--evaluation-sweeps needs --method policy-iteration".into()));
        }
        let task = self.task.open()?;
        let picture = self.picture.start(&[], task.source.path())?;
        let options = PlanOptions { in_place, tolerance, evaluation_sweeps };
        let mut planner = Planner::new(task.world.clone(), task.gamma, method).with(options);
        let changes = match self.sweeps {
            Some(sweeps) => sweep(&mut planner, sweeps),
            None => finish(&mut planner)?,
        };
        let status = *planner.status();
        let figures = Figures { sweeps: status.sweeps, improvements: status.improvements, changes };
        let (answer, heading, mut attempts) =
            (Answer::Swept(planner), self.heading(&task, &figures), Attempts::default());
        attempts.draw(picture, |width| answer.picture(&task.name, &heading, width));
        attempts.note(terminal::print(|out| {
            if self.json {
                return answer.write_json(&figures, out);
            }
            answer.write_maps(&format!("{}: {heading}", task.name), "The best actions in the last sweep", out)?;
            write_changes(&figures.changes, out)
        }));
        attempts.outcome()
    }

    fn heading(&self, task: &Task, figures: &Figures) -> String {
        let (method, sweeps) = (self.method.title().to_lowercase(), counted(figures.sweeps, "sweep"));
        let place = if self.in_place { " in place" } else { "" };
        let improvements = match self.method {
            Method::ValueIteration => String::new(),
            Method::PolicyIteration => format!(", with {}", counted(figures.improvements, "improvement")),
        };
        format!("{method}{place} at γ {}, after {sweeps}{improvements}", task.gamma)
    }
}

/// Makes so many sweeps, unless a tolerance ends the plan first. Returns the largest change of each.
fn sweep(planner: &mut Planner, sweeps: u64) -> Vec<f64> {
    let mut changes = Vec::new();
    terminal::spin("planning", || {
        while planner.status().sweeps < sweeps && !(planner.status().is_done && planner.options().tolerance.is_some()) {
            planner.sweep();
            changes.push(planner.status().largest_change);
        }
    });
    changes
}

/// Sweeps to the end, if there is one. Returns the largest change of each sweep.
fn finish(planner: &mut Planner) -> Result<Vec<f64>, Failure> {
    let endless = |cause: String| Failure::Work(format!("{cause}; give --sweeps K, or a lower --gamma"));
    let (world, gamma, _) = planner.task();
    let solve = || terminal::spin("planning", || solve::solve(world, gamma, &mut Budget::unlimited()));
    let exact = (gamma == 1.0).then(solve).transpose()?.map(|solution| solution.values);
    if let Some((_, reason)) = exact.as_ref().and_then(|values| values.unbounded()) {
        return Err(endless(format!("the values have no bound, so the plan has no end: {}", printable(&reason))));
    }
    let changes = terminal::spin("planning", || planner.finish()).map_err(|cause| endless(cause.to_string()))?;
    // At γ 1 the Bellman equation can have other solutions, since a free loop keeps whatever value it is given.
    let is_missed = |best: &f64| (planner.start_value() - best).abs() > 0.01 * planner.status().largest_value;
    if let Some(best) = exact.map(|values| values.start()).filter(is_missed) {
        terminal::tell(&format!("note: the plan ended away from the exact start value, which is {}", number(best)));
    }
    Ok(changes)
}

fn write_changes(changes: &[f64], out: &mut dyn Write) -> io::Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    let row = |index: usize| vec![count(index as u64 + 1), number(changes[index])];
    let mut rows = vec![vec!["Sweep".into(), "Largest change".into()]];
    if changes.len() <= MOST_PRINTED_CHANGES {
        rows.extend((0..changes.len()).map(row));
    } else {
        rows.extend((0..MOST_PRINTED_CHANGES / 2).map(row));
        rows.push(vec!["…".into(), "(--json has them all)".into()]);
        rows.extend((changes.len() - 3..changes.len()).map(row));
    }
    writeln!(out)?;
    terminal::table(out, &rows)
}
