//! What each cell shows in the current mode and view.

use std::collections::BTreeMap;

use bevy_egui::egui::Color32;

use crate::game::Mode;
use crate::grid::{Action, ActionSet, State};
use crate::learn::{Learner, QTable};
use crate::level::{Effect, Role, Rules, Tile, WALL};
use crate::solve::{Planner, Solution};
use crate::ui::scene::Scene;
use crate::ui::screen::{Screen, View};
use crate::ui::theme;
use crate::world::World;

#[derive(Clone, Copy)]
pub(super) enum Numbers {
    /// The agent never takes a step from here.
    None,
    Untried,
    One(f64),
    Four([f64; 4]),
}

/// What is known of the whole map, so that one cell can be drawn without looking at the rest.
#[derive(Default)]
pub struct Scale {
    /// The number that gets the full tint.
    pub largest: f64,
    /// Strips of the map that are still to be looked at again.
    pub(super) stale_strips: usize,
    pub(super) tiles: BTreeMap<char, (Tile, Role)>,
    /// Pairs of cells that a teleport links, if there are few enough to draw.
    pub(super) teleports: Vec<(State, State)>,
    pub(super) has_cells_out_of_reach: bool,
    tiles_are_of: Option<(bool, u64)>,
}

impl Scale {
    pub fn is_stale(&self) -> bool {
        self.stale_strips > 0
    }

    pub(super) fn learn_tiles(&mut self, scene: &Scene) {
        const MOST_TELEPORTS: usize = 24;
        if self.tiles_are_of.replace(scene.rules_version()) == Some(scene.rules_version()) {
            return;
        }
        let map = &scene.rules().map;
        self.tiles = scene.rules().legend();
        // A stroke in the editor does not change the world in play.
        if scene.mode != Mode::Edit {
            self.has_cells_out_of_reach = (0..map.len()).any(|state| scene.world.is_out_of_reach(state));
        }
        let cells_of = |symbol: char| (0..map.len()).filter(move |&state| map[state] == symbol);
        let targets = self.tiles.iter().filter_map(|(&symbol, (tile, _))| match tile.effect {
            Some(Effect::Teleport(target)) => Some((symbol, target)),
            _ => None,
        });
        let links = targets.take(MOST_TELEPORTS).flat_map(|(symbol, target)| {
            let ends: Vec<State> = cells_of(target).take(MOST_TELEPORTS + 1).collect();
            cells_of(symbol).flat_map(move |from| ends.clone().into_iter().map(move |to| (from, to)))
        });
        self.teleports = links.take(MOST_TELEPORTS + 1).collect();
        if self.teleports.len() > MOST_TELEPORTS {
            self.teleports.clear();
        }
    }
}

