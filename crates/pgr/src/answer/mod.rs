//! A whole answer: its score and its corrected text, at once or as it is written.

mod correct;
mod report;
mod stream;
mod summary;

use serde::Deserialize;
use serde_json::Value;

pub use self::report::Report;
pub use self::stream::Stream;
pub use self::summary::Summary;
use crate::{Error, Record, Row, Verifier};

/// A text to check, as a row of `pgr check --input` gives it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The id of its report.
    pub id: Option<Value>,
    /// Plain text or Markdown.
    pub text: String,
    /// What it answers.
    pub question: Option<String>,
    /// Its own data, in a form that [`Verifier::with_data`] takes.
    pub data: Option<Value>,
}

impl Answer {
    /// A text with no question and no data of its own.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl TryFrom<&Row> for Answer {
    type Error = Error;

    fn try_from(row: &Row) -> Result<Self, Error> {
        // A bare text, such as a line or a CSV's only column, is read as both a claim and a question.
        let is_bare = row.field("text").is_none()
            && row.field("claim").is_some_and(|own| Some(own) == row.field("question"));
        let text = row.text(if is_bare { "claim" } else { "text" })?.to_owned();
        let question = row
            .field("question")
            .filter(|_| !is_bare)
            .map(|_| row.text("question").map(str::to_owned))
            .transpose()?;
        Ok(Self { id: Some(row.id()), text, question, data: row.field("data").cloned() })
    }
}

impl Verifier {
    /// Checks an answer, scores it and corrects it.
    pub fn report(&self, text: &str, question: Option<&str>) -> Result<Report, Error> {
        Ok(self.report_from(text, question, self.check_answer(question, text)?.collect()))
    }

    /// The report on a text whose `records` came from [`check_answer`](Self::check_answer) or a [`Stream`].
    ///
    /// If anything is replaced, the corrected text is checked too.
    pub fn report_from(&self, text: &str, question: Option<&str>, mut records: Vec<Record>) -> Report {
        let corrected = self.correct(text, question, &mut records);
        Report::new(records, corrected)
    }

    /// The report on an answer, against its own data if it has any.
    pub fn report_answer(&self, answer: &Answer) -> Result<Report, Error> {
        let own = answer.data.as_ref().map(|data| self.with_data(data)).transpose()?;
        if own.is_none() && self.graph().relations().is_empty() {
            return Err(Error::BadInput("the answer has no \"data\", and no graph was given".to_owned()));
        }
        let report = own.as_ref().unwrap_or(self).report(&answer.text, answer.question.as_deref())?;
        Ok(Report { id: answer.id.clone().unwrap_or(report.id), ..report })
    }

    /// The report on the answer in a row. A failure is its `error`, which gives the row's line.
    pub fn report_row(&self, row: &Row) -> Report {
        let report = Answer::try_from(row).and_then(|answer| self.report_answer(&answer));
        let report = report.unwrap_or_else(|error| Report::failure(row.id(), error));
        Report { error: report.error.map(|error| row.located(error)), ..report }
    }
}
