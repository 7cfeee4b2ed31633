//! NumPy's `.npy` files. An array of objects is a pickle, and is refused unread.

use std::io;

use npyz::{DType, Endianness, NpyFile, TypeChar};

use super::sheet::Sheet;
use super::{ReadError, Submission, arrows};
use crate::world::World;

pub(super) const MARK: &[u8] = b"\x93NUMPY";

pub(super) fn read(world: &World, bytes: &[u8]) -> Result<Submission, ReadError> {
    let damaged = |_: io::Error| ReadError::new("the NumPy file is damaged or cut short; save it again");
    let file = open(bytes).map_err(damaged)?;
    if file.uses_pickled_array() {
        return Err(ReadError::new(
            "it holds pickled objects, such as a dict, which could run code and are never opened; \
             save an array of numbers: np.save(\"q.npy\", np.array([q[s] for s in range(n_states)], dtype=float))",
        ));
    }
    let other_type =
        || ReadError::new("its entries are not plain numbers; save it as np.save(\"q.npy\", q.astype(float))");
    let DType::Plain(kind) = file.dtype() else { return Err(other_type()) };
    let shape: Vec<usize> = file.shape().iter().map(|&length| length as usize).collect();

    let numbers = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 8) => entries(file, |it: f64| it),
        (TypeChar::Float, 4) => entries::<f32, _>(file, f64::from),
        (TypeChar::Float, 2) => Ok(halves(file, kind.endianness())),
        (TypeChar::Int, 8) => entries(file, |it: i64| it as f64),
        (TypeChar::Int, 4) => entries::<i32, _>(file, f64::from),
        (TypeChar::Int, 2) => entries::<i16, _>(file, f64::from),
        (TypeChar::Int, 1) => entries::<i8, _>(file, f64::from),
        (TypeChar::Uint, 8) => entries(file, |it: u64| it as f64),
        (TypeChar::Uint, 4) => entries::<u32, _>(file, f64::from),
        (TypeChar::Uint, 2) => entries::<u16, _>(file, f64::from),
        (TypeChar::Uint, 1) => entries::<u8, _>(file, f64::from),
        (TypeChar::Bool, _) => entries::<bool, _>(file, f64::from),
        (TypeChar::UnicodeStr, 1..) if !shape.contains(&0) => {
            let words = entries(file, |word: String| word).map_err(damaged)?;
            return arrows::read(world, &Sheet::of_rows(words.chunks(shape.last().copied().unwrap_or(1))));
        }
        _ => return Err(other_type()),
    };
    Submission::from_array(world, &shape, &numbers.map_err(damaged)?)
}

/// Reads the header. npyz sets memory aside for the lengths in it, so they are held against the file's own.
fn open(bytes: &[u8]) -> io::Result<NpyFile<&[u8]>> {
    let fits = |length: Option<u64>| match length {
        Some(length) if length <= bytes.len() as u64 => Ok(()),
        _ => Err(io::Error::from(io::ErrorKind::UnexpectedEof)),
    };
    if let [_, _, _, _, _, _, 2..=u8::MAX, _, a, b, c, d, ..] = *bytes {
        fits(Some(u32::from_le_bytes([a, b, c, d]).into()))?;
    }
    let mut data = bytes;
    let header = npyz::NpyHeader::from_reader(&mut data)?;
    let entry = if header.uses_pickled_array() { 0 } else { header.dtype().num_bytes().unwrap_or(0) };
    let length = header.shape().iter().try_fold(entry as u64, |product, &length| product.checked_mul(length));
    fits(length.and_then(|length| length.checked_add((bytes.len() - data.len()) as u64)))?;
    Ok(NpyFile::with_header(header, data))
}

/// For each entry in C's order, where the file has it.
fn positions(file: &NpyFile<&[u8]>) -> impl Iterator<Item = usize> + use<> {
    let axes: Vec<(u64, u64)> = file.shape().iter().copied().zip(file.strides().iter().copied()).rev().collect();
    (0..file.len()).map(move |index| {
        let along = |(rest, at), &(length, stride): &(u64, u64)| (rest / length, at + rest % length * stride);
        axes.iter().fold((index, 0), along).1 as usize
    })
}

fn entries<T: npyz::Deserialize + Clone, U>(file: NpyFile<&[u8]>, convert: fn(T) -> U) -> io::Result<Vec<U>> {
    let (positions, stored) = (positions(&file), file.into_vec::<T>()?);
    Ok(positions.map(|at| convert(stored[at].clone())).collect())
}

/// Half precision, for which Rust has no type.
fn halves(file: NpyFile<&[u8]>, order: Endianness) -> Vec<f64> {
    let (positions, stored) = (positions(&file), file.into_inner().as_chunks().0);
    let half = |at: usize| {
        let bits = if order == Endianness::Big { u16::from_be_bytes } else { u16::from_le_bytes }(stored[at]);
        let size = match (i32::from(bits >> 10 & 31), f64::from(bits & 1023)) {
            (31, 0.0) => f64::INFINITY,
            (31, _) => f64::NAN,
            (0, fraction) => fraction * 2f64.powi(-24),
            (exponent, fraction) => (1024.0 + fraction) * 2f64.powi(exponent - 25),
        };
        if bits >> 15 == 1 { -size } else { size }
    };
    positions.map(half).collect()
}
