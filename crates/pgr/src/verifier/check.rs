//! A document, unit by unit.

use super::triples::Reader;
use super::{Verifier, check_input};
use crate::document::{self, UnitKind};
use crate::{Error, Record};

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
        let mut reader = Reader::new(self, question);
        let records = (0..units.len()).filter_map(move |index| {
            // The reader sees headings too, since they say what the next units are about.
            let (record, unit) = (reader.read(&units, index), &units[index]);
            (unit.kind != UnitKind::Heading).then(|| record.placed(&unit.place))
        });
        Ok(records.zip(1u64..).map(|(record, id)| Record { id: id.into(), ..record }))
    }
}
