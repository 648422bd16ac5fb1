//! `pgr check` as a guard: rows, several documents, corrections, streams and output for CI.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Folder, SPACE, records};

const LANTERNS: &str = "name,price_usd,weight_g,colour\nGlow Max,59,480,Black\nNight Owl,39,310,Green\n";

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn file(name: &str, content: &str) -> Value {
    json!({ "name": name, "content": content })
}

#[test]
fn each_row_is_checked_against_its_own_data_and_a_bad_one_stops_nothing() {
    let (folder, text) = (Folder::new(), "The Glow Max costs $49. It weighs 480 g.");
    let result = |price| json!([{ "name": "Glow Max", "price_usd": price, "weight_g": 480 }, { "name": "Owl", "price_usd": 9, "weight_g": 90 }]);
    let rows = lines(&[
        json!({ "id": "a", "text": text, "data": result(1299) }),
        json!({ "text": text, "data": result(49).to_string() }),
        json!({ "text": "It costs $45.", "question": "What about the Night Owl?", "data": file("lanterns.csv", LANTERNS) }),
        json!({ "text": "Happy to help!", "data": result(1) }),
        json!({ "text": text }),
        json!({ "text": 7, "data": result(1) }),
        json!({ "text": text, "data": [] }),
    ]) + "{\"text\n";
    let ran = folder.pgr(&["check", "--input", "-", "--format", "json", "--threads", "3"], &rows);
    let reports = records(&ran.stdout);
    let brief = |own: &Value| json!([own["id"], own["score"], own["summary"]["refuted"], own["corrected"]]);
    let expected = [
        json!(["a", 0.5, 1, "The Glow Max costs $1,299. It weighs 480 g."]),
        json!([2, 1.0, 0, text]),
        json!([3, 0.0, 1, "It costs $39."]),
        json!([4, null, 0, "Happy to help!"]),
    ];
    assert_eq!(Vec::from_iter(reports[..4].iter().map(brief)), expected);
    let causes =
        ["line 5: the answer has no \"data\"", "must be a string", "no facts", "line 8: not valid JSON"];
    for (report, cause) in reports[4..].iter().zip(causes) {
        assert!(report["error"].as_str().unwrap().contains(cause), "{report}");
    }
    assert!(reports.len() == 8 && ran.status == 2 && ran.stderr.contains("4 of 8 rows"), "{}", ran.stderr);
    assert!(!folder.path("cache").exists());
}

#[test]
fn a_row_s_data_leads_to_no_file() {
    let folder = Folder::new();
    folder.write("lanterns.csv", LANTERNS.replace("59", "11"));
    folder.write("pgr.toml", "This would be refused.");
    let path = folder.path("lanterns.csv").display().to_string();
    let all = [file("lanterns.csv", LANTERNS), file(&path, LANTERNS), file(&path, ""), json!(path)];
    let rows = lines(&all.map(|data| json!({ "text": "The Glow Max costs $49.", "data": data })));
    let reports = records(&folder.pgr(&["check", "-i", "-", "--format", "json"], &rows).stdout);
    let right = json!("The Glow Max costs $59.");
    assert_eq!(
        json!(Vec::from_iter(reports.iter().map(|own| &own["corrected"]))),
        json!([right, right, null, null])
    );
}

