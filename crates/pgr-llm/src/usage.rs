//! Calls and tokens.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::Serialize;

/// What some calls took. A reply from the cache counts as it did when it was paid for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Usage {
    /// Calls that the model answered.
    pub calls: u64,
    /// Those of the calls that came from the cache, and cost nothing this time.
    pub cached_calls: u64,
    /// Tokens read by the model.
    pub prompt_tokens: u64,
    /// Tokens written by the model.
    pub completion_tokens: u64,
    /// Time spent waiting for the server. Calls that overlap share it, so it adds up over a batch.
    #[serde(skip)]
    pub seconds: f64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.calls += other.calls;
        self.cached_calls += other.cached_calls;
        self.prompt_tokens += other.prompt_tokens;
        self.completion_tokens += other.completion_tokens;
        self.seconds += other.seconds;
    }
}

/// About how many tokens `text` is, without knowing the model's tokenizer. It errs on the high side.
pub fn estimate_tokens(text: &str) -> u64 {
    #[derive(PartialEq)]
    enum Class {
        Letter,
        Space,
        Mark,
        /// Digits and other scripts, for which some tokenizers spend a token on each character.
        Single,
    }
    let class = |byte: &u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' => Class::Letter,
        b' ' => Class::Space,
        b'0'..=b'9' | b'\n' | 0x80.. => Class::Single,
        _ => Class::Mark,
    };
    let tokens = |run: &[u8]| match class(&run[0]) {
        Class::Letter => run.len().div_ceil(5),
        Class::Space => run.len() / 4,
        Class::Mark => run.len().div_ceil(2),
        Class::Single => run.len(),
    };
    text.as_bytes().chunk_by(|a, b| class(a) == class(b)).map(tokens).sum::<usize>() as u64
}
