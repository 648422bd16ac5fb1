//! The parser's head. `training/head.py` is the same network, and makes its weights.

use rten_simd::SimdOp;
use rten_vecmath::LogSoftmax;

use super::linear::Linear;
use super::lstm::{HIDDEN, Lstm};
use super::weights::{Missing, Weights};
use super::{LAYERS, WIDTH, add_scaled, dot};

const STATE: usize = 2 * HIDDEN;
const ARC: usize = 192;
const LABEL: usize = 160;

pub(crate) struct Head {
    /// The share of each of the encoder's layers.
    mix: Vec<f32>,
    /// Added to a folded name.
    name: Vec<f32>,
    lower: Lstm,
    upper: Lstm,
    arc_dependent: Linear,
    arc_head: Linear,
    biaffine: Linear,
    label_dependent: Linear,
    label_head: Linear,
    label: Linear,
    tag: Linear,
    relations: Vec<String>,
    tags: Vec<String>,
}

/// What the head makes of a sentence. Position 0 is the root.
pub(crate) struct Reading<'a> {
    head: &'a Head,
    states: Vec<f32>,
    as_dependents: Vec<f32>,
    as_heads: Vec<f32>,
}

impl Head {
    pub(crate) fn new(mut weights: Weights) -> Result<Self, Missing> {
        let (relations, tags) = (weights.list("relations")?, weights.list("tags")?);
        Ok(Self {
            mix: weights.input("/Mul", 1, LAYERS)?,
            name: weights.numbers("name", WIDTH)?,
            lower: Lstm::new(&mut weights, "lower", WIDTH)?,
            upper: Lstm::new(&mut weights, "upper", STATE)?,
            arc_dependent: weights.linear("arc_dependent", STATE, ARC)?,
            arc_head: weights.linear("arc_head", STATE, ARC)?,
            biaffine: weights.linear("biaffine", ARC, ARC)?,
            label_dependent: weights.linear("label_dependent", STATE, LABEL)?,
            label_head: weights.linear("label_head", STATE, LABEL)?,
            label: weights.linear("label", LABEL, relations.len())?,
            tag: weights.linear("tag", STATE, tags.len())?,
            relations,
            tags,
        })
    }

    /// `layers` has the encoder's states for each position, and `is_name` tells which are folded names.
    pub(crate) fn read(&self, layers: &[Vec<f32>], is_name: impl Iterator<Item = bool>) -> Reading<'_> {
        let mut words = vec![0.0; layers[0].len()];
        layers.iter().zip(&self.mix).for_each(|(layer, share)| add_scaled(&mut words, 2.0 * share, layer));
        for (word, _) in words.chunks_mut(WIDTH).zip(is_name).filter(|(_, is_name)| *is_name) {
            add_scaled(word, 1.0, &self.name);
        }
        let lower = self.lower.apply(&words);
        let mut states = self.upper.apply(&lower);
        add_scaled(&mut states, 1.0, &lower);
        let (as_dependents, as_heads) = (self.label_dependent.apply(&states), self.label_head.apply(&states));
        Reading { head: self, states, as_dependents, as_heads }
    }
}

impl Reading<'_> {
    /// For each position, the log-probability of each position as its head.
    pub(crate) fn arcs(&self) -> Vec<f32> {
        let dependents = self.head.biaffine.apply(&rectified(self.head.arc_dependent.apply(&self.states)));
        let heads = rectified(self.head.arc_head.apply(&self.states));
        let rows = dependents.chunks(ARC).flat_map(|dependent| {
            let mut scores: Vec<f32> = heads.chunks(ARC).map(|head| dot(dependent, head)).collect();
            LogSoftmax::new_mut(&mut scores).dispatch();
            scores
        });
        rows.collect()
    }

    pub(crate) fn relation(&self, dependent: usize, head: usize) -> &str {
        let mut pair = self.as_dependents[dependent * LABEL..][..LABEL].to_vec();
        add_scaled(&mut pair, 1.0, &self.as_heads[head * LABEL..]);
        likeliest(&self.head.relations, &self.head.label.apply(&rectified(pair)))
    }

    pub(crate) fn tag(&self, word: usize) -> &str {
        likeliest(&self.head.tags, &self.head.tag.apply(&self.states[word * STATE..][..STATE]))
    }
}

fn rectified(mut values: Vec<f32>) -> Vec<f32> {
    values.iter_mut().for_each(|value| *value = value.max(0.0));
    values
}

fn likeliest<'a>(names: &'a [String], scores: &[f32]) -> &'a str {
    names.iter().zip(scores).max_by(|a, b| a.1.total_cmp(b.1)).map_or("", |(name, _)| name)
}
