//! What is past a limit is refused by name, and what is just within it is read.

use std::io::{Cursor, Write};

use pgr_graph::build_index;

use crate::{PACKERS, facts, load, load_with, options, rdf_xml, refusal};

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, expected: &str) {
    let message = refusal(name, content);
    assert!(message.contains(expected), "{name}: {message:.300}");
}

#[test]
fn a_line_or_a_statement_has_a_longest_length() {
    let long = "x".repeat(17 << 20);
    for (name, text, expected) in [
        ("g.csv", format!("a,r,b\na,r,{long}"), "line 2: past the limit of 16 MiB in a line"),
        ("g.nt", format!("<a:a> <a:r> \"{long}\" ."), "line 1: past the limit of 16 MiB in a line"),
        ("g.json", format!("[[\"a\",\"r\",\n\"{long}\"]]"), "line 2: past the limit of 16 MiB in a row"),
        ("g.ttl", format!("<a> <r> \"{long}\" ."), "line 1: past the limit of 16 MiB in a statement"),
        ("g.jsonld", format!("{{\"a:r\": \"{long}\"}}"), "line 1: past the limit of 16 MiB in a string"),
        ("g.rdf", rdf_xml(&long), "line 1: past the limit of 16 MiB in a tag or a text"),
    ] {
        assert_refused(name, text, expected);
    }
    assert_refused("g.pickle", b"\x80\x04X\x01\0\0\x01", "past the limit of 16 MiB in a pickled string");
}

/// A header and three rows.
fn table(columns: usize) -> String {
    let titles = String::from_iter((1..columns).map(|at| format!(",c{at}")));
    let rows = (0..3).map(|row| format!("Thing {row}{}\n", format!(",{row}").repeat(columns - 1)));
    format!("name{titles}\n{}", String::from_iter(rows))
}

#[test]
fn a_table_has_a_greatest_width() {
    assert_refused("t.csv", table(16_385), "line 1: past the limit of 16384 columns");
    let long_cell = format!("a\tr\t{}\nc\tr\td\n", "b,".repeat(20_000));
    assert_eq!(facts(&load("g.tsv", long_cell).unwrap()).len(), 2);
}

#[test]
fn short_rows_under_a_long_header_do_not_fill_memory() {
    let full = table(2_000);
    let text = full.clone() + &full.split_once('\n').unwrap().1.repeat(7) + &"a,1\n".repeat(100_000);
    let skipping = options(|options| options.skip_bad_lines = true);
    let message = load_with(&[("t.csv", text.as_bytes())], &skipping).unwrap_err().to_string();
    assert!(message.contains("past the limit of 8 cells for each byte"), "{message}");
}

#[test]
fn a_folder_and_a_database_have_a_greatest_number_of_tables() {
    let folder = tempfile::tempdir().unwrap();
    let (database, output) = (folder.path().join("all.db"), folder.path().join("all.pgr"));
    let tables = String::from_iter((0..1_001).map(|at| format!("CREATE TABLE t{at} (name, note);")));
    rusqlite::Connection::open(&database).unwrap().execute_batch(&format!("BEGIN; {tables} COMMIT")).unwrap();
    (0..1_000).for_each(|at| std::fs::write(folder.path().join(format!("t{at}.csv")), table(2)).unwrap());
    for (path, expected) in
        [(database, "1000 tables"), (folder.path().into(), "1000 files of data in a folder")]
    {
        let message = build_index(&[path], &output, &Default::default()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn nesting_has_a_greatest_depth() {
    let json = |levels| format!("{}1{}", "{\"a:r\":".repeat(levels), "}".repeat(levels));
    assert_eq!(facts(&load("g.jsonld", json(100)).unwrap()).len(), 100);
    assert_refused("g.jsonld", json(101), "line 1: past the limit of 100 levels of nesting");
    let chained = |terms: usize| {
        let context =
            String::from_iter((0..terms).map(|term| format!("\"p{term}\": \"p{}:x/\", ", term + 1)));
        format!(
            "{{\"@context\": {{{context}\"p{terms}\": \"http://example.org/\"}}, \"@id\": \"a:b\", \"p0\": 1}}"
        )
    };
    assert_eq!(facts(&load("g.jsonld", chained(190)).unwrap()).len(), 1);
    assert_refused("g.jsonld", chained(20_000), "past the limit of 100 levels of nesting");
    assert_refused("g.jsonl", json(200), "line 1: past the limit of 100 levels of nesting");
    assert_refused("g.json", "[".repeat(200), "line 1: past the limit of 100 levels of nesting");

    let xml = |pairs| {
        let [open, close] =
            ["<rdf:Description><e:r>", "</e:r></rdf:Description>"].map(|tags| tags.repeat(pairs));
        rdf_xml(&format!("{open}end{close}"))
    };
    assert_eq!(facts(&load("g.rdf", xml(500)).unwrap()).len(), 500);
    assert_refused("g.rdf", xml(5_000), "past the limit of 10000 levels of nesting");

    let open = "([".repeat(6_000);
    assert_refused(
        "g.ttl",
        format!("<a> <r> '', {}", "(1 [<r> ".repeat(5_001)),
        "past the limit of 10000 levels",
    );
    let quoted = format!("<a> <r> \"\\\"{open}\", '''x''\n{open}''' # {open}\n.");
    assert_eq!(facts(&load("g.ttl", quoted).unwrap()).len(), 2);

    let pickle = [&b"\x80\x04"[..], &vec![b'('; (1 << 24) + 1]].concat();
    assert_refused("g.pickle", pickle, "past the limit of 16777216 objects and levels");
}

#[test]
fn entities_and_shared_objects_do_not_unfold_without_end() {
    let tenfold = |level: usize| format!("<!ENTITY e{} \"{}\">", level + 1, format!("&e{level};").repeat(10));
    let declared =
        |levels| format!("<!DOCTYPE r [<!ENTITY e0 \"ha\">{}]>", String::from_iter((0..levels).map(tenfold)));
    let used = rdf_xml(&format!("<rdf:Description><e:r>{}</e:r></rdf:Description>", "&e4;".repeat(9_000)));
    for text in [declared(30), declared(4) + &used] {
        assert_refused("g.rdf", text, "its entities expand past the limit of 10 times");
    }

    // One list of tails under each of many relations.
    let tails = [&b"\x80\x04\x8c\x01a\x94]\x94("[..], &b"h\0".repeat(2_000), b"e"].concat();
    let pickle = [&tails[..], b"}h\0}(", &b"h\0h\x01".repeat(2_000), b"us."].concat();
    assert_refused("g.pickle", pickle, "past the limit of 16 facts a byte");
}

#[test]
fn an_archive_has_a_greatest_expansion() {
    let comment = [&vec![b'#'; 1 << 20][..], b"\n"].concat();
    for (name, pack) in PACKERS {
        let packed = |mebibytes| [pack(b"<a:a> <a:r> <a:b> .\n"), pack(&comment).repeat(mebibytes)].concat();
        assert_eq!(facts(&load("g.nt.z", packed(4)).unwrap()), ["a|r|b"], "{name}");
        assert_refused("g.nt.z", packed(1_000), "unpacking it goes past the limit of 500 times its size");
    }
    assert_refused("g.zst", b"\x28\xb5\x2f\xfd\0\xa8", "past the limit of 128 MiB in a zstd window");

    let mut workbook = zip::ZipWriter::new(Cursor::new(Vec::new()));
    workbook.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    (0..160).for_each(|_| workbook.write_all(&comment).unwrap());
    assert_refused("g.xlsx", workbook.finish().unwrap().into_inner(), "past the limit of 500 times its size");
}
