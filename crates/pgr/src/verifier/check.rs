//! A document, unit by unit.

use super::{Verifier, check_input, planners, tables, triples};
use crate::document::{self, Unit, UnitKind};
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
        let mut on_table = match self.first_method() {
            Method::Builtin => tables::Reader::new(self, self.options.world, question)?,
            _ => None,
        };
        // The planner for graphs reads along where it may do better.
        let reads_on = on_table.is_none() || planners::has_paths(self.graph());
        let mut on_graph = reads_on.then(|| triples::Reader::new(self, question));
        let mut read = move |units: &[Unit], index: usize| {
            // The reader sees headings too, since they say what the next units are about.
            let first = on_table.as_mut().map(|reader| reader.read(&units[index]));
            match (first, &mut on_graph) {
                (Some(first), Some(reader)) => Some(reader.read_again(units, index, first)),
                (None, Some(reader)) => Some(reader.read(units, index)),
                (first, None) => first,
            }
        };
        let consults = self.first_method() != self.options.method;
        let (question, mut start) = (question.map(str::to_owned), 0);
        let stretches = std::iter::from_fn(move || {
            units.get(start)?;
            let range = start..if consults { self.call_end(&units, start) } else { start + 1 };
            start = range.end;
            let mut records = range.clone().map(|index| read(&units, index)).collect::<Option<Vec<_>>>()?;
            if consults {
                records = self.consult_on(question.as_deref(), &units, range.clone(), records);
            }
            let claims =
                records.into_iter().zip(&units[range]).filter(|(_, unit)| unit.kind != UnitKind::Heading);
            Some(Vec::from_iter(claims.map(|(record, unit)| record.placed(&unit.place))))
        });
        Ok(stretches.flatten().zip(1u64..).map(|(record, id)| Record { id: id.into(), ..record }))
    }
}
