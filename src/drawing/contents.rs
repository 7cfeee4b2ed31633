//! What each cell shows, under one set of facts.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use ecolor::Color32;

use super::look::Look;
use super::palette::Palette;
use super::placement::Placement;
use super::scale::{Magnitudes, Scale};
use super::scenery::Scenery;
use super::shown::Shown;
use super::slots::Slots;
use super::sprites::{Room, Sprite};
use super::survey::Survey;
use crate::grading::Submission;
use crate::layout::Grid;
use crate::learn::{AnyLearner, Learner, QTable};
use crate::level::{Role, Rules, WALL};
use crate::mdp::{Action, ActionSet, PerAction, Policy, State};
use crate::solve::Solution;
use crate::world::World;

/// The paths from more starts would cover the board.
const MOST_PATHS: usize = 4;

/// What a board is of.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub rules: &'a Rules,
    pub survey: &'a Survey,
    /// The world that the numbers are about. In the editor it may be a stroke behind the rules.
    pub world: Option<&'a World>,
    /// Says where the actions point.
    pub grid: &'a Grid,
    pub shown: Option<Shown<'a>>,
    /// The table that is being learned, and by whom.
    pub q: Option<&'a QTable>,
    pub learner: Option<&'a AnyLearner>,
    /// What arrows are held against.
    pub judge: Option<&'a Solution>,
    pub agent: Option<State>,
    pub has_paths: bool,
    /// Where the greedy path begins, if the starts are too many.
    pub path_from: Option<State>,
    /// Whether each custom tile shows its character, which is its brush's name in the editor.
    pub names_tiles: bool,
    pub palette: &'static Palette,
}

impl<'a> Subject<'a> {
    /// A world with nothing on it.
    pub fn of(world: &'a World, survey: &'a Survey, palette: &'static Palette) -> Self {
        Self {
            rules: world.grid().rules(),
            survey,
            world: Some(world),
            grid: world.grid(),
            shown: None,
            q: None,
            learner: None,
            judge: None,
            agent: None,
            has_paths: true,
            path_from: None,
            names_tiles: false,
            palette,
        }
    }

    pub fn under(self, facts: usize, scale: Scale) -> Contents<'a> {
        let policy = |q: &'a QTable| self.learner.map_or(Cow::Borrowed(q.greedy_policy()), |learner| learner.policy(q));
        let scenery = Scenery::new(self.rules, &self.survey.tiles, self.world.map(World::grid), facts);
        let unchanging = self.survey.tiles.get(&'.').filter(|(tile, _)| !tile.once && tile.gives.is_none());
        Contents {
            usual_floor: unchanging
                .map(|&(tile, role)| Look { tile, role, is_icy: scenery.is_icy(&tile) }.floor(self.palette)),
            scenery,
            slots: Slots::new(&self.grid.rules().actions),
            policy: self.q.map(policy),
            subject: self,
            scale,
        }
    }

    /// The one scale of some boards that stand side by side.
    pub fn scale_of(self, facts: impl IntoIterator<Item = usize>) -> Scale {
        let of_board = |facts| self.under(facts, Scale::default()).magnitudes(0..self.rules.size.cells(), |_, _| {});
        facts.into_iter().fold(Magnitudes::default(), |all, facts| all.merged(&of_board(facts))).scale()
    }

    /// The states that greedy paths are drawn from.
    pub fn origins(&self) -> Vec<State> {
        match self.world.filter(|_| self.has_paths) {
            Some(world) if world.starts().len() <= MOST_PATHS => world.starts().collect(),
            Some(world) if world.grid().has_facts() => Vec::from_iter(self.path_from),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Numbers {
    /// The agent never takes a step from here.
    None,
    Untried,
    /// A policy came with no values.
    OnlyArrows,
    One(f64),
    /// For the wedges of a cell.
    Each(PerAction),
}

pub struct Contents<'a> {
    subject: Subject<'a>,
    pub scenery: Scenery<'a>,
    pub slots: Slots<'a>,
    pub scale: Scale,
    /// The colour of `.`, which most cells are, so that theirs need not be worked out one by one.
    usual_floor: Option<Color32>,
    /// The one that was learned.
    policy: Option<Cow<'a, Policy>>,
}

impl<'a> Deref for Contents<'a> {
    type Target = Subject<'a>;

    fn deref(&self) -> &Subject<'a> {
        &self.subject
    }
}

