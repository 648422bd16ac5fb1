//! Every format, compression and flag.

use std::fs;

use pgr_graph::syntax::pickle::Pickle;
use pgr_graph::{DateOrder, FileFormat, Graph, Index, ReadOptions, Value};

use crate::{PACKERS, facts, fixture, load, load_all, load_with, node, options, refusal};

const MOONS: [&str; 2] = ["Io|orbits|Jupiter", "Titan|orbits|Saturn"];

fn read(name: &str, content: impl AsRef<[u8]>, set: impl FnOnce(&mut ReadOptions)) -> Index {
    load_with(&[(name, content.as_ref())], &options(set)).unwrap()
}

#[test]
fn every_stream_of_a_compressed_file_is_read_and_a_cut_one_is_refused() {
    for (name, pack) in PACKERS {
        let packed = [pack(b"<Io> <orbits> <Jupiter> .\n"), pack(b"<Titan> <orbits> <Saturn> .\n")].concat();
        assert_eq!(facts(&load("g.ttl.z", &packed).unwrap()), MOONS, "{name}");
        assert!(refusal("g.ttl.z", &packed[..packed.len() - 3]).contains(name), "{name}");
    }
}

#[test]
fn json_rows_come_on_lines_or_in_an_array() {
    for text in [
        "{\"head\":\"Io\",\"relation\":\"orbits\",\"tail\":\"Jupiter\"}\r\n\r\n{\"o\":[\"Saturn\"],\"id\":2,\"p\":\"orbits\",\"s\":\"Titan\"}",
        "[\"Io\",\"orbits\",\"Jupiter\"]\n[\"Titan\",\"orbits\",\"Saturn\"]\n",
        "[\n {\"source\":\"Io\",\"type\":\"orbits\",\"target\":\"Jupiter\"},\n [\"Titan\",\"orbits\",\"Saturn\"]\n]",
    ] {
        assert_eq!(facts(&load("g", text).unwrap()), MOONS, "{text}");
    }
    let mixed = "[\"Io\",\"orbits\",\"Jupiter\"]\n{\"orbits\":\"Saturn\",\"name\":\"Titan\"}";
    let graph = read("g.jsonl", mixed, |options| options.keys = vec!["name".into()]);
    assert_eq!(facts(&graph), [MOONS[0], "Titan|name|Titan", MOONS[1]]);
    assert!(refusal("g.jsonl", mixed).contains("line 2: the keys are"));
    assert!(refusal("g.json", "[\n[\"a\",\"r\",\"b\"],\n[\"a\"]]").contains("line 3: row 2"));
}

#[test]
fn json_ld_is_read_without_fetching_a_context() {
    let text = r#"{"@context": {"@vocab": "http://example.org/", "orbits": {"@type": "@id"}},
        "@graph": [{"@id": "Io", "orbits": "Jupiter"}, {"@id": "Titan", "orbits": "Saturn"}]}"#;
    let graph = load("g.json", text).unwrap();
    assert_eq!(facts(&graph), MOONS);
    assert!(node(&graph, "Io").iri.unwrap().starts_with("file:///"));
    assert!(
        refusal("g.jsonld", r#"{"@context": "context.json", "@id": "Io"}"#).contains("nothing is fetched")
    );
}

