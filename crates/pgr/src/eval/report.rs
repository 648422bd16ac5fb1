//! Judgements, added up.

use std::collections::BTreeMap;

use pgr_llm::Usage;
use serde::Serialize;

use super::gold::{Gold, kind};
use super::{Fault, Judgement, Share, shape};
use crate::Verdict;

/// The scores of an evaluation. An error counts as a miss.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The rows that were judged.
    pub rows: u64,
    /// The rows that gave an error.
    pub errors: u64,
    /// The scores of the claims, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claims: Option<Claims>,
    /// The scores of the questions, if there were any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub questions: Option<Questions>,
    /// The calls to the chat model over all rows, if the method has one (the paper's Table 4).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

/// How the claims came out.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Claims {
    /// Over all claims.
    #[serde(flatten)]
    pub all: ClaimScores,
    /// For each `kind`.
    pub kinds: BTreeMap<String, ClaimScores>,
    /// For each gold verdict, how often each verdict was given.
    pub confusion: BTreeMap<Verdict, BTreeMap<Verdict, u64>>,
    /// For each `kind`, the accuracy by the claim's number of triples (the paper's Figure 3).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub by_triples: BTreeMap<String, BTreeMap<u64, Share>>,
    /// For each `kind`, why a chat model's programs missed (the paper's Table 2).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub faults: BTreeMap<String, BTreeMap<Fault, u64>>,
}

/// The scores of a group of claims.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ClaimScores {
    /// The claims that got their gold verdict.
    pub accuracy: Share,
    /// Of the claims that are not supported, those that were called so.
    pub falsely_supported: Share,
    /// Of the claims with entities, those that the connectivity baseline gets right.
    pub baseline: Share,
}

/// How the questions came out.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Questions {
    /// Over all questions.
    #[serde(flatten)]
    pub all: QuestionScores,
    /// For each `kind`.
    pub kinds: BTreeMap<String, QuestionScores>,
}

/// The scores of a group of questions.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct QuestionScores {
    /// The questions whose first answer is a gold one, or that rightly have none.
    pub hits_at_1: Share,
    /// The questions whose answers are the gold ones and no others.
    pub exact: Share,
}

impl Report {
    /// Counts one row.
    pub fn add(&mut self, judgement: &Judgement) {
        self.rows += 1;
        self.errors += u64::from(judgement.record.error.is_some());
        if let Some(usage) = judgement.record.usage {
            *self.usage.get_or_insert_default() += usage;
        }
        match &judgement.gold {
            Some(Gold::Label(gold) | Gold::Verdict(gold)) => {
                self.claims.get_or_insert_default().add(judgement, *gold)
            }
            Some(Gold::Answers(gold)) => self.questions.get_or_insert_default().add(judgement, gold),
            None => {}
        }
    }
}

impl Claims {
    fn add(&mut self, judgement: &Judgement, gold: Verdict) {
        let given = judgement.record.verdict.unwrap_or(Verdict::Unknown);
        *self.confusion.entry(gold).or_default().entry(given).or_default() += 1;
        let group = kind(&judgement.row).unwrap_or_else(|| "no kind".to_owned());
        if let Some(triples) = shape::triples(&judgement.row) {
            self.by_triples
                .entry(group.clone())
                .or_default()
                .entry(triples)
                .or_default()
                .add(!judgement.is_miss());
        }
        if let Some(fault) = judgement.fault {
            *self.faults.entry(group).or_default().entry(fault).or_default() += 1;
        }
        let of_kind = kind(&judgement.row).map(|kind| self.kinds.entry(kind).or_default());
        for scores in of_kind.into_iter().chain([&mut self.all]) {
            scores.accuracy.add(!judgement.is_miss());
            if gold != Verdict::Supported {
                scores.falsely_supported.add(given == Verdict::Supported);
            }
            if let Some(baseline) = judgement.baseline {
                scores.baseline.add(baseline == gold);
            }
        }
    }
}

impl Questions {
    fn add(&mut self, judgement: &Judgement, gold: &[String]) {
        let is_exact = !judgement.is_miss();
        let is_hit = judgement.answers().first().map_or(is_exact, |first| gold.contains(first));
        let of_kind = kind(&judgement.row).map(|kind| self.kinds.entry(kind).or_default());
        for scores in of_kind.into_iter().chain([&mut self.all]) {
            scores.hits_at_1.add(is_hit);
            scores.exact.add(is_exact);
        }
    }
}
