//! What a batch would cost, from the records of a dry run.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Dialogue, Prompt};
use crate::{Method, Record};

/// The paper's Table 4: 2.2 calls a claim, one of which writes the program, and 135 tokens written.
const PAPER_CHOICES: f64 = 1.2;
const PAPER_REPLY_TOKENS: f64 = 135.0 / 2.2;
/// A dozen candidate triples, the claim and the step.
const CANDIDATE_TOKENS: u64 = 250;
/// The word itself, and its share of a program.
const LLM_REPLY_TOKENS_OF_A_WORD: f64 = 8.0;

/// The calls and tokens that are still to be paid for. Replies in the cache are left out.
///
/// Each row's next prompt is measured. The replies, and the calls that depend on them, are typical ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    calls: f64,
    prompt_tokens: f64,
    completion_tokens: f64,
}

impl Estimate {
    /// What is left for a row whose dialogue stopped at its first call that is not in the cache.
    pub(crate) fn of(dialogue: &Dialogue<'_>, method: Method) -> Self {
        let Some(next) = dialogue.withheld else { return Self::default() };
        let mut estimate = Self::default();
        let mut expect = |calls: f64, prompt: u64, reply: f64| {
            estimate.calls += calls;
            estimate.prompt_tokens += calls * prompt as f64;
            estimate.completion_tokens += calls * reply;
        };
        let size = |prompt| dialogue.chat.request(prompt, &[]).estimated_tokens();
        match method {
            Method::Paper => {
                expect(1.0, next.tokens, PAPER_REPLY_TOKENS);
                if dialogue.draft.is_none() {
                    expect(
                        f64::from(u8::from(!next.is_for_program)),
                        size(Prompt::PaperClaim),
                        PAPER_REPLY_TOKENS,
                    );
                    expect(PAPER_CHOICES, size(Prompt::PaperMatch) + CANDIDATE_TOKENS, PAPER_REPLY_TOKENS);
                }
            }
            _ => expect(1.0, next.tokens, 2.0 + LLM_REPLY_TOKENS_OF_A_WORD * dialogue.words as f64),
        }
        estimate
    }

    /// Adds the row of a verifier that was set to a [dry run](pgr_llm::Settings::dry_run).
    pub fn add(&mut self, record: &Record) {
        self.calls += record.unpaid.calls;
        self.prompt_tokens += record.unpaid.prompt_tokens;
        self.completion_tokens += record.unpaid.completion_tokens;
    }

    /// Calls to the model.
    pub fn calls(&self) -> u64 {
        self.calls.round() as u64
    }

    /// Tokens that it would read.
    pub fn prompt_tokens(&self) -> u64 {
        self.prompt_tokens.round() as u64
    }

    /// Tokens that it would write, without any thoughts.
    pub fn completion_tokens(&self) -> u64 {
        self.completion_tokens.round() as u64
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
