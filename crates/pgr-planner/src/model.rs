//! The encoder and the parser, loaded on first need, and a cache of phrase vectors.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use pgr_english::{Encoder, EncoderSource, ModelError, Parser, Slot, Tree};

/// Vectors kept before the cache starts afresh, so that memory stays flat over a long batch.
const MOST_VECTORS: usize = 40_000;

pub(crate) type Vector = Arc<[f32]>;

pub(crate) struct Model {
    source: EncoderSource,
    loaded: OnceLock<(Encoder, Parser)>,
    loading: Mutex<()>,
    vectors: RwLock<HashMap<String, Vector>>,
}

impl Model {
    pub(crate) fn new(source: EncoderSource) -> Self {
        Self { source, loaded: OnceLock::new(), loading: Mutex::new(()), vectors: RwLock::default() }
    }

    pub(crate) fn load(&self) -> Result<&(Encoder, Parser), ModelError> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let _one_at_a_time = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let loaded = (Encoder::load(&self.source)?, Parser::load()?);
        Ok(self.loaded.get_or_init(|| loaded))
    }

    pub(crate) fn parse(&self, sentence: &[Slot], alternatives: usize) -> Result<Vec<Tree>, ModelError> {
        let (encoder, parser) = self.load()?;
        parser.parse(encoder, sentence, alternatives)
    }

    pub(crate) fn vectors(&self, texts: &[&str]) -> Result<Vec<Vector>, ModelError> {
        let cached: Vec<Option<Vector>> = {
            let cache = self.vectors.read().unwrap_or_else(PoisonError::into_inner);
            texts.iter().map(|text| cache.get(*text).cloned()).collect()
        };
        let missing: Vec<&str> =
            texts.iter().zip(&cached).filter(|(_, vector)| vector.is_none()).map(|(text, _)| *text).collect();
        if missing.is_empty() {
            return Ok(cached.into_iter().flatten().collect());
        }
        let fresh: Vec<Vector> = self.load()?.0.embed(&missing)?.into_iter().map(Vector::from).collect();
        let mut cache = self.vectors.write().unwrap_or_else(PoisonError::into_inner);
        if cache.len() > MOST_VECTORS {
            cache.clear();
        }
        cache.extend(missing.iter().map(|text| (*text).into()).zip(fresh.iter().cloned()));
        let mut fresh = fresh.into_iter();
        Ok(cached.into_iter().filter_map(|vector| vector.or_else(|| fresh.next())).collect())
    }
}

pub(crate) fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.chunks_exact(8).zip(b.chunks_exact(8)) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum()
}
