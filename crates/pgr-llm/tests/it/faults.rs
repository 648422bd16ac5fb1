use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use pgr_llm::{ChatError, Client, Usage};
use serde_json::{Value, json};

use crate::mock::{Answer, Server};
use crate::{ask, client, request, settings};

fn outcome(answers: impl Into<Vec<Answer>>) -> (Result<String, ChatError>, usize) {
    let server = Server::scripted(answers);
    (ask(&client(&server), "hello"), server.seen().len())
}

#[test]
fn a_request_carries_the_model_the_key_and_a_temperature() {
    let server = Server::scripted([Answer::says("hi")]);
    let mut settings = settings(&server);
    settings.key = Some("sk-secret\r\n".into());
    let client = Client::new(settings).unwrap();
    let mut usage = Usage::default();
    assert_eq!(client.complete(&request("hello"), &mut usage).unwrap(), "hi");
    assert_eq!(
        (usage.calls, usage.cached_calls, usage.prompt_tokens, usage.completion_tokens),
        (1, 0, 100, 10)
    );

    let seen = &server.seen()[0];
    assert_eq!(seen.path, "/v1/chat/completions");
    assert_eq!(seen.authorization.as_deref(), Some("Bearer sk-secret"));
    let messages = json!([{ "role": "user", "content": "hello" }]);
    assert_eq!(
        seen.body,
        json!({ "model": "model", "messages": messages, "max_tokens": 512, "temperature": 0.0 })
    );
    assert!(!format!("{client:?}").contains("secret"));
}

#[test]
fn a_key_that_cannot_be_a_header_is_refused() {
    let mut settings = settings(&Server::scripted([Answer::says("hi")]));
    settings.key = Some("sk-one\r\nx-other: two".into());
    let message = Client::new(settings).unwrap_err().to_string();
    assert!(message.contains("key") && !message.contains("sk-one"), "{message}");
}

#[test]
fn passing_failures_are_retried() {
    let statuses = [408, 409, 429, 500, 502, 503].map(|status| Answer::error(status, "Loading model"));
    let broken = [Answer::HangUp, Answer::text(200, "<html>busy</html>"), Answer::text(200, "\n\n")];
    for failure in statuses.into_iter().chain(broken) {
        assert_eq!(outcome([failure.clone(), Answer::says("hi")]), (Ok("hi".into()), 2), "{failure:?}");
    }
}

#[test]
fn retries_end() {
    let error = ChatError::Unavailable { attempts: 6, cause: "HTTP 500: down".into() };
    assert_eq!(outcome([Answer::error(500, "down")]), (Err(error), 6));
}

#[test]
fn the_servers_wait_replaces_the_back_off() {
    let server =
        Server::scripted([Answer::error(429, "slow").with_header("retry-after-ms: 1"), Answer::says("hi")]);
    let mut settings = settings(&server);
    (settings.backoff, settings.deadline) = (Duration::from_secs(16), Duration::from_secs(10));
    assert_eq!(ask(&Client::new(settings).unwrap(), "hello").unwrap(), "hi");
}

#[test]
fn a_wait_of_more_than_two_minutes_is_not_sat_out() {
    let (result, requests) = outcome([Answer::error(429, "slow").with_header("Retry-After: 121")]);
    assert!(matches!((&result, requests), (Err(ChatError::Unavailable { .. }), 1)), "{result:?}");
}

#[test]
fn a_bad_key_an_empty_balance_or_a_wrong_model_ends_all_calls() {
    let quota = json!({ "error": { "message": "You exceeded your quota", "code": "insufficient_quota" } });
    for (answer, advice) in [
        (Answer::error(401, "Incorrect API key"), "refused the key"),
        (Answer::error(402, "Insufficient Balance"), "no balance"),
        (Answer::json(429, quota), "no balance"),
        (Answer::json(200, json!({ "error": { "message": "No credits", "code": 402 } })), "no balance"),
        (Answer::error(404, "model not found"), "no such model"),
        (Answer::text(307, "").with_header("location: /elsewhere"), "no such model or route"),
    ] {
        let server = Server::scripted([answer]);
        let client = client(&server);
        let error = ask(&client, "first").unwrap_err();
        assert!(error.is_fatal() && error.to_string().contains(advice), "{error}");
        assert_eq!(ask(&client, "second"), Err(error));
        assert_eq!(server.seen().len(), 1);
    }
}

#[test]
fn a_servers_message_is_printed_without_the_key_or_escapes() {
    let server = Server::scripted([Answer::error(401, "bad key sk-secret\n\u{1b}[2J")]);
    let mut settings = settings(&server);
    settings.key = Some("sk-secret".into());
    let error = ask(&Client::new(settings).unwrap(), "hello").unwrap_err();
    assert_eq!(error, ChatError::Key("HTTP 401: bad key [key] [2J".into()));
}

#[test]
fn blank_lines_do_not_put_off_the_deadline() {
    let server = Server::scripted([Answer::Stall]);
    let mut settings = settings(&server);
    settings.deadline = Duration::from_millis(250);
    assert_eq!(ask(&Client::new(settings).unwrap(), "hello"), Err(ChatError::Deadline(0.25)));
}

