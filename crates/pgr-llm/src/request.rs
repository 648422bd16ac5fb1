//! What is asked of a model.

use serde::Serialize;

use crate::estimate_tokens;

/// Who says a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// Standing instructions.
    System,
    /// The one who asks.
    User,
    /// The model.
    Assistant,
}

/// One turn of a chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Message {
    /// Who says it.
    pub role: Role,
    /// What is said.
    pub content: String,
}

impl Message {
    /// A turn of the one who asks.
    pub fn user(content: impl Into<String>) -> Self {
        Self { role: Role::User, content: content.into() }
    }

    /// A turn of the model.
    pub fn assistant(content: impl Into<String>) -> Self {
        Self { role: Role::Assistant, content: content.into() }
    }
}

/// A chat to be continued. Each parameter is left out for a server that refuses it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The turns so far.
    pub messages: Vec<Message>,
    /// Always sent, because some servers default to 1.
    pub temperature: f64,
    /// Nucleus sampling, or `None` for the server's default.
    pub top_p: Option<f64>,
    /// The longest reply. A model that thinks first is given room for that on top.
    pub max_tokens: u64,
    /// Up to four texts that end the reply and are not part of it.
    pub stop: Vec<String>,
    /// A GBNF grammar for the reply. A server may ignore it in silence.
    pub grammar: Option<String>,
    /// The same turns as an earlier release worded them. They are never sent, but a cached reply to them is used.
    pub former_messages: Option<Vec<Message>>,
}

impl Request {
    /// A request for the likeliest reply, of at most 512 tokens.
    pub fn new(messages: Vec<Message>) -> Self {
        Self {
            messages,
            temperature: 0.0,
            top_p: None,
            max_tokens: 512,
            stop: Vec::new(),
            grammar: None,
            former_messages: None,
        }
    }

    /// An [estimate](estimate_tokens) of the prompt's size.
    pub fn estimated_tokens(&self) -> u64 {
        const TURN_MARKERS: u64 = 5;
        // A chat template may add a system message of its own.
        const TEMPLATE: u64 = 32;
        let turns = self.messages.iter().map(|message| TURN_MARKERS + estimate_tokens(&message.content));
        TEMPLATE + turns.sum::<u64>()
    }
}
