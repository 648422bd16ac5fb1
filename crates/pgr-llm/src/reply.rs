//! A completion, read down to the model's answer.

use serde_json::Value;

use crate::{ChatError, Request, Usage, estimate_tokens};

const THOUGHT_TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];

/// A whole answer, and what it cost.
pub(crate) struct Reply {
    pub(crate) text: String,
    pub(crate) usage: Usage,
}

/// What the server returned, which may not be a whole answer.
pub(crate) struct Completion {
    pub(crate) answer: Result<String, ChatError>,
    pub(crate) usage: Usage,
    pub(crate) has_thoughts: bool,
}

/// `None` if `body` is not a chat completion, or the server failed while it wrote one.
pub(crate) fn read(body: &str, request: &Request) -> Option<Completion> {
    let json: Value = serde_json::from_str(body).ok()?;
    let choice = &json["choices"][0];
    let has_failed = choice["error"].is_object()
        || matches!(
            choice["finish_reason"].as_str(),
            Some("error" | "abort" | "insufficient_system_resource")
        );
    let message = choice.get("message").filter(|_| !has_failed)?;
    let content: String = match &message["content"] {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        content => content.as_str().unwrap_or_default().to_owned(),
    };
    let count = |name: &str| json["usage"][name].as_u64().map(|tokens| tokens.min(u32::MAX.into()));
    let sent_tokens = request.estimated_tokens();
    // Gemini counts its thoughts only in the total.
    let hidden_tokens = (count("total_tokens").zip(count("prompt_tokens"))).map_or(0, |(total, prompt)| {
        total.saturating_sub(prompt + count("completion_tokens").unwrap_or_else(|| estimate_tokens(&content)))
    });
    let usage = Usage {
        calls: 1,
        prompt_tokens: count("prompt_tokens").unwrap_or(sent_tokens),
        completion_tokens: count("completion_tokens").unwrap_or_else(|| estimate_tokens(&content))
            + hidden_tokens,
        ..Usage::default()
    };
    let text = after_thoughts(&content);
    let has_thoughts = text != Some(content.trim())
        || hidden_tokens > 0
        || ["reasoning_content", "reasoning"]
            .iter()
            .any(|name| message[name].as_str().is_some_and(|t| !t.is_empty()))
        || json["usage"]["completion_tokens_details"]["reasoning_tokens"].as_u64() > Some(0);
    let is_ollama = json["system_fingerprint"] == "fp_ollama";
    let answer = match (choice["finish_reason"].as_str(), text) {
        _ if count("prompt_tokens").is_some_and(|read| was_truncated(read, sent_tokens, is_ollama)) => {
            let read = usage.prompt_tokens;
            Err(ChatError::Context(format!("the server read only {read} of about {sent_tokens} tokens")))
        }
        (Some("length"), _) => Err(ChatError::CutOff("it reached the limit on tokens".into())),
        (Some("content_filter"), _) => Err(ChatError::CutOff("the server's content filter ended it".into())),
        (_, None) => Err(ChatError::CutOff("it ends inside its thoughts".into())),
        (_, Some("")) => Err(match message["refusal"].as_str().filter(|said| !said.is_empty()) {
            Some(said) => ChatError::Refused(format!("the model said: {said}")),
            None => ChatError::Empty,
        }),
        (_, Some(text)) => Ok(text.to_owned()),
    };
    Some(Completion { answer, usage, has_thoughts })
}

/// What follows the thoughts, or `None` if they never end. A chat template may have written the opening tag.
fn after_thoughts(content: &str) -> Option<&str> {
    THOUGHT_TAGS.iter().try_fold(content, |text, (open, close)| {
        let rest = text.rsplit_once(close).map_or(text, |(_, rest)| rest);
        (!rest.contains(open)).then(|| rest.trim())
    })
}

/// Ollama drops what overflows its context and says nothing. The only trace is the count of tokens read:
/// far too low, or exactly a context's size.
fn was_truncated(read: u64, sent: u64, is_ollama: bool) -> bool {
    let fills_a_context = (9..18).any(|power| read.abs_diff(1 << power) <= 4);
    (read >= 2_000 && read * 2 < sent) || (is_ollama && fills_a_context && read * 5 < sent * 4)
}
