//! What a link holds, and how it is written.
//!
//! A link ends in `#v1.` and then, in URL-safe Base64, a zlib stream of MessagePack with named fields. Those names, here
//! and in the types that they hold, are the format: a field may be added with a default, but any other change needs a
//! new version.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{self, TINFLStatus};
use serde::{Deserialize, Serialize};

use super::comparison::Design;
use super::lessons::requests::Bookmark;
use super::tabs::{Panel, Tab};
use super::view::View;
use crate::experiment::Measure;
use crate::learn::{Overrides, Settings};
use crate::run::Intervention;
use crate::solve::{Method, PlanOptions};

const VERSION: u32 = 1;
/// Browsers take a little more than this in an address.
const MOST_CHARACTERS: usize = 1_000_000;
const MOST_BYTES: usize = 20 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    pub name: String,
    /// The text of the level's file.
    pub level: String,
    /// How the run's first settings differ from the level's.
    pub settings: Overrides,
    /// A saved run to begin from, where the level and the seed cannot make the beginning again.
    pub saved_run: Option<Vec<u8>>,
    /// What the user did, by moment.
    pub interventions: Vec<(u64, Intervention)>,
    /// Each later change of the settings: its moment, the episodes closed by then, and what changed.
    pub changes: Vec<(u64, u64, Overrides)>,
    /// Of the run, or under Plan the number of sweeps.
    pub moment: u64,
    pub tab: Tab,
    pub panel: Panel,
    pub view: View,
    /// The set of facts on the board, unless it follows the agent.
    pub facts: Option<usize>,
    pub shows_greedy_curve: bool,
    pub selected: Option<usize>,
    pub explained: usize,
    pub method: Option<Method>,
    pub plan_options: PlanOptions,
    pub design: Option<Design>,
    pub measure: Measure,
    /// A lesson to open, in place of all the rest.
    pub lesson: Option<Bookmark>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("That is not a qgrid link.")]
    NotALink,
    #[error("This link was made by a newer qgrid (format {0}, and this one reads up to {VERSION}).")]
    Newer(u32),
    #[error("This link is damaged. Part of it may have been lost when it was copied; ask for it again.")]
    Damaged,
    #[error("That is more than a link can hold. Hand the level or the saved run out as a file.")]
    TooLarge,
}

impl Link {
    /// Takes a run's settings, each with its moment and the episodes closed by then, as changes to its level's. The
    /// run is to pause after so many `episodes`.
    pub fn record_settings(
        &mut self,
        mut before: Settings,
        episodes: u64,
        settings: impl Iterator<Item = (u64, u64, Settings)>,
    ) {
        let mut changes = settings.map(|(moment, closed, new)| {
            let new = Settings { episodes, ..new };
            (moment, closed, Overrides::between(&std::mem::replace(&mut before, new), &new))
        });
        self.settings = changes.next().map(|first| first.2).unwrap_or_default();
        self.changes = changes.collect();
    }

    /// The end of an address, from its `#`.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let bytes =
            rmp_serde::to_vec_named(self).ok().filter(|bytes| bytes.len() <= MOST_BYTES).ok_or(LinkError::TooLarge)?;
        let fragment =
            format!("#v{VERSION}.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 6)));
        (fragment.len() <= MOST_CHARACTERS).then_some(fragment).ok_or(LinkError::TooLarge)
    }

    /// Reads a whole address, or its fragment.
    pub fn read(address: &str) -> Result<Self, LinkError> {
        let (version, body) =
            address.split_once("#v").and_then(|(_, rest)| rest.split_once('.')).ok_or(LinkError::NotALink)?;
        match version.parse().map_err(|_| LinkError::NotALink)? {
            VERSION if body.len() > MOST_CHARACTERS => return Err(LinkError::TooLarge),
            VERSION => {}
            0 => return Err(LinkError::NotALink),
            newer => return Err(LinkError::Newer(newer)),
        }
        // The full stop or the bracket of the sentence around a link is often copied with it.
        let packed = URL_SAFE_NO_PAD
            .decode(body.trim_end_matches(['.', ',', ')', ' ', '\n']))
            .map_err(|_| LinkError::Damaged)?;
        let bytes = inflate::decompress_to_vec_zlib_with_limit(&packed, MOST_BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput { LinkError::TooLarge } else { LinkError::Damaged }
        })?;
        rmp_serde::from_slice(&bytes).map_err(|_| LinkError::Damaged)
    }
}
