//! The frozen sentence encoder.

use std::collections::HashMap;
use std::error::Error;
use std::fs::{self, File};
use std::path::Path;

use rten_onnx::onnx::ModelProto;
use rten_text::models::{Model as _, WordPiece};
use rten_text::normalizers::{self, Normalizer};
use rten_text::pre_tokenizers::{self, PreTokenizer};

use crate::hub::{HubFile, TOKENIZER, WEIGHTS};
use crate::network::{POSITIONS, Transformer, WIDTH, add_scaled};
use crate::{EncoderSource, ModelError};

/// As in training: the rest of a long word or URL says nothing about syntax.
const PIECES_PER_WORD: usize = 8;
/// Texts that go through the network together, which bounds its memory.
const TEXTS_AT_ONCE: usize = 32;
pub(crate) const UNKNOWN: u32 = 100;
pub(crate) const START: u32 = 101;
pub(crate) const END: u32 = 102;

/// all-MiniLM-L6-v2. A text's numbers never depend on what is encoded beside it.
pub struct Encoder {
    network: Transformer,
    pieces: WordPiece,
    words: pre_tokenizers::Bert,
}

impl Encoder {
    /// Loads the encoder, downloading it first if need be.
    pub fn load(source: &EncoderSource) -> Result<Self, ModelError> {
        let network = load(source, &WEIGHTS, |path| {
            Ok(Transformer::new(ModelProto::parse_file(File::open(path)?)?.into())?)
        })?;
        Ok(Self {
            network,
            pieces: load(source, &TOKENIZER, read_pieces)?,
            words: pre_tokenizers::Bert::new(),
        })
    }

    /// A unit vector for each text. Of a text past 510 word pieces, only the start is read.
    pub fn embed(&self, texts: &[&str]) -> Vec<Vec<f32>> {
        let mut vectors = Vec::with_capacity(texts.len());
        for texts in texts.chunks(TEXTS_AT_ONCE) {
            let framed = |text: &&str| {
                let pieces = self.split(text).into_iter().take(POSITIONS - 2);
                [START].into_iter().chain(pieces).chain([END]).collect()
            };
            let texts: Vec<Vec<u32>> = texts.iter().map(framed).collect();
            let last = self.network.states(&Vec::from_iter(texts.iter().map(Vec::as_slice))).pop();
            let mut states = last.iter().flat_map(|layer| layer.chunks(WIDTH));
            vectors.extend(texts.iter().map(|text| unit_mean(states.by_ref().take(text.len()))));
        }
        vectors
    }

    /// Each layer's states for the sentence's start and for the first piece of each word.
    pub(crate) fn word_states(&self, words: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        let (mut pieces, mut firsts) = (vec![START], vec![0]);
        for word in words {
            firsts.push(pieces.len());
            pieces.extend(self.word_pieces(word));
        }
        pieces.push(END);
        if pieces.len() > POSITIONS {
            return Err(ModelError::TooLong { pieces: pieces.len(), limit: POSITIONS });
        }
        let of_words = |layer: Vec<f32>| {
            firsts.iter().flat_map(|first| &layer[first * WIDTH..][..WIDTH]).copied().collect()
        };
        Ok(self.network.states(&[&pieces]).into_iter().map(of_words).collect())
    }

    /// The states of one framed text after `depth` layers.
    pub(crate) fn lower_states(&self, pieces: &[u32], depth: usize) -> Result<Vec<f32>, ModelError> {
        if pieces.len() > POSITIONS {
            return Err(ModelError::TooLong { pieces: pieces.len(), limit: POSITIONS });
        }
        Ok(self.network.lowest_states(&[pieces], depth).pop().unwrap_or_default())
    }

    /// At least one piece.
    pub(crate) fn word_pieces(&self, word: &str) -> Vec<u32> {
        let mut pieces = self.split(word);
        pieces.resize(pieces.len().clamp(1, PIECES_PER_WORD), UNKNOWN);
        pieces
    }

    fn split(&self, text: &str) -> Vec<u32> {
        let folding =
            normalizers::Bert::new(normalizers::BertOptions { lowercase: true, strip_accents: true });
        let (folded, _) = folding.normalize(text).unwrap_or_default();
        let words = self.words.pre_tokenize(&folded).unwrap_or_default();
        words.into_iter().flat_map(|word| self.pieces.encode(word).unwrap_or_default()).collect()
    }
}

fn load<T>(
    source: &EncoderSource,
    file: &HubFile,
    read: impl FnOnce(&Path) -> Result<T, Box<dyn Error>>,
) -> Result<T, ModelError> {
    let path = source.locate(file)?;
    read(&path).map_err(|cause| ModelError::Load { path, cause: cause.to_string() })
}

fn read_pieces(path: &Path) -> Result<WordPiece, Box<dyn Error>> {
    #[derive(serde::Deserialize)]
    struct Tokenizer {
        model: Pieces,
    }
    #[derive(serde::Deserialize)]
    struct Pieces {
        vocab: HashMap<String, u32>,
    }
    let tokenizer: Tokenizer = serde_json::from_slice(&fs::read(path)?)?;
    Ok(WordPiece::from_vocab(tokenizer.model.vocab, Default::default()))
}

fn unit_mean<'a>(states: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut sum = vec![0.0; WIDTH];
    states.for_each(|state| add_scaled(&mut sum, 1.0, state));
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
    sum.into_iter().map(|value| value / length).collect()
}
