//! Flags to a [`Verifier`].

use std::path::{Path, PathBuf};

use pgr::{EncoderSource, Open, Options, Verifier, Vocabulary, World};

use crate::args::{Method, VerifierArgs};
use crate::failure::Failure;
use crate::{input, progress};

pub(crate) const VOCABULARY_BYTES: usize = 16 << 20;

/// What a command does, which decides the methods that it can use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Read,
    Run,
    Score,
}

impl VerifierArgs {
    pub(crate) fn verifier(&self, purpose: Purpose) -> Result<Verifier, Failure> {
        let options = self.options(purpose)?;
        if self.graph.paths.is_empty() {
            return Ok(Verifier::without_data(options)?);
        }
        let graph = self.graph.open()?.into_graph();
        Ok(Verifier::new(graph, options)?)
    }

    /// The files that a command reads: those of these flags, and its `input`.
    pub(crate) fn files<'a>(&'a self, input: Option<&'a Path>) -> Vec<&'a Path> {
        [self.graph.names.as_deref(), self.vocabulary.as_deref(), self.chat.llm_cache.as_deref(), input]
            .into_iter()
            .flatten()
            .chain(self.graph.paths.iter().map(PathBuf::as_path))
            .collect()
    }

    pub(crate) fn options(&self, purpose: Purpose) -> Result<Options, Failure> {
        let mut options = Options::default();
        options.method = match self.method {
            Method::Builtin => pgr::Method::Builtin,
            Method::Llm => pgr::Method::Llm,
            Method::Auto => pgr::Method::Auto,
            Method::Paper => pgr::Method::Paper,
            Method::ClaimOnly => pgr::Method::ClaimOnly,
        };
        options.world = if self.closed_world { World::Closed } else { World::Open };
        options.open = if self.open.iter().any(|name| name == "all") {
            Open::All
        } else {
            Open::Relations(self.open.clone())
        };
        options.max_work = self.max_work;
        options.data = self.graph.reading.options();
        // An empty variable means the same as an unset one.
        options.encoder = match self.encoder.as_ref().filter(|folder| !folder.is_empty()) {
            Some(folder) => EncoderSource::folder(PathBuf::from(folder)),
            None => EncoderSource::hub().on_progress(progress::download()),
        };
        if let Some(path) = &self.vocabulary {
            options.vocabulary = Vocabulary::parse(&input::text(path, VOCABULARY_BYTES)?)
                .map_err(|error| Failure::BadFile { name: input::name(path), problem: error.to_string() })?;
        }
        options.chat = self.chat.options(self.method, purpose)?;
        Ok(options)
    }
}
