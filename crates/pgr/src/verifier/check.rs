//! A document, unit by unit.

use super::{Verifier, check_input, planners, tables, triples};
use crate::document::{self, Unit, UnitKind};
use crate::{Error, ErrorKind, Method, Record, replacement};

impl Verifier {
    /// Checks plain text or Markdown: [`check_answer`](Self::check_answer) without a question.
    pub fn check<'a>(&'a self, document: &str) -> Result<impl Iterator<Item = Record> + use<'a>, Error> {
        self.check_answer(None, document)
    }

    /// Verifies each sentence, list item and table row of an answer, as the iterator reaches it.
    ///
    /// Each is read in its context: the `question`, its heading, its lead-in and what came before. Each record has
    /// a [`place`](Record::place). Headings and code are not claims, and get no record.
    pub fn check_answer<'a>(
        &'a self,
        question: Option<&str>,
        document: &str,
    ) -> Result<impl Iterator<Item = Record> + use<'a>, Error> {
        let (units, source) = (document::parts(document, self.graph())?, document.to_owned());
        self.check_count(&units)?;
        let mut checker = Checker::new(self, question)?;
        Ok(std::iter::from_fn(move || checker.next(&source, &units, true)).flatten())
    }

    pub(crate) fn check_count(&self, units: &[Unit]) -> Result<(), Error> {
        document::check_count_within(units.len(), self.options.max_units)
    }
}

/// What has been read of one answer.
pub(crate) struct Checker<'a> {
    verifier: &'a Verifier,
    question: Option<String>,
    on_table: Option<tables::Reader<'a>>,
    on_graph: Option<triples::Reader<'a>>,
    units_read: usize,
    records_given: u64,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(verifier: &'a Verifier, question: Option<&str>) -> Result<Self, Error> {
        let question = question.filter(|question| !question.trim().is_empty());
        question.map_or(Ok(()), |question| check_input("question", question, &[]))?;
        let on_table = match verifier.first_method() {
            Method::Builtin => match tables::Reader::new(verifier, verifier.options.world, question) {
                // Each unit's record then says that the encoder is missing.
                Err(error) if error.kind() == ErrorKind::Model && verifier.graph.catalogue().is_none() => {
                    None
                }
                reader => reader?,
            },
            _ => None,
        };
        // The planner for graphs reads along where it may do better.
        let reads_on = on_table.is_none() || planners::has_paths(verifier.graph());
        let on_graph = reads_on.then(|| triples::Reader::new(verifier, question));
        let question = question.map(str::to_owned);
        Ok(Self { verifier, question, on_table, on_graph, units_read: 0, records_given: 0 })
    }

    /// The records of the next unit, or of the next that one call to a chat model covers.
    ///
    /// Unless `is_whole`, more units may follow, and a call waits for those that it has room for.
    pub(crate) fn next(&mut self, source: &str, units: &[Unit], is_whole: bool) -> Option<Vec<Record>> {
        let (verifier, start) = (self.verifier, self.units_read);
        units.get(start)?;
        let consults = verifier.first_method() != verifier.options.method;
        let range = start..if consults { verifier.call_end(units, start) } else { start + 1 };
        if consults && !is_whole && range.end == units.len() {
            return None;
        }
        self.units_read = range.end;
        let mut records = range.clone().map(|index| self.read(units, index)).collect::<Option<Vec<_>>>()?;
        if consults {
            records = verifier.consult_on(self.question.as_deref(), units, range.clone(), records);
        }
        let claims =
            records.into_iter().zip(&units[range]).filter(|(_, unit)| unit.kind != UnitKind::Heading);
        let placed = claims.map(|(mut record, unit)| {
            replacement::propose(&mut record, &unit.place, source, &*verifier.graph);
            self.records_given += 1;
            Record { id: self.records_given.into(), ..record.placed(&unit.place) }
        });
        Some(placed.collect())
    }

    fn read(&mut self, units: &[Unit], index: usize) -> Option<Record> {
        // The reader sees headings too, since they say what the next units are about.
        let first = self.on_table.as_mut().map(|reader| reader.read(&units[index]));
        match (first, &mut self.on_graph) {
            (Some(first), Some(reader)) => Some(reader.read_again(units, index, first)),
            (None, Some(reader)) => Some(reader.read(units, index)),
            (first, None) => first,
        }
    }
}
