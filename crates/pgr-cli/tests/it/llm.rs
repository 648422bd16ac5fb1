//! `--method llm` and `--method auto`, with a scripted model and the real encoder.

use serde_json::{Value, json};

use crate::mock::{Answer, Seen, Server};
use crate::{Folder, SPACE};

const BORN: &str = "r1 = MATCH('Yuri Gagarin', 'born in', 'Klushino')\nVERIFY(r1)";

/// Runs a command with a model that gives these replies in turn, and checks that the record replays.
fn with_replies(args: &[&str], replies: &[&str]) -> (Value, Vec<Seen>) {
    let server = Server::scripted(replies.iter().map(|reply| Answer::says(reply)).collect::<Vec<_>>());
    let folder = Folder::new();
    let record = folder.chat(&server.url(), args, "").json();
    if record["verdict"] != "error" {
        let world = args.iter().filter(|&&arg| arg == "--closed-world").copied();
        let args: Vec<&str> = ["run", "-", "-g", SPACE, "--format", "json", "--encoder", "nowhere"]
            .into_iter()
            .chain(world)
            .collect();
        let replayed = folder.pgr(&args, record["program"].as_str().unwrap()).json();
        assert_eq!(replayed["verdict"], record["verdict"], "{record}");
    }
    (record, server.seen())
}

fn verify(claim: &str, replies: &[&str]) -> (Value, Vec<Seen>) {
    with_replies(&["verify", "--method", "llm", claim], replies)
}

#[track_caller]
fn assert_outcome((record, seen): &(Value, Vec<Seen>), verdict: &str, calls: usize) {
    assert_eq!((&record["verdict"], seen.len()), (&json!(verdict), calls), "{record}");
}

#[test]
fn one_call_with_a_fixed_prefix_gives_a_program_and_the_graph_gives_the_verdict() {
    let first = verify(
        "Yuri Gagarin first saw the light in Klushino.",
        &[&format!("<think>False.</think>It is false.\n```\n{BORN}\n```")],
    );
    assert_outcome(&first, "supported", 1);
    assert_eq!(first.0["evidence"], json!([["Yuri Gagarin", "birth_place", "Klushino"]]));
    let second =
        verify("Neil Armstrong was born in Klushino.", &[&BORN.replace("Yuri Gagarin", "neil_armstrong")]);
    assert_outcome(&second, "refuted", 1);

    let prefix = |seen: &Seen| seen.body["messages"].as_array().unwrap().split_last().unwrap().1.to_vec();
    let (first, second) = (&first.1[0], &second.1[0]);
    assert_eq!(prefix(first), prefix(second));
    assert!(second.prompt().contains("birth place"), "{}", second.prompt());
    assert!(first.prompt().contains("'Yuri Gagarin', 'Klushino'"), "{}", first.prompt());
    let grammar = first.body["grammar"].as_str().unwrap();
    assert!(
        grammar.contains("'Klushino'") && !grammar.contains("not ") && !grammar.contains(" or "),
        "{grammar}"
    );
}

#[test]
fn an_invalid_program_is_mended_once_with_the_checkers_message() {
    let (claim, broken) = ("Yuri Gagarin was born in Klushino.", BORN.replace("VERIFY(r1)", "VERIFY(r2)"));
    let mended = verify(claim, &[&broken, BORN]);
    assert_outcome(&mended, "supported", 2);
    assert!(mended.1[1].prompt().contains("`r2` is not assigned"), "{}", mended.1[1].prompt());
    assert_outcome(&verify(claim, &[&broken]), "error", 2);
    assert_outcome(&verify(claim, &["supported"]), "error", 2);
}

#[test]
fn a_program_that_leaves_out_an_entity_is_never_supported() {
    let claim = "Yuri Gagarin was born in Klushino and flew on Apollo 11.";
    let unused_step = BORN.replace('\n', "\nr2 = MATCH('Yuri Gagarin', 'flew on', 'Apollo 11')\n");
    for reply in [BORN, &unused_step] {
        let open = verify(claim, &[reply]);
        assert_outcome(&open, "unknown", 2);
        let closed = with_replies(&["verify", "--method", "llm", "--closed-world", claim], &[reply]);
        assert_outcome(&closed, "refuted", 2);
        assert!([open.0, closed.0].iter().all(|record| record["unchecked"] == json!(["Apollo 11"])));
    }
    let anywhere = BORN.replace("'Klushino'", "ANY");
    assert_outcome(&verify("Yuri Gagarin was born in Atlantis.", &[&anywhere]), "unknown", 2);
}

