//! What a response that is not a completion means, and what to do about it.

use std::time::Duration;

use serde_json::Value;

use crate::ChatError;
use crate::dialect::Dialect;
use crate::transport::{Response, Transport};

/// An attempt that gave no reply.
pub(crate) enum Setback {
    /// The same request may work later.
    Passing {
        cause: String,
        wait: Option<Duration>,
    },
    /// Another form of the request may work now.
    Lesson(Dialect),
    /// The prompt may fit the context, but not with the longest reply that was asked for.
    NoRoom,
    Final(ChatError),
}

const OVERFLOW_SIGNS: &[&str] = &[
    "exceed_context_size",
    "context_length_exceeded",
    "maximum context length",
    "context size",
    "context window",
];

/// Servers that send these as a 400.
const BAD_KEY_SIGNS: &[&str] = &["api_key_invalid", "api key not valid", "api key expired", "valid api key"];
const NO_BALANCE_SIGNS: &[&str] = &["credit balance is too low", "billing_hard_limit_reached"];
/// A 403 for what one prompt says, and not for the key.
const MODERATION_SIGNS: &[&str] = &["moderation", "flagged"];
/// An overflow that counts the reply.
const REPLY_SIGNS: &[&str] = &["completion", "max_tokens", "output tokens"];

/// Reads the `response` to the request `sent`.
pub(crate) fn interpret(response: &Response, sent: &Value, transport: &Transport) -> Setback {
    let json: Value = serde_json::from_str(&response.body).unwrap_or_default();
    // Gemini wraps its error in an array, and OpenRouter puts a provider's in the choice.
    let places = [&json["error"], &json[0]["error"], &json["choices"][0]["error"]];
    let error = places.into_iter().find(|error| !error.is_null()).unwrap_or(&Value::Null);
    let message = [&error["message"], error, &json["message"], &json["detail"]]
        .into_iter()
        .find_map(Value::as_str)
        .unwrap_or(&response.body);
    // Gateways that have already sent "200" put the real status in the body.
    let status = match response.status {
        200 => error["code"].as_u64().unwrap_or(200),
        status => status.into(),
    };
    let cause = transport.quote(&format!("HTTP {status}: {message}")).trim_end_matches(':').to_owned();
    let says = |sign: &&str| response.body.to_lowercase().contains(sign);
    Setback::Final(match status {
        403 if MODERATION_SIGNS.iter().any(says) => ChatError::Refused(cause),
        400 if BAD_KEY_SIGNS.iter().any(says) => ChatError::Key(cause),
        400 if NO_BALANCE_SIGNS.iter().any(says) => ChatError::Balance(cause),
        401 | 403 => ChatError::Key(cause),
        402 => ChatError::Balance(cause),
        _ if says(&"insufficient_quota") => ChatError::Balance(cause),
        300..400 | 404 | 405 => ChatError::NotFound(cause),
        400 | 413 | 422 | 500 if OVERFLOW_SIGNS.iter().any(says) => {
            let has_limit =
                ["max_tokens", "max_completion_tokens"].iter().any(|limit| sent.get(limit).is_some());
            if has_limit && REPLY_SIGNS.iter().any(says) {
                return Setback::NoRoom;
            }
            ChatError::Context(cause)
        }
        200 | 408 | 409 | 429 | 500.. => {
            return Setback::Passing { cause, wait: response.retry_after.or_else(|| retry_delay(error)) };
        }
        _ => {
            let parameter = error["param"].as_str().unwrap_or_default();
            match Dialect::from_refusal(sent, &format!("{parameter} {message}")) {
                Some(lesson) => return Setback::Lesson(lesson),
                None if says(&"model_not_found") || says(&"model not exist") => ChatError::NotFound(cause),
                None => ChatError::Refused(cause),
            }
        }
    })
}

/// Google's `"retryDelay": "37s"`.
fn retry_delay(error: &Value) -> Option<Duration> {
    let delay = error["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}