enum Source<'a> {
    Nothing,
    Learned(&'a QTable),
    Values(&'a QTable),
    Visits(&'a QTable),
    Exact(&'a Solution),
    ExactValues(&'a Solution),
    Error(&'a QTable, &'a Solution),
    Plan(&'a Planner),
}

pub(super) struct Faces<'a> {
    pub rules: &'a Rules,
    /// The world that the numbers are about. In the editor it may be a stroke behind the rules.
    pub world: Option<&'a World>,
    /// Whether each custom tile shows its character, which is its brush's name in the editor.
    pub names_tiles: bool,
    source: Source<'a>,
    tried: &'a QTable,
    /// What arrows are held against.
    judge: Option<&'a Solution>,
    scale: &'a Scale,
}

impl<'a> Faces<'a> {
    pub fn new(scene: &Scene<'a>, screen: &'a Screen) -> Self {
        let (rules, q, answer) = (scene.rules(), scene.q, scene.truth.answer());
        let (best, soft) = (answer.map(|answer| &*answer.solution), answer.and_then(|answer| answer.soft.as_deref()));
        let (mut world, mut judge) = (Some(scene.world), best);
        let source = match (scene.mode, screen.view) {
            (Mode::Edit, _) => {
                let preview =
                    scene.editor.preview().and_then(|preview| preview.as_ref().ok()).map(|answer| &*answer.solution);
                let preview = preview.filter(|solution| solution.values.world().size() == rules.size);
                (world, judge) = (preview.map(|solution| &**solution.values.world()), None);
                preview.map(Source::ExactValues)
            }
            (Mode::Plan, _) => {
                scene.planning.planner.as_ref().filter(|it| it.task().0.size() == rules.size).map(Source::Plan)
            }
            (_, View::Learned) => Some(Source::Learned(q)),
            (_, View::Values) => Some(Source::Values(q)),
            (_, View::Visits) => Some(Source::Visits(q)),
            (_, View::Table(index)) => scene.learner.inner().tables.map(|tables| Source::Learned(tables[index])),
            (_, View::Exact) => best.map(Source::Exact),
            (_, View::Error) => best.map(|best| Source::Error(q, best)),
            (_, View::SoftExact | View::SoftError) => {
                judge = soft;
                soft.map(
                    |soft| if screen.view == View::SoftExact { Source::Exact(soft) } else { Source::Error(q, soft) },
                )
            }
        };
        Self {
            rules,
            world,
            names_tiles: scene.mode == Mode::Edit,
            source: source.unwrap_or(Source::Nothing),
            tried: q,
            judge,
            scale: &screen.scale,
        }
    }

    /// Whether there are numbers to show yet.
    pub fn is_ready(&self) -> bool {
        !matches!(self.source, Source::Nothing)
    }

    pub fn is_counts(&self) -> bool {
        matches!(self.source, Source::Visits(_))
    }

    /// Whether the numbers are the agent's own.
    pub fn is_learned(&self) -> bool {
        matches!(self.source, Source::Learned(_) | Source::Values(_))
    }

    #[inline]
    pub fn tile(&self, state: State) -> (Tile, Role) {
        self.scale.tiles.get(&self.rules.map[state]).copied().unwrap_or((Tile::default(), Role::Floor))
    }

    /// Whether a teleport leads to this character.
    pub fn is_target(&self, symbol: char) -> bool {
        self.scale.tiles.values().any(|(tile, _)| tile.effect == Some(Effect::Teleport(symbol)))
    }

    #[inline]
    pub fn numbers(&self, state: State) -> Numbers {
        if !self.world.is_some_and(|world| world.is_live(state)) || self.rules.map[state] == WALL {
            return Numbers::None;
        }
        match self.source {
            Source::Nothing => Numbers::None,
            Source::Learned(_) | Source::Values(_) | Source::Visits(_) if self.tried.visits(state) == 0 => {
                Numbers::Untried
            }
            Source::Learned(q) => Numbers::Four(q.values(state)),
            Source::Values(q) => Numbers::One(q.max(state)),
            Source::Visits(q) => Numbers::Four(q.tries(state).map(|tries| tries as f64)),
            Source::Exact(solution) => Numbers::Four(solution.values.q(state)),
            Source::ExactValues(solution) => Numbers::One(solution.values.v(state)),
            Source::Error(q, solution) => {
                let exact = solution.values.q(state);
                Numbers::Four(Action::ALL.map(|action| q.get(state, action) - exact[action.index()]))
            }
            Source::Plan(planner) => Numbers::One(planner.value(state)),
        }
    }

    /// The one number that stands for a cell too small for four.
    #[inline]
    pub fn gist(&self, values: [f64; 4]) -> f64 {
        let pick = |a: f64, b: f64| match self.source {
            Source::Error(..) => {
                if b.abs() > a.abs() {
                    b
                } else {
                    a
                }
            }
            _ => {
                if b > a {
                    b
                } else {
                    a
                }
            }
        };
        pick(pick(values[0], values[1]), pick(values[2], values[3]))
    }

    /// A cell's best actions, and those of them that are not optimal. Where four tie only because nothing is known yet, none is shown.
    pub fn arrows(&self, state: State) -> (ActionSet, ActionSet) {
        let best = match self.source {
            _ if matches!(self.numbers(state), Numbers::None | Numbers::Untried) => ActionSet::NONE,
            Source::Learned(q) | Source::Values(q) | Source::Visits(q) | Source::Error(q, _) => q.best(state),
            Source::Exact(solution) | Source::ExactValues(solution) => solution.best(state),
            Source::Plan(planner) => planner.policy(state),
            Source::Nothing => ActionSet::NONE,
        };
        let is_known = match self.source {
            Source::Exact(_) | Source::ExactValues(_) => true,
            Source::Plan(planner) => planner.progress().is_done,
            _ => false,
        };
        let best = if best == ActionSet::ALL && !is_known { ActionSet::NONE } else { best };
        (best, self.judge.map_or(ActionSet::NONE, |judge| best.without(judge.best(state))))
    }

    /// The way that the policy on show goes from each of the first few starts.
    pub fn paths(&self) -> Vec<Vec<(State, Action)>> {
        let Some(world) = self.world.filter(|world| world.starts().len() <= 4) else { return Vec::new() };
        let policy = |state: State| match self.source {
            Source::Exact(solution) | Source::ExactValues(solution) => Some(solution.action(state)),
            _ => self
                .arrows(state)
                .0
                .iter()
                .next()
                .or(world.link(state, Action::Up).ignores_action().then_some(Action::Up)),
        };
        world.starts().map(|start| world.path(start, |state| world.is_live(state).then(|| policy(state))?)).collect()
    }

    #[inline]
    pub fn tint(&self, value: f64) -> Color32 {
        theme::tint((value / self.scale.largest) as f32)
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
