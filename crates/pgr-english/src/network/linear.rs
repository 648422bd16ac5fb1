//! A linear layer for a few rows at a time, with vector instructions chosen at run time.
//!
//! Weights are kept in half precision, so that the encoder's 21 MB stay in a processor's last cache. Sums are in
//! single precision, and run through the inputs in order: a row's result never depends on the rows beside it.

use rten_simd::ops::{BitOps, Extend, NarrowSaturate, NumOps};
use rten_simd::{Isa, SimdOp, f16};

/// Rows multiplied at once. With two vectors of sums each, they fill AVX2's registers.
const TILE: usize = 6;
/// Rows that stay in the second cache while all the weights pass by.
const BLOCK: usize = 8 * TILE;

pub(super) struct Linear {
    inputs: usize,
    outputs: usize,
    /// For each vector's width of outputs, their weights for one input after another.
    panels: Vec<f16>,
    /// Padded as the panels are.
    bias: Vec<f32>,
}

impl Linear {
    /// `matrix` has a row for each input.
    pub(super) fn new(matrix: &[f32], bias: Vec<f32>) -> Self {
        Pack { matrix, bias }.dispatch()
    }

    /// The outputs for each row of inputs.
    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let padded = Multiply { layer: self, rows }.dispatch();
        if self.bias.len() == self.outputs {
            return padded;
        }
        padded.chunks(self.bias.len()).flat_map(|row| &row[..self.outputs]).copied().collect()
    }
}

struct Pack<'a> {
    matrix: &'a [f32],
    bias: Vec<f32>,
}

impl SimdOp for Pack<'_> {
    type Output = Linear;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Linear {
        let Self { matrix, mut bias } = self;
        let (width, outputs) = (isa.f16().len(), bias.len());
        let inputs = matrix.len() / outputs;
        bias.resize(outputs.next_multiple_of(width), 0.0);
        let mut panels = vec![f16::from_bits(0); inputs * bias.len()];
        let mut padded = vec![0.0; bias.len()];
        for (input, row) in matrix.chunks_exact(outputs).enumerate() {
            padded[..outputs].copy_from_slice(row);
            for (panel, weights) in padded.chunks_exact(width).enumerate() {
                let [low, high] = isa.f32().load_many(weights);
                let place = &mut panels[(panel * inputs + input) * width..];
                isa.f16().store(isa.f32().narrow_saturate(low, high), place);
            }
        }
        Linear { inputs, outputs, panels, bias }
    }
}

struct Multiply<'a> {
    layer: &'a Linear,
    rows: &'a [f32],
}

impl SimdOp for Multiply<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Vec<f32> {
        let Linear { inputs, panels, bias, .. } = self.layer;
        let (inputs, width, stride) = (*inputs, isa.f16().len(), bias.len());
        let mut results = vec![0.0; self.rows.len() / inputs * stride];
        for (block, results) in self.rows.chunks(BLOCK * inputs).zip(results.chunks_mut(BLOCK * stride)) {
            let count = block.len() / inputs;
            let tiles = count.div_ceil(TILE);
            for (number, panel) in panels.chunks_exact(inputs * width).enumerate() {
                let mut first = 0;
                // Tiles of like size: a thin one takes as long as one of four rows.
                for tile in 0..tiles {
                    let size = (count - first).div_ceil(tiles - tile);
                    let tile = Tile {
                        rows: &block[first * inputs..][..size * inputs],
                        panel,
                        bias: &bias[number * width..],
                        results: &mut results[first * stride + number * width..],
                        stride,
                        ahead: panel.len() + tile * panel.len() / tiles,
                        pace: width.div_ceil(tiles),
                    };
                    match size {
                        1 => tile.multiply::<I, 1>(isa),
                        2 => tile.multiply::<I, 2>(isa),
                        3 => tile.multiply::<I, 3>(isa),
                        4 => tile.multiply::<I, 4>(isa),
                        5 => tile.multiply::<I, 5>(isa),
                        _ => tile.multiply::<I, TILE>(isa),
                    }
                    first += size;
                }
            }
        }
        results
    }
}

/// Some rows, and the weights of one panel.
struct Tile<'a> {
    rows: &'a [f32],
    panel: &'a [f16],
    bias: &'a [f32],
    results: &'a mut [f32],
    /// From one row's results to the next's.
    stride: usize,
    /// The tiles share the fetching of the next panel. This one starts so far from `panel`, at `pace` for each input.
    ahead: usize,
    pace: usize,
}

impl Tile<'_> {
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "with iterators, the sums leave the registers")]
    fn multiply<I: Isa, const ROWS: usize>(self, isa: I) {
        let (floats, halves) = (isa.f32(), isa.f16());
        let inputs = self.panel.len() / halves.len();
        let rows: [&[f32]; ROWS] = std::array::from_fn(|row| &self.rows[row * inputs..][..inputs]);
        let mut lows = [floats.load(self.bias); ROWS];
        let mut highs = [floats.load(&self.bias[floats.len()..]); ROWS];
        for (input, weights) in (0..inputs).zip(self.panel.chunks_exact(halves.len())) {
            halves.prefetch(self.panel.as_ptr().wrapping_add(self.ahead + input * self.pace));
            let weights = halves.load(weights);
            let (low, high) = (halves.extend_low(weights), halves.extend_high(weights));
            for row in 0..ROWS {
                let value = floats.splat(rows[row][input]);
                lows[row] = floats.mul_add(value, low, lows[row]);
                highs[row] = floats.mul_add(value, high, highs[row]);
            }
        }
        for row in 0..ROWS {
            floats.store(lows[row], &mut self.results[row * self.stride..]);
            floats.store(highs[row], &mut self.results[row * self.stride + floats.len()..]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rten_simd::isa::GenericIsa;

    use super::*;

    #[test]
    fn any_number_of_rows_gives_the_plain_sums_with_any_instructions() {
        let (inputs, outputs) = (7, 37);
        // Small whole numbers are exact in either precision.
        let numbers = |count: usize| (0..count).map(|at| (at * at % 11) as f32 - 5.0).collect::<Vec<_>>();
        let (matrix, bias) = (numbers(inputs * outputs), numbers(outputs));
        let layer = Linear::new(&matrix, bias.clone());
        let portable = Pack { matrix: &matrix, bias: bias.clone() }.eval(GenericIsa::new());
        for count in 0..=BLOCK + TILE {
            let rows = numbers(count * inputs);
            let sum = |row: &[f32], output: usize| {
                bias[output] + (0..inputs).map(|at| row[at] * matrix[at * outputs + output]).sum::<f32>()
            };
            let expected: Vec<f32> = rows
                .chunks(inputs)
                .flat_map(|row| (0..outputs).map(move |output| sum(row, output)))
                .collect();
            assert_eq!(layer.apply(&rows), expected);
            let padded = Multiply { layer: &portable, rows: &rows }.eval(GenericIsa::new());
            assert!(padded.chunks(portable.bias.len()).flat_map(|row| &row[..outputs]).eq(&expected));
        }
    }
}
