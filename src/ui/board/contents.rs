//! What each cell shows in the current tab and view.

use std::borrow::Cow;

use bevy_egui::egui::Color32;

use crate::game::shown::Shown;
use crate::game::tabs::Tab;
use crate::grid::Direction;
use crate::layout::Grid;
use crate::learn::{AnyLearner, Learner, QTable};
use crate::level::{Effect, Role, Rules, Tile, WALL};
use crate::mdp::{Action, ActionSet, Policy, State};
use crate::solve::Solution;
use crate::ui::scene::Scene;
use crate::ui::screen::Screen;
use crate::ui::survey::MapSurvey;
use crate::ui::theme;
use crate::world::World;

#[derive(Clone, Copy)]
pub(super) enum Numbers {
    /// The agent never takes a step from here.
    None,
    Untried,
    One(f64),
    /// By direction, for the four wedges of a cell.
    Four([f64; 4]),
}

pub(super) struct Contents<'a> {
    pub rules: &'a Rules,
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
}

impl<'a> Contents<'a> {
    pub fn new(scene: &Scene<'a>, screen: &Screen) -> Self {
        let world = match scene.shown {
            Some(Shown::Draft(solution)) => Some(&**solution.values.world()),
            _ => (scene.tab != Tab::Edit).then_some(scene.world),
        };
        Self {
            rules: scene.rules(),
            world,
            names_tiles: scene.tab == Tab::Edit,
            shown: scene.shown,
            tried: scene.q,
            learner: scene.learner,
            policy: scene.learner.policy(scene.q),
            grid: world.unwrap_or(scene.world).grid(),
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
        matches!(self.shown, Some(Shown::Learned(_) | Shown::OneOfTwo(_) | Shown::Values(_)))
    }

    #[inline]
    pub fn tile(&self, state: State) -> (Tile, Role) {
        self.survey.tiles.get(&self.rules.map[state]).copied().unwrap_or((Tile::default(), Role::Floor))
    }

    /// Whether a teleport leads to this character.
    pub fn is_target(&self, symbol: char) -> bool {
        self.survey.tiles.values().any(|(tile, _)| tile.effect == Some(Effect::Teleport(symbol)))
    }

    #[inline]
    pub fn numbers(&self, state: State) -> Numbers {
        let is_live = self.world.is_some_and(|world| world.is_live(state)) && self.rules.map[state] != WALL;
        let Some(shown) = self.shown.filter(|_| is_live) else { return Numbers::None };
        match shown {
            Shown::Learned(_) | Shown::OneOfTwo(_) | Shown::Values(_) | Shown::Visits(_)
                if self.tried.visits(state) == 0 =>
            {
                Numbers::Untried
            }
            Shown::Learned(q) | Shown::OneOfTwo(q) => self.four(q.values(state)),
            Shown::Values(q) => Numbers::One(self.learner.state_value(q, state)),
            Shown::Visits(q) => Numbers::Four(self.by_direction(q.tries(state)).map(|tries| tries as f64)),
            Shown::Exact(solution) => self.four(&solution.values.q(state)),
            Shown::Draft(solution) => Numbers::One(solution.values.v(state)),
            Shown::Error(q, solution) => self.four(&Shown::errors(q, solution, state)),
            Shown::Plan(planner) => Numbers::One(planner.value(state)),
        }
    }

    #[inline]
    pub fn by_direction<T: Copy>(&self, by_action: &[T]) -> [T; 4] {
        Direction::ALL.map(|direction| by_action[self.grid.action(direction.into()).unwrap_or_default().index()])
    }

    #[inline]
    fn four(&self, by_action: &[f64]) -> Numbers {
        Numbers::Four(self.by_direction(by_action))
    }

    /// The one number that stands for a cell too small for four: the largest, or the largest error either way.
    #[inline]
    pub fn gist(&self, values: [f64; 4]) -> f64 {
        let size = |value: f64| if matches!(self.shown, Some(Shown::Error(..))) { value.abs() } else { value };
        values.into_iter().fold(values[0], |a, b| if size(b) > size(a) { b } else { a })
    }

    /// A cell's best actions, and those of them that are not optimal. Where all tie only because nothing is known yet, none is shown.
    pub fn arrows(&self, state: State) -> (ActionSet, ActionSet) {
        let (best, is_known) =
            match self.shown.filter(|_| !matches!(self.numbers(state), Numbers::None | Numbers::Untried)) {
                None => (ActionSet::NONE, false),
                Some(Shown::OneOfTwo(q)) => (q.best(state), false),
                Some(Shown::Learned(_) | Shown::Values(_) | Shown::Visits(_) | Shown::Error(..)) => {
                    (self.policy.actions(state), false)
                }
                Some(Shown::Exact(solution) | Shown::Draft(solution)) => (solution.best(state), true),
                Some(Shown::Plan(planner)) => (planner.policy(state), planner.status().is_done),
            };
        let best = if best.len() == self.tried.actions() && !is_known { ActionSet::NONE } else { best };
        (best, self.judge.map_or(ActionSet::NONE, |judge| best.without(judge.best(state))))
    }

    /// The way that the policy on show goes from each of the first few starts.
    pub fn paths(&self) -> Vec<Vec<(State, Action)>> {
        let Some(world) = self.world.filter(|world| world.starts().len() <= 4) else { return Vec::new() };
        let policy = |state: State| match self.shown {
            Some(Shown::Exact(solution) | Shown::Draft(solution)) => Some(solution.action(state)),
            _ => self
                .arrows(state)
                .0
                .iter()
                .next()
                .or(Some(Action::new(0)).filter(|&any| world.row(state).intended(any).link.ignores_action())),
        };
        world.starts().map(|start| world.path(start, |state| world.is_live(state).then(|| policy(state))?)).collect()
    }

    #[inline]
    pub fn tint(&self, value: f64) -> Color32 {
        theme::tint((value / self.largest) as f32)
    }

    /// The one colour of a cell.
    #[inline]
    pub fn fill(&self, state: State, numbers: Numbers) -> Color32 {
        match numbers {
            Numbers::None if self.rules.map[state] == WALL => theme::WALL,
            Numbers::None => theme::CELL,
            Numbers::Untried => theme::UNTRIED,
            Numbers::One(value) => self.tint(value),
            Numbers::Four(values) => self.tint(self.gist(values)),
        }
    }
}
