use pgr_graph::{Graph, Value};

use crate::{facts, load, load_all, node, rdf_xml, refusal};

fn turtle(body: &str) -> String {
    format!(
        "@prefix : <http://example.org/> .
         @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
         @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
         @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
         @prefix foaf: <http://xmlns.com/foaf/0.1/> .
         {body}"
    )
}

#[test]
fn labels_name_nodes_and_relations_and_are_not_edges() {
    let body = r#":P1 rdfs:label "Orbits Around" ; skos:altLabel "circles"@en .
                  :Q1 rdfs:label "Mond"@de, "Moon"@en-GB ; skos:altLabel "Luna", "Lune"@fr ; :P1 :Q2 ; a :Rocky_body .
                  :Q2 rdfs:label "Erde"@de ."#;
    let graph = load("g.ttl", turtle(body)).unwrap();
    assert_eq!(facts(&graph), ["Moon|Orbits Around|Erde", "Moon|type|Rocky_body"]);
    assert_eq!(graph.relations()[0].names, ["orbits around", "circles"]);
    assert_eq!(graph.summary().nodes, 3);
    let moon = node(&graph, "Moon");
    assert_eq!(moon.names, ["Moon", "Luna"]);
    assert_eq!(node(&graph, "http://example.org/Q1"), moon);
    assert_eq!(node(&graph, "Rocky_body").names, ["Rocky body"]);
    assert_eq!(graph.find_names(&["luna"]).unwrap(), graph.find_spellings(&["Moon"]).unwrap());
}

