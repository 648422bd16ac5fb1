//! A document, unit by unit.

use super::{Verifier, check_input, planners, tables, triples};
use crate::document::{self, UnitKind};
use crate::{Error, Method, Record};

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
        let question = question.filter(|question| !question.trim().is_empty());
        question.map_or(Ok(()), |question| check_input("question", question, &[]))?;
        let units = document::parts(document, self.graph())?;
        let mut on_table = match self.options.method {
            Method::Builtin | Method::Auto => tables::Reader::new(self, self.options.world, question)?,
            _ => None,
        };
        // The planner for graphs, and through it a chat model, reads along where it may do better.
        let reads_on =
            on_table.is_none() || self.options.method == Method::Auto || planners::has_paths(self.graph());
        let mut on_graph = reads_on.then(|| triples::Reader::new(self, question));
        let records = (0..units.len()).filter_map(move |index| {
            // The reader sees headings too, since they say what the next units are about.
            let unit = &units[index];
            let first = on_table.as_mut().map(|reader| reader.read(unit));
            let record = match (first, &mut on_graph) {
                (Some(first), Some(reader)) => reader.read_again(&units, index, first),
                (None, Some(reader)) => reader.read(&units, index),
                (first, None) => first?,
            };
            (unit.kind != UnitKind::Heading).then(|| record.placed(&unit.place))
        });
        Ok(records.zip(1u64..).map(|(record, id)| Record { id: id.into(), ..record }))
    }
}
