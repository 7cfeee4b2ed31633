//! `qgrid train`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::failure::{Attempts, Failure};
use super::flags::{self, ExactFlags, LearningFlags};
use super::opened::{ActionsFlag, Opened};
use super::picture::PictureFlags;
use super::policy::PolicyFlag;
use super::{assessment, maps, signals, terminal};
use crate::export::findings::FindingEntry;
use crate::export::{json, tables};
use crate::files::Output;
use crate::findings::Assessment;
use crate::learn::{Estimand, Learner};
use crate::level::Level;
use crate::mdp::PerAction;
use crate::picture::Picture;
use crate::run::{Observer, Progress, RecordedRun, Run, Until, saved};
use crate::words::{amount, counted, number, percent, printable};

/// Train in the terminal, and print the policy and the statistics
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:\n  qgrid train cliff --algorithm sarsa --csv episodes.csv\n  \
    qgrid train maze --save maze.qrun\n  qgrid train --resume maze.qrun --episodes 100")]
pub(super) struct Train {
    /// A file or a built-in name
    #[arg(required_unless_present = "resume")]
    pub level: Option<PathBuf>,
    /// Train for exactly this many steps, in place of a number of episodes
    #[arg(long, value_name = "N", conflicts_with = "episodes", value_parser = flags::count::<0, { u64::MAX }>)]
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
    pub picture: PictureFlags,
    #[command(flatten)]
    pub actions: ActionsFlag,
    #[command(flatten)]
    pub policy: PolicyFlag,
    #[command(flatten)]
    pub exact: ExactFlags,
    #[command(flatten)]
    pub learning: LearningFlags,
}

#[derive(serde::Serialize)]
struct Report<A, V, Q, C, S> {
    episodes: u64,
    steps: u64,
    actions: A,
    #[serde(skip_serializing_if = "Option::is_none")]
    v: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    q: Option<Q>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chances: Option<C>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<S>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal_value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    greedy_value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    success: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal_success: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<FindingEntry>>,
}

/// What was learned of one state.
#[derive(serde::Serialize)]
struct Learned<Q> {
    v: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    q: Option<Q>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chances: Option<PerAction>,
}

impl Train {
    pub fn run(self) -> Result<(), Failure> {
        let (level, mut run, level_file) = self.begin()?;
        let results = terminal::outputs([&self.csv, &self.trace, &self.q_table], level_file.as_deref())?;
        let start_save = |path: &PathBuf| {
            terminal::apart_from(&results, Output::for_saved_run(path, level_file.as_deref().as_slice())?, path)
        };
        let save = [self.save.as_ref().map(start_save).transpose()?];
        let picture = self.picture.start(&[&results, &save], level_file.as_deref())?;
        let ([mut csv, mut trace, q_table], [save]) = (results, save);
        let (interrupted, mut attempts) = (signals::catch(), Attempts::default());
        let steps_before = run.progress().steps();

        let took = if csv.is_some() || trace.is_some() {
            let world = run.world().clone();
            let mut recorder =
                tables::Recorder::new(&world, csv.as_mut().map(Output::writer), trace.as_mut().map(Output::writer))?;
            let took = self.train(&mut run, &mut recorder, &interrupted);
            // A table that filled the disk must give its space back before the run is saved.
            for (result, table) in recorder.finish().into_iter().zip([&mut csv, &mut trace]) {
                attempts.note(result.or_else(|cause| table.take().map_or(Ok(()), |it| Err(it.abandon(cause)))));
            }
            took
        } else {
            self.train(&mut run, &mut (), &interrupted)
        };
        // The signal that stopped the training leaves the report whole. Another calls off its exact figures.
        interrupted.store(false, Ordering::Relaxed);
        attempts.write(save, |out| saved::write(&level, &run, out));
        attempts.write(csv, |_| Ok(()));
        attempts.write(trace, |_| Ok(()));
        attempts.write(q_table, |out| match run.learner().about().estimates {
            Estimand::GivenPolicy => tables::state_values(run.world(), |state| run.state_value(state), out),
            _ => tables::q_table(run.world(), run.q(), out),
        });
        attempts.draw(picture, |width| Picture::of_run(&level.name, &run, width));
        terminal::tell_speed(run.progress().steps() - steps_before, took);

        let assessment = assessment::of(&run, self.exact, interrupted);
        attempts.note(terminal::print(|out| match self.json {
            true => self.write_json(&run, &assessment, out),
            false => write_text(&level, &run, &assessment, out),
        }));
        attempts.outcome()
    }

