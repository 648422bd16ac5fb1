//! Scores a [`Verifier`] on labelled rows.
//!
//! [`judge`] each row, on any thread, then [add](Report::add) the judgements to a [`Report`].

mod baseline;
mod fault;
mod gold;
mod report;
mod shape;
mod share;

use std::collections::HashSet;

use pgr_planner::World;
use serde_json::Value;

pub use self::fault::Fault;
use self::gold::Gold;
pub use self::report::{ClaimScores, Claims, QuestionScores, Questions, Report};
pub use self::share::Share;
use crate::{Input, Method, Record, Row, Verdict, Verifier};

/// A row's record, beside what it should have been.
#[derive(Clone, Debug)]
pub struct Judgement {
    record: Record,
    row: Row,
    /// `None` where the row has no usable gold field.
    gold: Option<Gold>,
    /// What the connectivity baseline says, where the row has entities.
    baseline: Option<Verdict>,
    /// Why it is a miss, where it is a claim for which a chat model was to write the program.
    fault: Option<Fault>,
}

/// Verifies or answers a labelled row.
///
/// A gold `label` is scored in the closed world; a gold `verdict`, and `answers`, in the verifier's
/// own. With `ignore_entities`, the verifier gets the text alone.
pub fn judge(verifier: &Verifier, mut row: Row, ignore_entities: bool) -> Judgement {
    let entities = row.entities().unwrap_or_default();
    if ignore_entities {
        row.remove("entities");
    }
    let gold = Gold::of(&row);
    let mut record = match &gold {
        Ok(Gold::Label(_)) => verifier.verify_row_in(World::Closed, &row),
        Ok(Gold::Verdict(_)) => verifier.verify_row(&row),
        Ok(Gold::Answers(_)) => verifier.ask_row(&row),
        Err(error) => {
            let (input, name): (fn(_) -> _, _) = if row.field("question").is_some() {
                (Input::Question, "question")
            } else {
                (Input::Claim, "claim")
            };
            row.record(input, name, |text, _| Record::failure(input(Some(text.to_owned())), error))
        }
    };
    let mut baseline = None;
    if let (Input::Claim(Some(claim)), false) = (&record.input, entities.is_empty()) {
        match baseline::connectivity(verifier.graph(), claim, &entities) {
            Ok(verdict) => baseline = Some(verdict),
            Err(error) => record = record.failed(error),
        }
    }
    let mut judgement = Judgement { record, row, gold: gold.ok(), baseline, fault: None };
    let is_claim = matches!(judgement.gold, Some(Gold::Label(_) | Gold::Verdict(_)));
    if is_claim && judgement.is_miss() && matches!(judgement.record.method, Some(Method::Paper | Method::Llm))
    {
        match fault::classify(verifier.graph(), &judgement.row, &judgement.record, &entities) {
            Ok(fault) => judgement.fault = Some(fault),
            Err(error) => judgement.record = judgement.record.failed(error),
        }
    }
    judgement
}

impl Judgement {
    /// The verifier's record.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Whether the verdict is wrong, or the answers are not exactly the gold ones.
    pub fn is_miss(&self) -> bool {
        match &self.gold {
            Some(Gold::Label(gold) | Gold::Verdict(gold)) => self.record.verdict != Some(*gold),
            Some(Gold::Answers(gold)) => {
                self.record.error.is_some()
                    || gold.iter().collect::<HashSet<_>>() != self.answers().iter().collect()
            }
            None => true,
        }
    }

    /// The record as JSON, with the row's own fields under `gold`.
    pub fn to_json(&self) -> Value {
        let mut json = serde_json::json!(self.record);
        let is_gold = |name: &str| !["id", "claim", "question"].contains(&name);
        let gold = self.row.fields().filter(|(name, _)| is_gold(name));
        json["gold"] = gold.map(|(name, value)| (name.clone(), value.clone())).collect();
        if let Some(fault) = self.fault {
            json["fault"] = serde_json::json!(fault);
        }
        json
    }

    fn answers(&self) -> &[String] {
        self.record.answers.as_deref().unwrap_or_default()
    }
}
