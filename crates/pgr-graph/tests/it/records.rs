//! Nested JSON, in the shapes that APIs give it.

use pgr_graph::{ColumnKind, FileFormat, Graph, Index, Value};
use proptest::prelude::*;

use crate::{facts, load, load_with, node, options, refusal, seeded};

/// Such as `moons 2: name*, radius`, where the star marks the column that names the rows.
pub(crate) fn outline(graph: &Index) -> Vec<String> {
    let tables = graph.catalogue().map_or(&[][..], |catalogue| &catalogue.tables).iter().map(|table| {
        let titles = table.columns.iter().enumerate();
        let titles =
            titles.map(|(at, column)| column.title.clone() + if at == table.naming { "*" } else { "" });
        format!("{} {}: {}", table.name, table.rows, Vec::from_iter(titles).join(", "))
    });
    tables.collect()
}

#[track_caller]
pub(crate) fn assert_holds(graph: &Index, expected: &[&str]) {
    let facts = facts(graph);
    let lacking = Vec::from_iter(expected.iter().filter(|fact| !facts.iter().any(|own| own == *fact)));
    assert!(lacking.is_empty(), "{lacking:?} are not among {facts:#?}");
}

pub(crate) fn kind(graph: &Index, title: &str) -> ColumnKind {
    let mut columns = graph.catalogue().unwrap().tables.iter().flat_map(|table| &table.columns);
    columns.find(|column| column.title == title).unwrap().kind
}

fn notes(graph: &Index) -> String {
    graph.files().unwrap()[0].notes.join("\n")
}