    /// The level, the run with its flags in force, and the level's file if it has one.
    fn begin(&self) -> Result<(Level, Run, Option<PathBuf>), Failure> {
        let Some(path) = &self.resume else {
            let Opened { source, level, world } =
                self.actions.open(self.level.as_deref().unwrap_or("classic".as_ref()))?;
            let settings = self.learning.overrides().apply(level.settings);
            let policy = self.policy.read(&world, &[settings.algorithm])?;
            let run = Run::new(world, settings).following(policy.as_ref());
            return Ok((level, run, source.path().map(PathBuf::from)));
        };
        self.actions.refuse_for_saved_run().and(self.policy.refuse_for_saved_run())?;
        let (level, mut run) = saved::open(path)?;
        if run.recording().is_some() {
            let (file, why) = (printable(&path.to_string_lossy()), RecordedRun::CANNOT_BRANCH);
            return Err(Failure::Usage(format!("cannot resume {file}: {why}; open it in the window")));
        }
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
        let bar = terminal::Bar::new(until.steps.min(until.episodes).saturating_sub(done(run.progress())), unit);
        while !until.is_reached(run.progress()) && !interrupted.load(Ordering::Relaxed) {
            let (stretch, before) = (until.next_stretch(run.progress(), run.settings()), done(run.progress()));
            run.parts().train(stretch, observer);
            bar.advance(done(run.progress()) - before);
        }
        bar.finish()
    }

    fn write_json(&self, run: &Run, assessment: &Assessment, out: &mut dyn Write) -> io::Result<()> {
        let file = self.level.as_ref().or(self.resume.as_ref()).map(|path| path.to_string_lossy()).unwrap_or_default();
        let (estimates, rates) = (run.learner().about().estimates, run.settings().rates(run.progress().episodes()));
        let (has_q, has_chances) = (estimates != Estimand::GivenPolicy, estimates == Estimand::OwnPolicy);
        let chances = |state| run.learner().behaviour(run.q(), state, &rates);
        let report = Report {
            episodes: run.progress().episodes(),
            steps: run.progress().steps(),
            actions: json::actions(run.world()),
            v: json::grid(run.world(), |state| run.state_value(state)),
            q: json::grid(run.world(), |state| run.q().values(state)).filter(|_| has_q),
            chances: json::grid(run.world(), chances).filter(|_| has_chances),
            states: json::states(run.world(), |state| Learned {
                v: run.state_value(state),
                q: has_q.then(|| run.q().values(state)),
                chances: has_chances.then(|| chances(state)),
            }),
            error: assessment.own_values.as_ref().map(|exact| exact.error_of(|state| run.state_value(state))),
            optimal_value: assessment.optimal_value,
            greedy_value: assessment.grade.map(|grade| grade.value),
            success: assessment.success.map(|success| success.chance),
            optimal_success: assessment.success.map(|success| success.best),
            findings: assessment.findings.as_ref().map(|findings| FindingEntry::all(&file, findings)),
        };
        json::write(&report, out)
    }
}

/// The policy that was learned, and where the algorithm estimates V, that beside the exact one.
fn write_maps(run: &Run, assessment: &Assessment, out: &mut dyn Write) -> io::Result<()> {
    let (world, estimates) = (run.world(), run.learner().about().estimates);
    if estimates != Estimand::GivenPolicy {
        maps::write(out, world, |state| {
            let best = run.q().best(state);
            let arrows = if best == world.all_actions() { "·".into() } else { world.grid().arrows(best) };
            match estimates {
                Estimand::OwnPolicy => format!("{arrows} {:.0}%", 100.0 * run.policy().chance(state, best.first())),
                _ => arrows,
            }
        })?;
    }
    if estimates.is_of_states() {
        writeln!(out, "{}Learned V:\n", if estimates == Estimand::OwnPolicy { "\n" } else { "" })?;
        maps::write(out, world, |state| number(run.state_value(state)))?;
    }
    if let Some(exact) = &assessment.own_values {
        let error = number(exact.error_of(|state| run.state_value(state)));
        writeln!(out, "\nExact V of the {}; the root mean square error is {error}:\n", estimates.policy_name())?;
        maps::write(out, world, |state| number(exact.v(state)))?;
    }
    Ok(())
}

fn write_text(level: &Level, run: &Run, assessment: &Assessment, out: &mut dyn Write) -> io::Result<()> {
    let progress = run.progress();
    writeln!(out, "{}: {}\n", printable(&level.name), run.settings().describe_after(progress.episodes()))?;
    write_maps(run, assessment, out)?;
    writeln!(
        out,
        "\nTrained:        {}, {}",
        counted(progress.episodes(), "episode"),
        counted(progress.steps(), "step")
    )?;
    if let Some(map) = maps::in_force(run.first_world(), progress.steps()) {
        writeln!(out, "Shown on:       {map}")?;
    }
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
    assessment::write_text(run, assessment, out)
}
