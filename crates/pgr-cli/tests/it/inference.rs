//! English about ontologies and property graphs.

use crate::{Folder, records};

const ZOO: &str = r#"@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
:Otter rdfs:subClassOf :Mustelid . :Mustelid rdfs:subClassOf :Mammal . :Mammal rdfs:subClassOf :Animal .
:hasMother rdfs:subPropertyOf :hasParent . :employs owl:inverseOf :worksFor .
:Pip a :Otter ; :hasMother :Una . :Una a :Otter . :Kea a :Bird .
:p1 foaf:name "Ines Calder" ; :worksFor :o1 ; owl:sameAs :p2 . :o1 foaf:name "Harbor Mills" . :p2 :birthPlace :Cork ."#;

fn check(folder: &Folder, graph: &[&str], cases: &[(&str, &str)]) {
    let claims = Vec::from_iter(cases.iter().map(|(claim, _)| *claim)).join("\n");
    let ran = folder.pgr(&[&["verify", "--input", "-", "--format", "json"], graph].concat(), &claims);
    let records = records(&ran.stdout);
    let verdicts =
        records.iter().map(|record| (record["claim"].as_str().unwrap(), record["verdict"].as_str().unwrap()));
    assert_eq!(Vec::from_iter(verdicts), cases, "{}", ran.stderr);
}

#[test]
fn claims_follow_an_ontology() {
    let folder = Folder::new();
    folder.write("zoo.ttl", ZOO);
    let cases = [
        ("Pip is a mammal.", "supported"),
        ("Kea is a mammal.", "refuted"),
        ("Una is a parent of Pip.", "supported"),
        ("Pip is a parent of Una.", "unknown"),
        ("Harbor Mills employs Ines Calder.", "supported"),
        ("Ines Calder was born in Cork.", "supported"),
    ];
    check(&folder, &["-g", "zoo.ttl"], &cases);
    let counted =
        folder.pgr(&["ask", "-g", "zoo.ttl", "--format", "json", "How many animals are there?"], "");
    assert_eq!(counted.json()["answers"][0], "2");
    let shown = folder
        .pgr(&["run", "-", "-g", "zoo.ttl"], "r = MATCH(('Pip', 'type', 'Mustelid'))\nVERIFY(r)")
        .stdout;
    assert!(
        shown.contains("since Pip ─type→ Otter") && shown.contains("and   Otter ─subClassOf→ Mustelid"),
        "{shown}"
    );
}

#[test]
fn a_relationship_s_properties_are_neither_blended_nor_denied() {
    let folder = Folder::new();
    folder.write("nodes.csv", ":ID,name,:LABEL\nk,Kay Rivers,Person\ng,The Grid,Movie\nw,Long Wick,Movie\n");
    folder.write("links.csv", ":START_ID,role,:END_ID,:TYPE\nk,Nero,g,ACTED_IN\nk,Jonah,w,ACTED_IN\n");
    let graph = ["-g", "nodes.csv", "-g", "links.csv"];
    let cases = [
        ("Kay Rivers acted in The Grid.", "supported"),
        ("Kay Rivers acted in The Grid as Nero.", "unknown"),
        ("Kay Rivers acted in The Grid as Jonah.", "unknown"),
    ];
    check(&folder, &graph, &cases);
    let verdicts = ["Nero", "Jonah"].map(|role| {
        let program = format!(
            "e = SEARCH((None, ':START_ID', 'Kay Rivers'))\na = MATCH((e, ':END_ID', 'The Grid'))
            b = MATCH((e, 'role', '{role}'))\nVERIFY(a and b)"
        );
        folder.pgr(&[&["run", "-", "--format", "json"], &graph[..]].concat(), &program).json()["verdict"]
            .clone()
    });
    assert_eq!(verdicts, ["supported", "refuted"]);
}