#[test]
fn every_usual_shape_of_one_table_gives_the_same_facts() {
    let rows = r#"{"name": "Io", "radius": 1821}, {"name": "Titan", "radius": 2574}"#;
    let [io, titan] = [r#"{"name": "Io", "radius": 1821}"#, r#"{"name": "Titan", "radius": 2574}"#];
    for text in [
        format!("[{rows}]"),
        format!("{io}\n{titan}\n"),
        format!("{io}\n{titan}").replace(", ", ",\n  "),
        format!("[{io}]\n[{titan}]"),
        format!("[[{io}], [], [null, {titan}]]"),
        format!("{{\n\"moons\": [\n{io},\n{titan}\n]\n}}"),
        format!(r#"{{"count": 2, "next": null, "results": [{rows}]}}"#),
        format!(r#"{{"ok": true, "data": {{"items": [{rows}], "pageInfo": {{"hasNextPage": false}}}}}}"#),
        format!(r#"{{"data": [{rows}], "meta": {{"page": 1}}, "links": {{"related": "x"}}}}"#),
        format!(r#"{{"data": {{"moons": {{"edges": [{{"node": {io}}}, {{"node": {titan}}}]}}}}}}"#),
        format!("{{\"page\": 1, \"items\": [{io}]}}\n{{\"page\": 2, \"items\": [{titan}]}}"),
        format!(r#"[{{"page": 1, "updated": "today"}}, [{rows}]]"#),
        r#"{"Io": {"radius": 1821}, "Titan": {"radius": 2574}}"#.into(),
        r#"{"moons": {"Io": {"radius": 1821}, "Titan": {"radius": 2574}}}"#.into(),
        "{\"Io\": {\"radius\": 1821}}\n{\"Titan\": {\"radius\": 2574}}".into(),
        r#"{"name": ["Io", "Titan"], "radius": [1821, 2574]}"#.into(),
        r#"{"name": {"0": "Io", "1": "Titan"}, "radius": {"0": 1821, "1": 2574}}"#.into(),
        r#"{"columns": ["name", "radius"], "index": [0, 1], "data": [["Io", 1821], ["Titan", 2574]]}"#.into(),
        r#"[["name", "radius"], ["Io", 1821], ["Titan", 2574]]"#.into(),
        r#"[{"name": "Io", "radius": 1, "radius": 1821}, {}, {"radius": 2574, "name": " Titan"}]"#.into(),
    ] {
        for keys in [vec![], vec!["name".to_owned()]] {
            let graph =
                load_with(&[("moons.json", text.as_bytes())], &options(|options| options.keys = keys));
            let graph = graph.unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(outline(&graph), ["moons 2: name*, radius"], "{text}");
            assert_eq!(
                facts(&graph),
                ["Io|name|Io", "Io|radius|1821", "Titan|name|Titan", "Titan|radius|2574"]
            );
        }
    }
}

#[test]
fn a_nested_object_gives_typed_columns() {
    let text = r#"{"name":"Finch Cafe","hours":{"monday":"9:00-17:00"},"features":{"wifi":true,"parking":false},
        "size": {"area_m2": 80.5, "seats": null}, "opened": "2019-05-01"}"#;
    let graph = load("t.json", text).unwrap();
    let titles = "t 1: name*, hours.monday, features.wifi, features.parking, size.area_m2, opened";
    assert_eq!(outline(&graph), [titles]);
    assert_holds(&graph, &["Finch Cafe|features.parking|false", "Finch Cafe|hours.monday|9:00-17:00"]);
    assert_eq!(node(&graph, "false").value, Some(Value::Number(0.0)));
    let kinds = ["features.wifi", "size.area_m2", "opened"].map(|title| kind(&graph, title));
    assert_eq!(kinds, [ColumnKind::Flag, ColumnKind::Quantity, ColumnKind::Date]);
}

#[test]
fn a_list_keeps_its_items_whole() {
    let text = r#"[{"name": "Io", "tags": ["hot, dry", "a|b", "(x", "and y", null], "seen": [1610, 1979]},
        {"name": "Rhea", "tags": "cold; small", "seen": []}]"#;
    let graph = load("t.json", text).unwrap();
    let tails = |start: &str| {
        Vec::from_iter(facts(&graph).iter().filter_map(|fact| fact.strip_prefix(start).map(str::to_owned)))
    };
    assert_eq!(tails("Io|tags|"), ["(x", "and y", "a|b", "hot, dry"]);
    assert_eq!((tails("Rhea|tags|"), tails("Rhea|seen|")), (vec!["cold; small".to_owned()], vec![]));
    assert_eq!(
        (kind(&graph, "seen"), node(&graph, "1610").value),
        (ColumnKind::List, Some(Value::Number(1610.0)))
    );
}

#[test]
fn sub_records_refer_to_their_own_record() {
    let text = r#"{"results": [
        {"name": "Mill", "rooms": [{"name": "Hall", "seats": 40, "hires": [{"day": "2024-01-05", "fee": 9}]}]},
        {"name": "Barn", "rooms": [{"name": "Loft", "seats": 5}, {"name": "Hall", "seats": 90}]}]}"#;
    let graph = load("venues.json", text).unwrap();
    assert_eq!(outline(&graph)[..2], ["venues 2: name*", "rooms 3: room number, name*, seats, venue"]);
    assert_eq!([kind(&graph, "venue"), kind(&graph, "room")], [ColumnKind::Reference; 2]);
    assert_holds(&graph, &["Hall|venue|Mill", "Hall|venue|Barn", "Loft|venue|Barn"]);
    let one = |spelling| graph.find_spellings(&[spelling]).unwrap().concat();
    let head = |tail| {
        let edges = graph.relations().iter().zip(0..).filter(|(own, _)| own.spelling == "seats");
        let edges = edges.flat_map(|(_, at)| graph.sample(pgr_graph::RelationId(at), 9).unwrap());
        Vec::from_iter(edges.filter(|edge| one(tail).contains(&edge.tail)).map(|edge| edge.head))
    };
    assert_eq!(["Barn", "Mill"].map(|venue| graph.between(&head("90"), &one(venue)).unwrap().len()), [1, 0]);
}

#[test]
fn what_surrounds_the_rows_is_kept_unless_it_is_paging() {
    let rows = r#"[{"name": "Io"}, {"name": "Rhea"}]"#;
    let read = |text: String| load("moons.json", text).unwrap();
    let paged = read(format!(r#"{{"total": 95, "page": 1, "data": {rows}}}"#));
    assert!(notes(&paged).contains(r#"["total", "page"]; counts cover only the rows here"#));
    let dated = read(format!(r#"{{"surveyed": "2024-05-01", "results": {rows}}}"#));
    assert_eq!(outline(&dated)[1], "moons 2: name*, metadata");
    let order = load("order.json", format!(r#"{{"id": 7, "total": 30, "items": {rows}}}"#)).unwrap();
    assert_eq!(outline(&order), ["order 1: id*, total", "items 2: name*, order"]);
    let two = read(format!(r#"{{"moons": {rows}, "Planets": [{{"name": "Mars"}}]}}"#));
    assert_eq!(outline(&two), ["moons 2: name*", "Planets 1: name*"]);
    let wrapped = r#"{"data": [{"id": "a1", "attributes": {"title": "Io", "id": 5}}]}"#;
    assert_eq!(outline(&read(wrapped.into())), ["moons 1: id, title*, attributes.id"]);
}

#[test]
fn parallel_lists_are_rows_but_lists_of_one_length_need_not_be() {
    let text = r#"{"name": "Tarsk", "daily_units": {"day": "iso8601", "rain": "mm"},
        "daily": {"day": ["2024-01-01", "2024-01-02"], "rain": [0.5, null], "sun": [3, 4]}}"#;
    let graph = load("town.json", text).unwrap();
    assert_eq!(outline(&graph)[0], "town 1: name*");
    assert!(
        outline(&graph)[1].replace('*', "").ends_with("2: day, rain (mm), sun, town"),
        "{:?}",
        outline(&graph)
    );
    let text = r#"{"name": "Dawn", "genres": ["drama", "war"], "cast": ["Ann", "Bob"], "size": [16, 9]}"#;
    assert_eq!(outline(&load("t.json", text).unwrap()), ["t 1: name*, genres, cast, size"]);
}

#[test]
fn keys_that_are_data_give_rows() {
    let read = |text: &str| outline(&load("t.json", text).unwrap()).join("; ").replace('*', "");
    assert_eq!(read(r#"{"2024-01-01": 5, "2024-01-02": 6, "2024-01-03": 7}"#), "t 3: date, value");
    assert_eq!(read(r#"{"u1": {"name": "Ann"}, "u2": {"name": "Bob"}}"#), "t 2: id, name");
    assert_eq!(
        read(
            r#"{"Tarsk": [{"shop": "A", "staff": 1}, {"shop": "B", "staff": 2}], "Keld": [{"shop": "C", "staff": 3}]}"#
        ),
        "t 3: name, shop, staff"
    );
    assert_eq!(
        read(
            r#"[{"name": "Tarsk", "people": {"2019": 5, "2020": 6}}, {"name": "Keld", "people": {"2021": 2}}]"#
        ),
        "t 2: name; people 3: year, value, t"
    );
    assert_eq!(
        read(r#"{"id": 1, "sides": {"left": {"size": 1}, "right": {"size": 2}}}"#),
        "t 1: id, sides.left.size, sides.right.size"
    );
    assert_eq!(
        read(
            r#"{"name": "Pad", "facts": [{"name": "Mass", "value": "2 kg"}, {"name": "Lid", "value": "red"}]}"#
        ),
        "t 1: name, facts.Mass, facts.Lid"
    );
}

#[test]
fn flags_apply_to_records_as_to_any_table() {
    let text =
        "{\"sku\": \"A-1\", \"zip\": 1730, \"mass\": 1.234}\n{\"zip\": 5}\n[\"Ann\", \"made\", \"A-1\"]\n";
    let mut given = options(|options| options.keys = vec!["SKU".into()]);
    let refused = |given: &_| load_with(&[("t.jsonl", text.as_bytes())], given).unwrap_err().to_string();
    assert!(refused(&given).contains("record 2: the key \"sku\" must be one value"));
    (given.skip_bad_lines, given.decimal_comma) = (true, true);
    given.column_types = vec!["zip=quantity".parse().unwrap()];
    let graph = load_with(&[("t.jsonl", text.as_bytes())], &given).unwrap();
    assert_eq!(facts(&graph), ["A-1|mass|1,234", "A-1|sku|A-1", "A-1|zip|1730", "Ann|made|A-1"]);
    assert_eq!(
        (node(&graph, "1,234").value, kind(&graph, "zip")),
        (Value::parse("1.234"), ColumnKind::Quantity)
    );
    assert!(refused(&options(|options| options.keys = vec!["id".into()])).contains("which lack [\"id\"]"));
}

#[test]
fn faulty_json_is_refused_with_its_line_and_cause() {
    for (text, expected) in [
        (
            "{\n\"rows\": [\n{\"a\": Infinity}]}",
            "line 3: not valid JSON at column 7: expected value; JSON has no",
        ),
        ("{\n\"rows\": [\n{\"a\": 1},\n]}", "line 4: not valid JSON at column 1: trailing comma"),
        ("[{\"a\": 1},\n{\"a\"", "it is cut short"),
        ("{\"a\": 1}\n{\"a\": 2\n{\"a\": 3}", "line 2: not valid JSON"),
        ("[{\"a\": None}, {\"a\": Na}]", "write None as null"),
        ("[{\"a\": 1},\n5]", "row 2 of the array: a row is an object or an array"),
    ] {
        assert!(refusal("t.json", text).contains(expected), "{}", refusal("t.json", text));
    }
    let skipping = options(|options| options.skip_bad_lines = true);
    let graph = load_with(&[("t.jsonl", b"{\"name\": \n{\"name\": \"Io\"}\n")], &skipping).unwrap();
    assert_eq!((facts(&graph).len(), graph.files().unwrap()[0].bad_lines), (1, 1));
}

#[test]
fn pythons_nan_is_no_value() {
    let rows = [r#"{"name": "\"NaN\" Bar", "mass": NaN}"#, r#"{"name": "Io", "mass": [NaN,2]}"#];
    for text in [rows.join("\n"), format!("[{}]", rows.join(","))] {
        let expected = ["\"NaN\" Bar|name|\"NaN\" Bar", "Io|mass|2", "Io|name|Io"];
        assert_eq!(facts(&load("t.json", text).unwrap()), expected);
    }
}

#[test]
fn records_have_limits() {
    let joined =
        |count: usize, part: &dyn Fn(usize) -> String| Vec::from_iter((0..count).map(part)).join(",");
    let deep = |levels| format!("{}1{}", "{\"a\":1,\"b\":".repeat(levels), "}".repeat(levels));
    assert_eq!(facts(&load("t.json", deep(100)).unwrap()).len(), 101);
    let wide = joined(16_385, &|at| format!("\"k{at}\": {}", ["1", "true"][at % 2]));
    let letters = |at: usize| String::from_iter(at.to_string().bytes().map(|digit| char::from(digit + 49)));
    let tables = joined(501, &|at| format!("\"{0}\": [{{\"{0}\": 1}}]", letters(at)));
    let sparse = joined(16_000, &|at| format!("{{\"k{at}\": {}}}", ["1", "true"][at % 2]));
    for (text, expected) in [
        (deep(101), "100 levels of nesting"),
        (format!("{{{wide}}}"), "16384 columns"),
        (format!("{{{tables}}}"), "500 tables"),
        (format!("[{sparse}]"), "the records share few keys"),
    ] {
        assert!(refusal("t.json", &text).contains(expected), "{}", refusal("t.json", &text));
    }
}

fn any_json() -> impl Strategy<Value = serde_json::Value> {
    use serde_json::Value as Json;
    let plain = prop_oneof![
        Just(Json::Null),
        (0..3).prop_map(Json::from),
        "Io|a b|2024-01-02|kg|".prop_map(Json::from)
    ];
    let key = "name|value|id|data|page|units|columns|0|1|2020|Io|a\\.b|a|b|";
    plain.prop_recursive(5, 40, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::vec((key, inner), 0..5).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_record_is_read_and_each_sub_record_finds_its_parent(one in any_json(), other in any_json()) {
        let text = serde_json::json!({ "one": one, "other": other }).to_string();
        let graph = load_with(&[("t", text.as_bytes())], &options(|options| options.format = Some(FileFormat::Json)));
        let graph = match graph {
            Err(error) if error.to_string().contains("it holds no facts") => return Ok(()),
            graph => graph.unwrap(),
        };
        prop_assert_eq!(facts(&graph).len() as u64, graph.summary().triples);
        prop_assert!(!notes(&graph).contains("refers to"), "{text}: {}", notes(&graph));
    }
}
