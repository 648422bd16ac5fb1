//! What every method with a chat model shares: settings, failures, the cache, the caps and the prompts.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::json;

use crate::mock::{Answer, Server};
use crate::{Folder, Ran, SPACE, records};

const PROGRAM: &str = "r = MATCH(('Yuri Gagarin', 'birth_place', 'Klushino'))\npredicted = VERIFY(r)";
const BATCH: [&str; 5] = ["verify", "--method", "paper", "--input", "-"];

fn rows(count: usize) -> String {
    let row = |n| json!({ "claim": format!("Claim {n}."), "entities": ["Yuri Gagarin"], "label": true });
    (0..count).map(|n| format!("{}\n", row(n))).collect()
}

fn obliging() -> Server {
    Server::scripted([Answer::says(PROGRAM)])
}

#[test]
fn there_is_no_default_server_or_model() {
    let folder = Folder::new();
    let ran = folder.pgr(&["verify", "-g", SPACE, "--method", "llm", "x"], "");
    assert!(ran.status == 2 && ran.stderr.contains("--llm-url"), "{}", ran.stderr);
    let ran =
        folder.pgr(&["verify", "-g", SPACE, "--method", "auto", "--llm-url", &obliging().url(), "x"], "");
    assert!(ran.status == 2 && ran.stderr.contains("--llm-model"), "{}", ran.stderr);
}

#[test]
fn settings_come_from_the_environment_and_the_key_stays_out_of_sight() {
    let (folder, server) = (Folder::new(), obliging());
    let run = |args: &[&str]| {
        let mut command = folder.command(&[args, &["--graph", SPACE, "--format", "json"]].concat());
        command.envs([
            ("OPENAI_BASE_URL", &*server.url()),
            ("OPENAI_API_KEY", "sk-secret"),
            ("PGR_LLM_MODEL", "m"),
        ]);
        Ran::of(command, &rows(1))
    };
    run(&["verify", "--input", "-"]);
    assert!(server.seen().is_empty(), "the built-in method called a server");

    let ran = run(&BATCH);
    let usage = json!({ "calls": 1, "cached_calls": 0, "prompt_tokens": 100, "completion_tokens": 10 });
    assert_eq!(
        (&ran.json()["usage"], ran.stderr.trim()),
        (&usage, "model: 1 call, 100 tokens in and 10 out")
    );
    assert_eq!(server.seen()[0].authorization.as_deref(), Some("Bearer sk-secret"));
    let cache = std::fs::read(folder.path("cache/replies.sqlite")).unwrap();
    assert!(!(run(&["verify", "--help"]).stdout + &String::from_utf8_lossy(&cache)).contains("sk-secret"));
}

#[test]
fn a_bad_key_or_an_empty_balance_stops_a_batch_with_one_message() {
    for (status, advice) in [(401, "refused the key"), (402, "no balance")] {
        for command in ["verify", "eval"] {
            let server = Server::scripted([Answer::error(status, "no")]);
            let ran = Folder::new().chat(&server.url(), &[&[command], &BATCH[1..]].concat(), &rows(200));
            assert_eq!(
                (ran.status, ran.stdout.as_str(), ran.stderr.lines().count()),
                (2, "", 1),
                "{}",
                ran.stderr
            );
            assert!(ran.stderr.contains(advice) && server.seen().len() <= 4, "{}", ran.stderr);
        }
    }
}

#[test]
fn any_other_failure_costs_one_row_and_is_never_a_verdict() {
    let failures = [
        (Answer::error(500, "down"), "kept failing"),
        (Answer::Stall, "time limit"),
        (Answer::finished(json!(PROGRAM), "length"), "cut off"),
        (Answer::finished(json!(null), "stop"), "empty"),
        (Answer::says("That claim is true."), "no valid program"),
    ];
    let answers = failures.clone();
    let server = Server::start(move |seen| {
        let failure = (0..answers.len()).find(|n| seen.prompt().contains(&format!("Claim {n}.")));
        failure.map_or(Answer::says(PROGRAM), |n| answers[n].0.clone())
    });
    let flags = ["--llm-retries", "0", "--llm-timeout", "3"];
    let ran = Folder::new().chat(&server.url(), &[&BATCH[..], &flags].concat(), &rows(6));
    let records = records(&ran.stdout);
    for (record, (_, cause)) in records.iter().zip(failures) {
        assert!(
            record["verdict"] == "error" && record["error"].as_str().unwrap().contains(cause),
            "{record}"
        );
    }
    assert_eq!((ran.status, &records[5]["verdict"]), (2, &json!("supported")));
}

