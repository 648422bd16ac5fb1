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

/// Each finding's words in the document, its verdict and what the data has, once its program has replayed.
fn findings(args: &[&str], document: &str) -> Vec<String> {
    let folder = Folder::new();
    let ran = check(&folder, &[args, &["-", "--format", "json"]].concat(), document);
    let replays = |proof: &Value| {
        let ran =
            folder.pgr(&["run", "-g", SPACE, "-", "--format", "json"], proof["program"].as_str().unwrap());
        assert_eq!(records(&ran.stdout)[0]["verdict"], proof["verdict"], "{proof}");
    };
    let mut lines = Vec::new();
    for record in records(&ran.stdout) {
        let findings = record["findings"].as_array().unwrap();
        assert_eq!(record["factual"], !findings.is_empty());
        if findings.len() > 1 {
            replays(&record);
        }
        for finding in findings {
            replays(finding);
            let [start, end] = [0, 1].map(|end| finding["span"][end].as_u64().unwrap() as usize);
            let [verdict, actual] =
                ["verdict", "actual"].map(|name| finding[name].as_str().unwrap_or_default());
            lines.push(format!("{} > {verdict} {actual}", &document[start..end]).trim_end().to_owned());
        }
    }
    lines
}

#[test]
fn a_labelled_value_is_about_its_heading_or_the_question_and_nothing_else() {
    let document = "- Born: 1930\n- Born in Klushino\n\n## Io\nOrbits: Saturn\n\n## Odds and ends\n- Orbits: Jupiter\n\
        - Discovered by: Galileo Galilei\n\n## Discovery year\n- Titan: 1610\n\n## Titan\n- Myth: It orbits Saturn.\n\n❌ Orbits Saturn";
    let expected = [
        "Born: 1930 > supported",
        "Born in Klushino > refuted Wapakoneta",
        "Orbits: Saturn > refuted Jupiter",
        "Orbits: Jupiter > unknown",
        "Discovered by: Galileo Galilei > unknown",
        "Titan: 1610 > refuted 1655",
        "It orbits Saturn. > supported",
        "Myth > unknown",
        "❌ Orbits Saturn > unknown",
    ];
    assert_eq!(findings(&["--question", "Who was Neil Armstrong?"], document), expected);
    assert_eq!(findings(&[], "- Born: 1930"), ["Born: 1930 > unknown"]);
}

#[test]
fn a_listed_name_is_checked_with_its_lead_in() {
    let document = "## Moons of Saturn\n- Titan\n- Io\n\n## Apollo 11\n- Commander:\n  - Buzz Aldrin";
    let expected =
        ["Titan > supported", "Io > refuted Io orbits Jupiter", "Buzz Aldrin > refuted Neil Armstrong"];
    assert_eq!(findings(&[], document), expected);
}

#[test]
fn a_name_that_labels_an_item_must_fit_its_lead_in_too() {
    let found = findings(&[], "## Moons of Saturn\n- **Io** – discovered in 1610");
    assert_eq!(found, ["Io > refuted Io orbits Jupiter", "Io** – discovered in 1610 > supported"]);
}

#[test]
fn each_cell_of_a_table_is_a_finding() {
    let document = "| Moon | Orbits | Discovery year | Taste |\n|-|-|-|-|\n| Titan | Saturn | 1700 | sweet |\n\
        | Zorblat | Saturn | 1655 | |\n\n| Feature | Titan | Io |\n|-|-|-|\n| Orbits | Saturn | Mars |";
    let expected = [
        "Saturn > supported",
        "1700 > refuted 1655",
        "sweet > unknown",
        "Zorblat > unknown",
        "Saturn > unknown",
        "1655 > unknown",
        "Saturn > supported",
        "Mars > refuted Jupiter",
    ];
    assert_eq!(findings(&[], document), expected);
    let printed = check(&Folder::new(), &["-"], document).stdout;
    let row = "Titan | Saturn | 1700 | sweet\n      |                  ^^^^   ~~~~~\n      = wrong: \"1700\"; the data has 1655\n";
    assert!(printed.contains(row) && printed.contains("= unchecked: \"Taste: sweet\": "), "{printed}");
}

#[test]
fn a_claim_has_its_finding_too() {
    let verify = |format| {
        Folder::new().pgr(&["verify", "-g", SPACE, "--format", format, "Io orbits Mars."], "").stdout
    };
    let finding = &records(&verify("json"))[0]["findings"][0];
    assert_eq!((&finding["span"], &finding["actual"]), (&json!([0, 15]), &json!("Jupiter")));
    assert!(verify("text").contains("wrong  \"Mars\"; the data has Jupiter\n"));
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
      = wrong: \"Klushino\"; the data has Wapakoneta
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
        ("Titan orbits Saturn. Does Titan orbit Mars?", true, 0),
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
