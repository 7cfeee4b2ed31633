//! What each cell shows in the current tab and view, under one set of facts.

use std::borrow::Cow;

use bevy_egui::egui::Color32;

use super::slots::Slots;
use crate::game::shown::Shown;
use crate::game::tabs::Tab;
use crate::grading::Submission;
use crate::layout::Grid;
use crate::learn::{AnyLearner, Learner, QTable};
use crate::level::{Effect, Rules, WALL};
use crate::mdp::{Action, ActionSet, PerAction, Policy, State};
use crate::solve::Solution;
use crate::ui::scene::Scene;
use crate::ui::scenery::Scenery;
use crate::ui::screen::Screen;
use crate::ui::survey::MapSurvey;
use crate::ui::theme;
use crate::world::World;

/// The paths from more starts would cover the board.
const MOST_PATHS: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Numbers {
    /// The agent never takes a step from here.
    None,
    Untried,
    /// A policy came with no values.
    OnlyArrows,
    One(f64),
    /// For the wedges of a cell.
    Each(PerAction),
}

pub(super) struct Contents<'a> {
    pub rules: &'a Rules,
    pub scenery: Scenery<'a>,
    pub slots: Slots<'a>,
    /// The world that the numbers are about. In the editor it may be a stroke behind the rules.
    pub world: Option<&'a World>,
    /// Whether each custom tile shows its character, which is its brush's name in the editor.
    pub names_tiles: bool,
    shown: Option<Shown<'a>>,
    tried: &'a QTable,
    learner: &'a AnyLearner,
    /// The one that was learned.
    policy: Cow<'a, Policy>,
    /// Says where the actions point.
    pub grid: &'a Grid,
    /// What arrows are held against.
    judge: Option<&'a Solution>,
    survey: &'a MapSurvey,
    largest: f64,
    /// The states that greedy paths are drawn from.
    origins: Vec<State>,
}

impl<'a> Contents<'a> {
    pub fn new(scene: &Scene<'a>, screen: &Screen) -> Self {
        Self::with_facts(scene, screen, scene.facts())
    }

    pub fn with_facts(scene: &Scene<'a>, screen: &Screen, facts: usize) -> Self {
        let world = scene.board_world();
        let grid = world.unwrap_or(scene.world).grid();
        Self {
            rules: scene.rules(),
            scenery: Scenery::new(scene.rules(), &scene.survey.tiles, world.map(World::grid), facts),
            slots: Slots::new(&grid.rules().actions),
            origins: path_origins(scene),
            world,
            names_tiles: scene.tab == Tab::Edit,
            shown: scene.shown,
            tried: scene.q,
            learner: scene.learner,
            policy: scene.learner.policy(scene.q),
            grid,
            judge: scene.reference,
            survey: scene.survey,
            largest: screen.largest,
        }
    }

    pub fn is_counts(&self) -> bool {
        matches!(self.shown, Some(Shown::Visits(_)))
    }

    /// Whether the numbers are the agent's own.
    pub fn is_learned(&self) -> bool {
        matches!(self.shown, Some(Shown::Learned(_) | Shown::Table(_) | Shown::Values(_)))
    }

    /// Whether marking the starts would tell nothing.
    pub fn starts_anywhere(&self) -> bool {
        self.survey.starts_anywhere()
    }

    /// Whether the agent could stand on a place with these facts, if only some start led there.
    pub fn is_out_of_reach(&self, place: usize) -> bool {
        let is_unreached = |world: &World| match self.scenery.state(place) {
            Some(state) => world.is_out_of_reach(state),
            None => true,
        };
        self.world.is_some_and(is_unreached) && self.scenery.is_open_floor(place)
    }

    /// Whether a teleport leads to this character.
    pub fn is_target(&self, symbol: char) -> bool {
        self.survey.tiles.values().any(|(tile, _)| tile.effect == Some(Effect::Teleport(symbol)))
    }

    #[inline]
    pub fn numbers(&self, place: usize) -> Numbers {
        self.scenery.state(place).map_or(Numbers::None, |state| self.numbers_of(state))
    }

    #[inline]
    pub fn numbers_of(&self, state: State) -> Numbers {
        let is_live = self.world.is_some_and(|it| it.is_live(state) && self.rules.map[self.grid.place(state)] != WALL);
        let Some(shown) = self.shown.filter(|_| is_live) else { return Numbers::None };
        match shown {
            Shown::Learned(_) | Shown::Table(_) | Shown::Values(_) | Shown::Visits(_)
                if self.tried.visits(state) == 0 =>
            {
                Numbers::Untried
            }
            Shown::Learned(q) | Shown::Table(q) => Numbers::Each(q.values(state).into()),
            Shown::Values(q) => Numbers::One(self.learner.state_value(q, state)),
            Shown::Visits(q) => Numbers::Each(PerAction::from_fn(q.actions(), |it| q.tries(state)[it.index()] as f64)),
            Shown::Exact(solution) => Numbers::Each(solution.values.q(state)),
            Shown::Draft(solution) => Numbers::One(solution.values.v(state)),
            Shown::Error(q, solution) => Numbers::Each(Shown::errors(q, solution, state)),
            Shown::Submitted(Submission { q: Some(q), .. }) => Numbers::Each(q.values(state).into()),
            Shown::Submitted(_) => Numbers::OnlyArrows,
            Shown::OwnExact(exact) => Numbers::One(exact[state]),
            Shown::OwnError(exact) => Numbers::One(self.learner.state_value(self.tried, state) - exact[state]),
            Shown::Plan(planner) => Numbers::One(planner.value(state)),
        }
    }

