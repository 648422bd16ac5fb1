//! What a batch would cost, from the records of a dry run.

use pgr_chat::Cost;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::Record;

/// The calls and tokens that are still to be paid for. Replies in the cache are left out.
///
/// Each row's next prompt is measured. The replies, and the calls that depend on them, are typical ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate(Cost);

impl Estimate {
    /// Adds the row of a verifier that was set to a [dry run](pgr_llm::Settings::dry_run).
    pub fn add(&mut self, record: &Record) {
        self.0 += record.unpaid;
    }

    /// Calls to the model.
    pub fn calls(&self) -> u64 {
        self.0.calls.round() as u64
    }

    /// Tokens that it would read.
    pub fn prompt_tokens(&self) -> u64 {
        self.0.prompt_tokens.round() as u64
    }

    /// Tokens that it would write, without any thoughts.
    pub fn completion_tokens(&self) -> u64 {
        self.0.completion_tokens.round() as u64
    }
}

impl Serialize for Estimate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Estimate", 3)?;
        fields.serialize_field("calls", &self.calls())?;
        fields.serialize_field("prompt_tokens", &self.prompt_tokens())?;
        fields.serialize_field("completion_tokens", &self.completion_tokens())?;
        fields.end()
    }
}
