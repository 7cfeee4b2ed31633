//! The usual pictures. Each takes a title, and a width in pixels.

use super::laid_out::Picture;
use super::sheet::Sheet;
use crate::drawing::contents::Subject;
use crate::drawing::palette::LIGHT;
use crate::drawing::shown::Shown;
use crate::drawing::survey::Survey;
use crate::grading::Submission;
use crate::learn::{Learner, QTable};
use crate::mdp::State;
use crate::run::Run;
use crate::solve::Solution;
use crate::words::{counted, number};
use crate::world::World;

/// The world was made from a table, and not from a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a world that was made from a table has no map to draw")]
pub struct NoMap;

fn survey(world: &World) -> Result<Survey, NoMap> {
    world.as_grid().map(|_| Survey::of(world)).ok_or(NoMap)
}

impl Picture {
    /// What a run has learned.
    pub fn of_run(title: &str, run: &Run, width: u32) -> Result<Self, NoMap> {
        let (survey, q, episodes) = (survey(run.world())?, run.q(), run.progress().episodes());
        let (shown, name) = match run.learner().about().estimates.is_of_states() {
            true => (Shown::Values(q), "V"),
            false => (Shown::Learned(q), "Q"),
        };
        let bare = Subject::of(run.world(), &survey, &LIGHT);
        let subject = Subject { shown: Some(shown), q: Some(q), learner: Some(run.learner()), ..bare };
        let settings = run.settings().describe_after(episodes);
        Ok(Sheet::new(subject, title, &format!("Learned {name} after {}: {settings}", counted(episodes, "episode")))
            .lay_out(width))
    }

    /// The exact values and the best actions.
    pub fn of_solution(title: &str, solution: &Solution, width: u32) -> Result<Self, NoMap> {
        let (gamma, start) = (solution.values.gamma(), number(solution.values.start()));
        let caption = format!("Exact values of the best policy at γ {gamma}. The start is worth {start}.");
        Self::of_values(title, &caption, solution.values.world(), Shown::Solved(solution), width)
    }

    /// A table that was learned elsewhere. With a solution, the arrows that are not optimal are marked.
    pub fn of_table(
        title: &str,
        world: &World,
        q: &QTable,
        exact: Option<&Solution>,
        width: u32,
    ) -> Result<Self, NoMap> {
        let survey = survey(world)?;
        let bare = Subject::of(world, &survey, &LIGHT);
        let subject = Subject { shown: Some(Shown::Table(q)), judge: exact, ..bare };
        Ok(Sheet::new(subject, title, "The table's values, and its greedy policy.").lay_out(width))
    }

    /// A table or a policy that was handed in, with the arrows that are not optimal marked.
    pub fn of_submission(title: &str, submission: &Submission, exact: &Solution, width: u32) -> Result<Self, NoMap> {
        let (world, gamma) = (exact.values.world(), exact.values.gamma());
        let (survey, shown) = (survey(world)?, Some(Shown::Submitted(submission)));
        let what = if submission.q.is_some() { "A table's values and its greedy policy" } else { "A policy" };
        let subject = Subject { shown, judge: Some(exact), ..Subject::of(world, &survey, &LIGHT) };
        Ok(Sheet::new(subject, title, &format!("{what}, held against the best policy at γ {gamma}.")).lay_out(width))
    }

    /// The map with the agent in some state, and no title, key or caption.
    pub fn of_state(world: &World, state: State, width: u32) -> Result<Self, NoMap> {
        let survey = Survey::of_rules(world.as_grid().ok_or(NoMap)?.rules());
        let subject = Subject { agent: Some(state), has_paths: false, ..Subject::of(world, &survey, &LIGHT) };
        let facts = vec![world.grid().facts_of(state)];
        Ok(Sheet { facts, is_bare: true, ..Sheet::new(subject, "", "") }.lay_out(width))
    }

    pub(crate) fn of_values(
        title: &str,
        caption: &str,
        world: &World,
        shown: Shown,
        width: u32,
    ) -> Result<Self, NoMap> {
        let survey = survey(world)?;
        Ok(Sheet::new(Subject { shown: Some(shown), ..Subject::of(world, &survey, &LIGHT) }, title, caption)
            .lay_out(width))
    }
}
