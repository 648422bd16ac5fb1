//! The dependency parser: a trained head on the encoder's layers. `training/` makes its weights.

use rten_onnx::onnx::ModelProto;

use crate::network::Head;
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
    head: Head,
}

impl Parser {
    /// Loads the built-in head.
    pub fn load() -> Result<Self, ModelError> {
        let file = ModelProto::parse_buf(HEAD).map_err(|cause| ModelError::Head(cause.to_string()))?;
        Ok(Self { head: Head::new(file.into()).map_err(|cause| ModelError::Head(cause.to_string()))? })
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
        let is_name = [false].into_iter().chain(sentence.iter().map(|slot| *slot == Slot::Name));
        let reading = self.head.read(&encoder.word_states(&words)?, is_name);
        let scores = ArcScores { size: words.len() + 1, scores: reading.arcs() };
        Ok(likely_trees(&scores, alternatives, |dependent, head| {
            (reading.relation(dependent, head).into(), reading.tag(dependent).into())
        }))
    }
}
