//! `pgr check`, with the real encoder.

use serde_json::{Value, json};

use crate::{Folder, Ran, SPACE, records};

fn check(folder: &Folder, args: &[&str], document: &str) -> Ran {
    folder.pgr(&[&["check", "--graph", SPACE], args].concat(), document)
}

fn verdicts(document: &str) -> Vec<Value> {
    let ran = check(&Folder::new(), &["-", "--format", "json"], document);
    records(&ran.stdout)
        .iter()
        .map(|record| json!([record["line"], record["column"], record["verdict"]]))
        .collect()
}

#[test]
fn a_sentence_may_point_to_earlier_ones() {
    let document = "# Neil Armstrong\n\nHe was born in Wapakoneta. Armstrong commanded Apollo 12.\n\n\
        ```\nTitan orbits Mars.\n```\nApollo 8 was launched on a Saturn V. Titan orbits Saturn.";
    let expected = [(3, 1, "supported"), (3, 28, "refuted"), (8, 1, "supported"), (8, 38, "supported")];
    assert_eq!(verdicts(document), expected.map(|row| json!(row)));
}

#[test]
fn a_pronoun_for_a_stranger_is_not_an_earlier_person() {
    let found = verdicts(
        "Neil Armstrong was born in Wapakoneta.\nIn Wapakoneta, Jonas Quill met Neil Armstrong.\nHe commanded Apollo 11.",
    );
    assert_eq!(found[2], json!([3, 1, "unknown"]));
}

#[test]
fn the_wrong_words_are_underlined() {
    let folder = Folder::new();
    folder.write("a.md", "Titan orbits Saturn. **Neil Armstrong** was born\r\nin *Klushino* and kept bees.\r\n\r\nIo doesn't orbit Jupiter.");
    let ran = check(&folder, &["a.md"], "");
    let expected = "\
a.md:1:1: supported: Titan orbits Saturn.
a.md:1:22: refuted
    1 | **Neil Armstrong** was born
    2 | in *Klushino* and kept bees.
      |     ^^^^^^^^      ~~~~~~~~~
      = the graph says: Neil Armstrong ─birth_place→ Wapakoneta
";
    assert!(ran.stdout.starts_with(expected), "{}", ran.stdout);
    assert!(
        ran.stdout.contains("Io doesn't orbit Jupiter.\n      |    ^^^^^^^^^^^^^^^^^^^^^\n"),
        "{}",
        ran.stdout
    );
    assert!(ran.stdout.ends_with("3 sentences: 1 supported, 2 refuted, 0 unknown\n"), "{}", ran.stdout);
    assert_eq!(ran.status, 1);
}

#[test]
fn the_status_gates_a_pipeline() {
    let folder = Folder::new();
    let endless = format!("Titan orbits {}.", "and ".repeat(3000));
    for (document, strict, status) in [
        ("Titan orbits Saturn.", true, 0),
        ("Titan tastes sweet. Does Titan orbit Mars?", false, 0),
        ("Titan tastes sweet.", true, 1),
        ("# Only a heading", true, 1),
        (&endless, false, 2),
    ] {
        let args = if strict { &["-", "--strict"][..] } else { &["-"] };
        assert_eq!(check(&folder, args, document).status, status, "{document:.40}");
    }
}

#[test]
fn a_report_is_one_file_in_which_text_stays_text() {
    let folder = Folder::new();
    folder.write("a.md", "Titan orbits Mars. `</script><img src=x>` \u{1b}[2J is code.");
    assert_eq!(check(&folder, &["a.md", "--output", "report.html"], "").status, 1);
    let report = folder.read("report.html");
    assert!(
        report.contains("<strong>refuted</strong> Titan orbits Mars.") && report.contains("Chris Pettitt")
    );
    assert!(!report.contains("<img") && !report.contains('\u{1b}'));
    assert!(!check(&folder, &["a.md"], "").stdout.contains('\u{1b}'));
    assert!(check(&folder, &["a.md", "--output", "a.md"], "").stderr.contains("would overwrite"));
}

#[test]
fn the_graph_and_the_document_cannot_share_standard_input() {
    let ran = Folder::new().pgr(&["check", "--graph", "-", "-"], "Titan\torbits\tSaturn\n");
    assert!(ran.status == 2 && ran.stderr.contains("only one of"), "{}", ran.stderr);
}
