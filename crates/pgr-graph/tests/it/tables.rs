//! Tables that are read as rows: telling them from triples, their names, and what leads to a row.

use std::collections::BTreeSet;
use std::fs;

use pgr_graph::{ColumnKind, Graph, Index, ReadOptions, Value, name_key};
use proptest::prelude::*;

use crate::{facts, fixture, load, load_all, load_with, node, options, seeded, spellings};

/// The title of the column that names the rows, if the file was read as rows.
fn naming(graph: &Index) -> Option<&str> {
    graph.catalogue().map(|catalogue| &catalogue.tables[0]).map(|table| &*table.columns[table.naming].title)
}

fn facts_of(graph: &Index, relation: &str) -> Vec<String> {
    facts(graph).into_iter().filter(|fact| fact.split('|').nth(1) == Some(relation)).collect()
}

fn keyed(keys: &[&str]) -> ReadOptions {
    options(|options| options.keys = keys.iter().map(|key| key.to_string()).collect())
}

#[test]
fn rows_are_told_from_triples_and_named() {
    let cases = [
        ("name,capital\nTarsk,Ostrel\n", Some("name")),
        ("name,year,value\nMill,2019,410\nMill,2020,520\n", Some("name")),
        ("name,department,salary\nSam,Sales,40000\n", Some("name")),
        ("moon\tplanet\tradius\nIo\tJupiter\t1821\nTitan\tSaturn\t2574\n", Some("moon")),
        ("SKU;Product Name;brand;price\nA-1;Plank;Oak;1,5\nA-2;Beam;Oak;2\n", Some("Product Name")),
        ("id,status,ship,tons\n1,lost,Dawn,5\n2,afloat,Dusk,7\n", Some("ship")),
        ("order_id,status,total,day\n1001,sent,5,1\n1002,lost,7,2\n", Some("order_id")),
        ("quarter,region,sales,staff\n2020-Q1,North,5,2\n2020-Q2,North,7,3\n", Some("region")),
        ("id,first_name,last_name,city\n1,Ada,Roe,Ulm\n", Some("full name")),
        ("country,2019,2020,2021\nTarsk,5,6,7\n", Some("country")),
        (",mpg,cyl,hp\nDatsun,22.8,4,93\n", Some("name")),
        ("# Source: survey, 2024\nname,population\nTarsk,4200\n", Some("name")),
        ("Staff\nExported,2024-05-01\n\nname,age,city,pay\nAda,36,Ulm,5\n", Some("name")),
        ("Io,orbits,Jupiter\nTitan,radius,2574\nRhea,mass,2\n", None),
        ("Ann,Knows,Bob\nBob,Likes,Cy\n", None),
        ("Q1,P31,Q5\nQ2,P17,Q30\n", None),
        ("City,subClassOf,Location\nParis,type,City\n", None),
        ("country,property,value\nTarsk,population,4200\n", None),
    ];
    let read = |text| {
        naming(&load("t.csv", text).unwrap_or_else(|error| panic!("{text}: {error}"))).map(str::to_owned)
    };
    let results = cases.iter().map(|(text, expected)| (text, expected, read(*text)));
    let wrong = Vec::from_iter(results.filter(|(_, expected, read)| **expected != read.as_deref()));
    assert!(wrong.is_empty(), "{wrong:#?}");
    let headless = options(|options| options.header = Some(false));
    assert_eq!(naming(&load_with(&[("t.csv", cases[1].0.as_bytes())], &headless).unwrap()), None);
    assert!(crate::refusal("t.csv", "Io,1,2,3\nRhea,4,5,6\n").contains("--header yes"));
}

#[test]
fn the_catalogue_describes_each_column() {
    let text = "sku,name,price,spare\nA-1,Plank,$5,\nA-2,Beam,$7,\nA-3,Rod,$7,\nA-4,Peg,ask,\nA-5,Nail,,\n";
    let graph = load("parts.csv", text).unwrap();
    let table = &graph.catalogue().unwrap().tables[0];
    assert_eq!((&*table.name, table.rows, table.naming, table.columns.len()), ("parts", 5, 1, 3));
    let price = &table.columns[2];
    assert_eq!(graph.relations()[price.relation.0 as usize].spelling, "price");
    assert_eq!((price.distinct, price.missing, price.unread), (3, 1, 1));
    assert_eq!(price.samples, ["$7", "$5", "ask"]);
    assert_eq!(facts_of(&graph, "name").len(), 5);
    assert!(
        spellings(&graph, &graph.find_names(&[&name_key("A-2")]).unwrap()[0]).contains(&"Beam".to_owned())
    );
    assert!(graph.files().unwrap()[0].notes.iter().any(|note| note.contains("\"ask\"")));
}

#[test]
fn totals_and_footnotes_are_no_rows() {
    let text = "name,maker,sales,spare\nA,Oak,1,\nB,Elm,2,\nNorth total,,3,\nTotal,Gas,9,\nTotal Recall,,4,\nTOTAL,,16,\nSource: us\n";
    let graph = load("t.csv", text).unwrap();
    assert_eq!(
        facts_of(&graph, "sales"),
        ["A|sales|1", "B|sales|2", "Total Recall|sales|4", "Total|sales|9"]
    );
    let kept = load_with(&[("t.csv", text.as_bytes())], &options(|options| options.keep_totals = true));
    assert_eq!(facts_of(&kept.unwrap(), "sales").len(), 6);
}

