//! What the user has chosen to look at. None of it changes the run.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::selection::{Select, Selection};
use super::simulation::state::{Environment, Hyperparameters, Learner, Statistics, WorldChanged};
use super::submission::{Submit, Submitted};
use crate::experiment::Measure;
pub use crate::learn::View;
use crate::level::Brush;
use crate::picture::Format;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Viewing>()
        .add_observer(look)
        .add_observer(|_: On<Submit>, mut viewing: ResMut<Viewing>| viewing.view = View::Submitted)
        .add_observer(keep_cell_selected)
        .add_observer(follow_agent_in_new_world)
        .add_systems(Update, drop_unavailable.in_set(Frame::Solve));
}

#[derive(Resource, Default)]
pub struct Viewing {
    pub view: View,
    /// The set of facts to show. With none, the board follows the agent.
    pub facts: Option<usize>,
    pub shows_greedy_curve: bool,
    /// What the Compare tab plots.
    pub measure: Measure,
    pub brush: Brush,
    /// Whether the editor shows the level's text in place of its controls.
    pub shows_text: bool,
    pub shows_help: bool,
    /// Whether the side panel is hidden, and with it whatever gives the answer away.
    pub is_presenting: bool,
    /// Which of the latest step's updates is explained, and the moment for which that was chosen.
    explained: (u64, usize),
}

#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ViewCommand {
    Show(View),
    NextView,
    /// Look at this set of facts, or follow the agent's.
    Facts(Option<usize>),
    GreedyCurve(bool),
    Measure(Measure),
    Brush(Brush),
    LevelText(bool),
    /// Explain this one of the latest step's updates.
    Explain(usize),
    ToggleHelp,
    /// Close the help, or else drop the selection.
    Escape,
    /// Fit the board to its space.
    Fit,
    /// Save the board as a picture, so many pixels wide.
    Picture(Format, u32),
    TogglePresenting,
}

impl Viewing {
    /// The update to explain at a moment: the one that the user picked, or else the first.
    pub fn explained_at(&self, moment: u64) -> usize {
        if self.explained.0 == moment { self.explained.1 } else { 0 }
    }
}

fn look(
    command: On<ViewCommand>,
    mut viewing: ResMut<Viewing>,
    hyperparameters: Res<Hyperparameters>,
    learner: Res<Learner>,
    statistics: Res<Statistics>,
    submitted: Res<Submitted>,
    mut commands: Commands,
) {
    match *command {
        ViewCommand::Show(view) => viewing.view = view,
        ViewCommand::NextView => {
            let views = View::available(&hyperparameters, &learner, submitted.is_some());
            viewing.view = views.into_iter().skip_while(|&view| view != viewing.view).nth(1).unwrap_or_default();
        }
        ViewCommand::Facts(facts) => viewing.facts = facts,
        ViewCommand::GreedyCurve(is_shown) => viewing.shows_greedy_curve = is_shown,
        ViewCommand::Measure(measure) => viewing.measure = measure,
        ViewCommand::Brush(brush) => viewing.brush = brush,
        ViewCommand::LevelText(is_shown) => viewing.shows_text = is_shown,
        ViewCommand::Explain(index) => viewing.explained = (statistics.moment(), index),
        ViewCommand::TogglePresenting => viewing.is_presenting ^= true,
        ViewCommand::Escape if !viewing.shows_help => commands.trigger(Select(None)),
        ViewCommand::Escape | ViewCommand::ToggleHelp => viewing.shows_help ^= true,
        // These need the board, which observes them itself.
        ViewCommand::Fit | ViewCommand::Picture(..) => {}
    }
}

/// The same cell stays selected, under the facts that the user turns to.
fn keep_cell_selected(
    command: On<ViewCommand>,
    selection: Res<Selection>,
    environment: Res<Environment>,
    mut commands: Commands,
) {
    let grid = environment.grid();
    if let (ViewCommand::Facts(Some(facts)), Some(state)) = (*command, selection.state)
        && facts < grid.fact_sets()
        && facts != grid.facts_of(state)
    {
        commands.trigger(Select(grid.state_at(facts, grid.place(state))));
    }
}

/// The same number would stand for other facts.
fn follow_agent_in_new_world(change: On<WorldChanged>, mut viewing: ResMut<Viewing>) {
    if change.is_renumbered {
        viewing.facts = None;
    }
}

/// A view may go with the algorithm, or with a file.
fn drop_unavailable(
    mut viewing: ResMut<Viewing>,
    hyperparameters: Res<Hyperparameters>,
    learner: Res<Learner>,
    submitted: Res<Submitted>,
) {
    if viewing.view != View::Learned
        && !View::available(&hyperparameters, &learner, submitted.is_some()).contains(&viewing.view)
    {
        viewing.view = View::Learned;
    }
}
