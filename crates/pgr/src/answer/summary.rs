//! The count of an answer's records by verdict.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Record, Verdict};

/// How the sentences, items and rows of a text came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// Those that the data bears out.
    pub supported: usize,
    /// Those with a wrong fact.
    pub refuted: usize,
    /// Those with a fact that could not be settled.
    pub unknown: usize,
    /// Those whose check failed.
    pub error: usize,
    /// Those that state no fact.
    pub no_fact: usize,
    #[serde(skip)]
    findings: usize,
    #[serde(skip)]
    supported_findings: usize,
}

impl Summary {
    /// Counts one more record.
    pub fn add(&mut self, record: &Record) {
        *match record.verdict {
            _ if !record.factual => &mut self.no_fact,
            Some(Verdict::Supported) => &mut self.supported,
            Some(Verdict::Refuted) => &mut self.refuted,
            Some(Verdict::Error) => &mut self.error,
            Some(Verdict::Unknown) | None => &mut self.unknown,
        } += 1;
        self.findings += record.findings.len();
        self.supported_findings +=
            record.findings.iter().filter(|own| own.verdict == Verdict::Supported).count();
    }

    /// Supported findings over all findings, if there are any.
    pub fn score(&self) -> Option<f64> {
        (self.findings > 0).then(|| self.supported_findings as f64 / self.findings as f64)
    }

    /// All the records that were counted.
    pub fn sentences(&self) -> usize {
        self.supported + self.refuted + self.unknown + self.error + self.no_fact
    }
}

impl<'a> FromIterator<&'a Record> for Summary {
    fn from_iter<I: IntoIterator<Item = &'a Record>>(records: I) -> Self {
        let mut summary = Self::default();
        records.into_iter().for_each(|record| summary.add(record));
        summary
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { supported, refuted, unknown, error, no_fact, .. } = self;
        let plural = if self.sentences() == 1 { "" } else { "s" };
        write!(
            f,
            "{} sentence{plural}: {supported} supported, {refuted} refuted, {unknown} unknown",
            self.sentences()
        )?;
        if *no_fact > 0 {
            write!(f, ", {no_fact} no fact")?;
        }
        if *error > 0 { write!(f, ", {error} failed") } else { Ok(()) }
    }
}