#[test]
fn the_least_score_decides_the_status() {
    let row = lines(&[
        json!({ "text": "Io orbits Jupiter. Titan orbits Mars.", "data": "ignored" }),
        json!({ "text": "" }),
    ]);
    for (flags, status) in [
        (&[][..], 1),
        (&["--min-score", "0.5"], 0),
        (&["--min-score", "0.6"], 1),
        (&["--min-score", "80"], 2),
    ] {
        let ran = Folder::new().pgr(&[&["check", "-g", SPACE, "-i", "-"], flags].concat(), &row);
        assert_eq!(ran.status, status, "{flags:?}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn an_empty_input_leaves_earlier_results() {
    let folder = Folder::new();
    folder.write("results.jsonl", "earlier\n");
    for command in ["check", "verify", "ask", "eval"] {
        let ran = folder.pgr(&[command, "-g", SPACE, "-i", "-", "-o", "results.jsonl"], "\n");
        assert!(ran.status == 2 && ran.stderr.contains("no rows"), "{command}: {}", ran.stderr);
        assert!(
            folder.read("results.jsonl") == "earlier\n" && !folder.path("results.jsonl.partial").exists()
        );
    }
}

#[test]
fn several_documents_are_checked_in_order_and_apart() {
    let folder = Folder::new();
    folder.write("a.md", "Titan orbits Saturn. ".repeat(3));
    folder.write("b.md", "It orbits Saturn.");
    let ran = folder.pgr(&["check", "-g", SPACE, "a.md", "lost.md", "b.md", "--format", "json"], "");
    let found = Vec::from_iter(
        records(&ran.stdout).iter().map(|own| json!([own["document"], own["id"], own["verdict"]])),
    );
    assert_eq!(json!(found[2..]), json!([["a.md", 3, "supported"], ["b.md", 1, "unknown"]]));
    assert!(ran.status == 2 && ran.stderr.contains("lost.md"), "{}", ran.stderr);
}

#[test]
fn a_file_s_ending_gives_the_format_in_any_case() {
    let folder = Folder::new();
    for (name, start) in
        [("r.htm", "<!doctype"), ("R.HTML", "<!doctype"), ("r.XML", "<?xml"), ("r.sarif", "{\"$schema")]
    {
        assert_eq!(folder.pgr(&["check", "-g", SPACE, "-", "-o", name], "Io orbits Mars.").status, 1);
        assert!(folder.read(name).to_lowercase().starts_with(start), "{name}");
    }
}

#[test]
fn the_correction_is_shown_or_printed_alone() {
    let (folder, text) = (Folder::new(), "Io orbits **Mars**.\r\n\r\n\tIo doesn't orbit Jupiter.");
    let shown = folder.pgr(&["check", "-g", SPACE, "-"], text).stdout;
    assert!(shown.contains("= replace: \"Mars\" with \"Jupiter\"\n"), "{shown}");
    assert!(shown.contains("= not replaced: it is a denial\n"), "{shown}");
    let ran = folder.pgr(&["check", "-g", SPACE, "-", "--corrected"], text);
    assert_eq!((ran.stdout, ran.status), (text.replace("Mars", "Jupiter"), 1));
}

#[test]
fn output_for_ci_points_at_the_wrong_words() {
    let folder = Folder::new();
    folder.write("my notes.md", "Io orbits Jupiter. Él tastes \"<sweet>\" & \u{1b}.\r\n\r\n- Neil Armstrong was born\r\n  in *Klushino*.");
    let print = |format| folder.pgr(&["check", "-g", SPACE, "my notes.md", "--format", format], "");
    let log = print("sarif").json();
    let [unknown, refuted] = &log["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{log}") };
    let region = json!({ "startLine": 4, "startColumn": 7, "endLine": 4, "endColumn": 15, "snippet": { "text": "Klushino" } });
    let location = json!({ "artifactLocation": { "uri": "my%20notes.md" }, "region": region });
    assert_eq!(
        (&unknown["level"], &refuted["locations"][0]["physicalLocation"]),
        (&json!("note"), &location)
    );
    assert_eq!(
        refuted["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"],
        "Wapakoneta"
    );

    let xml = print("junit").stdout;
    let failure = "file=\"my notes.md\" line=\"4\">\n      <failure message=\"my notes.md:4:7: &quot;Klushino&quot; is wrong";
    assert!(
        xml.contains("tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"") && xml.contains(failure),
        "{xml}"
    );
    assert!(!xml.contains("<sweet>") && !xml.contains('\u{1b}') && xml.ends_with("</testsuites>\n"), "{xml}");
}

#[test]
fn standard_input_is_checked_as_it_arrives_even_if_a_character_is_cut() {
    let (folder, text) =
        (Folder::new(), "Io orbits Mars. Él “is” 🌕. It was discovered in 1610.\n\n- Titan orbits Saturn");
    folder.write("a.md", text);
    let whole = folder.pgr(&["check", "-g", SPACE, "a.md", "--format", "json"], "").stdout;
    let mut random = fastrand::Rng::with_seed(1);
    for longest in [1, 3, 9] {
        let mut command = folder.command(&["check", "-g", SPACE, "-", "--format", "json"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdin, mut stdout) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        // The first record comes while the pipe is open, and half of "É" is in it.
        let (first, mut rest) = text.as_bytes().split_at(text.find('É').unwrap() + 1);
        let mut printed = String::new();
        stdin.write_all(first).unwrap();
        stdout.read_line(&mut printed).unwrap();
        while let Some(piece) = rest.split_off(..random.usize(1..=longest).min(rest.len()).max(1)) {
            stdin.write_all(piece).unwrap();
            std::thread::yield_now();
        }
        drop(stdin);
        while stdout.read_line(&mut printed).unwrap() > 0 {}
        assert_eq!((&printed, child.wait().unwrap().code()), (&whole, Some(1)));
    }
}

#[test]
fn a_stream_that_is_too_long_is_refused() {
    let ran = Folder::new().pgr(&["check", "-g", SPACE, "-"], &"Io orbits Mars. ".repeat((1 << 20) + 1));
    assert!(ran.status == 2 && ran.stderr.contains("past the limit of 16777216 bytes"), "{}", ran.stderr);
}