#[test]
fn a_killed_batch_repeats_no_finished_call() {
    let is_stalling = Arc::new(AtomicBool::new(true));
    let stalls = is_stalling.clone();
    let server = Server::start(move |seen| {
        if seen.number >= 3 && stalls.load(SeqCst) { Answer::Stall } else { Answer::says(PROGRAM) }
    });
    let (folder, url) = (Folder::new(), server.url());
    folder.write("rows", rows(5));
    let args = ["verify", "--method", "paper", "--input", "rows", "--threads", "1"];
    let flags = ["--graph", SPACE, "--llm-url", &url, "--llm-model", "m"];
    let mut child = folder.command(&[&args[..], &flags].concat()).stdout(Stdio::piped()).spawn().unwrap();
    let mut printed = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(printed.by_ref().take(3).count(), 3);
    child.kill().unwrap();
    child.wait().unwrap();

    is_stalling.store(false, SeqCst);
    let again = records(&folder.chat(&url, &args, "").stdout);
    let cached: Vec<_> = again.iter().map(|record| &record["usage"]["cached_calls"]).collect();
    assert_eq!(cached, [1, 1, 1, 0, 0]);
    assert_eq!(server.seen().iter().filter(|seen| seen.prompt().contains("Claim 0.")).count(), 1);
}

#[test]
fn two_runs_at_once_share_the_cache() {
    let (folder, server) = (Folder::new(), obliging());
    let run = || folder.chat(&server.url(), &BATCH, &rows(20)).status;
    assert_eq!(
        std::thread::scope(|scope| [scope.spawn(run), scope.spawn(run)].map(|run| run.join().unwrap())),
        [0, 0]
    );
    let calls = server.seen().len();
    assert_eq!((run(), server.seen().len()), (0, calls));
}

#[test]
fn the_cap_stops_a_batch_and_a_dry_run_prices_the_rest() {
    let (folder, server) = (Folder::new(), obliging());
    let run = |flags: &[&str]| folder.chat(&server.url(), &[&BATCH[..], flags].concat(), &rows(10));
    folder.write("kept", "earlier results");
    let whole = run(&["--dry-run", "--output", "kept"]).json();
    assert_eq!((&whole["rows"], &whole["estimate"]["calls"]), (&json!(10), &json!(22)));
    assert_eq!((server.seen().len(), folder.read("kept").as_str()), (0, "earlier results"));

    let capped = run(&["--max-calls", "5"]);
    assert!(capped.status == 2 && capped.stderr.contains("limit of 5 model calls"), "{}", capped.stderr);
    assert_eq!((server.seen().len(), &run(&["--dry-run"]).json()["estimate"]["calls"]), (5, &json!(11)));
    assert_eq!((run(&["--max-calls", "5"]).status, server.seen().len()), (0, 10));
    assert_eq!((run(&["--no-llm-cache"]).status, server.seen().len()), (0, 20));
}

#[test]
fn a_user_can_replace_a_prompt() {
    let (folder, server) = (Folder::new(), obliging());
    let run = || folder.chat(&server.url(), &[&BATCH[..], &["--prompts", "mine"]].concat(), &rows(1));
    assert_eq!(folder.pgr(&["prompts", "mine"], "").status, 0);
    folder.write("mine/paper-claim.txt", "\u{feff}Check {{text}}\r\nAbout {{entities}}\r\n");
    assert!(folder.pgr(&["prompts", "mine"], "").stdout.starts_with("kept"));
    assert_eq!((run().status, server.seen()[0].prompt()), (0, "Check Claim 0.\nAbout ['Yuri Gagarin']"));

    folder.write("mine/paper-claim.txt", "Check {{claim}}");
    let ran = run();
    assert!(
        ran.status == 2 && ran.stderr.contains("paper-claim.txt: {{claim}} is not a field"),
        "{}",
        ran.stderr
    );
}

#[test]
fn claim_only_is_a_baseline_for_eval_alone() {
    let server =
        Server::scripted([Answer::says("True."), Answer::says("It is false"), Answer::says("Who knows?")]);
    let args = ["--method", "claim-only", "--input", "-", "--threads", "1"];
    let report = Folder::new().chat(&server.url(), &[&["eval"], &args[..]].concat(), &rows(3)).json();
    assert_eq!(
        report["claims"]["confusion"],
        json!({ "supported": { "supported": 1, "refuted": 1, "error": 1 } })
    );
    assert!(!server.seen()[0].prompt().contains("Gagarin"));
    let ran = Folder::new().chat(&server.url(), &[&["verify"], &args[..]].concat(), &rows(1));
    assert!(ran.status == 2 && ran.stderr.contains("only eval"), "{}", ran.stderr);
}
