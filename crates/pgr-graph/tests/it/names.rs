use pgr_graph::{Graph, Index, name_key};
use proptest::prelude::*;

use crate::{node, seeded, spellings};

#[test]
fn keys_ignore_what_people_vary() {
    for (text, key) in [
        ("Pan's Labyrinth", "pans labyrinth"),
        ("Pan’s  LABYRINTH!", "pans labyrinth"),
        ("Łódź", "lodz"),
        ("Zoe\u{308}lle", "zoelle"),
        ("U.S.", "us"),
        ("A.F.C._Blackpool", "afc blackpool"),
        ("Ph.D.", "phd"),
        ("St.Louis", "st louis"),
        ("4.8", "4 8"),
        ("AT&T", "at and t"),
        ("Taurus–Littrow\u{a0}(valley)", "taurus littrow valley"),
        ("Москва", "moskva"),
        ("€ ★", ""),
    ] {
        assert_eq!(name_key(text), key, "{text}");
    }
}

#[test]
fn a_text_node_is_named_by_its_readable_spelling() {
    for (spelling, name) in [
        ("Alan_Bean", "Alan Bean"),
        ("%22Doc%22_Smith", "\"Doc\" Smith"),
        ("\"Gus \\\"V\\\" Grissom\"", "Gus \"V\" Grissom"),
        ("100% cotton", "100% cotton"),
        ("a%1Bb", "a%1Bb"),
        ("_", "_"),
    ] {
        assert_eq!(node(&Index::from_triples([(spelling, "r", "x")]), spelling).names, [name]);
    }
}

#[test]
fn nodes_share_a_name_and_keep_their_spellings() {
    let graph = Index::from_triples([("Rome", "name", "\"Rome\""), ("$", "name", "?")]);
    let found = graph.find_names(&["rome", ""]).unwrap();
    assert_eq!(spellings(&graph, &found[0]), ["\"Rome\"", "Rome"]);
    assert_eq!(found[1], []);
    assert_eq!(node(&graph, "Rome").spelling, "Rome");
    assert_eq!(node(&graph, "$").spelling, "$");
    assert_eq!(graph.find_spellings(&["rome"]).unwrap()[0], []);
}

#[test]
fn relation_names_are_lower_case_words() {
    for (spelling, name) in [
        ("birthPlace", "birth place"),
        ("birth_place", "birth place"),
        ("SHIPS_FROM", "ships from"),
        ("Planet/meanRadius", "planet mean radius"),
        ("ISBNNumber", "isbn number"),
        ("homeURLs", "home urls"),
        ("2ndStage1Name", "2nd stage 1 name"),
        ("rdf:type", "type"),
        ("<http://example.org/terms#partOf>", "part of"),
        ("->", "->"),
    ] {
        let graph = Index::from_triples([("a", spelling, "b")]);
        assert_eq!(graph.relations()[0].names, [name]);
        assert_eq!(graph.relations()[0].spelling, spelling);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_key_is_its_own_key(text in "(\\PC|[a-c .'&]){0,20}") {
        let key = name_key(&text);
        prop_assert!(key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b' ')));
        prop_assert_eq!(name_key(&key), key);
    }
}
