//! `--method llm` and `--method auto` on claims and questions, with a scripted model and the real encoder.

use serde_json::{Value, json};

use crate::mock::{Answer, Seen, Server};
use crate::{Folder, SPACE};

const BORN: &str = "MATCH('Yuri Gagarin', 'birth_place', 'Klushino')";
/// A reply that is one program, with a relation in English.
const BARE: &str = "r1 = MATCH('Yuri Gagarin', 'born in', 'Klushino')\nVERIFY(r1)";

type Outcome = (Value, Vec<Seen>);

/// Runs a command with a model that gives these replies in turn, and checks that the record replays.
fn on_graph(folder: &Folder, graph: &str, args: &[&str], replies: &[&str]) -> Outcome {
    let server = Server::scripted(replies.iter().map(|reply| Answer::says(reply)).collect::<Vec<_>>());
    let common = ["-g", graph, "--format", "json"];
    let chat = ["--no-llm-cache", "--llm-url", &server.url(), "--llm-model", "m"];
    let record = folder.pgr(&[args, &common, &chat].concat(), "").json();
    if record["verdict"] != "error" {
        let world = Vec::from_iter(args.iter().filter(|&&arg| arg == "--closed-world").copied());
        let replay = [&["run", "-", "--encoder", "nowhere"], &common[..], &world].concat();
        let replayed = folder.pgr(&replay, record["program"].as_str().unwrap()).json();
        assert_eq!(replayed["verdict"], record["verdict"], "{record}");
    }
    (record, server.seen())
}

fn with_replies(args: &[&str], replies: &[&str]) -> Outcome {
    on_graph(&Folder::new(), SPACE, args, replies)
}

fn verify(claim: &str, replies: &[&str]) -> Outcome {
    with_replies(&["verify", "--method", "llm", claim], replies)
}

/// Verifies a claim that the model quotes whole.
fn read_as(claim: &str, condition: &str) -> Outcome {
    verify(claim, &[&format!("1 \"{claim}\" VERIFY({condition})")])
}

#[track_caller]
fn assert_outcome((record, seen): &Outcome, verdict: &str, calls: usize) {
    assert_eq!((&record["verdict"], seen.len()), (&json!(verdict), calls), "{record}");
}

#[test]
fn the_model_sees_the_schema_after_a_fixed_prefix_and_the_graph_gives_the_verdict() {
    let reply = format!(
        "<think>False.</think>It is false.\n```\n1 \"Gagarin first saw the light in Klushino.\" VERIFY({BORN})\n```"
    );
    let first = verify("Gagarin first saw the light in Klushino.", &[&reply]);
    assert_outcome(&first, "supported", 1);
    assert_eq!(first.0["evidence"], json!([["Yuri Gagarin", "birth_place", "Klushino"]]));
    let second =
        read_as("Neil Armstrong was born in Klushino.", &BORN.replace("Yuri Gagarin", "neil_armstrong"));
    assert_outcome(&second, "refuted", 1);
    assert_eq!(second.0["findings"][0]["actual"], "Neil Armstrong birth_place Wapakoneta");

    let (first, second) = (&first.1[0], &second.1[0]);
    assert_eq!(first.body["messages"][0], second.body["messages"][0]);
    let (schema, rest) = first.prompt().split_once("\nNAMES").unwrap();
    assert!(schema.contains("'birth_place' e.g.") && second.prompt().starts_with(schema), "{schema}");
    assert!(rest.contains("Gagarin: 'Yuri Gagarin' (has "), "{rest}");
    assert!(first.body["grammar"].as_str().unwrap().contains("\"'~birth_place'\""));
}

#[test]
fn an_invalid_program_is_mended_once_with_the_checkers_message() {
    let (claim, broken) = ("Yuri Gagarin was born in Klushino.", BARE.replace("VERIFY(r1)", "VERIFY(r2)"));
    let mended = verify(claim, &[&broken, BARE]);
    assert_outcome(&mended, "supported", 2);
    assert!(mended.1[1].prompt().contains("`r2` is not assigned"), "{}", mended.1[1].prompt());
    assert_outcome(&verify(claim, &[&broken]), "error", 2);
    assert_outcome(&verify(claim, &["supported"]), "error", 2);
    let invented = read_as(claim, &BORN.replace("'birth_place'", "['cradle']"));
    assert!(invented.0["error"].as_str().unwrap().contains("no relation 'cradle'"), "{}", invented.0);
}

