use std::path::Path;
use std::thread;

use pgr_llm::{ChatError, Client, Settings, Usage};
use serde_json::json;

use crate::mock::{Answer, Server};
use crate::{ask, request, settings};

fn echo() -> Server {
    Server::start(|seen| Answer::says(&seen.prompt().to_uppercase()))
}

fn cached(server: &Server, folder: &Path, change: impl FnOnce(&mut Settings)) -> Client {
    let mut settings = settings(server);
    settings.cache = Some(folder.join("new/replies.sqlite"));
    change(&mut settings);
    Client::new(settings).unwrap()
}

#[test]
fn a_reply_is_paid_for_once_and_the_key_is_not_stored() {
    let (server, folder) = (echo(), tempfile::tempdir().unwrap());
    ask(&cached(&server, folder.path(), |settings| settings.key = Some("sk-secret".into())), "hello")
        .unwrap();
    let mut usage = Usage::default();
    assert_eq!(
        cached(&server, folder.path(), |_| ()).complete(&request("hello"), &mut usage).unwrap(),
        "HELLO"
    );
    assert_eq!((usage.calls, usage.cached_calls, usage.prompt_tokens), (1, 1, 100));
    assert_eq!(server.seen().len(), 1);
    let stored = std::fs::read(folder.path().join("new/replies.sqlite")).unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains("sk-secret"));
}

#[test]
fn another_server_model_or_parameter_is_another_call() {
    let (server, other, folder) = (echo(), echo(), tempfile::tempdir().unwrap());
    let client = cached(&server, folder.path(), |_| ());
    ask(&client, "hello").unwrap();
    ask(&cached(&other, folder.path(), |_| ()), "hello").unwrap();
    ask(&cached(&server, folder.path(), |settings| settings.model = "larger".into()), "hello").unwrap();
    let mut warmer = request("hello");
    warmer.temperature = 0.2;
    client.complete(&warmer, &mut Usage::default()).unwrap();
    assert_eq!((server.seen().len(), other.seen().len()), (3, 1));
}

#[test]
fn failed_and_cut_off_replies_are_not_kept() {
    let failures = [Answer::error(400, "no"), Answer::finished(json!("half"), "length"), Answer::says("")];
    let server = Server::scripted([&failures[..], &[Answer::says("whole")]].concat());
    let folder = tempfile::tempdir().unwrap();
    let client = cached(&server, folder.path(), |_| ());
    assert!(failures.iter().all(|_| ask(&client, "hello").is_err()));
    assert_eq!(ask(&client, "hello").unwrap(), "whole");
}

#[test]
fn twins_in_flight_make_one_call() {
    let (server, folder) = (echo(), tempfile::tempdir().unwrap());
    let client = cached(&server, folder.path(), |_| ());
    thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(|| ask(&client, "hello").unwrap()))));
    assert_eq!(server.seen().len(), 1);
}

#[test]
fn runs_at_once_share_a_new_cache_and_lose_nothing() {
    let (server, folder) = (echo(), tempfile::tempdir().unwrap());
    let run = |name: usize| {
        let client = cached(&server, folder.path(), |_| ());
        for row in 0..10 {
            assert_eq!(
                ask(&client, &format!("run {name} row {row}")).unwrap(),
                format!("RUN {name} ROW {row}")
            );
        }
    };
    thread::scope(|scope| (0..4).for_each(|name| drop(scope.spawn(move || run(name)))));
    (0..4).for_each(run);
    assert_eq!(server.seen().len(), 40);
}

#[test]
fn the_cap_counts_only_calls_that_are_sent() {
    let (server, folder) = (echo(), tempfile::tempdir().unwrap());
    let client = cached(&server, folder.path(), |settings| settings.max_calls = Some(2));
    let results = ["a", "a", "b", "c", "b"].map(|text| ask(&client, text).err());
    assert_eq!(results, [None, None, None, Some(ChatError::CallLimit(2)), None]);
    assert_eq!(server.seen().len(), 2);
}

#[test]
fn a_dry_run_counts_what_the_cache_lacks_and_sends_nothing() {
    let (server, folder) = (echo(), tempfile::tempdir().unwrap());
    ask(&cached(&server, folder.path(), |_| ()), "old").unwrap();
    let client = cached(&server, folder.path(), |settings| settings.dry_run = true);
    let mut usage = Usage::default();
    let results = ["old", "new", "new"].map(|text| client.complete(&request(text), &mut usage));
    assert_eq!(results, [Ok("OLD".into()), Err(ChatError::DryRun), Err(ChatError::DryRun)]);
    assert_eq!((usage.calls, usage.cached_calls, server.seen().len()), (2, 1, 1));
}

#[test]
fn a_file_that_is_not_this_cache_is_named_and_left_alone() {
    let (server, folder) = (echo(), tempfile::tempdir().unwrap());
    let database = |name: &str, sql: &str| {
        rusqlite::Connection::open(folder.path().join(name)).unwrap().execute_batch(sql).unwrap();
    };
    database("other", "CREATE TABLE notes (text)");
    database(
        "newer",
        "CREATE TABLE replies (key); PRAGMA application_id = 0x70677263; PRAGMA user_version = 2",
    );
    std::fs::write(folder.path().join("text"), "some notes, which are no database at all").unwrap();
    for (name, cause) in [("other", "another program's"), ("newer", "format 2"), ("text", "not a database")] {
        let path = folder.path().join(name);
        let before = std::fs::read(&path).unwrap();
        let mut settings = settings(&server);
        settings.cache = Some(path.clone());
        let message = Client::new(settings).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(name), "{message}");
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}
