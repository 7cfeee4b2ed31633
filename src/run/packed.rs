//! A recording as a saved run stores it. Its steps and its changes are each a zlib stream of little-endian records.

use std::borrow::Cow;
use std::sync::Arc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize, Serializer};

use super::{
    Close, MAX_RECORDED_CHANGES, MAX_RECORDED_STEPS, RecordedRun, RecordedStep, Recording, ValueChange, Verdict,
};
use crate::learn::QTable;
use crate::mdp::{Action, MAX_ACTIONS};
use crate::world::World;

/// S (4 bytes), A (1), R (8), S′ (4), the place of its close in [`CLOSES`] (1), and its number of changes (4).
const STEP_BYTES: usize = 22;
/// The state (4 bytes), the action (1), and the new value (8).
const CHANGE_BYTES: usize = 13;
const CLOSES: [Option<Close>; 5] =
    [None, Some(Close::Terminated), Some(Close::Truncated), Some(Close::Done), Some(Close::Abandoned)];
/// More effort takes several times as long, for a file that is only a little smaller.
const COMPRESSION: u8 = 2;

/// The table before the first step is the saved run's own.
#[derive(Serialize, Deserialize)]
pub(super) struct Packed<'a> {
    #[serde(borrow, serialize_with = "as_bytes")]
    steps: Cow<'a, [u8]>,
    #[serde(borrow, serialize_with = "as_bytes")]
    changes: Cow<'a, [u8]>,
    verdict: Cow<'a, Verdict>,
    numbers: Cow<'a, [usize]>,
    watched_steps: u64,
}

fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl<'a> Packed<'a> {
    pub fn new(run: &'a RecordedRun) -> Self {
        let Recording { steps, changes, .. } = &run.recording;
        let steps = pack(steps.iter().enumerate(), |(index, step), bytes| {
            bytes.extend(step.state.to_le_bytes());
            bytes.push(step.action.index() as u8);
            bytes.extend(step.reward.to_le_bytes());
            bytes.extend(step.next.to_le_bytes());
            bytes.extend(CLOSES.iter().position(|&close| close == step.close).map(|place| place as u8));
            bytes.extend((run.recording.changes_of(index).len() as u32).to_le_bytes());
        });
        let changes = pack(changes.iter(), |change, bytes| {
            bytes.extend(change.state.to_le_bytes());
            bytes.push(change.action.index() as u8);
            bytes.extend(change.new.to_le_bytes());
        });
        let (verdict, numbers) = (Cow::Borrowed(&run.verdict), Cow::Borrowed(&run.numbers[..]));
        Self { steps, changes, verdict, numbers, watched_steps: run.watched_steps }
    }

    /// The recording, or what is wrong with it.
    pub fn unpack(self, world: &Arc<World>, initial: QTable) -> Result<RecordedRun, String> {
        let mut changes_end = 0u32;
        let steps = unpack::<STEP_BYTES, _>(&self.steps, MAX_RECORDED_STEPS, |bytes| {
            let (state, action) = take_pair(bytes)?;
            let (reward, next) = (f64::from_le_bytes(take(bytes)?), u32::from_le_bytes(take(bytes)?));
            let close = *CLOSES.get(usize::from(u8::from_le_bytes(take(bytes)?)))?;
            changes_end = changes_end.checked_add(u32::from_le_bytes(take(bytes)?))?;
            Some(RecordedStep { state, action, reward, next, close, changes_end })
        });
        let changes = unpack::<CHANGE_BYTES, _>(&self.changes, MAX_RECORDED_CHANGES, |bytes| {
            let (state, action) = take_pair(bytes)?;
            Some(ValueChange { state, action, new: f64::from_le_bytes(take(bytes)?) })
        });
        let (steps, changes) = (steps.ok_or("its steps cannot be read")?, changes.ok_or("its changes cannot be read")?);
        let (verdict, numbers) = (self.verdict.into_owned(), self.numbers.into_owned());
        RecordedRun::new(world, Recording { initial, steps, changes }, verdict, numbers, self.watched_steps)
    }
}

fn pack<T>(records: impl Iterator<Item = T>, write: impl Fn(T, &mut Vec<u8>)) -> Cow<'static, [u8]> {
    let mut bytes = Vec::new();
    records.for_each(|record| write(record, &mut bytes));
    compress_to_vec_zlib(&bytes, COMPRESSION).into()
}

fn unpack<const BYTES: usize, T>(
    packed: &[u8],
    most: usize,
    mut read: impl FnMut(&mut &[u8]) -> Option<T>,
) -> Option<Vec<T>> {
    let bytes = decompress_to_vec_zlib_with_limit(packed, most * BYTES).ok()?;
    let (records, []) = bytes.as_chunks::<BYTES>() else { return None };
    // Collecting options would grow the list by doubling.
    let mut list = Vec::with_capacity(records.len());
    for record in records {
        list.push(read(&mut &record[..])?);
    }
    Some(list)
}

fn take<const BYTES: usize>(bytes: &mut &[u8]) -> Option<[u8; BYTES]> {
    bytes.split_off(..BYTES)?.try_into().ok()
}

fn take_pair(bytes: &mut &[u8]) -> Option<(u32, Action)> {
    let (state, action) = (u32::from_le_bytes(take(bytes)?), usize::from(u8::from_le_bytes(take(bytes)?)));
    (action < MAX_ACTIONS).then(|| (state, Action::new(action)))
}
