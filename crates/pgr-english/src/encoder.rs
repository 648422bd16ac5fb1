//! The frozen sentence encoder.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use rten::{Model, ModelOptions, NodeId, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use rten_text::models::{Model as _, WordPiece};
use rten_text::normalizers::{self, Normalizer};
use rten_text::pre_tokenizers::{self, PreTokenizer};

use crate::hub::{TOKENIZER, WEIGHTS};
use crate::{EncoderSource, ModelError};

pub(crate) const WIDTH: usize = 384;
pub(crate) const LAYERS: [&str; 7] = [
    "/embeddings/LayerNorm/Add_1_output_0",
    "/encoder/layer.0/output/LayerNorm/Add_1_output_0",
    "/encoder/layer.1/output/LayerNorm/Add_1_output_0",
    "/encoder/layer.2/output/LayerNorm/Add_1_output_0",
    "/encoder/layer.3/output/LayerNorm/Add_1_output_0",
    "/encoder/layer.4/output/LayerNorm/Add_1_output_0",
    "last_hidden_state",
];
const MAX_PIECES: usize = 512;
/// As in training: the rest of a long word or URL says nothing about syntax.
const PIECES_PER_WORD: usize = 8;
const UNKNOWN: i32 = 100;
const START: i32 = 101;
const END: i32 = 102;

/// all-MiniLM-L6-v2. A text's numbers never depend on what is encoded beside it.
pub struct Encoder {
    model: Model,
    inputs: [NodeId; 3],
    layers: Vec<NodeId>,
    pieces: WordPiece,
}

/// Runs a model on one thread: callers work in parallel over texts, which scales better.
pub(crate) fn one_thread() -> RunOptions {
    thread_local! {
        static POOL: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
    }
    RunOptions::default().with_thread_pool(Some(POOL.with(Arc::clone)))
}

impl Encoder {
    /// Loads the encoder, downloading it first if need be.
    pub fn load(source: &EncoderSource) -> Result<Self, ModelError> {
        let weights = source.locate(&WEIGHTS)?;
        let pieces = load_pieces(&source.locate(&TOKENIZER)?)?;
        let unloadable = |cause: String| ModelError::Load { path: weights.clone(), cause };
        let model = ModelOptions::with_all_ops()
            .prepack_weights(true)
            .load_file(&weights)
            .map_err(|cause| unloadable(cause.to_string()))?;
        let node = |name: &str| model.node_id(name).map_err(|cause| unloadable(cause.to_string()));
        let inputs = [node("input_ids")?, node("attention_mask")?, node("token_type_ids")?];
        let layers = LAYERS.into_iter().map(node).collect::<Result<_, _>>()?;
        Ok(Self { model, inputs, layers, pieces })
    }

    /// A unit vector for each text. Of a text past 510 word pieces, only the start is read.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        let mut by_length: HashMap<usize, Vec<(usize, Vec<i32>)>> = HashMap::new();
        for (position, text) in texts.iter().enumerate() {
            let mut ids = vec![START];
            ids.extend(self.split(text).into_iter().take(MAX_PIECES - 2));
            ids.push(END);
            by_length.entry(ids.len()).or_default().push((position, ids));
        }
        let mut vectors = vec![Vec::new(); texts.len()];
        // Texts of one length go together, so that nothing is padded.
        for (length, group) in by_length {
            for batch in group.chunks((MAX_PIECES / length).max(1)) {
                let ids: Vec<i32> = batch.iter().flat_map(|(_, ids)| ids).copied().collect();
                let states =
                    self.run(NdTensor::from_data([batch.len(), length], ids))?.pop().unwrap_or_default();
                for ((position, _), text) in batch.iter().zip(states.chunks(length * WIDTH)) {
                    vectors[*position] = unit_mean(text);
                }
            }
        }
        Ok(vectors)
    }

    /// Every layer's state for the sentence's start and for each word, as `[word][layer][WIDTH]`.
    pub(crate) fn word_states(&self, words: &[&str]) -> Result<Vec<f32>, ModelError> {
        let mut ids = vec![START];
        let mut firsts = vec![0];
        for word in words {
            firsts.push(ids.len());
            let pieces = self.split(word);
            ids.extend(if pieces.is_empty() {
                &[UNKNOWN]
            } else {
                &pieces[..pieces.len().min(PIECES_PER_WORD)]
            });
        }
        ids.push(END);
        if ids.len() > MAX_PIECES {
            return Err(ModelError::TooLong { pieces: ids.len(), limit: MAX_PIECES });
        }
        let layers = self.run(NdTensor::from_data([1, ids.len()], ids))?;
        let mut states = Vec::with_capacity(firsts.len() * LAYERS.len() * WIDTH);
        for first in firsts {
            for layer in &layers {
                states.extend_from_slice(&layer[first * WIDTH..][..WIDTH]);
            }
        }
        Ok(states)
    }

    fn split(&self, text: &str) -> Vec<i32> {
        let folding =
            normalizers::Bert::new(normalizers::BertOptions { lowercase: true, strip_accents: true });
        let (folded, _) = folding.normalize(text).unwrap_or_default();
        let words = pre_tokenizers::Bert::new().pre_tokenize(&folded).unwrap_or_default();
        words
            .into_iter()
            .flat_map(|word| self.pieces.encode(word).unwrap_or_default())
            .map(|id| id as i32)
            .collect()
    }

    /// Always asks for every layer: the runtime keeps one plan, and would rebuild it at each change.
    fn run(&self, ids: NdTensor<i32, 2>) -> Result<Vec<Vec<f32>>, ModelError> {
        let tensors = [ids.clone(), NdTensor::full(ids.shape(), 1), NdTensor::zeros(ids.shape())];
        let inputs = self.inputs.into_iter().zip(tensors.map(Into::into)).collect();
        let outputs = self.model.run(inputs, &self.layers, Some(one_thread())).map_err(ModelError::run)?;
        outputs
            .into_iter()
            .map(|output| {
                NdTensor::<f32, 3>::try_from(output).map(|layer| layer.into_data()).map_err(ModelError::run)
            })
            .collect()
    }
}

fn load_pieces(path: &Path) -> Result<WordPiece, ModelError> {
    #[derive(serde::Deserialize)]
    struct File {
        model: Pieces,
    }
    #[derive(serde::Deserialize)]
    struct Pieces {
        vocab: HashMap<String, u32>,
    }
    let unloadable = |cause: String| ModelError::Load { path: path.into(), cause };
    let text = std::fs::read(path).map_err(|cause| unloadable(cause.to_string()))?;
    let file: File = serde_json::from_slice(&text).map_err(|cause| unloadable(cause.to_string()))?;
    Ok(WordPiece::from_vocab(file.model.vocab, Default::default()))
}

fn unit_mean(states: &[f32]) -> Vec<f32> {
    let mut sum = vec![0.0; WIDTH];
    for state in states.chunks(WIDTH) {
        sum.iter_mut().zip(state).for_each(|(total, value)| *total += value);
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
    sum.into_iter().map(|value| value / length).collect()
}
