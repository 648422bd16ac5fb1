//! Checks English claims against a knowledge graph and shows its proof.
//!
//! A [`Verifier`] compiles a claim into a [`Program`](program::Program) and runs it on the graph.
//! The run alone decides the verdict, and the [`Record`] shows how.
//!
//! ```
//! use std::sync::Arc;
//!
//! use pgr::{Options, Verdict, Verifier, graph::Index, program::parse};
//!
//! let graph = Index::from_triples([("Yuri Gagarin", "birthplace", "Klushino")]);
//! let verifier = Verifier::new(Arc::new(graph), Options::default())?;
//!
//! // `verifier.verify("Yuri Gagarin was born in Moscow.", &[])` writes such a program itself.
//! let program = parse("r = MATCH(('Yuri Gagarin', 'birthplace', 'Moscow'))\nVERIFY(r)")?;
//! let record = verifier.run(&program);
//! assert_eq!(record.verdict, Some(Verdict::Refuted));
//! assert_eq!(record.evidence, [["Yuri Gagarin", "birthplace", "Klushino"]]);
//! # Ok::<(), pgr::Error>(())
//! ```

mod answer;
mod batch;
mod chat_options;
mod document;
pub mod drawing;
mod entities;
mod error;
mod estimate;
pub mod eval;
pub mod limits;
mod options;
mod record;
mod replacement;
mod rows;
mod task;
mod verifier;

pub use answer::{Answer, Report, Stream, Summary};
pub use batch::map_in_order;
pub use chat_options::{ChatOptions, Prompts};
pub use document::Place;
pub use entities::{Entity, EntityPage, EntitySearch};
pub use error::{Error, ErrorKind};
pub use estimate::Estimate;
pub use options::{Method, Open, Options};
pub use pgr_execute::{Fact, Inference, Outcome, StepRecord, Verdict};
pub use pgr_graph as graph;
pub use pgr_llm::{ChatError, Settings as ChatSettings, Usage};
pub use pgr_planner::{EncoderSource, PlanError, Vocabulary, World};
pub use pgr_program as program;
pub use record::finding::{Finding, Replacement};
pub use record::{Input, MentionRecord, Record};
pub use rows::{Row, Rows};
use task::Task;
pub use verifier::Verifier;
