//! A bidirectional LSTM, with its weights in ONNX's layout.

use rten_simd::SimdUnaryOp;
use rten_vecmath::{Sigmoid, Tanh};

use super::add_scaled;
use super::linear::Linear;
use super::weights::{Missing, Weights};

pub(super) const HIDDEN: usize = 160;
/// The input, output and forget gates, then what would be stored.
const GATES: usize = 4 * HIDDEN;

pub(super) struct Lstm {
    /// Forwards, then backwards.
    directions: [Direction; 2],
}

struct Direction {
    from_input: Linear,
    from_hidden: Linear,
}

impl Lstm {
    pub(super) fn new(weights: &mut Weights, module: &str, inputs: usize) -> Result<Self, Missing> {
        let mut take = |position: usize, name: &str, length: usize| {
            let named = weights.numbers(&format!("{module}.{name}"), length);
            named.or_else(|_| weights.input(&format!("/{module}/LSTM"), position, length))
        };
        let from_input = take(1, "from_input", 2 * GATES * inputs)?;
        let from_hidden = take(2, "from_hidden", 2 * GATES * HIDDEN)?;
        let biases = take(3, "biases", 4 * GATES)?;
        let layer = |matrices: &[f32], direction: usize, bias: usize| {
            let width = matrices.len() / 2 / GATES;
            let matrix = &matrices[direction * GATES * width..];
            let by_input = (0..width).flat_map(|input| matrix[input..].iter().step_by(width).take(GATES));
            let bias = biases[(2 * direction + bias) * GATES..][..GATES].to_vec();
            Linear::new(&by_input.copied().collect::<Vec<_>>(), bias)
        };
        let directions = [0, 1].map(|direction| Direction {
            from_input: layer(&from_input, direction, 0),
            from_hidden: layer(&from_hidden, direction, 1),
        });
        Ok(Self { directions })
    }

    /// For each row, the forward state and then the backward one.
    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let [forward, backward] = &self.directions;
        let forwards = forward.follow(forward.from_input.apply(rows).chunks(GATES));
        let backwards = backward.follow(backward.from_input.apply(rows).rchunks(GATES));
        forwards.into_iter().zip(backwards.into_iter().rev()).flat_map(|(a, b)| [a, b]).flatten().collect()
    }
}

impl Direction {
    fn follow<'a>(&self, steps: impl Iterator<Item = &'a [f32]>) -> Vec<[f32; HIDDEN]> {
        let (mut hidden, mut cell) = ([0.0; HIDDEN], [0.0; HIDDEN]);
        let states = steps.map(|from_input| {
            let mut gates = self.from_hidden.apply(&hidden);
            add_scaled(&mut gates, 1.0, from_input);
            Sigmoid {}.map_mut(&mut gates[..3 * HIDDEN]);
            Tanh {}.map_mut(&mut gates[3 * HIDDEN..]);
            let [input, output, forget, stored] = [0, 1, 2, 3].map(|gate| &gates[gate * HIDDEN..][..HIDDEN]);
            (0..HIDDEN).for_each(|at| cell[at] = forget[at] * cell[at] + input[at] * stored[at]);
            hidden = cell;
            Tanh {}.map_mut(&mut hidden);
            (0..HIDDEN).for_each(|at| hidden[at] *= output[at]);
            hidden
        });
        states.collect()
    }
}
