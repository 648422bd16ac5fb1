use crate::{facts, load, node, refusal};

const CLEAN: &str = "Zoë\tborn in\tWashington, D.C.\nIo\torbits\tJupiter\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn files_as_people_save_them_give_the_same_graph() {
    let texts = [
        ("g.tsv", format!("head\trelation\ttail\n{CLEAN}")),
        ("g.tsv", format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"))),
        ("g.tsv", CLEAN.replace('\n', "\r")),
        ("g.tsv", CLEAN.replace('\n', "\t\t\n\n\t\t\n").replace('\t', " \t ")),
        ("g.tsv", format!("# moons\n{CLEAN}{}", CLEAN.trim_end())),
        ("g.tsv", format!("My graph\t\t\n\nS\tP\tO\n{CLEAN}\u{feff}S\tP\tO\n{CLEAN}")),
        ("g.tsv", format!("My graph\n\n{CLEAN}")),
        ("g.txt", CLEAN.replace('\t', "|")),
        ("g.csv", format!("sep=;\n{}", CLEAN.replace('\t', ";"))),
        ("g.csv", "from,type,to\nZoë, born in, \"Washington, D.C.\"\n\"Io\",orbits,Jupiter".into()),
        ("g", ":START_ID|:END_ID|:TYPE\nZoë|Washington, D.C.|born in\nIo|Jupiter|orbits".into()),
        ("g", "|Source|Target|Type|Weight\n0|Zoë|Washington, D.C.|born in|1\n1|Io|Jupiter|orbits|".into()),
        ("g", "source|subject|predicate|object\nweb|Zoë|born in|Washington, D.C.\n|Io|orbits|Jupiter".into()),
        ("g.tsv", format!("\"{}\"", CLEAN.trim_end().replace('\t', "\"\t\"").replace('\n', "\"\n\""))),
    ];
    let encoded = [
        ("g.tsv", utf16(&format!("\u{feff}{CLEAN}"), u16::to_le_bytes)),
        ("g.tsv", utf16(CLEAN, u16::to_le_bytes)),
        ("g.tsv", utf16(CLEAN, u16::to_be_bytes)),
        ("g.tsv", CLEAN.chars().map(|c| c as u8).collect()),
    ];
    for (name, bytes) in texts.map(|(name, text)| (name, text.into_bytes())).into_iter().chain(encoded) {
        let shown = String::from_utf8_lossy(&bytes);
        let graph = load(name, &bytes).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
        assert_eq!(facts(&graph), ["Io|orbits|Jupiter", "Zoë|born in|Washington, D.C."], "{shown:?}");
    }
}

#[test]
fn quotes_are_text_in_tsv_and_quoting_in_csv() {
    let tsv = load("g.tsv", "a\tr\t\"Rome\"\na\tr\t\"open\n#1\tr\tb\n").unwrap();
    assert_eq!(facts(&tsv), ["#1|r|b", "a|r|\"Rome\"", "a|r|\"open"]);
    let csv = load("g.csv", "a,r,\"say \"\"hi\"\",\r\ntwice\"\r\nb,r,5\" disk\r\n").unwrap();
    assert_eq!(facts(&csv), ["a|r|say \"hi\",\ntwice", "b|r|5\" disk"]);
}

#[test]
fn a_first_fact_that_resembles_a_header_is_kept() {
    assert_eq!(facts(&load("g.csv", "start,precedes,end\n").unwrap()), ["start|precedes|end"]);
    assert_eq!(facts(&load("g.csv", "Source,type,film\n").unwrap()), ["Source|type|film"]);
}

#[test]
fn label_rows_give_names() {
    let graph = load("g.csv", "m1,rdfs:label,Io\nm1,skos:altLabel,Jupiter I\nm1,label,m2\n").unwrap();
    assert_eq!(facts(&graph), ["m1|label|m2"]);
    assert_eq!(node(&graph, "m1").names, ["Io", "Jupiter I"]);
}

