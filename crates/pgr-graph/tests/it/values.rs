use std::cmp::Ordering::{Equal, Greater, Less};

use pgr_graph::{Date, Graph, Index, Value};
use proptest::prelude::*;

use crate::{seeded, spellings};

fn value(text: &str) -> Value {
    Value::parse(text).unwrap_or_else(|| panic!("{text} is a value"))
}

#[test]
fn numbers_are_read_as_files_spell_them() {
    for (text, number) in [
        ("1943", 1943.0),
        ("\"89.0\"", 89.0),
        ("−7", -7.0),
        ("+.5", 0.5),
        ("18,500", 18_500.0),
        ("1,234,567.25", 1_234_567.25),
        ("3.08E10", 3.08e10),
        ("1.5e-03", 0.0015),
        ("8.3 m", 8.3),
        ("12%", 12.0),
        ("90 km/h", 90.0),
        ("$2.3 million", 2_300_000.0),
        ("63800.0 (millimetres)", 63_800.0),
        ("4.5 (kilogramPerCubicMetres)", 4.5),
        ("\"52.0\"(minutes)", 52.0),
    ] {
        assert_eq!(value(text), Value::Number(number), "{text}");
    }
}

#[test]
fn dates_are_read_as_files_spell_them() {
    for text in [
        "1879-03-14",
        "1879/3/14",
        "+1879-03-14T00:00:00Z",
        "1879-03-14 11:30:00",
        "1879-03-14+01:00",
        "14 March 1879",
        "14th of March, 1879",
        "March 14, 1879",
        "Mar. 14, 1879",
        "14-Mar-1879",
        "14.03.1879",
        "3/14/1879",
    ] {
        assert_eq!(value(text), Value::Date(Date { year: 1879, month: Some(3), day: Some(14) }), "{text}");
    }
    for text in ["1879-03", "1879-03-00", "March 1879"] {
        assert_eq!(value(text).to_string(), "1879-03");
    }
    assert_eq!(value("1943-00-00"), Value::Date(Date { year: 1943, month: None, day: None }));
    assert_eq!(value("-0043-03-15").to_string(), "-0043-03-15");
}

#[test]
fn names_codes_and_ambiguous_dates_are_not_values() {
    let texts = "|NaN|inf|1e999|101 Helena|12 Monkeys|8 Mile|21 Grams|1984 (film)|1990s|3M|02134|1,23|1.2.3|5.|\
                 12345678901234567891|3/4/1879|2014-15|2006/07|1879-02-30|1879-00-14|1879-03-14-2|May|09L/27R";
    for text in texts.split('|') {
        assert_eq!(Value::parse(text), None, "{text}");
    }
}

#[test]
fn a_claim_matches_what_lies_within_it() {
    for (claimed, stored, matches) in [
        ("1955", "1955-04-18", Some(true)),
        ("1955-04", "1955-04-18", Some(true)),
        ("1955-00-00", "1955", Some(true)),
        ("1955-04-18", "1955", None),
        ("1955-04-18", "1956", Some(false)),
        ("1955-04-18", "1955-05", Some(false)),
        ("1955.5", "1955-04-18", None),
        ("89", "89.0", Some(true)),
        ("89", "89.001", Some(false)),
        ("1.8288", "1.8288000000000002", Some(true)),
        ("100000000000000", "100000000000001", Some(false)),
    ] {
        assert_eq!(value(claimed).matches(&value(stored)), matches, "{claimed} and {stored}");
    }
}

#[test]
fn values_compare_at_their_common_precision() {
    for (a, b, order) in [
        ("9", "10", Some(Less)),
        ("1956", "1955-04-18", Some(Greater)),
        ("1955", "1955-04-18", None),
        ("1955", "1955-00-00", Some(Equal)),
        ("1955-04-18", "18 April 1955", Some(Equal)),
        ("0.5", "1955-04-18", None),
    ] {
        assert_eq!(value(a).compare(&value(b)), order, "{a} and {b}");
    }
}

/// Close together, so that many match.
fn near_value() -> impl Strategy<Value = String> {
    prop_oneof![
        "-?195[0-2](\\.[05])?",
        "-?195[0-2]-(00-00|(01|12)(-(01|31))?)",
        "-?[01]",
        "1950\\.0{11}[0-9]"
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn printed_values_read_back(
        number in any::<f64>(), whole in any::<i64>(), year in -20_000..20_000, month in 1..=12u8, day in 0..=28u8,
    ) {
        let date = Date { year, month: Some(month), day: (day > 0).then_some(day) };
        for value in [Value::Number(number), Value::Number(whole as f64), Value::Date(date)] {
            prop_assert_eq!(Value::parse(&value.to_string()), Some(value));
        }
    }

    #[test]
    fn any_text_gives_a_finite_value_or_none(text in "([0-9]{1,4}|[-+.,/:eT\" −é(]|May|km){0,8}") {
        prop_assert!(!matches!(Value::parse(&text), Some(Value::Number(number)) if !number.is_finite()));
    }

    #[test]
    fn the_index_finds_what_matches(mut stored in prop::collection::vec(near_value(), 0..40), claimed in near_value()) {
        let graph = Index::from_triples(stored.iter().map(|text| ("thing", "has", text)));
        let mut found = spellings(&graph, &graph.find_values(&value(&claimed), usize::MAX).unwrap());
        found.sort();
        stored.retain(|text| value(&claimed).matches(&value(text)) == Some(true));
        stored.sort();
        stored.dedup();
        prop_assert_eq!(graph.find_values(&value(&claimed), 2).unwrap().len(), stored.len().min(2));
        prop_assert_eq!(found, stored);
    }
}
