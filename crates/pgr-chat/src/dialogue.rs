//! The calls that one text makes to a chat model.

use pgr_llm::{ChatError, Client, Request, Settings, Usage};
use pgr_program::is_unprintable;

use crate::{MethodError, Prompt, Prompts};

/// A chat model, and what may be said to it.
pub struct Chat {
    client: Client,
    prompts: Prompts,
    max_prompt_tokens: u64,
    /// Whether the data's values may be sent, or only its titles.
    pub sends_values: bool,
}

impl Chat {
    /// Nothing is sent until a dialogue asks.
    pub fn new(
        settings: Settings,
        prompts: Prompts,
        max_prompt_tokens: u64,
        sends_values: bool,
    ) -> Result<Self, ChatError> {
        Ok(Self { client: Client::new(settings)?, prompts, max_prompt_tokens, sends_values })
    }

    pub(crate) fn request(&self, prompt: Prompt, values: &[(&str, &str)]) -> Request {
        let mut request = Request::new(self.prompts.fill(prompt, values));
        request.former_messages = self.prompts.fill_former(prompt, values);
        request
    }

    /// False for a user's own prompt that asks for one bare program.
    pub fn teaches_language(&self, prompt: Prompt) -> bool {
        self.prompts.has_field(prompt, "language")
    }

    /// The tokens by which a prompt may still grow.
    pub(crate) fn room(&self, request: &Request) -> Result<u64, MethodError> {
        let room = self.max_prompt_tokens.checked_sub(request.estimated_tokens());
        room.ok_or(MethodError::PromptTooLong(self.max_prompt_tokens))
    }

    pub(crate) fn fits(&self, request: &Request) -> bool {
        request.estimated_tokens() <= self.max_prompt_tokens
    }
}

/// The calls made for one claim or question.
pub struct Dialogue<'a> {
    /// The model.
    pub chat: &'a Chat,
    /// What the calls have cost.
    pub usage: Usage,
    /// The last program that the model wrote, as it wrote it.
    pub draft: Option<String>,
    /// How many words `llm` asked it to translate.
    pub(crate) words: u64,
    pub(crate) withheld: Option<Withheld>,
}

/// The call at which a dry run stopped, unless another row has already counted it.
#[derive(Clone, Copy)]
pub(crate) struct Withheld {
    pub(crate) tokens: u64,
    pub(crate) is_for_program: bool,
}

impl<'a> Dialogue<'a> {
    /// A dialogue with no calls yet.
    pub fn new(chat: &'a Chat) -> Self {
        Self { chat, usage: Usage::default(), draft: None, words: 0, withheld: None }
    }

    pub(crate) fn ask(&mut self, request: &Request) -> Result<String, MethodError> {
        if !self.chat.fits(request) {
            return Err(MethodError::PromptTooLong(self.chat.max_prompt_tokens));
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

    pub(crate) fn ask_for_program(&mut self, request: &Request) -> Result<String, MethodError> {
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