#[test]
fn an_ambiguous_date_follows_the_other_dates_or_stays_text() {
    for (others, expected) in [
        ("b,on,20/07/1969\n", Some("1969-07-06")),
        ("b,on,7/20/1969\n", Some("1969-06-07")),
        ("b,on,20/07/1969\nc,on,7/20/1969\n", None),
        ("", None),
    ] {
        let graph = load("g.csv", format!("a,on,06/07/1969\n{others}")).unwrap();
        assert_eq!(node(&graph, "06/07/1969").value.map(|value| value.to_string()).as_deref(), expected);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let cases: [(&[u8], &str); 13] = [
        (b"a,r,b\r\n\r\nc,r\r\n", "g.csv, line 3: expected 3 fields"),
        (b"a,r,b\nc,r,d,e\n", "line 2: expected 3 fields"),
        (b"a,r,b\n,r,d\n", "line 2: the head is empty"),
        (b"a,r,b\nc,,d\n", "line 2: the relation is empty"),
        (b"a,r,b\nc,r,\"open\nd,r,e\n", "line 2: a quote opens here"),
        (b"a,r,b\nc,r,\"open\nd,r,\"e\"\n", "line 2: text follows a closing quote"),
        (b"a,r,b\nZo\xc3\xab\xeb,r,d\n", "line 2: the text is not UTF-8"),
        (b"source,target,weight\n", "line 1: the header is unclear"),
        (b"project,type,start,end\na,b,1,2,3\n", "line 2: field 5 has no title"),
        (b"a,r,b\n\x1b[2J\n", "\\u{1b}[2J"),
        (b"head,relation,tail\n", "holds no facts"),
        (b"\xfd7zXZ\0", "xz"),
        (b"\x1f\x8b\x08\0", "gzip"),
    ];
    for (bytes, expected) in cases {
        let message = load("g.csv", bytes).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_file_longer_than_the_sample_is_read_whole() {
    let text: String = (0..8000).map(|n| format!("é{n},r,\"a,{n}\"\r\n")).collect();
    assert_eq!(load("g.csv", &text).unwrap().summary().triples, 8000);
    assert!(load("g.csv", text + "end").unwrap_err().to_string().contains("line 8001"));
}

#[test]
fn western_text_is_told_from_other_scripts() {
    let long = "a,r,b\n".repeat(20_000);
    for cell in ["£5", "5 µg", "±3", "naïve", "©2020", "«oui»", "5 €", "“¿Él…”", "1990–1995"]
    {
        for start in ["", &long] {
            let text = format!("{start}c,r,{cell}");
            let graph = load("g.csv", encoding_rs::WINDOWS_1252.encode(&text).0).unwrap();
            assert!(facts(&graph).contains(&format!("c|r|{cell}")), "{cell}");
        }
    }
    for (encoding, cell) in [(encoding_rs::WINDOWS_1251, "Мир и дом"), (encoding_rs::WINDOWS_1253, "Αθήνα")]
    {
        let message = refusal("g.csv", encoding.encode(&format!("a,r,b\nc,r,{cell}\n")).0);
        assert!(message.contains("line 2: the text is not UTF-8"), "{message}");
    }
}

#[test]
fn data_may_be_pasted_with_its_code_fence() {
    let json = r#"[["Zoë", "born in", "Washington, D.C."], ["Io", "orbits", "Jupiter"]]"#;
    for text in [
        format!("```\n{CLEAN}```"),
        format!(
            "Sure, here it is, as asked:\r\n\r\n```` tsv\r\n{CLEAN}````\r\n\r\nEnjoy, and write back.\r\n"
        ),
        format!("```json\n{json}\n```\n"),
    ] {
        let graph = load("g.txt", &text).unwrap();
        assert_eq!(facts(&graph), ["Io|orbits|Jupiter", "Zoë|born in|Washington, D.C."], "{text}");
        assert!(graph.files().unwrap()[0].notes.concat().contains("only the code block"), "{text}");
    }
    assert!(refusal("g.csv", "Here:\n```csv\na,r,b\nc,r\n```").contains("line 4: expected 3 fields"));
    assert!(refusal("g.csv", "```\na,r,b\n```\n```\nc,r,d\n```").contains("line 4: a second code block"));
    let in_a_cell = load("g.csv", "a,r,\"run\n```\nls\n```\n\"\nc,r,d").unwrap();
    assert_eq!(facts(&in_a_cell), ["a|r|run\n```\nls\n```", "c|r|d"]);
}
