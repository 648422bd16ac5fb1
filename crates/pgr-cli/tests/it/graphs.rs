//! Looking at a graph, the formats of batches and results, and indexing that is cut short.

use serde_json::{Value, json};

use crate::{Folder, SPACE, records};

#[test]
fn info_shows_what_was_understood_and_left_out() {
    let folder = Folder::new();
    let table = "name,orbits,rings\nIo,Jupiter,\nSaturn,Sun,7\nTitan,Saturn,0,stray\n";
    let refused = folder.pgr(&["info", "-g", "-", "--key", "name"], table);
    assert!(refused.status == 2 && refused.stderr.contains("standard input, line 4"), "{}", refused.stderr);
    let info = folder
        .pgr(&["info", "-g", "-", "--key", "name", "--skip-bad-lines", "--format", "json"], table)
        .json();
    assert_eq!(
        [&info["triples"], &info["files"][0]["bad_lines"], &info["files"][0]["empty_values"]],
        [3, 1, 1]
    );
    assert_eq!(
        info["listed"][0]["examples"],
        json!([["Io", "orbits", "Jupiter"], ["Saturn", "orbits", "Sun"]])
    );
}

#[test]
fn show_lists_an_entitys_facts_across_files() {
    let folder = Folder::new();
    folder.write("a.csv", "Io,orbits,Jupiter\nEuropa,orbits,Jupiter\nJupiter,spouse,\n");
    folder.write("b.jsonl", r#"["Jupiter","orbits","Sun"]"#);
    let show = |name| {
        folder.pgr(&["show", name, "-g", "a.csv", "-g", "b.jsonl", "--limit", "1", "--format", "json"], "")
    };
    let first = show("jupiter");
    assert!(first.stderr.contains("a.csv: empty values, which are no facts: 1"), "{}", first.stderr);
    assert_eq!(first.json()["facts"], json!([["Jupiter", "orbits", "Sun"], ["Europa", "orbits", "Jupiter"]]));
    assert_eq!(first.json()["more"], json!([{ "relation": "orbits", "role": "tail", "count": 1 }]));
    let absent = show("Jupitre");
    assert_eq!(
        (absent.status, absent.stderr.as_str()),
        (1, "the graph has no \"Jupitre\"; it has Jupiter\n")
    );
}

#[test]
fn a_batch_reads_alike_in_every_format() {
    let rows = |batch: &str| {
        let rows = pgr::Rows::new(batch.as_bytes()).map(Result::unwrap);
        rows.map(|row| json!([row.id(), row.field("claim")])).collect::<Value>()
    };
    for batch in [
        "{\"claim\":\"Io, \\\"a\\\" moon]\"}\n{\"claim\":\"B.\"}",
        "\u{feff}[\r\n {\"claim\": \"Io, \\\"a\\\" moon]\"},\r\n \"B.\"\r\n]\r\n",
        "Io, \"a\" moon]\r\rB.",
        "Claims\nIo, \"a\" moon]\n\"B.\"\n",
        "My claims;\n\nID;Claim\n1;\"Io, \"\"a\"\" moon]\"\n;\n2;B.\n",
        "text,note\n\"Io, \"\"a\"\" moon]\",\"two\nlines\"\nB.,\n",
    ] {
        assert_eq!(rows(batch), json!([[1, "Io, \"a\" moon]"], [2, "B."]]), "{batch}");
    }
    let listed = pgr::Rows::new(&b"claim,entities\nA.,Io|Titan"[..]).next().unwrap().unwrap();
    assert_eq!(listed.field("entities"), Some(&json!(["Io", "Titan"])));
    for (batch, cause) in [
        ("id,claim\n1,a,b\n", "line 2: 3 fields"),
        ("id,claim\n1,\"a\n2,b", "not closed by line 3"),
        ("[\n\"a", "line 2: the JSON array is not closed"),
    ] {
        let ran = Folder::new().pgr(&["verify", "-g", SPACE, "-i", "-", "--format", "json"], batch);
        assert!(records(&ran.stdout)[0]["error"].as_str().unwrap().contains(cause), "{}", ran.stdout);
    }
}

#[test]
fn no_cell_of_a_csv_result_is_a_formula() {
    let folder = Folder::new();
    let batch = r#"[{"id": "@x", "claim": " =1+2"}, "Titan orbits Saturn."]"#;
    folder.pgr(&["verify", "-g", SPACE, "-i", "-", "-o", "out.csv"], batch);
    let written = folder.read("out.csv");
    assert!(
        written.starts_with(
            "id,claim,verdict,reason,error,evidence,unchecked,assumed,program\r\n\"'@x\",\"' =1+2\","
        ),
        "{written}"
    );
    assert!(
        written.contains("\r\n2,\"Titan orbits Saturn.\",\"supported\",,,\"Titan | orbits | Saturn\","),
        "{written}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_or_a_full_disk_leaves_the_old_index_and_no_litter() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let folder = Folder::new();
    assert_eq!(folder.pgr(&["index", "-", "-o", "g.pgr"], "a,r,b\n").status, 0);
    let old = std::fs::read(folder.path("g.pgr")).unwrap();
    let facts: String = (0..40_000).map(|number| format!("node {number},r,{number}\n")).collect();

    // The write returns only once the process has read most of it, and the input stays open.
    let mut indexing = folder.command(&["index", "-", "-o", "g.pgr"]).stdin(Stdio::piped()).spawn().unwrap();
    indexing.stdin.as_mut().unwrap().write_all(facts.as_bytes()).unwrap();
    indexing.kill().and_then(|()| indexing.wait()).unwrap();

    // A limit on the size of files makes writes fail as a full disk does.
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$0\" index - -o g.pgr", env!("CARGO_BIN_EXE_pgr")])
        .current_dir(folder.path(""));
    let ran = crate::Ran::of(limited, &facts);
    assert!(ran.status == 2 && ran.stderr.contains("cannot write g.pgr"), "{}", ran.stderr);

    assert_eq!(std::fs::read(folder.path("g.pgr")).unwrap(), old);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}
