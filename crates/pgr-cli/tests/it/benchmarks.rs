//! The paper's benchmarks in their own formats, and its reports.

use serde_json::{Value, json};

use crate::Folder;
use crate::mock::{Answer, Server};

/// Labelled rows as `eval` read them, from the misses of a model that is always wrong.
fn gold(file: impl AsRef<[u8]>) -> Vec<Value> {
    let (folder, server) = (Folder::new(), Server::scripted([Answer::says("no idea")]));
    folder.write("rows", file);
    folder.chat(&server.url(), &["eval", "--method", "paper", "--input", "rows", "--misses", "misses"], "");
    let row = |miss: &Value| json!([miss["id"], miss["claim"], miss["question"], miss["gold"]]);
    crate::records(&folder.read("misses")).iter().map(row).collect()
}

#[test]
fn factkgs_pickles_load_in_every_binary_protocol() {
    // pickle.dumps({"A é.": {"Label": [True], "Entity_set": e, "Evidence": {"A": [["~p"]]},
    //     "types": ["negation", "num1"]}, "B.": {"Label": [False], "Entity_set": e}}, protocol), with e = ["A"]
    let pickles: [&[u8]; 2] = [
        b"\x80\x02}q\x00(X\x05\x00\x00\x00A\x20\xc3\xa9.q\x01}q\x02(X\x05\x00\x00\x00Labelq\x03]q\x04\
          \x88aX\x0a\x00\x00\x00Entity_setq\x05]q\x06X\x01\x00\x00\x00Aq\x07aX\x08\x00\x00\x00Evide\
          nceq\x08}q\x09h\x07]q\x0a]q\x0bX\x02\x00\x00\x00~pq\x0caasX\x05\x00\x00\x00typesq\x0d]q\x0e\
          (X\x08\x00\x00\x00negationq\x0fX\x04\x00\x00\x00num1q\x10euX\x02\x00\x00\x00B.q\x11}q\x12\
          (h\x03]q\x13\x89ah\x05h\x06uu.",
        b"\x80\x05\x95}\x00\x00\x00\x00\x00\x00\x00}\x94(\x8c\x05A\x20\xc3\xa9.\x94}\x94(\x8c\x05La\
          bel\x94]\x94\x88a\x8c\x0aEntity_set\x94]\x94\x8c\x01A\x94a\x8c\x08Evidence\x94}\x94h\x07]\
          \x94]\x94\x8c\x02~p\x94aas\x8c\x05types\x94]\x94(\x8c\x08negation\x94\x8c\x04num1\x94eu\x8c\
          \x02B.\x94}\x94(h\x03]\x94\x89ah\x05h\x06uu.",
    ];
    for pickle in pickles {
        let first = json!({ "entities": ["A"], "paths": { "A": [["~p"]] }, "label": true, "types": ["negation", "num1"], "kind": "negation", "triples": 1 });
        assert_eq!(
            gold(pickle),
            [json!([1, "A é.", null, first]), json!([2, "B.", null, { "entities": ["A"], "label": false }])]
        );
    }
}

#[test]
fn a_pickle_that_is_not_plain_data_is_refused_by_name() {
    let folder = Folder::new();
    for (pickle, cause) in [
        (&b"\x80\x02cdatetime\ndate\n."[..], "nothing is run"),
        (b"\x80\x04}\x8c\xffshort", "ends too early"),
        (b"\x80\x04h\x07.", "damaged"),
        (b"\x80\x04].", "dictionary of claims"),
        // A list that holds itself.
        (b"\x80\x04}\x8c\x01a]\x94h\x00as.", "levels of nesting"),
    ] {
        folder.write("claims.pickle", pickle);
        let ran = folder.chat(
            &Server::scripted([Answer::says("")]).url(),
            &["eval", "--method", "paper", "-i", "claims.pickle"],
            "",
        );
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{cause}: {}", ran.stderr);
    }
}

#[test]
fn kg_gpts_rows_and_metaqas_lines_load() {
    let claim = json!({ "question_id": 7, "question": "A.", "entity_set": ["A"], "Label": [false], "types": ["num2", "multi hop"] });
    let question = json!({ "question_id": 8, "question": "who", "entity_set": ["A"], "Label": ["B", "C"] });
    let expected = json!({ "entities": ["A"], "label": false, "types": ["num2", "multi hop"], "kind": "multi-hop", "triples": 2 });
    assert_eq!(
        gold(format!("{claim}\n{question}\n")),
        [
            json!([7, "A.", null, expected]),
            json!([8, null, "who", { "entities": ["A"], "answers": ["B", "C"] }])
        ]
    );
    assert_eq!(
        gold("\u{feff}[NASA] runs what\tApollo 11|Apollo 12\r\n\r\nwho found [Titan]\tHuygens\r\n"),
        [
            json!([1, null, "[NASA] runs what", { "answers": ["Apollo 11", "Apollo 12"] }]),
            json!([2, null, "who found [Titan]", { "answers": ["Huygens"] }])
        ]
    );
}

#[test]
fn eval_gives_the_papers_tables() {
    let step =
        "e = SEARCH((None, 'birth_place', 'Klushino'))\nr = MATCH((e, 'birth_country', 'Soviet Union'))";
    let programs = [
        format!("{step}\nVERIFY(r)"),
        format!("{step}\nVERIFY(r"),
        format!("{step}\nVERIFY(s)"),
        "r = MATCH(('He', 'born in', 'Klushino'))\nVERIFY(r)".into(),
        "r = MATCH(('Klushino', 'in', 'Soviet Union'))\nVERIFY(r)".into(),
        format!("{step}\nVERIFY(not r)"),
        format!("{}\nVERIFY(r)", step.replace("birth_country", "from")),
    ];
    let paths = json!({ "Klushino": [["~birth_place", "birth_country"]], "Soviet Union": [["~birth_country", "birth_place"]] });
    let row = |n| json!({ "claim": format!("Row {n}."), "entities": ["Klushino", "Soviet Union"], "label": true, "kind": "multi-hop", "paths": paths });
    let rows: String = (0..programs.len()).map(|n| format!("{}\n", row(n))).collect();
    let server = Server::start(move |seen| {
        let program = (0..programs.len()).find(|n| seen.prompt().contains(&format!("Row {n}.\nEntities")));
        Answer::says(program.map_or("[]", |n| &programs[n]))
    });
    let (folder, url) = (Folder::new(), server.url());
    let report = folder.chat(&url, &["eval", "--method", "paper", "--input", "-"], &rows).json();
    let faults = json!({ "syntax": 1, "variable": 2, "graph": 1, "verify": 1, "execution": 1 });
    assert_eq!(report["claims"]["faults"], json!({ "multi-hop": faults }));
    assert_eq!(report["claims"]["by_triples"]["multi-hop"]["2"]["total"], 7);
    assert_eq!(
        report["usage"],
        json!({ "calls": 8, "cached_calls": 0, "prompt_tokens": 800, "completion_tokens": 80 })
    );

    let args =
        ["eval", "--method", "paper", "-i", "-", "-g", crate::SPACE, "--llm-url", &url, "--llm-model", "m"];
    let text = folder.pgr(&args, &rows).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        text.contains("multi-hop 6 16.7% 33.3% 16.7% 16.7% 16.7% 0.0%") && text.contains("calls 8 1.14"),
        "{text}"
    );
}
