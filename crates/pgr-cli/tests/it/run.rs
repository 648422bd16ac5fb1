//! `pgr run` with exact spellings, which needs no encoder.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::{Folder, Ran, SPACE, records};

const REFUTED: &str = "r = MATCH(('Apollo 11', 'commander', 'Buzz Aldrin'))  # led by\nVERIFY(r)";

fn run(program: &str, flags: &[&str]) -> Ran {
    Folder::new().pgr(&[&["run", "--graph", SPACE, "--encoder", "nowhere", "-"], flags].concat(), program)
}

#[test]
fn text_gives_the_verdict_then_the_program_then_the_steps() {
    let expected = "\
refuted

  def program():
      r = MATCH(('Apollo 11', 'commander', 'Buzz Aldrin'))  # led by
      predicted = VERIFY(r)

  r  false    \"led by\" → commander
     instead  Apollo 11 ─commander→ Neil Armstrong

  assumed    the values of commander for Apollo 11 are complete
";
    let ran = run(REFUTED, &[]);
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (1, expected, ""));
}

#[test]
fn json_has_the_fields_of_a_verdict_record() {
    let expected = json!({
        "id": 1,
        "claim": null,
        "verdict": "refuted",
        "factual": true,
        "findings": [],
        "program": "def program():\n    r = MATCH(('Apollo 11', 'commander', 'Buzz Aldrin'))  # led by\n    predicted = VERIFY(r)",
        "evidence": [["Apollo 11", "commander", "Neil Armstrong"]],
        "unchecked": [],
        "assumed": ["the values of commander for Apollo 11 are complete"],
        "steps": [{
            "name": "r",
            "phrase": "led by",
            "relations": [["commander"]],
            "outcome": "false",
            "triples": [["Apollo 11", "commander", "Neil Armstrong"]],
        }],
        "mentions": [],
    });
    assert_eq!(records(&run(REFUTED, &["--format", "json"]).stdout), [expected]);
}

#[test]
fn the_exit_status_follows_the_verdict() {
    let negated = REFUTED.replace("VERIFY(r)", "VERIFY(not r)");
    assert_eq!(run(&negated, &[]).status, 0);
    assert_eq!(run(&negated, &["--open", "commander"]).status, 1);
    assert_eq!(run(&negated, &["--open", "all"]).status, 1);
    assert_eq!(run(&negated, &["--open", "comander"]).status, 2);
    assert_eq!(run(&negated, &["--max-work", "1"]).status, 2);
    let absent = negated.replace("Apollo 11", "Apollo 99");
    assert_eq!((run(&absent, &[]).status, run(&absent, &["--closed-world"]).status), (1, 0));
}

#[test]
fn a_learned_program_is_kept_for_later_claims() {
    let folder = Folder::new();
    folder.write("facts.tsv", "Ada Roe\thome\tUlm\nBo Lind\thome\tBern\n");
    let files = ["--graph", "facts.tsv", "--vocabulary", "words.txt"];
    let pgr = |command: &[&str], stdin| folder.pgr(&[command, &files].concat(), stdin);
    let program = "VERIFY(MATCH('Ada Roe', 'home', 'Ulm'))";
    assert_eq!(pgr(&["run", "-", "--learn", " "], program).status, 2);
    assert_eq!(pgr(&["run", "-", "--learn", "Ada Roe hangs a hat in Ulm."], program).status, 0);
    for (claim, verdict) in
        [("Bo Lind hangs a hat in Bern.", "supported"), ("Bo Lind hangs a hat in Ulm.", "refuted")]
    {
        assert_eq!(pgr(&["verify", claim, "--format", "json"], "").json()["verdict"], verdict, "{claim}");
    }
}

#[test]
fn a_program_may_answer() {
    let ran = run("e = SEARCH(('Apollo 11', 'commander', None))\nANSWER(e)", &["--format", "json"]);
    assert_eq!((ran.status, &records(&ran.stdout)[0]["answers"]), (0, &json!(["Neil Armstrong"])));
}

#[test]
fn an_error_is_drawn_under_its_line() {
    let ran = run("r = MATCH(('a', 'b', 'c'))\nVERIFY(s)", &["--format", "json"]);
    assert_eq!((ran.status, &records(&ran.stdout)[0]["verdict"]), (2, &json!("error")));
    assert!(
        ran.stderr.contains("program::variable") && ran.stderr.contains("2 │ VERIFY(s)"),
        "{}",
        ran.stderr
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let program = "r = MATCH(('\x1b[2J\u{9b}\u{202e}', 'commander', ANY))  # \x1b]0;x\x07\nVERIFY(r)";
    for format in ["text", "json"] {
        let stdout = run(program, &["--format", format]).stdout;
        assert!(
            stdout.contains("[2J") && !stdout.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{stdout:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    let mut command = folder.command(&["run", "--graph", SPACE, "-"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(REFUTED.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}
