//! The reader's layers. `training/reader_network.py` is the same network, and makes its weights.

use std::ops::Range;

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Softmax};

use super::linear::Linear;
use super::lstm::{HIDDEN, Lstm};
use super::transformer::Layer;
use super::weights::{Missing, Weights};
use super::{LAYERS, WIDTH, add_scaled, dot};

/// The encoder's layers that the reader uses as they are. It has its own copies of the rest.
pub(crate) const FROZEN: usize = 2;
pub(crate) const TAGS: usize = 5;
pub(crate) const OPERATIONS: usize = 27;
pub(crate) const KINDS: usize = 6;
/// The measures of how like a column is to a fact's words.
pub(crate) const LIKENESSES: usize = 33;
const STATE: usize = 2 * HIDDEN;
const PAIR: usize = 128;
const VIEWS: usize = 2;
/// Pieces further than this from a span are all equally far.
const REACH: usize = 12;

pub(crate) struct Network {
    layers: Vec<Layer>,
    kinds: Vec<f32>,
    shapes: Vec<f32>,
    linked: Vec<f32>,
    order: Lstm,
    skip: Linear,
    tag: Linear,
    span: Linear,
    view: Linear,
    nearness: Vec<f32>,
    own: Linear,
    pub(crate) column: Pairing,
    pub(crate) subject: Pairing,
    pub(crate) scope: Pairing,
}

/// What the pieces themselves do not show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Look {
    /// Lower case, a capital, or a digit.
    pub(crate) shape: usize,
    /// Whether the linker has found a row's name here, or a cell.
    pub(crate) linked: Option<usize>,
}

/// What a span says without regard to anything else, as logits.
pub(crate) struct Own {
    pub(crate) numbers: [f32; 3],
    pub(crate) among_named: f32,
    pub(crate) no_column: f32,
    pub(crate) operations: [f32; OPERATIONS],
    pub(crate) likeness_weights: [f32; LIKENESSES],
}

impl Network {
    pub(crate) fn new(mut weights: Weights, features: [usize; 2]) -> Result<Self, Missing> {
        let weights = &mut weights;
        Ok(Self {
            layers: (FROZEN..LAYERS - 1).map(|layer| Layer::new(weights, layer)).collect::<Result<_, _>>()?,
            kinds: weights.numbers("kinds", KINDS * WIDTH)?,
            shapes: weights.numbers("shapes", 3 * WIDTH)?,
            linked: weights.numbers("linked", 2 * WIDTH)?,
            order: Lstm::new(weights, "order", WIDTH)?,
            skip: weights.linear("skip", WIDTH, STATE)?,
            tag: weights.linear("tag", STATE, TAGS)?,
            span: weights.linear("span", 3 * STATE, STATE)?,
            view: weights.linear("view", STATE, VIEWS * STATE)?,
            nearness: weights.numbers("nearness", VIEWS * (2 * REACH + 1))?,
            own: weights.linear("own", STATE, 5 + OPERATIONS + LIKENESSES)?,
            column: Pairing::new(weights, "column", WIDTH, LIKENESSES, 1 + OPERATIONS)?,
            subject: Pairing::new(weights, "subject", STATE, features[0], 3)?,
            scope: Pairing::new(weights, "scope", STATE, features[1], 3)?,
        })
    }

    /// Adds the kind of unit and each piece's look to the frozen layers' states.
    pub(crate) fn marked(&self, lower: &[f32], kind: usize, looks: &[Look]) -> Vec<f32> {
        let mut states = lower.to_vec();
        for (state, look) in states.chunks_mut(WIDTH).zip(looks) {
            add_scaled(state, 1.0, &self.kinds[kind * WIDTH..]);
            add_scaled(state, 1.0, &self.shapes[look.shape * WIDTH..]);
            look.linked.into_iter().for_each(|linked| add_scaled(state, 1.0, &self.linked[linked * WIDTH..]));
        }
        states
    }

    pub(crate) fn tuned(&self, states: Vec<f32>) -> Vec<f32> {
        let lengths = [states.len() / WIDTH];
        self.layers.iter().fold(states, |below, layer| layer.apply(&below, &lengths))
    }

    pub(crate) fn in_order(&self, top: &[f32]) -> Vec<f32> {
        let mut states = self.order.apply(top);
        add_scaled(&mut states, 1.0, &self.skip.apply(top));
        states
    }