#[test]
fn nodes_with_one_label_stay_apart() {
    let graph =
        load("g.ttl", turtle(r#":a rdfs:label "Mercury" ; :namesake :b . :b rdfs:label "Mercury" ."#))
            .unwrap();
    assert_eq!(graph.find_spellings(&["Mercury"]).unwrap()[0].len(), 2);
}

#[test]
fn literals_have_values_and_iris_do_not() {
    let graph = load("g.ttl", turtle(r#":1984 :r "0800"^^xsd:gYear, "007", 2.50 ."#)).unwrap();
    let values = ["1984", "0800", "007", "2.50"].map(|spelling| node(&graph, spelling).value);
    assert_eq!(values, [None, Some(Value::Number(800.0)), None, Some(Value::Number(2.5))]);
}

#[test]
fn blank_nodes_belong_to_their_file() {
    let text = turtle("_:x :r :a . _:x :s :a .");
    let graph = load_all(&[("1.ttl", text.as_bytes()), ("2.ttl", text.as_bytes())]).unwrap();
    assert_eq!(facts(&graph), ["_:b1#2|r|a", "_:b1#2|s|a", "_:b1|r|a", "_:b1|s|a"]);
    assert_eq!(node(&graph, "_:b1#2").iri, None);
}

#[test]
fn each_syntax_is_told_by_name_or_content() {
    let triple = "<http://example.org/Io> <http://example.org/orbits> <http://example.org/Jupiter>";
    let xml = r#"<?xml version="1.0"?>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://example.org/">
        <rdf:Description rdf:about="Io"><e:orbits rdf:resource="Jupiter"/></rdf:Description></rdf:RDF>"#;
    for (name, text) in [
        ("g.nt", format!("\u{feff}{triple} .\r\n")),
        ("g.txt", format!("# moons\n{triple} .\n")),
        ("g.nq", format!("{triple} <http://example.org/g> .\n")),
        ("g.trig", turtle(":g { :Io :orbits :Jupiter }")),
        ("g", turtle(":Io :orbits :Jupiter .")),
        ("my graph.TTL", "<Io> <#orbits> <Jupiter> .".to_owned()),
        ("g.rdf", xml.to_owned()),
    ] {
        assert_eq!(facts(&load(name, text).unwrap()), ["Io|orbits|Jupiter"], "{name}");
    }
}

#[test]
fn a_syntax_error_names_its_line() {
    let message = load("g.ttl", turtle(":a :r :b .\n:a undeclared:r :b .")).unwrap_err().to_string();
    assert!(message.contains("g.ttl, line 7: ") && message.contains("undeclared"), "{message}");
}

#[test]
fn xml_is_read_in_its_declared_encoding_and_to_its_end() {
    let body = rdf_xml("\n<rdf:Description rdf:about=\"&e;Zoë\"><e:r>&e;</e:r></rdf:Description>\n");
    let text = format!(r#"<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE r [<!ENTITY e "a:">]>{body}"#);
    let wide = text.replace("ISO-8859-1", "UTF-16").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.chars().map(|c| c as u8).collect(), text.clone().into_bytes(), wide] {
        assert_eq!(facts(&load("g.rdf", bytes).unwrap()), ["Zoë|r|a:"]);
    }
    for (broken, expected) in [
        (text.replace("</rdf:RDF>", ""), "line 3: the file ends inside an element"),
        (text.replace("e:r", "no:r"), "line 2: "),
    ] {
        assert!(refusal("g.rdf", &broken).contains(expected), "{}", refusal("g.rdf", broken));
    }
}

#[test]
fn an_iri_names_its_own_node_and_not_one_that_has_it_for_a_label() {
    let graph = load("g.ttl", turtle(r#":a rdfs:label "http://example.org/b" ; :r :b ."#)).unwrap();
    assert_eq!(node(&graph, "http://example.org/b").spelling, "b");
}

#[test]
fn a_stated_name_names_a_node_that_has_no_label_and_stays_a_fact() {
    let body = r#":7 foaf:name "Ines Calder" . :Al_Roe <https://schema.org/name> "Alan Lee Roe" .
                  :c foaf:name "C. Nib" ; rdfs:label "Cy Nib" ."#;
    let graph = load("g.ttl", turtle(body)).unwrap();
    let names = ["7", "Al_Roe", "c"].map(|id| node(&graph, &format!("http://example.org/{id}")).names);
    assert_eq!(names, [&["Ines Calder"][..], &["Alan Lee Roe", "Al Roe"], &["Cy Nib", "C. Nib"]]);
    assert_eq!(facts(&graph)[1..], ["Cy Nib|name|C. Nib", "Ines Calder|name|Ines Calder"]);
}

#[test]
fn every_spelling_that_a_datatype_allows_has_its_value() {
    for (text, datatype, expected) in [
        ("1929+02:00", "gYear", "1929"),
        ("1929-05:00", "gYear", "1929"),
        ("-0044Z", "gYear", "-44"),
        ("1929-05Z", "gYearMonth", "1929-05"),
        ("1929-05-05:00", "gYearMonth", "1929-05"),
        ("1929-05+14:00", "gYearMonth", "1929-05"),
        ("1929-05-06-05:00", "date", "1929-05-06"),
        ("007", "positiveInteger", "7"),
        ("-07", "byte", "-7"),
        ("00.5", "float", "0.5"),
        ("5.", "decimal", "5"),
        ("1.E3", "double", "1000"),
        ("007", "token", "none"),
        ("012345678901234567", "long", "none"),
    ] {
        let graph = load("g.ttl", turtle(&format!(":a :r \"{text}\"^^xsd:{datatype} ."))).unwrap();
        assert_eq!(node(&graph, text).value, Value::parse(expected), "{text}");
    }
}

#[test]
fn a_literal_may_hold_any_character() {
    for (name, quote) in [("g.ttl", "'"), ("g.ttl", "\"\"\""), ("g.nt", "\""), ("g", "\"")] {
        let text =
            format!("<http://a.example/s> <http://a.example/p> {quote}\0\u{1}\t\u{b}x\u{7f}{quote} .\n");
        assert_eq!(facts(&load(name, text).unwrap()), ["s|p|\0\u{1}\t\u{b}x\u{7f}"], "{name}");
    }
    assert!(refusal("g.ttl", turtle(&"\0".repeat(64))).contains("NUL bytes"));
}

#[test]
fn a_triple_that_is_spoken_of_is_described_and_not_asserted() {
    let described = |node: &str| {
        ["object|b", "predicate|r", "since|1990", "subject|a"].map(|rest| format!("{node}|{rest}"))
    };
    assert_eq!(facts(&load("g.ttl", turtle("<< :a :r :b >> :since 1990 .")).unwrap()), described("_:b1"));
    let annotated = facts(&load("g.ttl", turtle(":a :r :b {| :since 1990 |} .")).unwrap());
    assert_eq!(annotated, [&described("_:b1")[..], &["a|r|b".to_owned()]].concat());
    let line = "<< <x:a> <x:r> <x:b> >> <x:since> \"1990\" .";
    assert_eq!(facts(&load("g.nt", line).unwrap()), described("_:line1#1"));

    let nested =
        |levels| format!("<x:a> <x:r> {}<x:b>{} .", "<<( <x:a> <x:r> ".repeat(levels), " )>>".repeat(levels));
    for name in ["g.ttl", "g.nt"] {
        assert_eq!(facts(&load(name, nested(100)).unwrap()).len(), 301);
        assert!(refusal(name, nested(101)).contains("limit of 100 levels"));
    }
    let levels = r#"<rdf:Description rdf:version="1.2"><e:r rdf:parseType="Triple">"#.repeat(101);
    assert!(refusal("g.rdf", rdf_xml(&levels)).contains("limit of 100 levels"));
}

#[test]
fn a_wikibase_s_dump_names_its_relations_and_claims_no_day_for_a_year() {
    let body = r#"@prefix wdt: <http://www.wikidata.org/prop/direct/> .
        :P569 rdfs:label "date of birth"@en ; <http://wikiba.se/ontology#directClaim> wdt:P569 .
        :a wdt:P569 "1929-01-01T00:00:00Z"^^xsd:dateTime, "1930-05-01T00:00:00Z"^^xsd:dateTime,
            "1931-05-06T00:00:00Z"^^xsd:dateTime ; :seen "1932-01-01T00:00:00Z"^^xsd:dateTime ."#;
    let graph = load("g.ttl", turtle(body)).unwrap();
    assert!(graph.relations().iter().any(|relation| relation.names == ["date of birth", "p 569"]));
    let value = |day| node(&graph, &format!("{day}T00:00:00Z")).value.unwrap().to_string();
    assert_eq!(
        ["1929-01-01", "1930-05-01", "1931-05-06", "1932-01-01"].map(value),
        ["1929", "1930-05", "1931-05-06", "1932-01-01"]
    );
}

#[test]
fn json_ld_keys_that_give_no_fact_are_noted() {
    let notes = |context: &str| {
        let text = format!(
            r#"{{"@id": "x:a", "orbits": "b", "title": {{"en": "A"}}, "raw": {{"deep": {{"er": 1}}}}, "x:p": [{{"ra\u0064ius": 1}}],
                "mass": {{"kg": 1}}, "found by": "c", "@context": {{{context} "orbits": "x:orbits",
                "title": {{"@id": "x:t", "@container": "@language"}}, "raw": {{"@id": "x:raw", "@type": "@json"}}}}}}"#
        );
        load("g.jsonld", text).unwrap().files().unwrap().remove(0).notes
    };
    let note = |keys| [format!("keys that give no facts, since the @context does not define them: {keys}")];
    assert_eq!(notes(""), note(r#""found by", "mass", "radius""#));
    assert_eq!(notes(r#""@vocab": "x:","#), note(r#""found by""#));
    assert!(
        refusal("g.jsonld", r#"{"@context": {}, "mass": 1}"#).contains(r#"does not define them: "mass""#)
    );
}