#[test]
fn blank_lines_before_a_reply_are_skipped() {
    let body = format!("\n\n\n{}", json!({ "choices": [{ "message": { "content": "hi" } }] }));
    assert_eq!(outcome([Answer::text(200, body)]), (Ok("hi".into()), 1));
}

#[test]
fn refused_parameters_are_dropped_once_and_for_all() {
    let server = Server::start(|seen| {
        let refused = ["grammar", "max_tokens", "temperature", "top_p", "stop"];
        match refused.into_iter().find(|name| seen.body.get(name).is_some()) {
            Some(name) => Answer::error(400, &format!("Unsupported parameter: '{name}' is not supported")),
            None => Answer::says("hi"),
        }
    });
    let client = client(&server);
    for text in ["first", "second"] {
        let mut request = request(text);
        (request.top_p, request.stop, request.grammar) =
            (Some(0.1), vec!["end".into()], Some("root ::= \"hi\"".into()));
        assert_eq!(client.complete(&request, &mut Usage::default()).unwrap(), "hi");
    }
    let seen = server.seen();
    assert_eq!(seen.len(), 7);
    assert_eq!(seen[0].body["structured_outputs"]["grammar"], seen[0].body["grammar"]);
    let sent: Vec<_> = seen[6].body.as_object().unwrap().keys().collect();
    assert_eq!(sent, ["model", "messages", "max_completion_tokens"]);
}

#[test]
fn a_refusal_that_teaches_nothing_is_final() {
    let (result, requests) = outcome([Answer::error(400, "temperature is the least of it")]);
    assert!(matches!((&result, requests), (Err(ChatError::Refused(_)), 2)), "{result:?}");
}

#[test]
fn an_overflow_is_named_whether_or_not_the_server_admits_it() {
    let truncated = |tokens: u64| {
        let choices = json!([{ "message": { "content": "hi" }, "finish_reason": "stop" }]);
        let usage = json!({ "prompt_tokens": tokens, "completion_tokens": 1 });
        Answer::json(200, json!({ "choices": choices, "usage": usage, "system_fingerprint": "fp_ollama" }))
    };
    let overflows = |answer| {
        let result = ask(&client(&Server::scripted([answer])), &"word ".repeat(6_000));
        matches!(result, Err(ChatError::Context(_)))
    };
    assert!(overflows(Answer::error(
        400,
        "'max_tokens' is too large. This model's maximum context length is 4096"
    )));
    assert!(overflows(truncated(4_096)));
    assert!(overflows(truncated(2_500)));
    assert!(!overflows(truncated(4_500)));
}

#[test]
fn a_reply_that_is_not_whole_is_an_error() {
    assert_eq!(outcome([Answer::finished(Value::Null, "stop")]).0, Err(ChatError::Empty));
    for (content, reason) in
        [("", "length"), ("half", "length"), ("half", "content_filter"), ("<think>so", "stop")]
    {
        let (result, _) = outcome([Answer::finished(json!(content), reason)]);
        assert!(matches!(result, Err(ChatError::CutOff(_))), "{content} {reason}: {result:?}");
    }
}

#[test]
fn a_reply_past_the_size_limit_is_refused() {
    let message = outcome([Answer::text(200, " ".repeat(17 << 20))]).0.unwrap_err().to_string();
    assert!(message.contains("limit of 16777216 bytes"), "{message}");
}

#[test]
fn thoughts_are_not_part_of_the_answer() {
    for content in
        [json!("<think>a\nb</think>\n\nhi"), json!("a</think>hi"), json!([{ "type": "text", "text": "hi" }])]
    {
        assert_eq!(outcome([Answer::finished(content, "stop")]), (Ok("hi".into()), 1));
    }
}

#[test]
fn a_model_that_runs_out_while_thinking_is_given_room() {
    let server = Server::scripted([
        Answer::finished(json!("<think>so"), "length"),
        Answer::says("<think>so</think>hi"),
    ]);
    let (mut request, mut usage) = (request("hello"), Usage::default());
    request.stop = vec!["end".into()];
    assert_eq!(client(&server).complete(&request, &mut usage).unwrap(), "hi");
    assert_eq!(usage.calls, 2);
    let second = &server.seen()[1].body;
    assert!(second["max_tokens"].as_u64() > Some(8_000) && second.get("stop").is_none(), "{second}");
}

#[test]
fn calls_in_flight_are_bounded() {
    let [now, most] = [(); 2].map(|()| Arc::new(AtomicUsize::new(0)));
    let peak = most.clone();
    let server = Server::start(move |_| {
        most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        thread::sleep(Duration::from_millis(10));
        now.fetch_sub(1, SeqCst);
        Answer::says("hi")
    });
    let mut settings = settings(&server);
    settings.concurrency = 2;
    let client = &Client::new(settings).unwrap();
    thread::scope(|scope| {
        (0..8).for_each(|n| drop(scope.spawn(move || ask(client, &n.to_string()).unwrap())))
    });
    assert_eq!(server.seen().len(), 8);
    assert!(peak.load(SeqCst) <= 2);
}
