//! What finishing a dry run's dialogue would cost.

use crate::{Dialogue, Prompt};

/// The paper's Table 4: 2.2 calls a claim, one of which writes the program, and 135 tokens written.
const PAPER_CHOICES: f64 = 1.2;
const PAPER_REPLY_TOKENS: f64 = 135.0 / 2.2;
/// A dozen candidate triples, the claim and the step.
const CANDIDATE_TOKENS: u64 = 250;
/// The word itself, and its share of a program.
const LLM_REPLY_TOKENS_OF_A_WORD: f64 = 8.0;

/// Calls and tokens. The next prompt is measured; the replies, and the calls that depend on them, are typical ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// Calls to the model.
    pub calls: f64,
    /// Tokens that it would read.
    pub prompt_tokens: f64,
    /// Tokens that it would write.
    pub completion_tokens: f64,
}

impl Cost {
    /// What is left of a dialogue that stopped at its first call that is not in the cache.
    pub fn left_of(dialogue: &Dialogue<'_>) -> Self {
        let Some(next) = dialogue.withheld else { return Self::default() };
        Self::of(1.0, next.tokens, 2.0 + LLM_REPLY_TOKENS_OF_A_WORD * dialogue.words as f64)
    }

    /// The same under the paper's method, whose later calls choose relations.
    pub fn left_of_paper(dialogue: &Dialogue<'_>) -> Self {
        let Some(next) = dialogue.withheld else { return Self::default() };
        let size = |prompt| dialogue.chat.request(prompt, &[]).estimated_tokens();
        let mut cost = Self::of(1.0, next.tokens, PAPER_REPLY_TOKENS);
        if dialogue.draft.is_none() {
            if !next.is_for_program {
                cost += Self::of(1.0, size(Prompt::PaperClaim), PAPER_REPLY_TOKENS);
            }
            cost += Self::of(PAPER_CHOICES, size(Prompt::PaperMatch) + CANDIDATE_TOKENS, PAPER_REPLY_TOKENS);
        }
        cost
    }

    fn of(calls: f64, prompt: u64, reply: f64) -> Self {
        Self { calls, prompt_tokens: calls * prompt as f64, completion_tokens: calls * reply }
    }
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.prompt_tokens += other.prompt_tokens;
        self.completion_tokens += other.completion_tokens;
    }
}
