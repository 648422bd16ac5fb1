//! `--method paper`, with a scripted model.

use serde_json::{Value, json};

use crate::mock::{Answer, Seen, Server};
use crate::{Folder, Ran};

/// The third program of the paper's Table 7.
const ARIANE: &str = "def program():
    result_1 = MATCH(('ELA-3', 'launch', 'Ariane_5'))
    result_2 = MATCH(('ELA-3', 'at', 'Guiana_Space_Centre'))
    predicted = VERIFY(result_1 and result_2)";
const GRAPH: &str = "Ariane_5\tlaunchSite\tELA-3\nAriane_5\tmaker\tArianeGroup\nAriane_5\tstages\t\"2\"
ELA-3\tsite\tGuiana_Space_Centre\nELA-3\toperator\tArianespace\nVega\tlaunchSite\tELV\nVega\tmaker\tAvio
ELV\tsite\tGuiana_Space_Centre\nELV\topened\t1971\nELA-3\topened\t1996
Ariane_5\tfollows\tAriane_4\nAriane_6\tfollows\tAriane_5\n";

/// Runs a command with a model that gives these replies in turn.
fn with_replies(args: &[&str], stdin: &str, replies: &[Answer]) -> (Value, Vec<Seen>) {
    let server = Server::scripted([replies, &[Answer::error(400, "one call too many")]].concat());
    let ran = paper(&[args, &["--llm-url", &server.url(), "--llm-model", "m"]].concat(), stdin);
    (ran.json(), server.seen())
}

fn paper(args: &[&str], stdin: &str) -> Ran {
    let folder = Folder::new();
    folder.write("graph.tsv", GRAPH);
    folder.pgr(&[args, &["--graph", "graph.tsv", "--method", "paper", "--format", "json"]].concat(), stdin)
}

fn verify(replies: &[&str]) -> (Value, Vec<Seen>) {
    let replies: Vec<Answer> = replies.iter().map(|reply| Answer::says(reply)).collect();
    with_replies(&["verify", "A claim.", "--entity", "Ariane_5", "--entity", "\"2\""], "", &replies)
}

fn offered(seen: &Seen) -> Vec<Value> {
    let line = seen.prompt().lines().rev().find_map(|line| line.strip_prefix("Triples: "));
    serde_json::from_str(line.unwrap()).unwrap()
}

