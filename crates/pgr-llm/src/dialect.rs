//! What one server and model accept, learnt from their replies and not from their names.

use serde_json::{Map, Value, json};

use crate::Request;

/// Tokens added to the reply's limit for a model that thinks before it answers.
const THINKING_ROOM: u64 = 8_192;

/// The ways in which a server departs from the common API. They are only ever added to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dialect(u8);

impl Dialect {
    pub(crate) const THINKS: Self = Self(1);
    const NO_GRAMMAR: Self = Self(1 << 1);
    const NO_MAX_TOKENS: Self = Self(1 << 2);
    const NO_TEMPERATURE: Self = Self(1 << 3);
    const NO_TOP_P: Self = Self(1 << 4);
    const NO_STOP: Self = Self(1 << 5);
    /// The server is left to limit the reply, since it allows less than was asked for.
    pub(crate) const NO_LIMIT: Self = Self(1 << 6);

    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// What a refusal teaches, if it names a parameter of the `body` that was sent.
    pub(crate) fn from_refusal(body: &Value, said: &str) -> Option<Self> {
        let lessons = [
            ("grammar", Self::NO_GRAMMAR),
            ("structured_outputs", Self::NO_GRAMMAR),
            ("temperature", Self::NO_TEMPERATURE),
            ("top_p", Self::NO_TOP_P),
            ("stop", Self::NO_STOP),
            ("max_tokens", Self::NO_MAX_TOKENS),
            ("max_completion_tokens", Self::NO_LIMIT),
        ];
        let is_named =
            |parameter| said.split(|c: char| !c.is_alphanumeric() && c != '_').any(|w| w == parameter);
        let is_refused = |parameter| body.get(parameter).is_some() && is_named(parameter);
        // Some servers take either, but not both. If they take neither, they will say so again.
        let is_spared = |parameter| parameter == "temperature" && is_refused("top_p");
        (lessons.into_iter())
            .filter(|&(parameter, _)| is_refused(parameter) && !is_spared(parameter))
            .map(|(_, lesson)| lesson)
            .reduce(Self::with)
    }

    /// The JSON to send for `request`.
    pub(crate) fn body(self, model: &str, request: &Request) -> Value {
        let mut body = Map::new();
        let mut set = |name: &str, value| body.insert(name.to_owned(), value);
        set("model", json!(model));
        set("messages", json!(request.messages));
        let (limit, thinks) = match self.has(Self::NO_MAX_TOKENS) {
            true => ("max_completion_tokens", true),
            false => ("max_tokens", self.has(Self::THINKS)),
        };
        if !self.has(Self::NO_LIMIT) {
            set(limit, json!(request.max_tokens + if thinks { THINKING_ROOM } else { 0 }));
        }
        if !self.has(Self::NO_TEMPERATURE) {
            set("temperature", json!(request.temperature));
        }
        if let Some(top_p) = request.top_p.filter(|_| !self.has(Self::NO_TOP_P)) {
            set("top_p", json!(top_p));
        }
        // A stop text would end the thoughts, where a model drafts its answer.
        if !request.stop.is_empty() && !self.has(Self::NO_STOP) && !self.has(Self::THINKS) {
            set("stop", json!(request.stop));
        }
        if let Some(grammar) = request.grammar.as_ref().filter(|_| !self.has(Self::NO_GRAMMAR)) {
            // llama.cpp reads the first and vLLM the second. Others ignore both, or refuse them by name.
            set("grammar", json!(grammar));
            set("structured_outputs", json!({ "grammar": grammar }));
        }
        Value::Object(body)
    }
}
