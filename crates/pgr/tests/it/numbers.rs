//! Aggregates, ranks, units and missing cells, on tables.

use std::sync::{Arc, LazyLock};

use pgr::Verdict::{Refuted, Supported, Unknown};
use pgr::drawing::Drawing;
use pgr::graph::{Graph, Index, ReadOptions};
use pgr::{Method, Options, Record, Verdict, Verifier};

use crate::{run, verifier};

fn table(text: &str, types: &[&str]) -> Arc<dyn Graph> {
    let folder = tempfile::tempdir().unwrap();
    let (file, index) = (folder.path().join("table.csv"), folder.path().join("table.pgr"));
    std::fs::write(&file, text).unwrap();
    let mut options = ReadOptions::default();
    options.column_types = types.iter().map(|given| given.parse().unwrap()).collect();
    pgr::graph::build_index(&[file], &index, &options).unwrap();
    Arc::new(Index::open(&index).unwrap())
}

static TOOLS: LazyLock<Arc<dyn Graph>> = LazyLock::new(|| {
    let text = "name,kind,price,cost,mass,load,sold,made,since,stocked,grade,version
Awl,hand,3,1000.1,500,2,10,2020-02-28,1990,yes,O+,3.1
Drill,power,7,2500,1500,heavy,30,2020-03-01,1993,no,O-,3.10
File,hand,3,1000,250,1,0,2019-06-01,2001,yes,O+,3.2
Saw,,,400,2000,4,60,2021-01-01,2005,no,Awl,4.0
";
    let types = [
        "kind=category",
        "price=quantity:USD thousands",
        "cost=quantity:USD",
        "mass=quantity:g",
        "load=quantity:kg",
        "since=date",
        "grade=category",
        "version=code",
    ];
    table(text, &types)
});

/// Runs `source` with `row`, a variable for each column, `hand`, and the Awl's `own_` cells.
fn program(source: &str) -> String {
    let mut steps = "row = SEARCH(None, 'name', ANY); hand = MATCH(row, 'kind', 'Hand');".to_owned();
    for column in ["price", "cost", "mass", "load", "sold", "made", "since", "version"] {
        steps += &format!(
            "{column} = SEARCH(row, '{column}', None); own_{column} = SEARCH('Awl', '{column}', None);"
        );
    }
    steps + source
}

fn tools(source: &str) -> Record {
    run(&verifier(TOOLS.clone(), |_| {}), &program(source))
}

