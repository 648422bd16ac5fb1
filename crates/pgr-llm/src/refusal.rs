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
    Final(ChatError),
}

const OVERFLOW_SIGNS: &[&str] = &[
    "exceed_context_size",
    "context_length_exceeded",
    "maximum context length",
    "context size",
    "context window",
];

/// Reads the `response` to the request `sent`.
pub(crate) fn interpret(response: &Response, sent: &Value, transport: &Transport) -> Setback {
    let json: Value = serde_json::from_str(&response.body).unwrap_or_default();
    let message = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]]
        .into_iter()
        .find_map(Value::as_str)
        .unwrap_or(&response.body);
    // Gateways that have already sent "200" put the real status in the body.
    let status = match response.status {
        200 => json["error"]["code"].as_u64().unwrap_or(200),
        status => status.into(),
    };
    let cause = transport.quote(&format!("HTTP {status}: {message}")).trim_end_matches(':').to_owned();
    let says = |sign: &&str| response.body.to_lowercase().contains(sign);
    Setback::Final(match status {
        401 | 403 => ChatError::Key(cause),
        402 => ChatError::Balance(cause),
        _ if says(&"insufficient_quota") => ChatError::Balance(cause),
        300..400 | 404 | 405 => ChatError::NotFound(cause),
        400 | 413 | 422 | 500 if OVERFLOW_SIGNS.iter().any(says) => ChatError::Context(cause),
        200 | 408 | 409 | 429 | 500.. => return Setback::Passing { cause, wait: response.retry_after },
        _ => {
            let parameter = json["error"]["param"].as_str().unwrap_or_default();
            match Dialect::from_refusal(sent, &format!("{parameter} {message}")) {
                Some(lesson) => return Setback::Lesson(lesson),
                None if says(&"model_not_found") || says(&"model not exist") => ChatError::NotFound(cause),
                None => ChatError::Refused(cause),
            }
        }
    })
}
