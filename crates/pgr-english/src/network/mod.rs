//! The arithmetic of the networks.
//!
//! A general runtime is fast on large batches. pgr encodes one short text at a time, so that it can answer a
//! request at once, and then the time goes on fetching weights. Hence [`linear`], which the rest is built on.

mod head;
mod linear;
mod lstm;
pub(crate) mod reader;
mod transformer;
mod weights;

pub(crate) use head::Head;
use transformer::LAYERS;
pub(crate) use transformer::{POSITIONS, Transformer, WIDTH};

/// The dot product, which for the encoder's unit vectors is their cosine. The length must be a multiple of 8.
#[inline]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum()
}

pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(total, value)| *total += scale * value);
}
