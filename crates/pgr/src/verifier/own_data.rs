//! Verifiers over the data that comes with an answer, such as a tool's result.

use std::borrow::Cow;
use std::sync::Arc;

use pgr_execute::Relations;
use pgr_graph::{Graph, Index, index_texts};
use serde_json::Value;

use super::{Verifier, inferred, open_relations};
use crate::{Error, Open, Options, limits};

impl Verifier {
    /// A verifier that holds no data, for answers that each bring [their own](Self::with_data).
    pub fn without_data(mut options: Options) -> Result<Self, Error> {
        // These name what only the answers' data can have.
        let open = std::mem::replace(&mut options.open, Open::All);
        let vocabulary = std::mem::take(&mut options.vocabulary);
        let mut verifier = Self::new(Arc::new(Index::from_triples::<&str, &str, &str>([])), options)?;
        (verifier.options.open, verifier.options.vocabulary) = (open, vocabulary);
        Ok(verifier)
    }

    /// A verifier over `data` alone, which shares this one's models and options.
    ///
    /// `data` is a JSON value, a file's text as a string, or `{"name", "content"}` for a file's text under its name.
    /// It is indexed in memory. No file or URL is read, whatever it says.
    pub fn with_data(&self, data: &Value) -> Result<Self, Error> {
        let (name, content) = as_file(data);
        if content.len() > limits::DATA_BYTES {
            return Err(Error::limit("bytes in an answer's data", limits::DATA_BYTES));
        }
        self.with_graph(Arc::new(index_texts(&[(name, &content)], &self.options.data)?))
    }

    /// A verifier over another graph, which shares this one's models and options.
    ///
    /// Vocabulary and open relations that the graph lacks are passed over.
    pub fn with_graph(&self, stored: Arc<dyn Graph>) -> Result<Self, Error> {
        let (options, chat) = (self.options.clone(), self.chat.clone());
        let graph = inferred(Arc::clone(&stored), options.method)?;
        let relations = Relations::of(&*graph);
        let (open, _) = open_relations(&*graph, &relations, &options.open);
        let planner = self.planner.over(Arc::clone(&graph), &options.vocabulary)?;
        Ok(Self { stored, graph, planner, chat, schema: Default::default(), relations, open, options })
    }
}

fn as_file(data: &Value) -> (&str, Cow<'_, str>) {
    let has_two_fields = data.as_object().is_some_and(|fields| fields.len() == 2);
    match (data, &data["name"], &data["content"]) {
        (Value::String(text), ..) => ("data", text.into()),
        (_, Value::String(name), Value::String(content)) if has_two_fields => {
            let own = name.rsplit(['/', '\\']).next().filter(|own| (2..=NAME_BYTES).contains(&own.len()));
            (own.unwrap_or("data"), content.into())
        }
        _ => ("data.json", data.to_string().into()),
    }
}

/// No file's name is longer.
const NAME_BYTES: usize = 255;
