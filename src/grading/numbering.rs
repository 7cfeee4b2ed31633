//! Which row of someone's table is which state.

use crate::layout::Grid;
use crate::mdp::State;
use crate::words::count;
use crate::world::World;

/// A way to number a world's states.
#[derive(Clone, Copy)]
pub(crate) enum Numbering {
    /// Gymnasium's for Taxi: by cell, then the passenger's stop or aboard, then their destination.
    Taxi,
    /// The world's own.
    States,
    /// `row * width + col`, whatever the facts.
    Cells,
}

impl Numbering {
    /// The one that people most likely mean by a state's number.
    pub fn usual(world: &World) -> Self {
        if Self::Taxi.rows(world).is_some() { Self::Taxi } else { Self::States }
    }

    /// The one that has so many rows.
    pub fn with_rows(world: &World, rows: usize) -> Option<Self> {
        [Self::Taxi, Self::States, Self::Cells].into_iter().find(|numbering| numbering.rows(world) == Some(rows))
    }

    /// How many numbers it has, if it suits the world.
    pub fn rows(self, world: &World) -> Option<usize> {
        match self {
            Self::States => Some(world.states()),
            Self::Cells => Some(world.as_grid()?.size().cells()),
            Self::Taxi => {
                let stops = stops(world.as_grid()?)?.len();
                Some(world.places() * (stops + 1) * stops)
            }
        }
    }

    /// Each state's number, in a world that it suits.
    pub fn numbers(self, world: &World) -> Vec<usize> {
        let states = 0..world.states();
        match self {
            Self::States => states.collect(),
            Self::Cells => states.map(|state| world.grid().place(state)).collect(),
            Self::Taxi => {
                let (grid, stops) = (world.grid(), stops(world.grid()).unwrap_or_default());
                let index = |stop: Option<char>| stops.iter().position(|&it| Some(it) == stop).unwrap_or(stops.len());
                let with_facts = |facts: usize| {
                    let ride = grid.facts(facts).passenger;
                    let (at, to) = (index(ride.and_then(|it| it.at)), index(ride.map(|it| it.destination)));
                    let stops = stops.len();
                    grid.states_with(facts).map(move |state: State| (grid.place(state) * (stops + 1) + at) * stops + to)
                };
                (0..grid.fact_sets()).flat_map(with_facts).collect()
            }
        }
    }
}

fn stops(grid: &Grid) -> Option<Vec<char>> {
    Some(grid.rules().passenger.as_ref()?.stops.chars().collect())
}

/// How an array is laid out.
#[derive(Clone, Copy)]
pub(super) struct Arrangement {
    pub numbering: Numbering,
    /// The numbers for each state: one, or one for each action.
    pub width: usize,
    /// Whether it has a column for each state, and not a row.
    pub is_transposed: bool,
}

impl Arrangement {
    /// What an array of this shape is to a world, if anything.
    pub fn of(world: &World, shape: &[usize]) -> Option<Self> {
        let squeezed = |shape: &[usize]| Vec::from_iter(shape.iter().copied().filter(|&length| length != 1));
        let (shape, actions) = (squeezed(shape), world.actions());
        let map = world.as_grid().map(|grid| [grid.size().height, grid.size().width]);
        let by_rows = |rows, width, is_transposed| {
            Numbering::with_rows(world, rows).map(|numbering| Self { numbering, width, is_transposed })
        };
        let by_cells = |width| {
            let fits = map.is_some_and(|[rows, columns]| shape == squeezed(&[rows, columns, width]));
            fits.then_some(Self { numbering: Numbering::Cells, width, is_transposed: false })
        };
        let listed = match *shape {
            [] => by_rows(1, 1, false),
            [rows] => by_rows(rows, 1, false).or(by_rows(1, actions, false).filter(|_| rows == actions)),
            [rows, width] if width == actions => by_rows(rows, width, false),
            _ => None,
        };
        listed.or(by_cells(1)).or(by_cells(actions)).or(match *shape {
            [width, rows] if width == actions => by_rows(rows, width, true),
            _ => None,
        })
    }

    /// Why an array of this shape is nothing to a world.
    pub fn misfit(world: &World, shape: &[usize]) -> String {
        let lengths: Vec<String> = shape.iter().map(|&length| count(length as u64)).collect();
        let found = match shape {
            [] | [1] | [1, 1] => "one number".into(),
            _ => format!("{} numbers", lengths.join(" × ")),
        };
        let states = count(Numbering::usual(world).rows(world).unwrap_or_default() as u64);
        let map = world.as_grid().filter(|grid| !grid.has_facts()).map(|grid| grid.size());
        let map = map.map_or(String::new(), |size| format!(" or {} × {}", size.height, size.width));
        format!("it has {found}, but a Q-table here has {states} × {}, and a policy {states}{map}", world.actions())
    }
}
