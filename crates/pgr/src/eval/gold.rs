//! The gold fields of a labelled row.

use serde_json::Value;

use crate::rows::texts;
use crate::{Error, Row, Verdict};

#[derive(Clone, Debug)]
pub(super) enum Gold {
    /// Two-valued: supported or refuted.
    Label(Verdict),
    Verdict(Verdict),
    Answers(Vec<String>),
}

impl Gold {
    pub(super) fn of(row: &Row) -> Result<Self, Error> {
        let (gold, advice) = if let Some(answers) = row.field("answers") {
            (texts(answers).map(Self::Answers), "\"answers\" must be a list of strings")
        } else if let Some(label) = row.field("label") {
            let label = verdict(label).filter(|&label| label != Verdict::Unknown);
            (label.map(Self::Label), "\"label\" must be true or false")
        } else if let Some(gold) = row.field("verdict") {
            (verdict(gold).map(Self::Verdict), "\"verdict\" must be supported, refuted or unknown")
        } else {
            (None, "the row has no \"label\", \"verdict\" or \"answers\" to score against")
        };
        gold.ok_or_else(|| Error::BadInput(advice.to_owned()))
    }
}

fn verdict(value: &Value) -> Option<Verdict> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" | "supported" => Some(Verdict::Supported),
        "false" | "0" | "refuted" => Some(Verdict::Refuted),
        "unknown" => Some(Verdict::Unknown),
        _ => None,
    }
}

/// The group that a row is also scored in.
pub(super) fn kind(row: &Row) -> Option<String> {
    row.field("kind").map(|kind| kind.as_str().map_or_else(|| kind.to_string(), str::to_owned))
}
