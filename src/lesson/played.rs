//! A lesson that has been played through: plain data, with nothing left to work out.

use serde::{Deserialize, Serialize};

use super::Goal;
use crate::grid::{Act, Place};
use crate::learn::{Settings, View};
use crate::mdp::State;
use crate::run::Intervention;
use crate::solve::Method;

/// A lesson with every number filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// Its title.
    pub title: String,
    /// Its pages.
    pub pages: Vec<Page>,
    /// How many claims were tested.
    pub claims: usize,
}

/// One page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// What is on screen as it opens.
    pub scene: Scene,
    /// What it points at.
    pub pointer: Pointer,
    /// What it says.
    pub text: String,
    /// What it asks.
    pub question: Option<Question>,
}

/// What a page asks, and what follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// What is wanted of the student.
    pub ask: Ask,
    /// What is on screen with the answer.
    pub scene: Scene,
    /// What is said then.
    pub answer: String,
}

/// What is wanted of the student.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    /// This number, which can be worked out.
    Number(f64),
    /// Something near this number, which can only be guessed.
    Estimate(f64),
    /// Any of these actions.
    Action(Vec<Act>),
    /// To bring the run to a goal.
    Do(Goal),
}

/// What a page points at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    /// On the board.
    pub places: Vec<Place>,
    /// In the side panel.
    pub part: Option<Part>,
}

/// A part of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Part {
    Update,
    Figures,
    Curves,
    Table,
    Cell,
    Settings,
    Findings,
}

/// All that the window needs to make a moment of a lesson again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The level's name.
    pub name: String,
    /// The level's text.
    pub level: String,
    /// The settings that the level's text gives.
    pub level_settings: Settings,
    /// The run's settings, each with the moment from which they hold and the episodes closed by then.
    pub settings: Vec<(u64, u64, Settings)>,
    /// What was done in place of the agent's own steps, by moment.
    pub interventions: Vec<(u64, Intervention)>,
    /// Of the run, or in a plan the number of sweeps.
    pub moment: u64,
    /// The method, if it shows a plan and not a run.
    pub plan: Option<Method>,
    /// What the board shows of a run.
    pub view: View,
    /// The set of facts on the board, unless it follows the agent.
    pub facts: Option<usize>,
    /// The selected state.
    pub selected: Option<State>,
}