#[test]
fn a_faithful_program_passes_the_review_in_one_call() {
    let folder = Folder::new();
    let facts = "Mira Holt\tnurses\tPip\nMira Holt\tnurses\tOdo\nMira Holt\tworks_in\tEast Ward\nRoom Nine\tfree_from\t2031-10-04\n\
        Billing\tcalls\tLedger\nBilling\tcalls\tEngine\nZolvex\tcontraindicated_in\tGout\n";
    folder.write("graph.tsv", facts);
    for (claim, condition, verdict) in [
        (
            "Billing calls at least one of Ledger and Pip.",
            "MATCH('Billing', 'calls', 'Ledger') or MATCH('Billing', 'calls', 'Pip')",
            "supported",
        ),
        (
            "Mira Holt looks after two.",
            "COMPARE(COUNT(SEARCH('Mira Holt', 'nurses', None)), '==', 2)",
            "supported",
        ),
        (
            "Room Nine isn't free until October 2031.",
            "MATCH('Room Nine', 'free_from', '2031-10')",
            "supported",
        ),
        (
            "Zolvex must not be given to people with Gout.",
            "MATCH('Zolvex', 'contraindicated_in', 'Gout')",
            "supported",
        ),
        ("Ledger is called by Billing.", "MATCH('Ledger', '~calls', 'Billing')", "supported"),
        ("Billing calls the Coupon Engine.", "MATCH('Billing', 'calls', 'Coupon Engine')", "refuted"),
    ] {
        let reply = format!("1 \"{claim}\" VERIFY({condition})");
        assert_outcome(
            &on_graph(&folder, "graph.tsv", &["verify", "--method", "llm", claim], &[&reply]),
            verdict,
            1,
        );
    }
}

#[test]
fn a_program_that_leaves_out_a_name_is_never_supported() {
    let claim = "Yuri Gagarin was born in Klushino and flew on Apollo 11.";
    let unused_step = BARE.replace('\n', "\nr2 = MATCH('Yuri Gagarin', 'flew on', 'Apollo 11')\n");
    for reply in [BARE, &unused_step, &format!("1 \"{claim}\" VERIFY({BORN})")] {
        let open = verify(claim, &[reply]);
        assert_outcome(&open, "unknown", 1);
        let closed = with_replies(&["verify", "--method", "llm", "--closed-world", claim], &[reply]);
        assert_outcome(&closed, "refuted", 1);
        assert!([open.0, closed.0].iter().all(|record| record["unchecked"][0] == "Apollo 11"));
    }
    assert_outcome(
        &verify("Yuri Gagarin was born in Atlantis.", &[&BARE.replace("'Klushino'", "ANY")]),
        "unknown",
        1,
    );
}

#[test]
fn a_program_that_changes_the_claim_gives_no_verdict() {
    let elsewhere = BORN.replace("Klushino", "Wapakoneta");
    let born_on = |value| format!("MATCH('Yuri Gagarin', 'birth_date', {value})");
    for (claim, condition) in [
        ("Yuri Gagarin was not born in Klushino.", BORN.to_owned()),
        ("Yuri Gagarin was born in Wapakoneta.", format!("not {elsewhere}")),
        ("Yuri Gagarin was born in Klushino and Wapakoneta.", format!("{BORN} or {elsewhere}")),
        ("Yuri Gagarin was born before 1934.", born_on("1934")),
        ("Yuri Gagarin was born in 1950.", born_on("1934")),
        ("Yuri Gagarin was born in 1950.", born_on("VALUE(1950, None, 1000)")),
        ("Yuri Gagarin was born in Atlantis.", BORN.to_owned()),
    ] {
        assert_outcome(&read_as(claim, &condition), "unknown", 1);
    }
    assert_outcome(&read_as("Yuri Gagarin was not born in Klushino.", &format!("not {BORN}")), "refuted", 1);
}

#[test]
fn swapped_roles_and_a_dropped_word_are_caught_with_the_planners_help() {
    let folder = Folder::new();
    folder.write("facts.tsv", "Harbor Mills\tacquired\tPennant Paper\n");
    let program = "VERIFY(MATCH('Harbor Mills', 'acquired', 'Pennant Paper'))";
    for (method, claim, verdict) in [
        ("llm", "Harbor Mills acquired Pennant Paper.", "supported"),
        ("llm", "Pennant Paper acquired Harbor Mills.", "unknown"),
        ("auto", "Pennant Paper acquired Harbor Mills.", "unknown"),
        ("auto", "Harbor Mills failed to acquire Pennant Paper.", "unknown"),
    ] {
        for reply in [program, &format!("1 \"{claim}\" {program}")] {
            assert_outcome(
                &on_graph(&folder, "facts.tsv", &["verify", "--method", method, claim], &[reply]),
                verdict,
                1,
            );
        }
    }
}

