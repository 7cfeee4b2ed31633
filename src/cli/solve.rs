//! `qgrid solve`.

use std::path::PathBuf;

use super::answer::Answer;
use super::failure::{Attempts, Failure};
use super::picture::PictureFlags;
use super::task::{Task, TaskFlags};
use super::{flags, signals, terminal};
use crate::export::json;
use crate::mdp;
use crate::solve::{self, Budget, Planner, Solution};
use crate::words::{counted, percent};

/// Print the exact values and the best actions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  qgrid solve frozen-lake --gamma 1 --horizon 100
  qgrid solve four-by-three --step-reward -2
  qgrid solve corners --policy uniform")]
pub(super) struct Solve {
    #[command(flatten)]
    task: TaskFlags,
    /// Whose values to find
    #[arg(long, value_enum, default_value_t = Policy::Optimal)]
    policy: Policy,
    /// Count only the rewards of the next N steps
    #[arg(long, value_name = "N", value_parser = flags::count::<0, { u64::MAX }>)]
    horizon: Option<u64>,
    /// Also write the transition table, as JSON in the layout of Gymnasium's P
    #[arg(long, value_name = "FILE")]
    transitions: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Policy {
    /// The best policy
    Optimal,
    /// Each action as likely as the others
    Uniform,
}

impl Solve {
    pub fn run(self) -> Result<(), Failure> {
        signals::quit_on_any();
        let task = self.task.open()?;
        let results = terminal::outputs([&self.transitions], task.source.path())?;
        let (picture, [transitions]) = (self.picture.start(&[&results], task.source.path())?, results);
        if transitions.is_some() && task.world.grid().has_facts() && !self.json {
            terminal::tell(&"note: with --json, `states` gives the cell and the facts of each state's number");
        }
        let mut attempts = Attempts::default();
        attempts.write(transitions, |out| json::write(&json::transitions(&task.world), out));
        let reported = terminal::spin("solving", || self.answer(&task)).and_then(|answer| {
            attempts.draw(picture, |width| answer.picture(&task.name, &self.headings(&task).0, width));
            self.report(&task, &answer)
        });
        attempts.note(reported);
        attempts.outcome()
    }

    fn answer(&self, task: &Task) -> Result<Answer, Failure> {
        let (world, gamma, budget) = (&task.world, task.gamma, &mut Budget::unlimited());
        let too_far = |cause| Failure::Work(format!("{cause}, so that --horizon is too far"));
        Ok(match (self.policy, self.horizon) {
            (Policy::Optimal, None) => Answer::Best(solve::solve(world, gamma, budget)?),
            (Policy::Uniform, None) => {
                Answer::OfPolicy(solve::evaluate(world, gamma, &mdp::Policy::uniform(world.shape()), budget)?)
            }
            (Policy::Optimal, Some(steps)) => {
                Answer::Swept(Planner::best_within(world.clone(), gamma, steps).map_err(too_far)?)
            }
            (Policy::Uniform, Some(steps)) => {
                Answer::Swept(Planner::random_within(world.clone(), gamma, steps).map_err(too_far)?)
            }
        })
    }

    /// What the values are, and what the actions are.
    fn headings(&self, task: &Task) -> (String, String) {
        let (whose, arrows) = match self.policy {
            Policy::Optimal => ("the best policy", "The best actions"),
            Policy::Uniform => ("the random policy", "The best actions under those values"),
        };
        let left = self.horizon.map_or(String::new(), |steps| format!(", with {} left", counted(steps, "step")));
        (format!("exact values of {whose} at γ {}{left}", task.gamma), format!("{arrows}{left}"))
    }

    fn report(&self, task: &Task, answer: &Answer) -> Result<(), Failure> {
        if let Answer::Best(Solution { values, .. }) | Answer::OfPolicy(values) = answer
            && let Some((_, reason)) = values.unbounded()
        {
            terminal::tell(&format!("note: some values are unbounded: {reason}"));
        }
        let (of_values, of_actions) = self.headings(task);
        let success = success(task, answer);
        Ok(terminal::print(|out| {
            if self.json {
                return answer.write_json(Figures { success }, out);
            }
            answer.write_maps(&format!("{}: {of_values}", task.name), &of_actions, out)?;
            success.filter(|&chance| chance > 0.0).map_or(Ok(()), |chance| {
                writeln!(out, "Success:     {} within {}", percent(chance), counted(task.step_limit, "step"))
            })
        })?)
    }
}

#[derive(serde::Serialize)]
struct Figures {
    #[serde(skip_serializing_if = "Option::is_none")]
    success: Option<f64>,
}

/// The chance that the policy succeeds within the level's step limit, if that is quick to work out.
fn success(Task { world, step_limit, .. }: &Task, answer: &Answer) -> Option<f64> {
    let policy = match answer {
        Answer::Best(solution) => solution.policy(),
        Answer::OfPolicy(_) => mdp::Policy::uniform(world.shape()),
        // With a horizon, the best action depends on the steps that are left.
        Answer::Swept(_) => return None,
    };
    solve::chance_of_success(world, &policy, *step_limit, &mut Budget::standard(world.states()).divided_by(4)).ok()
}
