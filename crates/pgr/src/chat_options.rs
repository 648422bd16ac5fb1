//! Which chat model is used, and what is said to it.

use pgr_chat::Chat;
use pgr_llm::Settings;

use crate::{Error, limits};

/// The chat model that the methods other than `builtin` use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ChatOptions {
    /// The server, the model, the cache and the limits on calls.
    pub settings: Settings,
    /// What is said to it.
    pub prompts: Prompts,
    /// The most tokens in one prompt, by [estimate](pgr_llm::estimate_tokens).
    pub max_prompt_tokens: u64,
    /// Whether `llm` and `auto` send only the data's titles and types, and none of its values.
    pub titles_only: bool,
}

impl ChatOptions {
    /// The built-in prompts, for the model that `settings` names.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            prompts: Prompts::default(),
            max_prompt_tokens: limits::PROMPT_TOKENS,
            titles_only: false,
        }
    }

    pub(crate) fn open(self) -> Result<Chat, Error> {
        Ok(Chat::new(self.settings, self.prompts.0, self.max_prompt_tokens, !self.titles_only)?)
    }
}

/// What pgr says to a chat model. The default is the built-in set.
///
/// A prompt is one user message, unless lines `--- system`, `--- user` and `--- assistant` divide it.
#[derive(Clone, Debug, Default)]
pub struct Prompts(pgr_chat::Prompts);

impl Prompts {
    /// The file name and the text of each built-in prompt.
    pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
        pgr_chat::Prompts::built_in()
    }

    /// Puts `text` in the place of the prompt with that file name.
    pub fn replace(&mut self, name: &str, text: &str) -> Result<(), Error> {
        Ok(self.0.replace(name, text)?)
    }
}
