//! The panels, one to a file.

pub(super) mod cell;
mod charts;
mod curves;
pub(super) mod design;
pub(super) mod editor;
pub(super) mod explain;
pub(super) mod facts;
mod findings;
mod formula;
pub(super) mod header;
pub(super) mod help;
mod levels_menu;
pub(super) mod narration;
pub(super) mod notice;
pub(super) mod number_field;
mod path_prompt;
pub(super) mod plan;
mod q_table;
pub(super) mod question;
pub(super) mod results;
mod settings;
mod statistics;
mod stops;
pub(super) mod tabs;
mod terms;
pub(super) mod timeline;
pub(super) mod toolbar;
