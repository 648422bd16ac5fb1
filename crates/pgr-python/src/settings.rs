//! The keyword arguments of `pgr.Verifier`, as options.

use std::path::PathBuf;

use pgr::{ChatOptions, ChatSettings, EncoderSource, Error, Method, Open, Options, Vocabulary, World};
use pyo3::prelude::*;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings {
    method: String,
    closed_world: bool,
    open: Vec<String>,
    /// The file's text.
    vocabulary: String,
    encoder: Option<PathBuf>,
    max_work: Option<u64>,
    llm_url: Option<String>,
    llm_model: Option<String>,
    llm_key: Option<String>,
    llm_cache: Option<PathBuf>,
    llm_titles_only: bool,
}

impl Settings {
    pub(crate) fn options(self) -> Result<Options, Error> {
        let bad = |problem: &str| Error::BadInput(problem.to_owned());
        let mut options = Options::default();
        options.method = match &*self.method {
            "builtin" => Method::Builtin,
            "llm" => Method::Llm,
            "auto" => Method::Auto,
            "paper" => Method::Paper,
            _ => return Err(bad("method must be 'builtin', 'llm', 'auto' or 'paper'")),
        };
        if self.closed_world && !self.open.is_empty() {
            return Err(bad("give closed_world or open, not both"));
        }
        options.world = if self.closed_world { World::Closed } else { World::Open };
        options.open =
            if self.open.iter().any(|name| name == "all") { Open::All } else { Open::Relations(self.open) };
        options.vocabulary = Vocabulary::parse(&self.vocabulary)?;
        options.encoder = self.encoder.map_or_else(EncoderSource::hub, EncoderSource::folder);
        options.max_work = self.max_work.unwrap_or(options.max_work);
        if options.method != Method::Builtin {
            let (url, model) = self
                .llm_url
                .zip(self.llm_model)
                .ok_or_else(|| bad("this method needs llm_url and llm_model"))?;
            let mut settings = ChatSettings::new(url, model);
            (settings.key, settings.cache) = (self.llm_key, self.llm_cache);
            options.chat.insert(ChatOptions::new(settings)).titles_only = self.llm_titles_only;
        }
        Ok(options)
    }
}