#[test]
fn a_row_of_units_belongs_to_the_header() {
    let graph = load("t.csv", "name,mass,price,colour\n,(kg),EUR,\nBolt,2,3,red\n").unwrap();
    assert_eq!(
        facts(&graph),
        ["Bolt|colour|red", "Bolt|mass (kg)|2", "Bolt|name|Bolt", "Bolt|price (EUR)|3"]
    );
}

#[test]
fn a_cell_leads_to_the_row_whose_key_it_holds() {
    let files: [(&str, &[u8]); 2] = [
        ("products.csv", b"productID,productName,supplierID,stock\n1,Plank,2,1\n2,Paper,1,2\n3,Beam,2,2\n"),
        ("suppliers.csv", b"supplierID,companyName\n1,Harbor Mills\n2,Nordvik\n"),
    ];
    let graph = load_all(&files).unwrap();
    let links = ["Beam|supplierID|Nordvik", "Harbor Mills|supplierID|1", "Nordvik|supplierID|2"];
    assert_eq!(facts_of(&graph, "supplierID")[..3], links);
    let kinds = graph.catalogue().unwrap().tables[0].columns.iter().map(|column| column.kind);
    assert_eq!(Vec::from_iter(kinds)[2..], [ColumnKind::Reference, ColumnKind::Quantity]);

    let mut given = keyed(&["productID", "supplierID"]);
    given.label_properties = vec!["productName".into(), "companyName".into()];
    let graph = load_with(&files, &given).unwrap();
    let [beam, nordvik, paper] =
        ["beam", "nordvik", "paper"].map(|name| graph.find_names(&[name]).unwrap().concat());
    assert_eq!([nordvik, paper].map(|tail| graph.between(&beam, &tail).unwrap().len()), [1, 0]);

    let graph = load("staff.csv", "id,name,manager_id,desk\n1,Ada,,2\n2,Ben,1,3\n").unwrap();
    assert_eq!(facts_of(&graph, "manager_id"), ["Ben|manager_id|Ada"]);
}

#[test]
fn namesakes_under_a_label_property_keep_their_keys_and_stay_apart() {
    let mut given = keyed(&["id"]);
    given.label_properties = vec!["name".into()];
    let graph = load_with(&[("t.csv", b"id,name,city\nE1,Jo Ray,Oslo\nE2,Jo Ray,Leeds\n")], &given).unwrap();
    assert_eq!(spellings(&graph, &graph.find_names(&["jo ray"]).unwrap()[0]), ["E1", "E2"]);
    assert_ne!(node(&graph, "E1").iri, node(&graph, "E2").iri);
}

#[test]
fn a_key_joins_tables_and_triples() {
    let files: [(&str, &[u8]); 3] = [
        ("a.csv", b"name,radius\nIo,1821\n"),
        ("b.csv", b"name,orbits\nIo,Jupiter\n"),
        ("c.csv", b"head,relation,tail\nGalileo,found,Io\n"),
    ];
    let graph = load_with(&files, &keyed(&["name"])).unwrap();
    let io = graph.find_spellings(&["Io"]).unwrap().concat();
    assert_eq!((io.len(), graph.degrees(&io).unwrap()[0].len()), (1, 6));
}

#[test]
fn a_workbook_is_read_as_it_is_shown() {
    let read = |name| load(name, fs::read(fixture(name)).unwrap()).unwrap();
    assert_eq!(node(&read("percent-cell.xlsx"), "12.5%").value, Some(Value::Number(12.5)));
    assert_eq!(facts_of(&read("merged-cell.xlsx"), "department")[1], "Ben Tull|department|Sales");
    let titled = fs::read(fixture("wide-title-rows.xlsx")).unwrap();
    for keys in [&[][..], &["name"]] {
        let graph = load_with(&[("t.xlsx", &titled)], &keyed(keys)).unwrap();
        assert_eq!(facts_of(&graph, "city"), ["Ada Lorne|city|Leeds", "Ben Tull|city|York"]);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_row_is_a_node_of_its_own(
        tables in prop::collection::vec(prop::collection::vec(["Sam|Di|7|7M|No|2 g|1/2/03|-|é; b|"; 3], 1..6), 1..3),
        is_keyed: bool,
    ) {
        let text = |rows: &Vec<[String; 3]>| {
            let lines = rows.iter().map(|[name, b, c]| format!("{},{b},{c},x\n", if name.is_empty() && is_keyed { "Al" } else { name }));
            format!("name,b,c,d\n{}", String::from_iter(lines))
        };
        let texts = Vec::from_iter(tables.iter().map(text));
        let files = Vec::from_iter(["a.csv", "b.csv"].into_iter().zip(texts.iter().map(String::as_bytes)));
        let graph = load_with(&files, &keyed(if is_keyed { &["name"] } else { &[] })).unwrap();
        let described = graph.catalogue().unwrap().tables.iter();
        let namings = BTreeSet::from_iter(described.map(|table| table.columns[table.naming].relation));
        let edges = Vec::from_iter(namings.into_iter().flat_map(|naming| graph.sample(naming, usize::MAX).unwrap()));
        prop_assert_eq!(edges.len(), tables.concat().len());
        for edge in edges {
            let row = graph.nodes(&[edge.head]).unwrap().remove(0);
            prop_assert_eq!(graph.find_spellings(&[&row.iri.unwrap_or(row.spelling)]).unwrap().concat(), [edge.head]);
        }
    }
}
