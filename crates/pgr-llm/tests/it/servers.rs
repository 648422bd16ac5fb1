//! The habits of particular servers.

use std::time::Duration;

use pgr_llm::{ChatError, Client, Usage};
use serde_json::{Value, json};

use crate::mock::{Answer, Server};
use crate::{ask, client, request, settings};

fn completion(choice: Value, usage: Value) -> Answer {
    Answer::json(200, json!({ "choices": [choice], "usage": usage }))
}

#[test]
fn room_for_thoughts_gives_way_to_a_small_context() {
    let server = Server::start(|seen| match seen.body["max_tokens"].as_u64() {
        _ if seen.prompt() == "long" => Answer::error(
            400,
            "maximum context length is 8192 tokens (9000 in the messages, 1 in the completion)",
        ),
        Some(8_000..) => Answer::error(
            400,
            "maximum context length is 8192 tokens (40 in the messages, 8704 in the completion)",
        ),
        _ => Answer::says("<think>so</think>hi"),
    });
    let client = client(&server);
    assert_eq!(["a", "b", "c"].map(|text| ask(&client, text).unwrap()), ["hi"; 3]);
    assert!(matches!(ask(&client, "long"), Err(ChatError::Context(_))));
    let limits = Vec::from_iter(server.seen().iter().map(|seen| seen.body["max_tokens"].as_u64()));
    assert_eq!(limits, [Some(512), Some(8_704), None, Some(8_704), None, Some(8_704), None]);
}

#[test]
fn room_for_thoughts_gives_way_to_a_cap_on_replies() {
    let server = Server::start(|seen| {
        match ["max_tokens", "max_completion_tokens"]
            .into_iter()
            .find(|name| seen.body[name].as_u64() > Some(4_096))
        {
            Some(name) => Answer::error(400, &format!("{name} is too large: at most 4096")),
            None => Answer::says("<think>so</think>hi"),
        }
    });
    let client = client(&server);
    assert_eq!(["a", "b", "c"].map(|text| ask(&client, text).unwrap()), ["hi"; 3]);
}

#[test]
fn where_only_one_may_be_given_the_temperature_stays() {
    let server = Server::scripted([
        Answer::error(400, "`temperature` and `top_p` cannot both be specified for this model"),
        Answer::says("hi"),
    ]);
    let mut request = request("hello");
    request.top_p = Some(0.1);
    client(&server).complete(&request, &mut Usage::default()).unwrap();
    let sent = &server.seen()[1].body;
    assert_eq!((sent.get("temperature"), sent.get("top_p")), (Some(&json!(0.0)), None));
}

#[test]
fn thoughts_that_show_only_in_the_total_get_room_and_are_counted() {
    let cut_off = json!({ "message": { "role": "assistant" }, "finish_reason": "length" });
    let usage = json!({ "prompt_tokens": 40, "completion_tokens": 0, "total_tokens": 551 });
    let (server, mut spent) =
        (Server::scripted([completion(cut_off, usage), Answer::says("hi")]), Usage::default());
    assert_eq!(client(&server).complete(&request("hello"), &mut spent).unwrap(), "hi");
    assert_eq!((server.seen()[1].body["max_tokens"].as_u64(), spent.completion_tokens), (Some(8_704), 521));
}

#[test]
fn an_error_inside_a_choice_is_retried() {
    for choice in [
        json!({ "message": { "content": "half" }, "error": { "code": 502, "message": "Provider went away" } }),
        json!({ "message": { "content": "half" }, "finish_reason": "error" }),
        json!({ "message": { "content": "" }, "finish_reason": "insufficient_system_resource" }),
    ] {
        let server = Server::scripted([completion(choice, json!({})), Answer::says("hi")]);
        assert_eq!(ask(&client(&server), "hello").unwrap(), "hi");
    }
}

#[test]
fn a_refusal_of_one_prompt_is_quoted_and_the_batch_goes_on() {
    let declined =
        json!({ "message": { "content": null, "refusal": "I cannot\n\u{1b}help" }, "finish_reason": "stop" });
    for (answer, words) in [
        (completion(declined, json!({})), "I cannot help"),
        (Answer::error(403, "m requires moderation. Your input was flagged"), "flagged"),
    ] {
        let server = Server::scripted([answer, Answer::says("hi")]);
        let client = client(&server);
        let error = ask(&client, "first").unwrap_err();
        assert!(matches!(&error, ChatError::Refused(said) if said.contains(words)), "{error}");
        assert_eq!(ask(&client, "second").unwrap(), "hi");
    }
}

#[test]
fn a_400_for_the_key_or_the_balance_ends_all_calls() {
    let error = |answer| ask(&client(&Server::scripted([answer])), "hello").unwrap_err();
    let bad_key =
        json!([{ "error": { "code": 400, "message": "API key not valid. Please pass a valid API key." } }]);
    assert!(
        matches!(error(Answer::json(400, bad_key)), ChatError::Key(said) if said.starts_with("HTTP 400: API key"))
    );
    assert!(matches!(error(Answer::error(400, "Your credit balance is too low")), ChatError::Balance(_)));
}

#[test]
fn a_wait_in_the_body_replaces_the_back_off() {
    let details = json!([{ "@type": "QuotaFailure" }, { "@type": "RetryInfo", "retryDelay": "0.001s" }]);
    let busy =
        Answer::json(429, json!([{ "error": { "code": 429, "message": "slow", "details": details } }]));
    let server = Server::scripted([busy, Answer::says("hi")]);
    let mut settings = settings(&server);
    (settings.backoff, settings.deadline) = (Duration::from_secs(16), Duration::from_secs(10));
    assert_eq!(ask(&Client::new(settings).unwrap(), "hello").unwrap(), "hi");
}

#[test]
fn an_api_version_is_kept_and_brings_its_own_header() {
    let server = Server::scripted([Answer::says("hi")]);
    for query in ["?api-version=2024-10-21", ""] {
        let mut settings = settings(&server);
        (settings.url, settings.key) = (server.url() + "/chat/completions" + query, Some("k".into()));
        ask(&Client::new(settings).unwrap(), "hello").unwrap();
    }
    let seen = server.seen();
    assert_eq!(seen[0].path, "/v1/chat/completions?api-version=2024-10-21");
    assert_eq!([seen[0].api_key.as_deref(), seen[1].api_key.as_deref()], [Some("k"), None]);

    let mut settings = settings(&server);
    settings.url += "?api-version=1&key=secret";
    let message = Client::new(settings).unwrap_err().to_string();
    assert!(message.contains("/openai/v1") && !message.contains("secret"), "{message}");
}
