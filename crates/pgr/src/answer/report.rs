//! What is said of a whole answer.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::Summary;
use crate::Record;

/// The result for one answer. It serialises to a line of `pgr check --input`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The row's id, or else its number.
    pub id: Value,
    /// Supported findings over all findings. There is none for a text that states no fact.
    pub score: Option<f64>,
    /// How many records have each verdict.
    pub summary: Summary,
    /// One for each sentence, list item and table row.
    pub records: Vec<Record>,
    /// The text with refuted values replaced by the data's. There is none if the answer could not be checked.
    pub corrected: Option<String>,
    /// Why the answer could not be checked, or the first failure among its records.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Report {
    pub(super) fn new(records: Vec<Record>, corrected: String) -> Self {
        let error = records.iter().find_map(|record| record.error.clone());
        let summary = Summary::from_iter(&records);
        Self { id: 1.into(), score: summary.score(), summary, records, corrected: Some(corrected), error }
    }

    /// The report on an answer that could not be checked.
    pub fn failure(id: Value, error: impl Display) -> Self {
        let (summary, error) = (Summary::default(), Some(error.to_string()));
        Self { id, score: None, summary, records: Vec::new(), corrected: None, error }
    }
}
