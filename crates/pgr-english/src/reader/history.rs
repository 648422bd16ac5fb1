//! What a document has said so far, and how a new unit's facts and names relate to it.

use std::ops::Range;

use super::likeness::Topic;
use super::reading::{Fact, Link, Operation, Reading, RowOdds, Subject};
use super::text::{Unit, UnitKind, Word};
use crate::network::reader::{Network, softmax};

/// Names and facts of earlier units that a new one may point to.
const REMEMBERED: usize = 128;

/// The units of one document that have been read.
#[derive(Default)]
pub struct History {
    pub(super) units: Vec<PastUnit>,
    pub(super) said: Vec<Said>,
    spans_read: usize,
}

pub(super) struct PastUnit {
    pub(super) kind: UnitKind,
    pub(super) context: Option<usize>,
    topic: Topic,
}

/// A name or a fact, in its likeliest reading.
pub(super) struct Said {
    pub(super) id: usize,
    pub(super) unit: usize,
    pub(super) pieces: Range<usize>,
    /// A name has none.
    pub(super) operation: Option<Operation>,
    pub(super) column: Option<usize>,
    pub(super) subject: Subject,
    pub(super) rows: Vec<usize>,
    /// Whether it has limited something in an earlier unit.
    pub(super) is_used: bool,
    /// Its vector, ready to be paired.
    target: Vec<f32>,
}

impl Said {
    pub(super) fn name(row: usize, target: Vec<f32>) -> Self {
        let (operation, column, subject) = (None, None, Subject::One);
        Self {
            id: 0,
            unit: 0,
            pieces: 0..0,
            operation,
            column,
            subject,
            rows: vec![row],
            is_used: false,
            target,
        }
    }

    pub(super) fn fact(fact: &Fact, target: Vec<f32>) -> Self {
        let (operation, column, subject) = (Some(fact.operation()), fact.column(), fact.likeliest_subject());
        Self { operation, column, subject, rows: Vec::new(), ..Self::name(0, target) }
    }

    fn is_condition(&self) -> bool {
        self.column.is_some() && self.operation.is_some_and(Operation::is_test)
    }
}

impl History {
    /// Counts a unit that could not be read, and forgets what it may have set aside.
    pub fn skip(&mut self, unit: &Unit<'_>) {
        self.said.clear();
        self.begin(unit, Topic::new());
    }

    /// The first fact that a later unit may still point to.
    pub fn oldest_fact(&self) -> usize {
        self.said.first().map_or(self.spans_read, |said| said.id)
    }

    pub(super) fn begin(&mut self, unit: &Unit<'_>, topic: Topic) {
        self.said.drain(..self.said.len().saturating_sub(REMEMBERED));
        self.units.push(PastUnit { kind: unit.kind, context: unit.context, topic });
    }

    /// The topics of the current unit, of its context and of the unit before.
    pub(super) fn topics(&self) -> [Option<&Topic>; 3] {
        let current = self.units.len() - 1;
        let units = [Some(current), self.units[current].context, current.checked_sub(1)];
        units.map(|unit| Some(&self.units.get(unit?)?.topic).filter(|topic| !topic.is_empty()))
    }

    pub(super) fn next_id(&self) -> usize {
        self.spans_read
    }

    /// Adds a span to the current unit, and gives its place in `said`.
    pub(super) fn add(&mut self, said: Said, pieces: Range<usize>) -> usize {
        self.said.push(Said { id: self.spans_read, unit: self.units.len() - 1, pieces, ..said });
        self.spans_read += 1;
        self.said.len() - 1
    }

    /// Gives the current unit's facts their rows, and its facts and names their conditions.
    pub(super) fn relate(
        &mut self,
        network: &Network,
        words: &[Word],
        spans: &[(usize, Vec<f32>)],
        reading: &mut Reading,
    ) {
        let (facts, names): (Vec<_>, Vec<_>) =
            spans.iter().partition(|(at, _)| self.said[*at].operation.is_some());
        for ((at, vector), fact) in facts.iter().zip(&mut reading.facts) {
            fact.rows = self.rows(network, words, &self.said[*at], vector);
            self.said[*at].rows = likeliest_rows(fact);
        }
        let mut used = Vec::new();
        let links = reading.facts.iter_mut().map(|fact| &mut fact.links);
        let links = links.chain(reading.names.iter_mut().map(|name| &mut name.links));
        for ((at, vector), links) in facts.iter().chain(&names).zip(links) {
            *links = self.links(network, words, &self.said[*at], vector);
            used.extend(
                links.iter().filter(|link| link.within + link.having > 0.5).map(|link| link.condition),
            );
        }
        if self.units.last().is_some_and(|unit| unit.kind != UnitKind::Question) {
            self.said.iter_mut().for_each(|said| said.is_used |= used.contains(&said.id));
        }
    }

    fn rows(&self, network: &Network, words: &[Word], fact: &Said, vector: &[f32]) -> Vec<RowOdds> {
        let names: Vec<&Said> = self.said.iter().filter(|said| said.operation.is_none()).collect();
        let mut rows = Vec::new();
        for name in &names {
            rows.extend(Some(name.rows[0]).filter(|row| !rows.contains(row)));
        }
        if rows.is_empty() {
            return Vec::new();
        }
        let targets: Vec<&[f32]> = names.iter().map(|name| &*name.target).collect();
        let scores =
            network.subject.scores(vector, &targets, &self.subject_features(words, fact, &names, &rows));
        // A row's score gathers those of its names.
        let gathered = |output: usize| -> Vec<f32> {
            let of_row = |row: &usize| {
                let own = names.iter().zip(scores.chunks(3)).filter(|(name, _)| name.rows[0] == *row);
                own.map(|(_, scores)| f64::from(scores[output]).exp()).sum::<f64>().ln() as f32
            };
            rows.iter().map(of_row).collect()
        };
        let (subjects, others, among) = (softmax(gathered(0)), softmax(gathered(1)), gathered(2));
        let odds = |(at, &row): (usize, &usize)| RowOdds {
            row,
            subject: subjects[at],
            other: others[at],
            among: softmax([among[at], 0.0])[0],
        };
        rows.iter().enumerate().map(odds).collect()
    }

    fn links(&self, network: &Network, words: &[Word], source: &Said, vector: &[f32]) -> Vec<Link> {
        let conditions: Vec<&Said> = self.said.iter().filter(|said| said.is_condition()).collect();
        let others: Vec<&Said> = conditions.iter().copied().filter(|said| said.id != source.id).collect();
        let features =
            others.iter().flat_map(|condition| self.scope_features(words, source, condition, &conditions));
        let targets: Vec<&[f32]> = others.iter().map(|condition| &*condition.target).collect();
        let scores = network.scope.scores(vector, &targets, &features.collect::<Vec<_>>());
        let link = |(condition, &scores): (&&Said, &[f32; 3])| {
            let [_, within, having] = softmax(scores);
            Link { condition: condition.id, within, having }
        };
        others.iter().zip(scores.as_chunks().0).map(link).collect()
    }
}

fn likeliest_rows(fact: &Fact) -> Vec<usize> {
    let rows = fact.rows.iter();
    match fact.likeliest_subject() {
        Subject::One => {
            Vec::from_iter(rows.max_by(|a, b| a.subject.total_cmp(&b.subject)).map(|odds| odds.row))
        }
        Subject::Several => rows.filter(|odds| odds.among > 0.5).map(|odds| odds.row).collect(),
        Subject::Set => Vec::new(),
    }
}
