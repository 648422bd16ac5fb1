//! Calls and tokens, in words.

use std::fmt::{self, Display, Formatter};

use indicatif::HumanCount;
use pgr::Usage;

pub(crate) struct Spent(pub(crate) Usage);

impl Display for Spent {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Usage { calls, cached_calls, prompt_tokens, completion_tokens, .. } = self.0;
        write!(f, "{} {}", HumanCount(calls), if calls == 1 { "call" } else { "calls" })?;
        if cached_calls > 0 {
            write!(f, " ({} from the cache)", HumanCount(cached_calls))?;
        }
        write!(f, ", {} tokens in and {} out", HumanCount(prompt_tokens), HumanCount(completion_tokens))
    }
}
