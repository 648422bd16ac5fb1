//! Talking to a chat model: its settings, the prompts, and the reading of replies.

mod estimate;
mod prompts;
pub(crate) mod reply;

use pgr_llm::{ChatError, Client, Request, Settings, Usage};
use pgr_program::is_unprintable;

pub use self::estimate::Estimate;
pub(crate) use self::prompts::Prompt;
pub use self::prompts::Prompts;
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
}

pub(crate) struct Chat {
    client: Client,
    prompts: Prompts,
    max_prompt_tokens: u64,
    pub(crate) sends_values: bool,
}

impl Chat {
    pub(crate) fn new(options: ChatOptions) -> Result<Self, Error> {
        let ChatOptions { settings, prompts, max_prompt_tokens, titles_only } = options;
        Ok(Self { client: Client::new(settings)?, prompts, max_prompt_tokens, sends_values: !titles_only })
    }

    pub(crate) fn request(&self, prompt: Prompt, values: &[(&str, &str)]) -> Request {
        Request::new(self.prompts.fill(prompt, values))
    }

    /// False for a user's own prompt that asks for one bare program.
    pub(crate) fn teaches_language(&self, prompt: Prompt) -> bool {
        self.prompts.has_field(prompt, "language")
    }

    /// The tokens by which a prompt may still grow.
    pub(crate) fn room(&self, request: &Request) -> Result<u64, Error> {
        let room = self.max_prompt_tokens.checked_sub(request.estimated_tokens());
        room.ok_or(Error::PromptTooLong(self.max_prompt_tokens))
    }

    pub(crate) fn fits(&self, request: &Request) -> bool {
        request.estimated_tokens() <= self.max_prompt_tokens
    }
}

/// The calls made for one claim or question.
pub(crate) struct Dialogue<'a> {
    pub(crate) chat: &'a Chat,
    pub(crate) usage: Usage,
    /// The last program that the model wrote, as it wrote it.
    pub(crate) draft: Option<String>,
    /// How many words `llm` asked it to translate.
    pub(crate) words: u64,
    withheld: Option<Withheld>,
}

/// The call at which a dry run stopped, unless another row has already counted it.
#[derive(Clone, Copy)]
struct Withheld {
    tokens: u64,
    is_for_program: bool,
}

impl<'a> Dialogue<'a> {
    pub(crate) fn new(chat: &'a Chat) -> Self {
        Self { chat, usage: Usage::default(), draft: None, words: 0, withheld: None }
    }

    pub(crate) fn ask(&mut self, request: &Request) -> Result<String, Error> {
        if !self.chat.fits(request) {
            return Err(Error::PromptTooLong(self.chat.max_prompt_tokens));
        }
        let mut usage = Usage::default();
        let reply = self.chat.client.complete(request, &mut usage);
        if reply == Err(ChatError::DryRun) {
            self.withheld =
                (usage.calls > 0).then_some(Withheld { tokens: usage.prompt_tokens, is_for_program: false });
        } else {
            self.usage += usage;
        }
        Ok(reply?)
    }

    pub(crate) fn ask_for_program(&mut self, request: &Request) -> Result<String, Error> {
        let reply = self
            .ask(request)
            .inspect_err(|_| self.withheld.iter_mut().for_each(|call| call.is_for_program = true))?;
        self.draft = Some(reply.clone());
        Ok(reply)
    }
}

/// A user's text on one line, so that it cannot pose as another line of a prompt.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_unprintable(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// A text as a program writes it.
pub(crate) fn quoted(text: &str) -> String {
    pgr_program::Term::Constant(vec![text.to_owned()]).to_string()
}
