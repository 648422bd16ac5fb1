//! Against a real llama.cpp server, which `.ci/chat-server` starts. Its model is too small to be right, so
//! these test what must hold whatever it writes.

use serde_json::{Value, json};

use crate::{Folder, Ran, SPACE, records};

const CLAIMS: [(&str, &[&str]); 4] = [
    ("Yuri Gagarin was born in Klushino.", &["Yuri Gagarin", "Klushino"]),
    ("Neil Armstrong was born in Klushino.", &["Neil Armstrong", "Klushino"]),
    ("Voyager 1 is operated by NASA.", &["Voyager 1", "NASA"]),
    ("Clyde Tombaugh was not born in Streator.", &["Clyde Tombaugh", "Streator"]),
];

fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run these tests with .ci/chat-server"))
}

fn pgr_with_key(folder: &Folder, key: &str, args: &[&str], stdin: &str) -> Ran {
    let mut command =
        folder.command(&[args, &["--graph", SPACE, "--format", "json", "--llm-model", "SmolLM2"]].concat());
    command.envs([("PGR_LLM_URL", &*setting("PGR_TEST_LLM_URL")), ("PGR_LLM_KEY", key)]);
    Ran::of(command, stdin)
}

fn pgr(folder: &Folder, args: &[&str], stdin: &str) -> Ran {
    pgr_with_key(folder, &setting("PGR_TEST_LLM_KEY"), args, stdin)
}

fn rows() -> String {
    let row = |(at, (claim, entities))| {
        format!("{}\n", json!({ "claim": claim, "entities": entities, "label": at % 2 == 0 }))
    };
    CLAIMS.into_iter().enumerate().map(row).collect()
}

/// Verifies the claims twice, and checks that the second time is free.
fn batch(method: &str) -> Vec<Value> {
    let folder = Folder::new();
    let run = || records(&pgr(&folder, &["verify", "--method", method, "--input", "-"], &rows()).stdout);
    let first = run();
    assert_eq!(first.len(), CLAIMS.len());
    for (record, again) in first.iter().zip(run()).filter(|(record, _)| record["verdict"] != "error") {
        assert!(record["usage"]["prompt_tokens"].as_u64() > Some(500), "{record}");
        assert_eq!(
            (&again["program"], &again["usage"]["cached_calls"]),
            (&record["program"], &record["usage"]["calls"])
        );
        let replayed = pgr(&folder, &["run", "-", "--method", method], record["program"].as_str().unwrap());
        assert_eq!(replayed.json()["verdict"], record["verdict"], "{record}");
    }
    first
}

#[test]
#[ignore = "needs a chat server"]
fn the_papers_method_reaches_verdicts() {
    let records = batch("paper");
    let is_the_models_fault =
        |error: &str| ["valid program", "cut off"].iter().any(|cause| error.contains(cause));
    assert!(
        records.iter().all(|record| record["error"].as_str().is_none_or(is_the_models_fault)),
        "{records:?}"
    );
    assert!(records.iter().any(|record| record["verdict"] != "error"), "{records:?}");
}

#[test]
#[ignore = "needs a chat server"]
fn the_grammar_makes_every_program_valid() {
    for record in batch("llm") {
        assert!(record["verdict"] != "error", "{record}");
    }
    // An invalid grammar is ignored in silence, so each form of it must be seen to bind.
    let draft = |args: &[&str], stdin| {
        let records = records(&pgr(&Folder::new(), &[args, &["--method", "llm"]].concat(), stdin).stdout);
        Vec::from_iter(records.iter().map(|record| record["draft"].as_str().unwrap_or_default().to_owned()))
    };
    let is_entry = |draft: &str, unit: usize, start: &str| {
        draft == format!("{unit} NO_FACT") || draft.starts_with(&format!("{unit} \"{start}"))
    };
    let claim = draft(&["verify", "Zoë's \"Den\\\" orbits Mars."], "");
    assert!(is_entry(&claim[0], 1, "Zoë's"), "{claim:?}");
    let document = draft(&["check", "-"], "Hello!\n\n- Io orbits Mars");
    assert!(is_entry(&document[0], 1, "Hello!") && is_entry(&document[1], 2, "Io"), "{document:?}");
    let question = draft(&["ask", "Who commanded Apollo 11?"], "");
    let is_step = |line: &str| ["e", "VERIFY(", "ANSWER("].iter().any(|start| line.starts_with(start));
    assert!(!question[0].is_empty() && question[0].lines().all(is_step), "{question:?}");
}

#[test]
#[ignore = "needs a chat server"]
fn a_dry_run_is_near_the_servers_own_count_and_not_below_it() {
    let (folder, args) = (Folder::new(), ["eval", "--method", "claim-only", "--input", "-"]);
    let estimate = pgr(&folder, &[&args[..], &["--dry-run"]].concat(), &rows()).json();
    let report = pgr(&folder, &args, &rows()).json();
    let ratio = estimate["estimate"]["prompt_tokens"].as_f64().unwrap()
        / report["usage"]["prompt_tokens"].as_f64().unwrap();
    assert!((0.95..1.4).contains(&ratio) && report["errors"] == 0, "{estimate} {report}");
}

#[test]
#[ignore = "needs a chat server"]
fn a_wrong_key_and_an_overflow_are_named() {
    let ran =
        pgr_with_key(&Folder::new(), "wrong", &["verify", "--method", "paper", "--input", "-"], &rows());
    assert!(
        ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains("refused the key"),
        "{}",
        ran.stderr
    );
    let ran =
        pgr(&Folder::new(), &["verify", "--method", "paper", "--entity", "NASA", &"7".repeat(4_000)], "");
    assert!(ran.status == 2 && ran.stderr.contains("does not fit the model's context"), "{}", ran.stderr);
}
