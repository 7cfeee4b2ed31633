//! Levels with facts, more actions or a map that changes.

mod commands;
mod known_answers;
mod plain;
mod random_rules;
mod runs;
mod searched;
