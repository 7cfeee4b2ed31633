//! qgrid is a debugger for reinforcement learning. This library is its core: grid worlds, the tabular algorithms,
//! and an exact solver to hold them against.
//!
//! # Check your own algorithm against the exact answer
//!
//! ```
//! use std::sync::Arc;
//!
//! use qgrid::learn::{Context, Learner, Log, Next, QTable, Settings, Step};
//! use qgrid::run::{Run, Until};
//! use qgrid::solve::{self, Budget};
//! use qgrid::{level::Level, world::World};
//!
//! /// Learns from halfway between the next cell's best value and its expected one.
//! struct Halfway;
//!
//! impl Learner for Halfway {
//!     fn new(_: &QTable, _: &Settings) -> Self {
//!         Self
//!     }
//!
//!     fn learn(&mut self, step: &Step, cx: &mut Context<impl Log>) {
//!         let mut next = Next::END;
//!         if !step.terminated {
//!             next = cx.expected(step.next);
//!             next.value = (next.value + cx.q.max(step.next)) / 2.0;
//!         }
//!         cx.move_towards(step.reward + cx.rates.gamma * next.value, step, next);
//!     }
//! }
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let level = Level::open("windy")?;
//! let world = Arc::new(World::new(&level.rules)?);
//! let mut run = Run::<Halfway>::with_learner(world.clone(), level.settings);
//! run.train(Until::episodes(2000));
//!
//! let (gamma, budget) = (level.settings.gamma, &mut Budget::unlimited());
//! let best = solve::solve(&world, gamma, budget)?.values.start();
//! let learned = solve::grade(&world, gamma, run.q().greedy_policy(), budget)?.value;
//! assert_eq!((best, learned), (-15.0, -15.0));
//! # Ok(())
//! # }
//! ```
#![warn(missing_docs)]

// Each module imports only from those above it.
pub mod words;

pub mod files;

pub mod mdp;

pub mod grid;

pub mod random;

pub mod learn;

pub mod world;

pub mod solve;

pub mod level;

pub mod layout;

pub mod grading;

pub mod run;

pub mod experiment;

pub mod findings;

pub mod diagnosis;

pub mod export;

pub mod lesson;

#[doc(hidden)]
pub mod drawing;

pub mod picture;

#[doc(hidden)]
pub mod jobs;

#[cfg(feature = "gui")]
#[doc(hidden)]
pub mod platform;

#[cfg(feature = "gui")]
#[doc(hidden)]
pub mod game;

#[cfg(feature = "gui")]
#[doc(hidden)]
pub mod ui;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub mod cli;

#[cfg(all(target_family = "wasm", not(feature = "gui")))]
#[doc(hidden)]
pub mod worker;
