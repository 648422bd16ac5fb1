//! all-MiniLM-L6-v2: a BERT of six layers.

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Softmax, Sum, SumSquareSub};

use super::linear::Linear;
use super::weights::{Missing, Tensor, Weights};
use super::{add_scaled, dot};

pub(crate) const WIDTH: usize = 384;
/// The embeddings count as one.
pub(crate) const LAYERS: usize = 7;
pub(crate) const POSITIONS: usize = 512;
const PIECES: usize = 30_522;
const INNER_WIDTH: usize = 1536;
const HEAD_WIDTH: usize = 32;
const EPSILON: f32 = 1e-12;

pub(crate) struct Transformer {
    pieces: Tensor,
    /// With the vector of the first segment added.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Transformer {
    pub(crate) fn new(mut weights: Weights) -> Result<Self, Missing> {
        let mut positions = weights.numbers("embeddings.position_embeddings.weight", POSITIONS * WIDTH)?;
        let segments = weights.numbers("embeddings.token_type_embeddings.weight", 2 * WIDTH)?;
        positions.chunks_mut(WIDTH).for_each(|position| add_scaled(position, 1.0, &segments));
        Ok(Self {
            pieces: weights.tensor("embeddings.word_embeddings.weight", PIECES * WIDTH)?,
            positions,
            norm: Norm::new(&mut weights, "embeddings")?,
            layers: (0..LAYERS - 1).map(|layer| Layer::new(&mut weights, layer)).collect::<Result<_, _>>()?,
        })
    }

    /// Each layer's state for every piece of the texts, which lie end to end and cannot see each other.
    ///
    /// No text may have more than [`POSITIONS`] pieces.
    pub(crate) fn states(&self, texts: &[&[u32]]) -> Vec<Vec<f32>> {
        self.lowest_states(texts, LAYERS - 1)
    }

    /// The same for the embeddings and the first `depth` layers above them.
    pub(crate) fn lowest_states(&self, texts: &[&[u32]], depth: usize) -> Vec<Vec<f32>> {
        let mut state = Vec::new();
        for (&piece, position) in texts.iter().flat_map(|text| text.iter().zip(self.positions.chunks(WIDTH)))
        {
            let mut vector = self.pieces.row(piece as usize, WIDTH).unwrap_or_else(|| vec![0.0; WIDTH]);
            add_scaled(&mut vector, 1.0, position);
            state.extend(vector);
        }
        self.norm.apply(&mut state);
        let lengths: Vec<usize> = texts.iter().map(|text| text.len()).collect();
        let mut states = vec![state];
        for (below, layer) in self.layers[..depth].iter().enumerate() {
            states.push(layer.apply(&states[below], &lengths));
        }
        states
    }
}

pub(super) struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    merged_norm: Norm,
    widen: Linear,
    narrow: Linear,
    norm: Norm,
}

impl Layer {
    pub(super) fn new(weights: &mut Weights, number: usize) -> Result<Self, Missing> {
        let path = |module: &str| format!("encoder.layer.{number}.{module}");
        Ok(Self {
            query: weights.linear(&path("attention.self.query"), WIDTH, WIDTH)?,
            key: weights.linear(&path("attention.self.key"), WIDTH, WIDTH)?,
            value: weights.linear(&path("attention.self.value"), WIDTH, WIDTH)?,
            merge: weights.linear(&path("attention.output.dense"), WIDTH, WIDTH)?,
            merged_norm: Norm::new(weights, &path("attention.output"))?,
            widen: weights.linear(&path("intermediate.dense"), WIDTH, INNER_WIDTH)?,
            narrow: weights.linear(&path("output.dense"), INNER_WIDTH, WIDTH)?,
            norm: Norm::new(weights, &path("output"))?,
        })
    }

    pub(super) fn apply(&self, below: &[f32], lengths: &[usize]) -> Vec<f32> {
        let [queries, keys, values] = [&self.query, &self.key, &self.value].map(|layer| layer.apply(below));
        let (mut attended, mut start) = (Vec::with_capacity(below.len()), 0);
        for length in lengths {
            let text = start..start + length * WIDTH;
            start = text.end;
            attend(&queries[text.clone()], &keys[text.clone()], &values[text], &mut attended);
        }
        let mut merged = self.merge.apply(&attended);
        add_scaled(&mut merged, 1.0, below);
        self.merged_norm.apply(&mut merged);

        let mut inner = self.widen.apply(&merged);
        Gelu {}.map_mut(&mut inner);
        let mut state = self.narrow.apply(&inner);
        add_scaled(&mut state, 1.0, &merged);
        self.norm.apply(&mut state);
        state
    }
}

/// Appends what each head of each piece of one text takes from the others.
fn attend(queries: &[f32], keys: &[f32], values: &[f32], attended: &mut Vec<f32>) {
    const HEADS: usize = WIDTH / HEAD_WIDTH;
    let [queries, keys, values] = [queries, keys, values].map(|all| all.as_chunks::<HEAD_WIDTH>().0);
    let scale = (HEAD_WIDTH as f32).sqrt().recip();
    let mut shares = Vec::new();
    for (query, head) in queries.iter().zip((0..HEADS).cycle()) {
        shares.clear();
        shares.extend(keys[head..].iter().step_by(HEADS).map(|key| scale * dot(query, key)));
        Softmax::new_mut(&mut shares).dispatch();
        let mut sum = [0.0; HEAD_WIDTH];
        for (&share, value) in shares.iter().zip(values[head..].iter().step_by(HEADS)) {
            add_scaled(&mut sum, share, value);
        }
        attended.extend(sum);
    }
}

struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    fn new(weights: &mut Weights, module: &str) -> Result<Self, Missing> {
        Ok(Self {
            scale: weights.numbers(&format!("{module}.LayerNorm.weight"), WIDTH)?,
            bias: weights.numbers(&format!("{module}.LayerNorm.bias"), WIDTH)?,
        })
    }

    fn apply(&self, state: &mut [f32]) {
        for vector in state.chunks_mut(WIDTH) {
            let mean = Sum::new(vector).dispatch() / WIDTH as f32;
            let spread = (SumSquareSub::new(vector, mean).dispatch() / WIDTH as f32 + EPSILON).sqrt().recip();
            for ((value, scale), bias) in vector.iter_mut().zip(&self.scale).zip(&self.bias) {
                *value = (*value - mean) * spread * scale + bias;
            }
        }
    }
}