fn expect(cases: &[(&str, Verdict)]) {
    let wrong = Vec::from_iter(cases.iter().filter_map(|(source, verdict)| {
        let record = tools(&format!("{source}; VERIFY(c)"));
        (record.verdict != Some(*verdict))
            .then(|| format!("{source}: {:?} {:?}", record.verdict, record.reason))
    }));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_number_has_its_value_and_unit() {
    for (source, answer) in [
        ("n = SUM(price)", "13 USD thousands"),
        ("every = SEARCH(ANY, 'price', None); n = SUM(every)", "13 USD thousands"),
        ("n = MEAN(mass, hand)", "375 g"),
        ("n = SUM(load, hand)", "3 kg"),
        ("n = LEAST(made)", "2019-06-01"),
        ("n = GREATEST(since, hand)", "2001"),
        ("n = RANK(own_price, price, 'highest')", "2"),
        ("n = RANK(own_made, made, 'lowest')", "2"),
        ("n = RANK(VALUE(1, 'kg', 0), mass, 'highest')", "3"),
        ("n = DIFFERENCE(own_cost, 1000)", "0.1 USD"),
        ("n = DIFFERENCE(own_load, own_mass)", "1.5 kg"),
        ("b = SEARCH('Drill', 'made', None); n = DIFFERENCE(b, own_made)", "2 day"),
        ("a = COUNT(row, hand); b = COUNT(row); n = RATIO(a, b)", "0.5"),
        ("n = RATIO(own_load, own_mass)", "4"),
        ("n = PRODUCT(own_sold, own_price)", "30 USD thousands"),
        ("n = PRODUCT(VALUE(10, '%'), own_mass)", "50 g"),
        ("n = PART(own_made, 'month')", "2"),
        ("n = SUM(EACH(row, PRODUCT(sold, price)))", "240 USD thousands"),
        ("n = SUM(EACH(row, PRODUCT(sold, price)), hand)", "30 USD thousands"),
        (
            "kind = SEARCH(ANY, 'kind', None); n = RANK(10, EACH(kind, SUM(sold, MATCH(row, 'kind', kind))), 'highest')",
            "2",
        ),
        ("n = COUNT(row, MISSING(row, 'price'))", "1"),
        ("n = COUNT(row, CONTAINS(made, 2020))", "2"),
        ("saw = MATCH(row, 'sold', 60); n = COUNT(row, saw and hand)", "0"),
        ("saw = SEARCH(None, 'sold', 60); h = MATCH(saw, 'kind', 'hand'); n = COUNT(saw, h)", "0"),
    ] {
        let record = tools(&format!("{source}; ANSWER(n)"));
        let bare = if answer.ends_with("day") { answer } else { answer.split(' ').next().unwrap() };
        assert_eq!(record.answers, Some(vec![bare.to_owned()]), "{source}: {:?}", record.reason);
        let step = record.steps.last().unwrap();
        assert_eq!(step.value.clone().or(step.count.map(|count| count.to_string())).unwrap(), answer);
    }
    assert_eq!(
        tools("n = RANK(mass, mass, 'highest'); c = COMPARE(n, '==', 2); ANSWER(row, c)").answers.unwrap(),
        ["Drill"]
    );
}

#[test]
fn values_are_converted_and_have_their_tolerance() {
    expect(&[
        ("c = COMPARE(own_price, '==', VALUE(3000, 'USD', 0))", Supported),
        ("c = COMPARE(own_price, '==', VALUE(3, 'USD', 0.5))", Refuted),
        ("c = COMPARE(own_price, '==', VALUE(3, None, 0))", Supported),
        ("c = COMPARE(own_price, '!=', VALUE(3, 'EUR thousands', 0))", Unknown),
        ("c = COMPARE(own_price, '>', own_cost)", Supported),
        ("c = COMPARE(own_price, '>', own_mass)", Unknown),
        ("c = COMPARE(own_mass, '==', VALUE(0.55, 'kg', 0.05))", Supported),
        ("c = COMPARE(own_mass, '!=', VALUE(0.55, 'kg', 0.05))", Refuted),
        ("c = COMPARE(own_mass, '>=', VALUE(0.55, 'kg', 0.05))", Supported),
        ("c = COMPARE(own_mass, '<', VALUE(0.55, 'kg', 0.05))", Supported),
        ("c = COMPARE(own_mass, '==', VALUE(0.56, 'kg', 0.05))", Refuted),
        ("c = COMPARE(own_sold, '==', VALUE(0.01, 'USD thousands', 0))", Supported),
        ("c = COMPARE(own_sold, '==', VALUE(10, '%', 0))", Supported),
        ("s = SUM(sold); r = RATIO(own_sold, s); c = COMPARE(r, '==', VALUE(10, '%', 0.5))", Supported),
        (
            "s = GREATEST(since); d = DIFFERENCE(s, own_since); c = COMPARE(d, '==', VALUE(180, 'months', 0))",
            Supported,
        ),
        (
            "s = GREATEST(made); d = DIFFERENCE(s, own_made); c = COMPARE(d, '==', VALUE(1, 'years', 0.5))",
            Supported,
        ),
        ("s = LEAST(sold); r = RATIO(own_sold, s); c = COMPARE(r, '>', 1)", Unknown),
        ("c = MATCH('Awl', 'mass', VALUE(0.5, 'kg', 0))", Supported),
        ("c = MATCH('Awl', 'mass', VALUE(500, 'kg', 0))", Refuted),
        ("c = MATCH('Awl', 'mass', VALUE(500, 'hours', 0))", Unknown),
        ("c = MATCH('Awl', 'mass', VALUE(500, 'blorps', 0))", Unknown),
        ("c = MATCH('Awl', 'mass', '0.5 kg')", Supported),
        ("c = MATCH('Awl', 'mass', '500 kg')", Refuted),
        ("c = MATCH('Awl', 'made', 2020)", Supported),
        ("c = MATCH('Awl', 'stocked', VALUE(1, None, 0))", Supported),
        ("c = MATCH('Drill', 'stocked', VALUE(1, None, 0))", Refuted),
        ("c = MATCH('Awl', 'stocked', 'TRUE')", Supported),
    ]);
}

#[test]
fn a_label_is_its_text() {
    expect(&[
        ("c = MATCH('Awl', 'version', '3.1')", Supported),
        ("c = MATCH('Awl', 'version', '3.10')", Refuted),
        ("c = COMPARE(own_version, '==', '3.10')", Refuted),
        ("c = MATCH('awl', 'grade', 'o+')", Supported),
        ("c = MATCH('Awl', 'grade', 'o-')", Refuted),
        ("c = MATCH('Saw', 'grade', 'Awl')", Supported),
        ("c = MATCH('Awl', 'name', 'Awl')", Supported),
    ]);
}

#[test]
fn a_cell_that_is_unread_or_missing_never_refutes() {
    expect(&[
        ("c = MATCH('Drill', 'load', 9)", Unknown),
        ("c = MATCH(row, 'load', VALUE(9, 'kg', 0))", Unknown),
        ("c = COMPARE(load, '>', 9)", Unknown),
        ("s = SUM(load); c = COMPARE(s, '==', 7)", Unknown),
        ("n = RANK(own_load, load, 'highest'); c = COMPARE(n, '==', 1)", Unknown),
        ("big = COMPARE(load, '>', 3); n = COUNT(row, big); c = COMPARE(n, '==', 1)", Unknown),
        ("big = COMPARE(load, '>', 3); n = COUNT(row, big); c = COMPARE(n, '>=', 1)", Supported),
        (
            "p = SEARCH('Saw', 'price', None); up = COMPARE(price, '>', p); n = COUNT(row, hand and up); c = COMPARE(n, '==', 0)",
            Unknown,
        ),
        ("none = MATCH(row, 'sold', 5); s = SUM(price, none); c = COMPARE(s, '==', 0)", Unknown),
    ]);
}

#[test]
fn a_record_says_what_was_taken_and_why_not() {
    let has =
        |notes: &[String], words: &str| assert!(notes.iter().any(|note| note.contains(words)), "{notes:?}");
    let sum = tools("s = SUM(price); c = COMPARE(s, '==', 10); VERIFY(c)");
    has(&sum.assumed, "rows with no price are left out");
    assert_eq!(sum.evidence.iter().filter(|fact| fact[1] == "price").count(), 3);
    has(&tools("c = MATCH('Awl', 'sold', VALUE(10, 'kg', 0)); VERIFY(c)").assumed, "sold has no unit");

    let euros = tools("c = MATCH('Awl', 'cost', VALUE(9, 'EUR', 0))  # costs €9; VERIFY(c)");
    assert_eq!(euros.reason.unwrap(), "\"costs €9\": EUR cannot be converted to USD");
    has(tools("s = SUM(load); ANSWER(s)").reason.as_slice(), "\"heavy\" in load");

    let rank = tools("n = RANK(own_mass, mass, 'highest'); c = COMPARE(n, '==', 1); VERIFY(c)");
    assert_eq!(rank.evidence[..2], [["Saw", "mass", "2000"], ["Drill", "mass", "1500"]]);
    assert!(!Drawing::of(&rank).edges.is_empty());
}

#[test]
fn the_papers_method_refuses_numbers() {
    let paper = verifier(TOOLS.clone(), |options| options.method = Method::Paper);
    for source in [
        "c = MATCH('Awl', 'mass', VALUE(1)); VERIFY(c)",
        "e = SEARCH('Awl', 'mass', None); s = SUM(e); ANSWER(s)",
    ] {
        assert!(run(&paper, source).error.unwrap().contains("not part of the paper's language"));
    }
}

#[test]
fn english_beside_a_sum_is_grounded() {
    let source = "row = SEARCH(None, 'name', ANY); m = SEARCH(row, 'has a mass of', None); s = SUM(m);
        c = COMPARE(s, '==', VALUE(4.25, 'kg', 0)); d = COMPARE(4000, '<', s);
        own = MATCH('Awl', 'has a mass of', VALUE(0.5, 'kg', 0)); VERIFY(c and d and own)";
    let record = run(&Verifier::new(TOOLS.clone(), Options::default()).unwrap(), source);
    assert_eq!(record.verdict, Some(Supported), "{}", record.program);
}

#[test]
fn ranking_every_row_costs_one_scan() {
    const ROWS: usize = 10_000;
    // Sorted, and with a long tie at the top.
    let salaries =
        (0..ROWS).map(|n| (format!("p{n:05}"), "salary", (20_000 + n.min(ROWS - 500)).to_string()));
    let mut options = Options::default();
    options.max_work = 300 * ROWS as u64;
    let verifier = Verifier::new(Arc::new(Index::from_triples(salaries)), options).unwrap();
    let ranked = "p = SEARCH(None, 'salary', ANY); s = SEARCH(p, 'salary', None); n = RANK(s, s, 'highest');
        c = COMPARE(n, '==', 1); ANSWER(p, c)";
    for record in [run(&verifier, ranked), verifier.ask("Who has the highest salary?", &[])] {
        assert_eq!(record.answers.map(|all| all.len()), Some(500), "{:?}\n{}", record.error, record.program);
    }
}

#[test]
fn a_time_of_day_is_read_as_hours() {
    let times =
        [("a", "07:30"), ("b", "7:15 p.m."), ("c", "12:00 AM"), ("d", "2024-05-01T21:45:00"), ("e", "noon")];
    let verifier =
        verifier(Arc::new(Index::from_triples(times.map(|(shop, time)| (shop, "opens", time)))), |_| {});
    let hour =
        |(shop, _)| run(&verifier, &format!("ANSWER(PART(SEARCH('{shop}', 'opens', None), 'hour'))")).answers;
    assert_eq!(times.map(|time| hour(time).unwrap().concat()), ["7.5", "19.25", "0", "21.75", ""]);
}
