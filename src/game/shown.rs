//! Which values the tab and the view stand for. The board draws them, and an export writes them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::assessment::RunAssessment;
use super::editor::{Editor, Preview};
use super::exact::ExactAnswer;
use super::planning::Planning;
use super::simulation::state::{self, Hyperparameters, Learner};
use super::submission::Submitted;
use super::tabs::Tab;
use super::view::View;
use crate::drawing::shown::Shown;
use crate::learn::{Estimand, Learner as _, QTable};
use crate::solve::Solution;

#[derive(SystemParam)]
pub struct ShownValues<'w> {
    tab: Res<'w, State<Tab>>,
    q: Res<'w, state::QTable>,
    learner: Res<'w, Learner>,
    hyperparameters: Res<'w, Hyperparameters>,
    exact: Res<'w, ExactAnswer>,
    assessment: Res<'w, RunAssessment>,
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
                    .then_some(Shown::Solved(solution))
            }
            (_, View::Learned) if self.learner.about().estimates.is_of_states() => Some(Shown::Values(q)),
            (_, View::Learned) => Some(Shown::Learned(q)),
            (_, View::Preferences) => Some(Shown::Table(q)),
            (_, View::OwnExact) => self.own_values().map(Shown::OwnExact),
            (_, View::OwnError) => self.own_values().map(Shown::OwnError),
            (_, View::Values) => Some(Shown::Values(q)),
            (_, View::Submitted) => {
                let file = Res::clone(&self.submitted).into_inner().as_ref()?;
                Some(Shown::Submitted(&file.graded.as_ref()?.submission))
            }
            (_, View::Visits) => Some(Shown::Visits(q)),
            (_, View::Table(index)) => {
                Some(Shown::Table(Res::clone(&self.learner).into_inner().internals().tables?.get(index)?))
            }
            (_, View::Exact | View::SoftExact) => self.reference(view).map(Shown::Exact),
            (_, View::Error | View::SoftError) => self.reference(view).map(|exact| Shown::Error(q, exact)),
        }
    }

    fn own_values(&self) -> Option<&'w [f64]> {
        Res::clone(&self.assessment).into_inner().under(self.hyperparameters.gamma).known()?.own_values.as_deref()
    }

    /// The exact answer that a view is held against.
    pub fn reference(&self, view: View) -> Option<&'w Solution> {
        let answer = Res::clone(&self.exact).into_inner().under(&self.hyperparameters)?;
        match (self.tab.get(), view) {
            (Tab::Edit, _) => None,
            // A policy that was given is not meant to be the best one.
            (Tab::Learn, _) if self.learner.about().estimates == Estimand::GivenPolicy => None,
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
            || self.assessment.is_changed()
            || self.planning.is_changed()
            || self.editor.is_changed()
            || self.preview.is_changed()
            || self.submitted.is_changed()
    }
}