    /// The one number that stands for a cell too small for them all: the largest, or the largest error either way.
    #[inline]
    pub fn gist(&self, values: &[f64]) -> f64 {
        let size = |value: f64| if matches!(self.shown, Some(Shown::Error(..))) { value.abs() } else { value };
        values.iter().copied().fold(values[0], |a, b| if size(b) > size(a) { b } else { a })
    }

    /// A state's best actions, and those of them that are not optimal. Where all tie only because nothing is known yet, none is shown.
    pub fn arrows(&self, state: State) -> (ActionSet, ActionSet) {
        let (best, is_known) =
            match self.shown.filter(|_| !matches!(self.numbers_of(state), Numbers::None | Numbers::Untried)) {
                None => (ActionSet::NONE, false),
                Some(Shown::Table(q)) => (q.best(state), false),
                Some(Shown::Learned(_) | Shown::Values(_) | Shown::Visits(_) | Shown::Error(..))
                | Some(Shown::OwnExact(_) | Shown::OwnError(_)) => (self.policy.likeliest(state), false),
                Some(Shown::Exact(solution) | Shown::Draft(solution)) => (solution.best(state), true),
                Some(Shown::Submitted(submission)) => (submission.policy.actions(state), true),
                Some(Shown::Plan(planner)) => (planner.policy(state), planner.status().is_done),
            };
        let best = if best.len() == self.grid.rules().actions.len() && best.len() > 1 && !is_known {
            ActionSet::NONE
        } else {
            best
        };
        (best, self.judge.map_or(ActionSet::NONE, |judge| best.without(judge.best(state))))
    }

    /// π(· | s), where it is drawn as an arrow of that length for each action.
    pub fn chances(&self, state: State) -> Option<&[f64]> {
        let is_own = matches!(self.shown, Some(Shown::Values(_) | Shown::OwnExact(_) | Shown::OwnError(_)));
        self.policy.chances(state).filter(|_| is_own && matches!(self.numbers_of(state), Numbers::One(_)))
    }

    /// What an untried state starts from, in the learned numbers on show.
    pub fn starting_numbers(&self, state: State) -> Numbers {
        match self.shown {
            Some(Shown::Values(q)) => Numbers::One(self.learner.state_value(q, state)),
            _ => Numbers::Each(self.tried.values(state).into()),
        }
    }

    /// The way that the policy on show goes from each origin, through whatever facts.
    pub fn paths(&self) -> Vec<Vec<(State, Action)>> {
        let Some(world) = self.world else { return Vec::new() };
        let policy = |state: State| match self.shown {
            Some(Shown::Exact(solution) | Shown::Draft(solution)) => Some(solution.action(state)),
            _ => self
                .arrows(state)
                .0
                .iter()
                .next()
                .or(Some(Action::new(0)).filter(|&any| world.row(state).intended(any).link.ignores_action())),
        };
        self.origins
            .iter()
            .map(|&start| world.path(start, |state| world.is_live(state).then(|| policy(state))?))
            .collect()
    }

    #[inline]
    pub fn tint(&self, value: f64) -> Color32 {
        theme::tint((value / self.largest) as f32)
    }

    /// The one colour of a cell.
    #[inline]
    pub fn fill(&self, place: usize, numbers: Numbers) -> Color32 {
        match numbers {
            Numbers::None if self.rules.map[place] == WALL => theme::WALL,
            Numbers::None | Numbers::OnlyArrows => theme::CELL,
            Numbers::Untried => theme::UNTRIED,
            Numbers::One(value) => self.tint(value),
            Numbers::Each(values) => self.tint(self.gist(&values)),
        }
    }
}

/// The starts, if they are few. Else, in a level with facts, the agent or the selected state.
pub(super) fn path_origins(scene: &Scene) -> Vec<State> {
    let Some(world) = scene.board_world() else { return Vec::new() };
    let chosen = match scene.tab {
        _ if world.starts().len() <= MOST_PATHS => return world.starts().collect(),
        Tab::Learn if scene.viewing.facts.is_none() => Some(scene.agent()).filter(|_| !scene.is_too_fast_to_read()),
        Tab::Edit => None,
        _ => scene.selection.state,
    };
    Vec::from_iter(chosen.filter(|_| world.grid().has_facts()))
}
