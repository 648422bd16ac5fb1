//! The reader: which words of an answer are facts, and what each is about. `training/` makes its weights.
//!
//! It reads one unit at a time, beside a table's [`Columns`] and the [`History`] of the units before. It
//! sees no more of the data than titles and samples, so it cannot know whether a fact is true.

mod history;
mod likeness;
mod pairs;
mod reading;
mod spans;
mod text;

use std::ops::Range;

pub use history::History;
pub use likeness::{Columns, spaced};
pub use reading::{Fact, Link, Name, Operation, Reading, RowOdds, Subject};
use rten_onnx::onnx::ModelProto;
pub use text::{Unit, UnitKind};

use self::history::Said;
use self::likeness::Likeness;
use self::spans::Span;
use self::text::Text;
use crate::network::reader::{FROZEN, LIKENESSES, Network, OPERATIONS, softmax};
use crate::{Encoder, ModelError};

static WEIGHTS: &[u8] = include_bytes!("../../data/reader.onnx");

/// What some words that look like a name turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    /// A row's name. One row has one number.
    Row(usize),
    /// A value that many rows share, and so a fact.
    Value,
    /// Neither.
    Nothing,
}

/// Reads answers about a table.
pub struct Reader {
    network: Network,
}

impl Reader {
    /// Loads the built-in weights.
    pub fn load() -> Result<Self, ModelError> {
        let file = ModelProto::parse_buf(WEIGHTS).map_err(|cause| ModelError::Head(cause.to_string()))?;
        let network = Network::new(file.into(), [pairs::SUBJECT_FEATURES, pairs::SCOPE_FEATURES]);
        Ok(Self { network: network.map_err(|cause| ModelError::Head(cause.to_string()))? })
    }

    /// Encodes a table's columns, each a title with some of its values.
    pub fn columns<'a>(
        &self,
        encoder: &Encoder,
        columns: impl IntoIterator<Item = (&'a str, &'a [String])>,
    ) -> Result<Columns, ModelError> {
        Columns::encode(&self.network, encoder, columns)
    }

    /// Reads the next unit, and adds it to the history.
    ///
    /// `identify` says what the bytes that look like a name are.
    pub fn read(
        &self,
        encoder: &Encoder,
        columns: &Columns,
        history: &mut History,
        unit: &Unit<'_>,
        mut identify: impl FnMut(Range<usize>) -> Identity,
    ) -> Result<Reading, ModelError> {
        let network = &self.network;
        let text = Text::new(encoder, unit);
        let lower = encoder.lower_states(&text.pieces, FROZEN)?;
        let top = network.tuned(network.marked(&lower, unit.kind as usize, &text.looks));
        let states = network.in_order(&top);
        let likeness = Likeness::new(columns, &text.pieces, &lower, &top);
        let tags = network.tags(&states);
        history.begin(unit, likeness.topic());

        let mut reading = Reading { doubtful: spans::doubtful(&text, &tags), ..Reading::default() };
        let mut vectors = Vec::new();
        for span in spans::likeliest(&text, &tags) {
            let vector = network.span(&states, &span.pieces);
            let identity = if span.is_name { identify(span.bytes.clone()) } else { Identity::Value };
            let said = if identity == Identity::Nothing {
                continue;
            } else if let Identity::Row(row) = identity {
                reading.names.push(Name { span: span.bytes.clone(), row, links: Vec::new() });
                Said::name(row, network.subject.target(&vector))
            } else {
                let views = network.views(&vector, &states, &span.pieces);
                let features = likeness.of_span(columns, &views, &top, history.topics());
                let fact = self.fact(history.next_id(), &span, &vector, columns, &features);
                let said = Said::fact(&fact, network.scope.target(&vector));
                reading.facts.push(fact);
                said
            };
            vectors.push((history.add(said, span.pieces), vector));
        }
        history.relate(network, &text.words, &vectors, &mut reading);
        Ok(reading)
    }

    /// What can be told of a fact without the other spans.
    fn fact(&self, id: usize, span: &Span, vector: &[f32], columns: &Columns, likeness: &[f32]) -> Fact {
        let own = self.network.own(vector);
        let stretched: Vec<f32> = likeness.iter().map(|value| 3.0 * value).collect();
        let paired = self.network.column.scores(vector, &columns.targets(), &stretched);
        let (mut scores, mut operations) = (Vec::new(), Vec::new());
        for (paired, likeness) in paired.chunks(1 + OPERATIONS).zip(likeness.chunks(LIKENESSES)) {
            scores
                .push(paired[0] + likeness.iter().zip(own.likeness_weights).map(|(a, b)| a * b).sum::<f32>());
            operations.push(softmax(std::array::from_fn(|at| paired[1 + at] + own.operations[at])));
        }
        scores.push(own.no_column);
        let mut columns = softmax(scores);
        Fact {
            id,
            span: span.bytes.clone(),
            certainty: span.certainty,
            no_column: columns.pop().unwrap_or(1.0),
            columns,
            operations,
            subjects: softmax(own.numbers),
            among_named: softmax([own.among_named, 0.0])[0],
            rows: Vec::new(),
            links: Vec::new(),
        }
    }
}