    /// For each piece, the probability of each tag.
    pub(crate) fn tags(&self, states: &[f32]) -> Vec<[f32; TAGS]> {
        self.tag.apply(states).as_chunks().0.iter().map(|&scores| softmax(scores)).collect()
    }

    pub(crate) fn span(&self, states: &[f32], pieces: &Range<usize>) -> Vec<f32> {
        let own = &states[pieces.start * STATE..pieces.end * STATE];
        let mut vector =
            self.span.apply(&[&own[..STATE], &own[own.len() - STATE..], &mean(own, STATE)].concat());
        Gelu {}.map_mut(&mut vector);
        vector
    }

    /// Three ways to share attention among a unit's pieces: two that are learned, and the span's own pieces.
    pub(crate) fn views(&self, span: &[f32], states: &[f32], pieces: &Range<usize>) -> Vec<Vec<f32>> {
        let queries = self.view.apply(span);
        let learned =
            queries.chunks(STATE).zip(self.nearness.chunks(2 * REACH + 1)).map(|(query, nearness)| {
                let scores = states.chunks(STATE).enumerate().map(|(at, state)| {
                    let (before, after) =
                        (pieces.start.saturating_sub(at), (at + 1).saturating_sub(pieces.end));
                    dot(query, state) / (STATE as f32).sqrt()
                        + nearness[REACH + after.min(REACH) - before.min(REACH)]
                });
                softmax(scores.collect::<Vec<_>>())
            });
        let own = (0..states.len() / STATE)
            .map(|at| f32::from(u8::from(pieces.contains(&at))) / pieces.len() as f32);
        learned.chain([own.collect()]).collect()
    }

    pub(crate) fn own(&self, span: &[f32]) -> Own {
        let all = self.own.apply(span);
        Own {
            numbers: std::array::from_fn(|at| all[at]),
            among_named: all[3],
            no_column: all[4],
            operations: std::array::from_fn(|at| all[5 + at]),
            likeness_weights: std::array::from_fn(|at| all[5 + OPERATIONS + at]),
        }
    }
}

/// Scores two vectors together with features of the pair.
pub(crate) struct Pairing {
    source: Linear,
    target: Linear,
    product: Linear,
    features: Linear,
    score: Linear,
}

impl Pairing {
    fn new(
        weights: &mut Weights,
        module: &str,
        target: usize,
        features: usize,
        outputs: usize,
    ) -> Result<Self, Missing> {
        let mut linear =
            |part: &str, inputs, outputs| weights.linear(&format!("{module}.{part}"), inputs, outputs);
        Ok(Self {
            source: linear("source", STATE, 2 * PAIR)?,
            target: linear("target", target, 2 * PAIR)?,
            product: linear("product", PAIR, PAIR)?,
            features: linear("features", features, PAIR)?,
            score: linear("score", PAIR, outputs)?,
        })
    }

    /// A vector as [`scores`](Self::scores) takes its targets.
    pub(crate) fn target(&self, vector: &[f32]) -> Vec<f32> {
        self.target.apply(vector)
    }

    /// The outputs for each target. `features` has a row for each.
    pub(crate) fn scores(&self, span: &[f32], targets: &[&[f32]], features: &[f32]) -> Vec<f32> {
        let source = self.source.apply(span);
        let products = targets.iter().flat_map(|target| (PAIR..2 * PAIR).map(|at| source[at] * target[at]));
        let mut hidden = self.product.apply(&products.collect::<Vec<_>>());
        add_scaled(&mut hidden, 1.0, &self.features.apply(features));
        for (row, target) in hidden.chunks_mut(PAIR).zip(targets) {
            add_scaled(row, 1.0, &source);
            add_scaled(row, 1.0, target);
        }
        Gelu {}.map_mut(&mut hidden);
        self.score.apply(&hidden)
    }
}

pub(crate) fn softmax<T: AsMut<[f32]>>(mut scores: T) -> T {
    Softmax::new_mut(scores.as_mut()).dispatch();
    scores
}

pub(crate) fn mean(rows: &[f32], width: usize) -> Vec<f32> {
    let mut mean = vec![0.0; width];
    rows.chunks(width).for_each(|row| add_scaled(&mut mean, width as f32 / rows.len() as f32, row));
    mean
}
