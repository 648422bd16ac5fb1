use pgr_graph::{Index, Value};

use crate::{facts, load, load_all, node};

const PEOPLE: &[u8] = b":ID(Person),name,born:int,tags:string[],:LABEL\n1964,Ada,1964,a;b,Person;Pilot\n";
const SHIPS: &[u8] = b":ID(Ship),title,secret:IGNORE\n1964,Dawn,x\n";

/// The facts that start with `prefix`, without it.
fn facts_of(graph: &Index, prefix: &str) -> Vec<String> {
    facts(graph).iter().filter_map(|fact| Some(fact.strip_prefix(prefix)?.to_owned())).collect()
}

#[test]
fn exports_give_names_types_and_properties() {
    let links = b":START_ID(Person),since,:END_ID(Ship),:TYPE\n1964,,1964,FLIES\n";
    let expected =
        ["Ada|FLIES|Dawn", "Ada|born|1964", "Ada|tags|a", "Ada|tags|b", "Ada|type|Person", "Ada|type|Pilot"];
    let graph = load_all(&[("links.csv", links), ("people.csv", PEOPLE), ("ships.csv", SHIPS)]).unwrap();
    assert_eq!(facts(&graph), expected);
    assert!(graph.files().unwrap()[2].notes[0].contains("secret"));
    let apart = load_all(&[
        ("people.csv", PEOPLE),
        ("header.csv", b":START_ID,:END_ID,:TYPE"),
        ("rows.csv", b"1,2,R"),
    ]);
    assert!(apart.unwrap_err().to_string().contains("rows.csv, line 1: beside Neo4j's nodes"));
    let apoc = r#""_id","_labels","born","name","tags","_start","_end","_type","since"
        "0",":Person:Pilot","1964","Ada","[""a"",""b""]",,,,
        "1","","","Dawn","",,,,
        ,,,,,"0","1","FLIES","""#;
    assert_eq!(facts(&load("all.csv", apoc).unwrap()), expected);
}

#[test]
fn each_relationship_with_properties_is_a_row() {
    let links = b":START_ID(Person),since,seats:int[],:END_ID(Ship),:TYPE\n1964,1990,1;2,1964,FLIES\n1964,1995,,1964,FLIES\n";
    let graph = load_all(&[("links.csv", links), ("people.csv", PEOPLE), ("ships.csv", SHIPS)]).unwrap();
    let parts = [":END_ID|Dawn", ":START_ID|Ada", ":TYPE|_:FLIES"];
    assert_eq!(
        facts_of(&graph, "_:1964-FLIES-1964#1.2|"),
        [&parts[..], &["seats|1", "seats|2", "since|1990"]].concat()
    );
    assert_eq!(facts_of(&graph, "_:1964-FLIES-1964#1.3|"), [&parts[..], &["since|1995"]].concat());
    assert_eq!(facts_of(&graph, "Ada|FLIES|"), ["Dawn"]);

    let alone = load("links.csv", ":START_ID,:END_ID,:TYPE,since\nAda,Dawn,FLIES,1990\n").unwrap();
    assert_eq!(facts_of(&alone, "_:Ada-FLIES-Dawn#1.2|"), [&parts[..], &["since|1990"]].concat());
    assert_eq!(node(&alone, "Ada").iri, None);
}

#[test]
fn apoc_s_arrays_and_times_have_values() {
    let apoc = r#""_id","_labels","name","won","note","_start","_end","_type","name","at"
        "0",":Club","Rovers","[1992,2006]","[see below]",,,,,
        ,,,,,"0","0","MET","derby","2015-06-24T12:50+02:00[Europe/Madrid]""#;
    let graph = load("all.csv", apoc).unwrap();
    assert_eq!(
        facts_of(&graph, "Rovers|"),
        ["MET|Rovers", "note|[see below]", "type|Club", "won|1992", "won|2006"]
    );
    assert_eq!(facts_of(&graph, "_:0-MET-0#1.3|name|"), ["derby"]);
    assert_eq!(node(&graph, "2015-06-24T12:50+02:00[Europe/Madrid]").value, Value::parse("2015-06-24"));
}

#[test]
fn a_composite_id_has_all_its_parts() {
    let nodes = b":ID,:ID,name\n1,11,Ada\n11,1,Ben\n2,11,Cy\n";
    let by_parts = b":START_ID,:START_ID,:TYPE,:END_ID,:END_ID\n1,11,KNOWS,11,1\n";
    assert_eq!(facts(&load_all(&[("n.csv", nodes), ("r.csv", by_parts)]).unwrap()), ["Ada|KNOWS|Ben"]);

    let run_together = b":START_ID,:TYPE,:END_ID\n111,KNOWS,211\n";
    let clash = load_all(&[("n.csv", nodes), ("r.csv", run_together)]).unwrap_err().to_string();
    assert!(clash.contains("line 3: another node's id is the same"), "{clash}");
    let nodes = b":ID,:ID,name\n1,11,Ada\n2,11,Cy\n";
    assert_eq!(facts(&load_all(&[("n.csv", nodes), ("r.csv", run_together)]).unwrap()), ["Ada|KNOWS|Cy"]);
}

#[test]
fn relationships_without_a_type_are_named_after_their_file() {
    let links = b":START_ID(Person),:END_ID(Ship)\n1964,1964\n";
    let graph = load_all(&[("flies.csv", links), ("people.csv", PEOPLE), ("ships.csv", SHIPS)]).unwrap();
    assert_eq!(facts_of(&graph, "Ada|flies|"), ["Dawn"]);
    assert!(graph.files().unwrap()[0].notes[0].contains("no :TYPE column"));
}
