use pgr_graph::{Graph, Value};

use crate::{facts, load, load_all, node, rdf_xml, refusal};

fn turtle(body: &str) -> String {
    format!(
        "@prefix : <http://example.org/> .
         @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
         @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
         @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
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
    assert!(message.contains("g.ttl, line 6: ") && message.contains("undeclared"), "{message}");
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
