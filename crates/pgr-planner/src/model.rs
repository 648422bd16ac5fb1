//! The encoder and the parser, loaded on first need, and what they said lately.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pgr_english::reader::Reader;
use pgr_english::{Encoder, EncoderSource, ModelError, Parser, Slot, Tree};
use quick_cache::sync::Cache;

/// How many are kept, so that memory stays flat. What is asked for often, such as a relation's name, stays.
const MOST_VECTORS: usize = 8_192;
const MOST_PARSES: usize = 1_024;
/// With names folded, short sentences recur. Longer ones do not.
const LONGEST_KEPT: usize = 16;
/// Trees besides the best.
const ALTERNATIVES: usize = 5;

pub(crate) type Vector = Arc<[f32]>;

pub(crate) struct Model {
    source: EncoderSource,
    loaded: OnceLock<Arc<(Encoder, Parser)>>,
    reader: OnceLock<Arc<Reader>>,
    loading: Mutex<()>,
    vectors: Cache<String, Vector>,
    parses: Cache<Vec<Option<String>>, Vec<Tree>>,
}

impl Model {
    pub(crate) fn new(source: EncoderSource) -> Self {
        let (vectors, parses) = (Cache::new(MOST_VECTORS), Cache::new(MOST_PARSES));
        Self {
            source,
            loaded: OnceLock::new(),
            reader: OnceLock::new(),
            loading: Mutex::new(()),
            vectors,
            parses,
        }
    }

    pub(crate) fn load(&self) -> Result<&Arc<(Encoder, Parser)>, ModelError> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let _one_at_a_time = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let loaded = Arc::new((Encoder::load(&self.source)?, Parser::load()?));
        Ok(self.loaded.get_or_init(|| loaded))
    }

    pub(crate) fn reader(&self) -> Result<Arc<Reader>, ModelError> {
        let _one_at_a_time = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reader) = self.reader.get() {
            return Ok(Arc::clone(reader));
        }
        let reader = Arc::new(Reader::load()?);
        Ok(Arc::clone(self.reader.get_or_init(|| reader)))
    }

    /// The best tree, then other likely ones.
    pub(crate) fn parse(&self, sentence: &[Slot]) -> Result<Vec<Tree>, ModelError> {
        let (encoder, parser) = &**self.load()?;
        let parse = || parser.parse(encoder, sentence, ALTERNATIVES);
        if sentence.len() > LONGEST_KEPT {
            return parse();
        }
        let words = sentence.iter().map(|slot| match slot {
            Slot::Word(word) => Some((*word).to_owned()),
            Slot::Name => None,
        });
        self.parses.get_or_insert_with(&words.collect::<Vec<_>>(), parse)
    }

    pub(crate) fn vectors(&self, texts: &[&str]) -> Result<Vec<Vector>, ModelError> {
        let mut vectors: Vec<Option<Vector>> = texts.iter().map(|text| self.vectors.get(*text)).collect();
        let mut missing: Vec<&str> = texts
            .iter()
            .zip(&vectors)
            .filter(|(_, vector)| vector.is_none())
            .map(|(text, _)| *text)
            .collect();
        if !missing.is_empty() {
            missing.sort_unstable();
            missing.dedup();
            let fresh: Vec<Vector> = self.load()?.0.embed(&missing).into_iter().map(Vector::from).collect();
            for (text, vector) in texts.iter().zip(&mut vectors) {
                if let Ok(at) = missing.binary_search(text) {
                    *vector = Some(Arc::clone(&fresh[at]));
                }
            }
            missing
                .into_iter()
                .zip(fresh)
                .for_each(|(text, vector)| self.vectors.insert(text.into(), vector));
        }
        Ok(vectors.into_iter().flatten().collect())
    }
}
