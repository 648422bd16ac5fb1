//! The dependency parser: a trained head on the encoder's layers. `training/` makes its weights.

use rten::{Model, ModelOptions};
use rten_tensor::NdTensor;

use crate::encoder::{LAYERS, WIDTH, one_thread};
use crate::tree::{ArcScores, likely_trees};
use crate::{Encoder, ModelError, Tree};

const HEAD: &[u8] = include_bytes!("../data/parser.onnx");
const STAND_INS: &str = include_str!("../data/stand-ins.txt");

/// One position of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot<'a> {
    /// A word, as written.
    Word(&'a str),
    /// A whole name, folded into one word so that the words inside it cannot mislead.
    Name,
}

/// Parses sentences into Universal Dependencies trees.
pub struct Parser {
    head: Model,
    relations: Vec<String>,
    tags: Vec<String>,
}

impl Parser {
    /// Loads the built-in head.
    pub fn load() -> Result<Self, ModelError> {
        let head = ModelOptions::with_all_ops()
            .prepack_weights(true)
            .load_static_slice(HEAD)
            .map_err(ModelError::run)?;
        let list = |key| head.metadata().get(key).unwrap_or_default().split(' ').map(String::from).collect();
        Ok(Self { relations: list("relations"), tags: list("tags"), head })
    }

    /// The best tree, then up to `alternatives` likely trees that differ from it in one arc.
    pub fn parse(
        &self,
        encoder: &Encoder,
        sentence: &[Slot],
        alternatives: usize,
    ) -> Result<Vec<Tree>, ModelError> {
        let mut stand_ins = STAND_INS.lines().cycle();
        let words: Vec<&str> = sentence
            .iter()
            .map(|slot| match slot {
                Slot::Word(word) => word,
                Slot::Name => stand_ins.next().unwrap_or_default(),
            })
            .collect();
        let size = words.len() + 1;
        let layers = NdTensor::from_data([1, size, LAYERS.len(), WIDTH], encoder.word_states(&words)?);
        let names =
            NdTensor::from_fn([1, size], |[_, at]| f32::from(at > 0 && sentence[at - 1] == Slot::Name));

        let node = |name| self.head.node_id(name).map_err(ModelError::run);
        let inputs = vec![(node("layers")?, layers.into()), (node("names")?, names.into())];
        let outputs = [node("arcs")?, node("labels")?, node("tags")?];
        let [arcs, labels, tags] =
            self.head.run_n(inputs, outputs, Some(one_thread())).map_err(ModelError::run)?;
        let arcs = NdTensor::<f32, 3>::try_from(arcs).map_err(ModelError::run)?.into_data();
        let labels = NdTensor::<i32, 3>::try_from(labels).map_err(ModelError::run)?;
        let tags = NdTensor::<i32, 2>::try_from(tags).map_err(ModelError::run)?;

        let name = |names: &[String], index: i32| names.get(index as usize).cloned().unwrap_or_default();
        Ok(likely_trees(&ArcScores { size, scores: arcs }, alternatives, |dependent, head| {
            (name(&self.relations, labels[[0, dependent, head]]), name(&self.tags, tags[[0, dependent]]))
        }))
    }
}