#[test]
fn words_that_the_model_drops_are_unchecked() {
    let quoted = format!("1 \"Yuri Gagarin was born in Klushino\" VERIFY({BORN})");
    for reply in [BARE, &quoted, &format!("{quoted}\n1 \"kept bees\" UNCHECKED")] {
        let dropped = verify("Yuri Gagarin was born in Klushino and kept bees.", &[reply]);
        assert_outcome(&dropped, "unknown", 1);
        assert_eq!(dropped.0["unchecked"], json!(["kept bees"]));
    }
    assert_outcome(
        &verify("Yuri Gagarin was born in a barn.", &[&BARE.replace("'Klushino'", "ANY")]),
        "unknown",
        1,
    );
    let idle = verify("Yuri Gagarin kept bees.", &["1 NO_FACT"]);
    assert_eq!((&idle.0["verdict"], &idle.0["factual"]), (&json!("unknown"), &json!(true)));
}

#[test]
fn a_question_ends_in_an_answer() {
    for program in [
        "e1 = SEARCH('Yuri Gagarin', 'birth place', None)\nANSWER(e1)",
        "ANSWER(SEARCH('Gagarin', 'birth_place', None))",
    ] {
        let (record, seen) =
            with_replies(&["ask", "--method", "llm", "Where does Gagarin hail from?"], &[program]);
        assert_eq!((&record["answers"], seen.len()), (&json!(["Klushino"]), 1), "{record}");
    }
    let dropped = "ANSWER(SEARCH(None, 'orbits', ANY))";
    assert_eq!(
        with_replies(&["ask", "--method", "llm", "What orbits Mars?"], &[dropped]).0["answers"],
        json!([])
    );
}

#[test]
fn auto_calls_only_for_what_the_planner_did_not_settle() {
    let auto = |claim| with_replies(&["verify", "--method", "auto", claim], &[BARE]);
    for (claim, verdict) in [
        ("Yuri Gagarin was born in Klushino.", "supported"),
        ("Zebedee Quorn was born in Klushino.", "unknown"),
    ] {
        let outcome = auto(claim);
        assert_outcome(&outcome, verdict, 0);
        assert_eq!((&outcome.0["method"], &outcome.0["usage"]["calls"]), (&json!("builtin"), &json!(0)));
    }
    let outcome = auto("Yuri Gagarin drew his very first breath amid the mud of Klushino.");
    assert_outcome(&outcome, "supported", 1);
    assert_eq!(outcome.0["method"], "llm");
}

#[test]
fn a_models_number_is_in_the_texts_unit() {
    for relation in ["has mean radius", "mean_radius_km"] {
        let radius = format!("r1 = MATCH('Mars', '{relation}', '3,390 miles')\nVERIFY(r1)");
        assert_outcome(&verify("Mars has a mean radius of 3,390 miles.", &[&radius]), "refuted", 1);
    }
    for (miles, verdict) in [(2000, "supported"), (3000, "refuted")] {
        let bound = format!("COMPARE(SEARCH('Mars', 'mean_radius_km', None), '>', VALUE({miles}, 'miles'))");
        assert_outcome(
            &read_as(&format!("Mars has a mean radius of more than {miles} miles."), &bound),
            verdict,
            1,
        );
    }
}

#[test]
fn a_users_prompt_for_one_bare_program_gets_no_grammar_and_one_sentence() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("mine")).unwrap();
    folder.write("mine/llm-claim.txt", "{{entities}}: {{text}}");
    folder.write("mine/llm-settle.txt", "{{choices}}");
    folder.write("answer.md", "# Yuri Gagarin\n\nHe was born in Klushino.");
    let (record, seen) =
        on_graph(&folder, SPACE, &["check", "--method", "llm", "--prompts", "mine", "answer.md"], &[BARE]);
    assert_eq!(
        (&record["verdict"], &seen[0].body["grammar"]),
        (&json!("supported"), &Value::Null),
        "{record}"
    );
    assert!(
        seen[0].prompt().contains("'Yuri Gagarin'")
            && seen[0].prompt().ends_with(": He was born in Klushino.")
    );
}

#[test]
fn of_a_large_schema_the_relevant_part_is_shown() {
    let folder = Folder::new();
    let others = String::from_iter((0..200).map(|n| format!("thing {n}\tmeasure_{n}\t{n}\n")));
    folder.write("graph.tsv", others + "Ada Quill\tcradle\tNorwick\nNorwick\tshire\tNorthland\n");
    let args = ["verify", "--method", "llm", "--max-prompt-tokens", "3600", "Ada Quill is from up north."];
    let (_, seen) = on_graph(&folder, "graph.tsv", &args, &["1 UNCHECKED"]);
    let prompt = seen[0].prompt();
    assert!(
        ["'cradle'", "'shire'", "more relations are not shown"].iter().all(|part| prompt.contains(part)),
        "{prompt}"
    );
}
