//! Looking at a graph.

use serde_json::json;

use crate::Folder;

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
        [5, 1, 1]
    );
    assert_eq!(
        info["listed"][1]["examples"],
        json!([["Io", "orbits", "Jupiter"], ["Saturn", "orbits", "Sun"]])
    );
}

#[test]
fn info_shows_each_columns_kind_and_a_flag_overrides_it() {
    let (folder, table) = (Folder::new(), "part,mass_g,bin,colour\nBolt,2 kg,12,?\nNut,40,7,x\n");
    let text = folder.pgr(&["info", "-g", "-"], table).stdout;
    assert!(text.contains("2 rows, named by part") && text.contains("quantity in g  2 kg · 40"), "{text}");
    let flags = ["info", "-g", "-", "--column-type", "bin=code", "--missing", "x", "--format", "json"];
    let columns = &folder.pgr(&flags, table).json()["tables"][0]["columns"];
    assert_eq!(
        json!([columns[1]["unit"], columns[2]["kind"], columns[3]["samples"]]),
        json!(["g", "code", ["?"]])
    );
    assert!(
        folder.pgr(&["info", "-g", "-", "--column-type", "bin=colour"], "").stderr.contains("is no kind")
    );
}

#[test]
fn a_folder_is_one_graph_whose_files_are_safe_from_the_output() {
    let (folder, makers) = (Folder::new(), "id,name\n1,Oak\n");
    folder.write("makers.csv", makers);
    folder.write("output.csv", "maker_id,year,cars\n1,2019,4\n1,2020,5\n");
    folder.write("notes.md", "Ours.");
    let text = folder.pgr(&["info", "-g", "."], "").stdout;
    for part in ["→ makers.id", "inferred", "one for each year", "no data that pgr reads: notes.md"] {
        assert!(text.contains(part), "{text}");
    }
    let refused = folder.pgr(&["verify", "-g", ".", "--input", "-", "--output", "makers.csv"], "");
    assert_eq!((refused.status, &*folder.read("makers.csv")), (2, makers));
    for _ in 0..2 {
        assert_eq!(
            folder.pgr(&["index", ".", "--output", "g.pgr", "--format", "json"], "").json()["triples"],
            11
        );
    }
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
