//! How a [`Verifier`](crate::Verifier) reads claims and graphs.

use pgr_graph::ReadOptions;
use pgr_planner::{EncoderSource, Vocabulary, World};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{ChatOptions, limits};

/// Start from the default and set what differs.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// What turns English into programs.
    pub method: Method,
    /// The chat model, which every method but `builtin` needs to read English.
    pub chat: Option<ChatOptions>,
    /// Whether what the graph lacks is unknown or false.
    pub world: World,
    /// The relations whose lists are partial. The closed world ignores it.
    pub open: Open,
    /// Where the encoder comes from.
    pub encoder: EncoderSource,
    /// The user's phrases and aliases.
    pub vocabulary: Vocabulary,
    /// The work that one run may do, about one unit for each edge read or binding tried.
    pub max_work: u64,
    /// The sentences, items, rows and headings that one document may have, up to [`limits::DOCUMENT_UNITS`].
    pub max_units: usize,
    /// How an answer's own [data](crate::Verifier::with_data) is read.
    pub data: ReadOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::default(),
            chat: None,
            world: World::Open,
            open: Open::Relations(Vec::new()),
            encoder: EncoderSource::default(),
            vocabulary: Vocabulary::default(),
            max_work: limits::WORK,
            max_units: limits::DOCUMENT_UNITS,
            data: ReadOptions::default(),
        }
    }
}

/// What turns English into programs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The built-in planner, which needs no key and no server.
    #[default]
    Builtin,
    /// A chat model sees an outline of the data and writes a program for each fact, which pgr reviews and runs.
    Llm,
    /// The built-in planner, and then `Llm` for what it did not understand. A record names one of the two.
    Auto,
    /// The paper's method: two-valued, with variables as lists and direction ignored.
    Paper,
    /// The chat model's own word, without the graph. It is a baseline to score others against.
    ClaimOnly,
}

/// The relations whose listed values are not taken as complete.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Open {
    /// These, by exact spelling or IRI, or else by name.
    Relations(Vec<String>),
    /// Every relation.
    All,
}
