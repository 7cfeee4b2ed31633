//! Every test is in this one program, so that Bevy is linked once.

mod support;

mod algorithms;
mod bare_maps;
mod breakpoints;
mod brushes;
mod commands;
mod compare;
mod damaged_runs;
mod diagnosis;
mod editing;
mod faults;
mod findings;
mod grading;
mod history;
mod imports;
mod lessons;
mod level_files;
mod manual;
mod measures;
mod outputs;
mod own_learners;
mod pictures;
mod planning;
mod prediction;
mod recordings;
mod round_trips;
mod saved_runs;
mod seeded;
mod solver;
mod tables;
mod textbook;
mod typing;
mod world;
mod worlds;

#[cfg(feature = "gui")]
mod game;