impl Contents<'_> {
    pub fn is_counts(&self) -> bool {
        matches!(self.shown, Some(Shown::Visits(_)))
    }

    /// Whether the numbers are the agent's own.
    pub fn is_learned(&self) -> bool {
        matches!(self.shown, Some(Shown::Learned(_) | Shown::Table(_) | Shown::Values(_)))
    }

    pub fn has_number_for_each_action(&self) -> bool {
        use Shown::*;
        matches!(self.shown, Some(Learned(_) | Table(_) | Visits(_) | Exact(_) | Error(..)))
            || matches!(self.shown, Some(Submitted(Submission { q: Some(_), .. })))
    }

    /// Whether an arrow on show could be marked as not optimal.
    pub fn judges_arrows(&self) -> bool {
        self.judge.is_some() && !matches!(self.shown, None | Some(Shown::Exact(_) | Shown::Solved(_)))
    }

    /// Whether an action's number is of an action that was never taken.
    pub fn is_untried(&self, state: State, action: Action) -> bool {
        matches!(self.shown, Some(Shown::Learned(q) | Shown::Visits(q)) if q.tries(state)[action.index()] == 0)
    }

    /// The learned V.
    #[inline]
    fn state_value(&self, state: State) -> f64 {
        self.learner.zip(self.q).map_or(f64::NAN, |(learner, q)| learner.state_value(q, state))
    }

    /// Whether the agent could stand on a place with these facts, if only some start led there.
    pub fn is_out_of_reach(&self, place: usize) -> bool {
        let is_unreached = |world: &World| match self.scenery.state(place) {
            Some(state) => world.is_out_of_reach(state),
            None => true,
        };
        self.world.is_some_and(is_unreached) && self.scenery.is_open_floor(place)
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
                if self.q.is_some_and(|q| q.visits(state) == 0) =>
            {
                Numbers::Untried
            }
            Shown::Learned(q) | Shown::Table(q) => Numbers::Each(q.values(state).into()),
            Shown::Values(_) => Numbers::One(self.state_value(state)),
            Shown::Visits(q) => Numbers::Each(PerAction::from_fn(q.actions(), |it| q.tries(state)[it.index()] as f64)),
            Shown::Exact(solution) => Numbers::Each(solution.values.q(state)),
            Shown::Solved(solution) => Numbers::One(solution.values.v(state)),
            Shown::Evaluated(values) => Numbers::One(values.v(state)),
            Shown::Error(q, solution) => Numbers::Each(Shown::errors(q, solution, state)),
            Shown::Submitted(Submission { q: Some(q), .. }) => Numbers::Each(q.values(state).into()),
            Shown::Submitted(_) => Numbers::OnlyArrows,
            Shown::OwnExact(exact) => Numbers::One(exact[state]),
            Shown::OwnError(exact) => Numbers::One(self.state_value(state) - exact[state]),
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
                | Some(Shown::OwnExact(_) | Shown::OwnError(_)) => {
                    (self.policy.as_ref().map_or(ActionSet::NONE, |policy| policy.likeliest(state)), false)
                }
                Some(Shown::Evaluated(values)) => (values.greedy(state), true),
                Some(Shown::Exact(solution) | Shown::Solved(solution)) => (solution.best(state), true),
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
        let is_drawn = self.has_chances(state) && matches!(self.numbers_of(state), Numbers::One(_));
        self.policy.as_ref()?.chances(state).filter(|_| is_drawn)
    }

    /// Whether the view draws a policy's chances, wherever it has numbers.
    pub fn has_chances(&self, state: State) -> bool {
        let is_own = matches!(self.shown, Some(Shown::Values(_) | Shown::OwnExact(_) | Shown::OwnError(_)));
        is_own && self.policy.as_ref().is_some_and(|policy| policy.chances(state).is_some())
    }

    /// What an untried state starts from, in the learned numbers on show.
    pub fn starting_numbers(&self, state: State) -> Numbers {
        match self.shown {
            Some(Shown::Learned(q) | Shown::Table(q)) => Numbers::Each(q.values(state).into()),
            _ => Numbers::One(self.state_value(state)),
        }
    }

    /// The way that the policy on show goes from each origin, through whatever facts.
    pub fn paths(&self) -> Vec<Vec<(State, Action)>> {
        let Some(world) = self.world else { return Vec::new() };
        let policy = |state: State| match self.shown {
            Some(Shown::Exact(solution) | Shown::Solved(solution)) => Some(solution.action(state)),
            _ => self
                .arrows(state)
                .0
                .iter()
                .next()
                .or(Some(Action::new(0)).filter(|&any| world.row(state).intended(any).link.ignores_action())),
        };
        self.origins()
            .into_iter()
            .map(|start| world.path(start, |state| world.is_live(state).then(|| policy(state))?))
            .collect()
    }

    /// The one colour of a cell.
    #[inline]
    pub fn fill(&self, place: usize, numbers: Numbers) -> Color32 {
        let (palette, usual) = (self.palette, self.usual_floor.filter(|_| self.rules.map[place] == '.'));
        let floor = usual.unwrap_or_else(|| self.scenery.look(place).floor(palette));
        match numbers {
            Numbers::None | Numbers::OnlyArrows => floor,
            Numbers::Untried if floor == palette.floor => palette.untried,
            Numbers::Untried => floor.lerp_to_gamma(palette.untried, 0.5),
            Numbers::One(value) => palette.tint(floor, self.scale.share(value)),
            Numbers::Each(values) => palette.tint(floor, self.scale.share(self.gist(&values))),
        }
    }

    /// The sizes of the numbers of some places. `look` sees each place on the way.
    pub fn magnitudes(&self, places: Range<usize>, mut look: impl FnMut(usize, Numbers)) -> Magnitudes {
        let mut magnitudes = Magnitudes::default();
        for place in places {
            let numbers = self.numbers(place);
            match numbers {
                Numbers::One(value) => magnitudes.add(value),
                // So large a map is mostly seen as one colour a cell.
                Numbers::Each(values) if self.rules.map.len() > 5000 => magnitudes.add(self.gist(&values)),
                Numbers::Each(values) => values.iter().for_each(|&value| magnitudes.add(value)),
                _ => {}
            }
            look(place, numbers);
        }
        magnitudes
    }

    /// What a place's numbers leave to its picture.
    pub fn room(&self, at: &Placement, place: usize) -> Room {
        let is_live = |world: &World| self.scenery.state(place).is_some_and(|state| world.is_live(state));
        match at.has_room_for_numbers() {
            false => Room::Whole,
            true if self.shown.is_some() && self.world.is_some_and(is_live) => Room::Corners,
            true => Room::AboveReward,
        }
    }

    /// The large signs of the visible cells, each with its place, from the bottom up.
    pub fn sprites(&self, at: &Placement) -> impl Iterator<Item = (usize, Sprite)> {
        (!at.is_tiny()).then(|| at.visible()).into_iter().flatten().flat_map(move |place| {
            let look = self.scenery.look(place);
            let is_exit = look.role == Role::Floor && self.survey.teleports.iter().any(|link| link.1 == place);
            let sprites = is_exit.then_some(Sprite::Exit).into_iter().chain(look.sprites(self.room(at, place)));
            sprites.map(move |sprite| (place, sprite))
        })
    }
}
