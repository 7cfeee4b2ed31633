//! Which values the tab and the view stand for. The board draws them, and an export writes them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::editor::{Editor, Preview};
use super::exact::ExactAnswer;
use super::planning::Planning;
use super::simulation::state::{self, Hyperparameters, Learner};
use super::submission::Submitted;
use super::tabs::Tab;
use super::view::View;
use crate::grading::Submission;
use crate::learn::{Learner as _, QTable};
use crate::mdp::PerAction;
use crate::solve::{Planner, Solution};

#[derive(Clone, Copy)]
pub enum Shown<'a> {
    Learned(&'a QTable),
    /// One of two tables whose mean is the learned one.
    OneOfTwo(&'a QTable),
    /// The largest learned value of each state.
    Values(&'a QTable),
    Visits(&'a QTable),
    Exact(&'a Solution),
    Error(&'a QTable, &'a Solution),
    Plan(&'a Planner),
    /// The exact values of the level being edited.
    Draft(&'a Solution),
    /// A policy or a Q-table from a file.
    Submitted(&'a Submission),
}

impl Shown<'_> {
    /// Q(s, ·) − Q*(s, ·)
    pub fn errors(q: &QTable, exact: &Solution, state: usize) -> PerAction {
        let exact = exact.values.q(state);
        PerAction::from_fn(q.actions(), |action| q.get(state, action) - exact[action.index()])
    }
}

#[derive(SystemParam)]
pub struct ShownValues<'w> {
    tab: Res<'w, State<Tab>>,
    q: Res<'w, state::QTable>,
    learner: Res<'w, Learner>,
    hyperparameters: Res<'w, Hyperparameters>,
    exact: Res<'w, ExactAnswer>,
    planning: Res<'w, Planning>,
    editor: Res<'w, Editor>,
    preview: Res<'w, Preview>,
    submitted: Res<'w, Submitted>,
}

impl<'w> ShownValues<'w> {
    /// There are none while they are still being worked out.
    pub fn in_view(&self, view: View) -> Option<Shown<'w>> {
        let q: &QTable = Res::clone(&self.q).into_inner();
        match (self.tab.get(), view) {
            (Tab::Plan, _) => Res::clone(&self.planning).into_inner().planner.as_ref().map(Shown::Plan),
            (Tab::Edit, _) => {
                let solution = &Res::clone(&self.preview).into_inner().as_ref()?.as_ref().ok()?.solution;
                (solution.values.world().grid().size() == self.editor.level().rules.size)
                    .then_some(Shown::Draft(solution))
            }
            (_, View::Learned) => Some(Shown::Learned(q)),
            (_, View::Values) => Some(Shown::Values(q)),
            (_, View::Submitted) => {
                let file = Res::clone(&self.submitted).into_inner().as_ref()?;
                Some(Shown::Submitted(&file.graded.as_ref()?.submission))
            }
            (_, View::Visits) => Some(Shown::Visits(q)),
            (_, View::Table(index)) => {
                Some(Shown::OneOfTwo(Res::clone(&self.learner).into_inner().internals().tables?.get(index)?))
            }
            (_, View::Exact | View::SoftExact) => self.reference(view).map(Shown::Exact),
            (_, View::Error | View::SoftError) => self.reference(view).map(|exact| Shown::Error(q, exact)),
        }
    }

    /// The exact answer that a view is held against.
    pub fn reference(&self, view: View) -> Option<&'w Solution> {
        let answer = Res::clone(&self.exact).into_inner().under(&self.hyperparameters)?;
        match (self.tab.get(), view) {
            (Tab::Edit, _) => None,
            (Tab::Learn, View::SoftExact | View::SoftError) => answer.soft.as_ref(),
            _ => Some(&answer.solution),
        }
    }

    /// Whether they may differ from the last time that the system ran.
    pub fn have_changed(&self) -> bool {
        self.tab.is_changed()
            || self.q.is_changed()
            || self.hyperparameters.is_changed()
            || self.exact.is_changed()
            || self.planning.is_changed()
            || self.editor.is_changed()
            || self.preview.is_changed()
            || self.submitted.is_changed()
    }
}