#[test]
fn table_7s_program_is_supported_against_the_direction_of_its_edges() {
    let picks = [r#"[["Ariane_5", "launchSite", "ELA-3"]]"#, "```\n[['ELA 3', 'site']]\n```"];
    let (record, seen) =
        verify(&[&format!("Here it is:\n```python\n{ARIANE}\nprint(predicted)\n```"), picks[0], picks[1]]);
    assert_eq!((&record["verdict"], &record["method"]), (&json!("supported"), &json!("paper")), "{record}");
    assert_eq!(
        record["evidence"],
        json!([["Ariane_5", "launchSite", "ELA-3"], ["ELA-3", "site", "Guiana_Space_Centre"]])
    );
    assert!(seen.iter().all(|seen| seen.body["temperature"] == 0.2 && seen.body["top_p"] == 0.1));
    assert_eq!(record["usage"]["calls"], 3);

    let replayed = paper(&["run", "-", "--encoder", "nowhere"], record["program"].as_str().unwrap()).json();
    assert_eq!((&replayed["verdict"], &replayed["steps"]), (&record["verdict"], &record["steps"]));
    assert_eq!(with_replies(&["run", "-"], ARIANE, &picks.map(Answer::says)).0["verdict"], "supported");
}

#[test]
fn without_a_model_run_lets_the_grounder_choose() {
    assert_eq!(paper(&["run", "-"], ARIANE).json()["verdict"], "supported");
}

#[test]
fn an_exact_relation_needs_no_call_and_a_variable_is_a_list() {
    // No one pad has both, and the paper does not notice.
    let program = "pad = SEARCH((None, 'site', 'Guiana_Space_Centre'))
        a = MATCH((pad, 'opened', '1971'))
        b = MATCH(('Arianespace', 'operator', pad))
        c = MATCH(('ariane 5', 'stages', '2'))
        predicted = VERIFY(a and b and c)";
    let (record, seen) = verify(&[program]);
    assert_eq!((&record["verdict"], seen.len()), (&json!("supported"), 1), "{record}");
    assert!(record["program"].as_str().unwrap().contains(r#"('Ariane_5', ['stages'], '"2"')"#), "{record}");
}

#[test]
fn search_offers_one_triple_for_each_relation_and_returns_them_all() {
    let program = "pad = SEARCH((None, 'lies in', 'Guiana_Space_Centre'))\nr = MATCH((pad, 'opened', '1971'))\nVERIFY(r)";
    let (record, seen) = verify(&[program, r#"[["ELA-3", "site", "Guiana_Space_Centre"]]"#]);
    assert_eq!(offered(&seen[1]).len(), 1);
    assert_eq!(
        record["evidence"],
        json!([["ELV", "site", "Guiana_Space_Centre"], ["ELV", "opened", "1971"]])
    );
}

#[test]
fn search_goes_one_way() {
    let answers = |triple: &str| {
        paper(&["run", "-"], &format!("e = SEARCH(({triple}))\nANSWER(e)")).json()["answers"].clone()
    };
    assert_eq!(answers("'Ariane_5', 'follows', None"), json!(["Ariane_4"]));
    assert_eq!(answers("None, 'follows', 'Ariane_5'"), json!(["Ariane_6"]));
    assert_eq!(answers("'Ariane_4', 'follows', None"), json!(["Ariane_5"]));
    let picked = [Answer::says(r#"[["Ariane_5", "follows", "Ariane_4"]]"#)];
    let (record, _) =
        with_replies(&["run", "-"], "e = SEARCH((None, 'came before', 'Ariane_5'))\nANSWER(e)", &picked);
    let replayed = paper(&["run", "-"], record["program"].as_str().unwrap()).json();
    assert_eq!([&record["answers"], &replayed["answers"]], [&json!(["Ariane_4"]); 2]);
}

#[test]
fn a_miss_without_paths_is_classed_by_its_kind() {
    let row = |claim: &str| json!({ "claim": claim, "entities": ["Vega", "ArianeGroup"], "label": true, "kind": "one-hop" });
    let direct = "r = MATCH(('Vega', 'maker', 'ArianeGroup'))\nVERIFY(r)";
    let by_way_of = "e = SEARCH(('Vega', 'maker', None))\nr = MATCH((e, 'maker', 'ArianeGroup'))\nVERIFY(r)";
    for (program, class) in [(direct, "execution"), (by_way_of, "graph")] {
        let (report, _) =
            with_replies(&["eval", "--input", "-"], &row("A claim.").to_string(), &[Answer::says(program)]);
        assert_eq!(report["claims"]["faults"]["one-hop"], json!({ class: 1 }), "{report}");
    }
}

#[test]
fn a_false_step_can_be_negated_and_a_failed_step_refutes() {
    let negated = |triple: &str| format!("r = MATCH(({triple}))\npredicted = VERIFY(not r)");
    assert_eq!(verify(&[&negated("'Vega', 'made by', 'ArianeGroup'")]).0["verdict"], "supported");
    assert_eq!(
        verify(&[&negated("'Vega', 'sold by', 'Avio'"), r#"[["Vega", "sold by", "Avio"]]"#]).0["verdict"],
        "supported"
    );
    let (record, _) = verify(&[&negated("'He', 'made by', 'Avio'")]);
    assert_eq!(
        (&record["verdict"], &record["reason"]),
        (&json!("refuted"), &json!("a step failed: the graph has no 'He'"))
    );
}

#[test]
fn a_servers_failure_is_an_error_even_under_not() {
    let (record, _) = verify(&["r = MATCH(('Vega', 'made by', 'Avio'))\npredicted = VERIFY(not r)"]);
    assert!(
        record["verdict"] == "error" && record["error"].as_str().unwrap().contains("too many"),
        "{record}"
    );
}

#[test]
fn a_hubs_candidates_are_spread_over_prompts_within_the_limit() {
    let (folder, server) = (
        Folder::new(),
        Server::start(|seen| match offered(seen).contains(&json!(["Hub", "link799", "Leaf799"])) {
            true => Answer::says(r#"[["Hub", "link799", "Leaf799"]]"#),
            false => Answer::says("[]"),
        }),
    );
    folder.write("hub.tsv", (0..800).map(|n| format!("Hub\tlink{n}\tLeaf{n}\n")).collect::<String>());
    let args =
        ["run", "-", "-g", "hub.tsv", "--method", "paper", "--llm-url", &server.url(), "--llm-model", "m"];
    let program = "e = SEARCH(('Hub', 'the last link', None))\nVERIFY(e)";
    assert_eq!(folder.pgr(&args, program).status, 0);
    let sizes: Vec<usize> = server.seen().iter().map(|seen| offered(seen).len()).collect();
    assert!(sizes.len() > 1 && sizes.iter().sum::<usize>() == 800, "{sizes:?}");

    let ran = folder.pgr(&[&args[..], &["--max-prompt-tokens", "50"]].concat(), program);
    assert!(ran.status == 2 && ran.stderr.contains("limit of 50 tokens"), "{}", ran.stderr);
}

#[test]
fn without_entities_mentions_are_extracted_and_go_to_the_nearest_node() {
    let replies =
        [r#"["Guiana Space Center", "ELV"]"#, "r = MATCH(('ELV', 'site', 'Guiana_Space_Centre'))\nVERIFY(r)"];
    let (record, seen) =
        with_replies(&["verify", "ELV is at the Guiana Space Center."], "", &replies.map(Answer::says));
    assert!(seen[1].prompt().ends_with("Entities: ['Guiana_Space_Centre', 'ELV']"), "{}", seen[1].prompt());
    assert_eq!((&record["verdict"], &record["mentions"][0]["span"]), (&json!("supported"), &json!([14, 33])));
}

#[test]
fn a_question_is_answered_by_its_last_search() {
    let program = "a = SEARCH(('ELV', 'site', None))\nb = SEARCH((None, 'site', a))\nc = SEARCH((b, 'opened', None))\npredicted = ANSWER(c)";
    let (record, seen) =
        with_replies(&["ask", "when did the pads beside [ELV] open"], "", &[Answer::says(program)]);
    assert_eq!((&record["answers"], seen.len()), (&json!(["1996"]), 1), "{record}");
}