#[test]
fn a_program_that_changes_the_claims_logic_gives_no_verdict() {
    let negated = BORN.replace("(r1)", "(not r1)");
    let either =
        BORN.replace("VERIFY(r1)", "r2 = MATCH('Yuri Gagarin', 'born in', 'Wapakoneta')\nVERIFY(r1 or r2)");
    for (claim, reply) in [
        ("Yuri Gagarin was not born in Klushino.", BORN),
        ("Yuri Gagarin was born in Wapakoneta.", &negated.replace("Klushino", "Wapakoneta")),
        ("Yuri Gagarin was born in Klushino and Wapakoneta.", &either),
        ("Yuri Gagarin was born before 1934.", &BORN.replace("Klushino", "1934")),
    ] {
        assert_outcome(&verify(claim, &[reply]), "unknown", 2);
    }
    assert_outcome(&verify("Yuri Gagarin was not born in Klushino.", &[&negated]), "refuted", 1);
    assert_outcome(&verify("Yuri Gagarin was born in Klushino or Wapakoneta.", &[&either]), "supported", 1);
    let before =
        "e1 = SEARCH('Yuri Gagarin', 'date of birth', None)\nr1 = COMPARE(e1, '<', '1940')\nVERIFY(r1)";
    assert_outcome(&verify("Yuri Gagarin was born before 1940.", &[before]), "supported", 1);
}

#[test]
fn a_not_on_the_wrong_step_goes_to_the_entity_that_is_denied() {
    let misplaced =
        BORN.replace("VERIFY(r1)", "r2 = MATCH('Yuri Gagarin', 'died in', '1999')\nVERIFY(r1 and not r2)");
    assert_outcome(
        &verify("Yuri Gagarin was not born in Klushino and died in 1999.", &[&misplaced]),
        "refuted",
        1,
    );
    assert_outcome(
        &verify("Yuri Gagarin was born in Klushino and did not die in 1999.", &[&misplaced]),
        "supported",
        1,
    );
}

#[test]
fn words_that_the_model_drops_are_unchecked() {
    let dropped = verify("Yuri Gagarin was born in Klushino and kept bees.", &[BORN]);
    assert_outcome(&dropped, "unknown", 1);
    assert_eq!(dropped.0["unchecked"], json!(["kept bees"]));
    assert_outcome(
        &verify("Yuri Gagarin was born in a barn.", &[&BORN.replace("'Klushino'", "ANY")]),
        "unknown",
        1,
    );
}

#[test]
fn a_question_ends_in_an_answer() {
    let program = "e1 = SEARCH('Yuri Gagarin', 'birth place', None)\nANSWER(e1)";
    let (record, seen) =
        with_replies(&["ask", "--method", "llm", "Where does Yuri Gagarin hail from?"], &[program]);
    assert_eq!((&record["answers"], seen.len()), (&json!(["Klushino"]), 1), "{record}");
}

#[test]
fn a_toss_up_that_changes_the_verdict_is_put_to_the_model() {
    let folder = Folder::new();
    folder.write("graph.tsv", "Orla Finch\tdirector\tNorwick\nOrla Finch\tproducer\tEastby\nBen Ink\tdirector\tEastby\nBen Ink\tproducer\tNorwick\n");
    let settled_as = |relation: &'static str| {
        let server = Server::start(move |seen| match seen.number {
            0 => Answer::says("r1 = MATCH('Orla Finch', 'made', 'Norwick')\nVERIFY(r1)"),
            _ => Answer::says(
                seen.prompt().lines().find(|line| line.contains(relation)).map_or("0", |line| &line[..1]),
            ),
        });
        let flags = [
            "--graph",
            "graph.tsv",
            "--format",
            "json",
            "--no-llm-cache",
            "--llm-url",
            &server.url(),
            "--llm-model",
            "m",
        ];
        (
            folder
                .pgr(
                    &[&["verify", "--method", "llm", "Orla Finch was made by Norwick."], &flags[..]].concat(),
                    "",
                )
                .json(),
            server.seen(),
        )
    };
    assert_outcome(&settled_as("director"), "supported", 2);
    assert_outcome(&settled_as("producer"), "refuted", 2);
    assert_outcome(&settled_as("neither"), "unknown", 2);
}

#[test]
fn auto_calls_only_for_what_the_planner_did_not_understand() {
    let auto = |claim| with_replies(&["verify", "--method", "auto", claim], &[BORN]);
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
    let radius = "r1 = MATCH('Mars', 'has mean radius', '3,390 miles')\nVERIFY(r1)";
    assert_outcome(&verify("Mars has a mean radius of 3,390 miles.", &[radius]), "refuted", 1);
    let bound = |number: &str| {
        let program = format!(
            "e1 = SEARCH('Mars', 'has mean radius', None)\nr1 = COMPARE(e1, '>', '{number}')\nVERIFY(r1)"
        );
        verify(&format!("Mars has a mean radius of more than {number} miles."), &[&program])
    };
    assert_outcome(&bound("2000"), "supported", 1);
    assert_outcome(&bound("3000"), "refuted", 1);
}