#[test]
fn a_table_with_a_key_gives_a_fact_for_each_cell() {
    let table = "Moons;;\n\nOrbits;Name;Radius\nJupiter;Io;1.821,6\nSaturn;Titan;\n";
    let graph = read("g.csv", table, |options| options.keys = vec!["name".into()]);
    assert_eq!(
        facts(&graph),
        ["Io|Name|Io", "Io|Orbits|Jupiter", "Io|Radius|1.821,6", "Titan|Name|Titan", "Titan|Orbits|Saturn"]
    );
    assert_eq!(node(&graph, "1.821,6").value, Some(Value::Number(1821.6)));
    assert_eq!(graph.files().unwrap()[0].empty_values, 1);
    let wrong =
        load_with(&[("g.csv", table.as_bytes())], &options(|options| options.keys = vec!["id".into()]));
    assert!(wrong.unwrap_err().to_string().contains(r#"["Orbits", "Name", "Radius"], which lack ["id"]"#));
}

#[test]
fn flags_settle_what_a_file_leaves_open() {
    let columns = |names: [&'static str; 3]| {
        move |options: &mut ReadOptions| options.columns = Some(names.map(str::to_owned))
    };
    assert_eq!(
        facts(&read("g", "Io,Jupiter,x,orbits\nTitan,Saturn,y,orbits", columns(["1", "4", "2"]))),
        MOONS
    );
    assert_eq!(
        facts(&read("g", "how,moon,planet\norbits,Io,Jupiter", columns(["Moon", "how", "planet"]))),
        MOONS[..1]
    );
    assert_eq!(
        facts(&read("g", "x,y,z\nIo,orbits,Jupiter", |options| options.header = Some(true))),
        MOONS[..1]
    );
    assert_eq!(facts(&read("g", "s,p,o", |options| options.header = Some(false))), ["s|p|o"]);
    assert_eq!(facts(&read("g", "Io orbits Jupiter", |options| options.separator = Some(' '))), MOONS[..1]);
    assert_eq!(
        facts(&read("g", "Io\torbits\t\"Jupiter\"", |options| options.format = Some(FileFormat::Csv))),
        MOONS[..1]
    );
    assert_eq!(
        facts(&read("g", b"\xcb\xf3\xed\xe0,r,b", |options| options.encoding = Some("windows-1251".into()))),
        ["Луна|r|b"]
    );
    let dated = read("g", "a,on,06/07/1969", |options| options.dates = Some(DateOrder::MonthFirst));
    assert_eq!(node(&dated, "06/07/1969").value, Value::parse("1969-06-07"));
    let stored = read("g", r#"["a", "r", [1.234, "2.345"]]"#, |options| options.decimal_comma = true);
    assert_eq!(["1,234", "2.345"].map(|text| node(&stored, text).value), ["1.234", "2345"].map(Value::parse));
    let named = read("g", "m1,called,Io\nm1,r,b", |options| options.label_properties = vec!["called".into()]);
    assert_eq!(node(&named, "m1").names, ["Io"]);
}

#[test]
fn each_visible_sheet_of_a_workbook_is_a_table() {
    let workbook = fs::read(fixture("moons.xlsx")).unwrap();
    let graph = read("g.xlsx", &workbook, |options| options.keys = vec!["name".into()]);
    let expected = [
        "Io|name|Io",
        "Io|orbits|Jupiter",
        "Io|radius|1821.6",
        "Io|visited|1979-03-05",
        "Saturn|rings|7",
        "Titan|name|Titan",
        MOONS[1],
        "Titan|radius|0.3",
    ];
    assert_eq!(facts(&graph), expected);
    assert!(graph.files().unwrap()[0].notes.iter().any(|note| note.contains("Draft")));
    assert_eq!(
        facts(&read("g.xlsx", &workbook, |options| options.sheet = Some("facts".into()))),
        ["Saturn|rings|7"]
    );
    assert_eq!(facts(&read("g.xlsx", &workbook, |_| {})), expected);
    assert!(refusal("g.xlsx", &workbook[..2000]).contains("no readable xlsx"));
}

#[test]
fn a_pickled_graph_is_read_as_data() {
    for name in ["protocol-2.pickle", "protocol-4.pickle"] {
        let bytes = fs::read(fixture(name)).unwrap();
        let expected = [
            "Europa|orbits|Jupiter",
            MOONS[0],
            "Io|radius|1821.6",
            "Jupiter|rings|4",
            "Zoë|born in|\"Rome\"",
        ];
        assert_eq!(facts(&load(name, &bytes).unwrap()), expected);
        for at in 0..bytes.len() {
            assert!(Pickle::read(&bytes[..at]).is_err());
            let mut changed = bytes.clone();
            changed[at] = changed[(at * 7 + 3) % bytes.len()];
            _ = Pickle::read(&changed[..]);
        }
    }
    assert!(refusal("g.pickle", b"\x80\x02cdatetime\ndate\n.").contains("nothing is run"));
    assert!(refusal("g.pickle", b"\x80\x04}.\x80\x04}.").contains("more follows the pickle"));
    assert!(refusal("g.pickle", b"\x80\x04}\x8c\x01a]s.").contains("entry 1 has another shape"));
}

#[test]
fn skipped_lines_are_counted_and_cost_no_other_line() {
    let nt = "<http://e.org/Io> <http://e.org/orbits> <http://e.org/Jupiter> .\n<http://e.org/a b> <http://e.org/r> \"x\" .\n\
              <http://e.org/Titan> <http://e.org/orbits> <http://e.org/S\\u0061turn> .\n";
    for (name, text) in [
        ("g.nt", nt.as_bytes()),
        ("dump.ttl", nt.as_bytes()),
        (
            "g.ttl",
            b"@prefix : <http://e.org/> . :Io :orbits :Jupiter .\n:a no:r :b .\n:Titan :orbits :Saturn .",
        ),
        ("g.csv", b"Io,orbits,Jupiter\na,r,\"open\nTitan,orbits,Saturn\n"),
        ("g.csv", b"Io,orbits,Jupiter\ra,r\rTitan,orbits,Saturn"),
        ("g.jsonl", b"[\"Io\",\"orbits\",\"Jupiter\"]\n{\n[\"Titan\",\"orbits\",\"Saturn\"]"),
    ] {
        assert!(refusal(name, text).contains(&format!("{name}, line 2: ")), "{}", refusal(name, text));
        let graph = read(name, text, |options| options.skip_bad_lines = true);
        let report = &graph.files().unwrap()[0];
        assert_eq!(facts(&graph), MOONS, "{name}");
        assert!(report.bad_lines == 1 && report.first_bad_lines[0].starts_with("line 2: "), "{report:?}");
    }
}

#[test]
fn an_empty_value_is_counted_and_is_no_fact() {
    for (name, text) in [
        ("g.csv", "a,r,b\nBob,spouse,\n"),
        ("g.tsv", "a\tr\tb\nBob\tspouse\t\"\"\n"),
        ("g.ttl", "<a> <r> <b> . <Bob> <spouse> ' ' ."),
    ] {
        let graph = load(name, text).unwrap();
        assert_eq!((facts(&graph), graph.files().unwrap()[0].empty_values), (vec!["a|r|b".to_owned()], 1));
        assert_eq!(graph.relations().len(), 1);
    }
}

#[test]
fn what_may_be_misread_or_gives_nothing_is_noted() {
    let unrelated: String = (0..50).map(|n| format!("moon {n},planet {n},orbits\n")).collect();
    type Set = fn(&mut ReadOptions);
    let cases: [(&str, Set, &str); 6] = [
        ("a;mass;1,234", |_| {}, "1,234 was read with a point"),
        ("a\tmass\t1,5", |_| {}, "1,5 was not read as a number"),
        (&unrelated, |_| {}, "give --columns or --key"),
        (",name,mass\nfirst,Io,1", |options| options.keys = vec!["name".into()], "no facts: column 1"),
        ("name,mass\nIo,1\nTotal,1", |options| options.keys = vec!["name".into()], "sums the others"),
        ("a,name,b", |options| options.label_properties = vec!["nmae".into()], "\"nmae\" gives no names"),
    ];
    for (text, set, expected) in cases {
        let notes = read("g", text, set).files().unwrap().remove(0).notes;
        assert!(notes.len() == 1 && notes[0].contains(expected), "{notes:?}");
    }
    let graph = load_all(&[("a.csv", b"a,r,b"), ("b.jsonld", br#"{"@id": "a", "unmapped": "b"}"#)]).unwrap();
    assert_eq!(
        graph.files().unwrap()[1].notes,
        [
            r#"keys that give no facts, since the @context does not define them: "unmapped""#,
            "it gives no facts"
        ]
    );
}
