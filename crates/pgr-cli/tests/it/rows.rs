//! The formats of batches and results.

use serde_json::{Value, json};

use crate::{Folder, SPACE, records};

/// Each row's id and claim.
fn rows(batch: impl AsRef<[u8]>) -> Value {
    let rows = pgr::Rows::new(batch.as_ref()).map(Result::unwrap);
    rows.map(|row| json!([row.id(), row.field("claim")])).collect()
}

#[test]
fn a_batch_reads_alike_in_every_format() {
    for batch in [
        "{\"claim\":\"Io, \\\"a\\\" moon]\"}\n{\"claim\":\"B.\"}",
        "\u{feff}[\r\n {\"claim\": \"Io, \\\"a\\\" moon]\"},\r\n \"B.\"\r\n]\r\n",
        "Io, \"a\" moon]\r\rB.",
        "Claims\nIo, \"a\" moon]\n\"B.\"\n",
        "My claims;\n\nID;Claim\n1;\"Io, \"\"a\"\" moon]\"\n;\n2;B.\n",
        "My claims\n\nClaim\nIo, \"a\" moon]\nB.",
        "\tclaim_text\tIs this one of ours?\n0\tIo, \"a\" moon]\t\"a\" note\n1\tB.",
        "text,note\n\"Io, \"\"a\"\" moon]\",\"two\nlines\"\nB.,\n",
    ] {
        assert_eq!(rows(batch), json!([[1, "Io, \"a\" moon]"], [2, "B."]]), "{batch}");
    }
    for cell in ["Io|Titan", r#""[""Io"", ""Titan""]""#, r#""['Io', 'Titan']""#] {
        let listed = pgr::Rows::new(format!("claim,entities\nA.,{cell}").as_bytes()).next().unwrap().unwrap();
        assert_eq!(listed.field("entities"), Some(&json!(["Io", "Titan"])));
    }
    for (batch, cause) in [
        ("id,claim\n1,a,b\n", "line 2: 3 fields"),
        ("id,claim\n1,\"a\n2,b", "line 2: a quote opens here"),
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
            "id,claim,verdict,reason,error,evidence,unchecked,assumed,program,factual,findings\r\n\"'@x\",\"' =1+2\","
        ),
        "{written}"
    );
    assert!(written.ends_with(",\"true\",\"supported | Titan orbits Saturn.\"\r\n"), "{written}");
    assert!(
        written.contains("\r\n2,\"Titan orbits Saturn.\",\"supported\",,,\"Titan | orbits | Saturn\","),
        "{written}"
    );
}

#[test]
fn a_batch_reads_alike_in_every_encoding() {
    let text = "n°,claim\n1,Zoë is here.\n";
    let western: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let [little, big] =
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect());
    for batch in [western, little, big] {
        assert_eq!(rows(batch), json!([[1, "Zoë is here."]]));
    }
    let packed = pgr::Rows::new(&b"\x1f\x8b\x08\0"[..]).next().unwrap();
    assert!(packed.unwrap_err().to_string().contains("gzip"));
}

#[test]
fn a_code_fence_is_no_row() {
    for batch in ["```csv\nid,claim\n1,a\n```\n", "```\na\n```", "```jsonl\n{\"claim\": \"a\"}\n```"] {
        assert_eq!(rows(batch), json!([[1, "a"]]), "{batch}");
    }
}

#[test]
fn a_stray_quote_costs_no_other_row() {
    assert_eq!(rows("id,claim\n7,\"a\n8,b\n9,\"c\"\n"), json!([[1, null], [8, "b"], [9, "c"]]));
}

#[test]
fn a_changed_batch_gives_rows() {
    let mut read = 0;
    for sample in ["T\nid,claim,entities\n1,\"a\nb\",['c']\n2,d,e|f\n", "{\"claim\": \"a\"}\nb [c]\td\n"] {
        for (at, noise) in (0..sample.len()).flat_map(|at| b"\",;\t\r\n[]'\\\0\xff".map(|noise| (at, noise)))
        {
            let mut batch = sample.as_bytes().to_vec();
            batch[at] = noise;
            let rows = pgr::Rows::new(&batch[..]).count();
            assert!(rows > 0, "{}", batch.escape_ascii());
            read += rows;
        }
    }
    assert!(read > 1_000, "{read}");
}

#[test]
fn a_line_without_an_end_stops_the_batch() {
    let mut rows = pgr::Rows::new(std::io::repeat(0));
    assert!(rows.next().unwrap().unwrap_err().to_string().starts_with("line 1: past the limit"));
    assert!(rows.next().is_none());
}
