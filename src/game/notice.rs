//! A word to the user: that a file was saved, or that something failed.

use std::fmt::Display;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::words::printable;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LatestNotice>().add_observer(show).add_observer(dismiss);
}

#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

impl Notice {
    pub fn success(text: &str) -> Self {
        Self { text: printable(text), is_error: false }
    }

    pub fn failure(cause: impl Display) -> Self {
        Self { text: cause.to_string(), is_error: true }
    }
}

#[derive(Resource, Default, Deref)]
pub struct LatestNotice(Option<Notice>);

#[derive(Event)]
pub(super) struct DismissNotice;

fn show(notice: On<Notice>, mut latest: ResMut<LatestNotice>) {
    latest.0 = Some(notice.clone());
}

fn dismiss(_: On<DismissNotice>, mut latest: ResMut<LatestNotice>) {
    latest.0 = None;
}
