//! Programs over a folder of related tables.

use std::sync::Arc;

use pgr::Verdict::{Refuted, Supported};
use pgr::Verifier;
use pgr::graph::{Index, ReadOptions, build_index};

use crate::{run, verifier};

fn shop() -> Verifier {
    let files = [
        ("suppliers.csv", "id,name,city\n1,Harbor Mills,Leeds\n2,Nordvik,Bergen\n3,Idle Works,Ulm\n"),
        ("products.csv", "id,name,supplier_id,price\n1,Plank,2,$5\n2,Paper,1,$3\n3,Beam,2,$9\n"),
        ("orders.csv", "id,placed\n1030,2024-05-01\n1031,2024-05-01\n"),
        ("lines.csv", "order_id,product_id,quantity,price\n1030,1,2,€4\n1030,2,7,€3\n1031,1,2,€5\n"),
        ("output.csv", "supplier_id,year,tons\n1,2019,410\n1,2020,520\n2,2019,300\n2,2020,350\n"),
    ];
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let index = folder.path().join("shop.pgr");
    build_index(&[folder.path().into()], &index, &ReadOptions::default()).unwrap();
    verifier(Arc::new(Index::open(&index).unwrap()), |_| {})
}

#[test]
fn a_reference_leads_to_a_row_of_its_own_table_by_name_or_by_id() {
    let shop = shop();
    for (supplier, verdict) in [
        ("Nordvik", Supported),
        ("2", Supported),
        ("supplier 2", Supported),
        ("Paper", Refuted),
        ("1", Refuted),
    ] {
        let record = run(&shop, &format!("r = MATCH('Beam', 'supplier_id', '{supplier}'); VERIFY(r)"));
        assert_eq!(record.verdict, Some(verdict), "{supplier}");
    }
}

#[test]
fn rows_are_selected_by_table_and_keep_their_cells_together() {
    let shop = shop();
    for (source, answer) in [
        ("row = SEARCH(None, 'name', ANY); n = COUNT(row)", "6"),
        ("row = SEARCH(None, 'products.name', ANY); n = COUNT(row)", "3"),
        ("row = SEARCH(None, 'rdf:type', 'suppliers'); n = COUNT(row)", "3"),
        ("price = SEARCH(ANY, 'products.price', None); n = SUM(price)", "17 USD"),
        (
            "line = SEARCH(None, 'order_id', 'order 1030'); q = SEARCH(line, 'quantity', None); n = SUM(q)",
            "9",
        ),
        (
            "line = SEARCH(None, 'product_id', 'Plank'); p = SEARCH(line, 'lines.price', None); n = SUM(p)",
            "9 EUR",
        ),
        (
            "row = SEARCH(None, 'supplier_id', 'Harbor Mills'); y = MATCH(row, 'year', 2019); \
             tons = SEARCH(row, 'tons', None); n = SUM(tons, y)",
            "410 t",
        ),
    ] {
        let step = run(&shop, &format!("{source}; ANSWER(n)")).steps.pop().unwrap();
        assert_eq!(step.value.or(step.count.map(|count| count.to_string())).unwrap(), answer, "{source}");
    }
}

#[test]
fn a_row_that_nothing_refers_to_has_a_count_of_zero() {
    let shop = shop();
    let count = |source: &str| run(&shop, &format!("{source}; n = COUNT(x); ANSWER(n)"));
    for source in [
        "x = SEARCH(None, 'products.supplier_id', 'Idle Works')",
        "x = SEARCH('idle works', ['~supplier_id'], None)",
        "x = SEARCH('Beam', ['~product_id'], None)",
        "x = SEARCH('Idle Works', [('~products.supplier_id', '~product_id')], None)",
        "s = SEARCH(None, 'city', 'Ulm'); x = SEARCH(None, 'products.supplier_id', s)",
        "line = SEARCH(None, 'product_id', 'Beam'); x = SEARCH(line, 'order_id', None)",
    ] {
        let record = count(source);
        assert_eq!(record.answers.unwrap(), ["0"], "{source}: {:?}", record.reason);
        assert!(record.assumed[0].ends_with("as complete"), "{source}");
    }
    // Neither an absent name nor a row of another table is a supplier with no products.
    for source in [
        "x = SEARCH(None, 'products.supplier_id', 'Nobody')",
        "x = SEARCH(None, 'products.supplier_id', 'Plank')",
        "p = SEARCH(None, 'products.name', ANY); x = SEARCH(None, 'products.supplier_id', p)",
    ] {
        assert!(count(source).answers.unwrap().is_empty(), "{source}");
    }
    let idle = "s = SEARCH(None, 'city', ANY); x = SEARCH(None, 'products.supplier_id', s); \
                none = COMPARE(COUNT(x), '==', 0); ANSWER(s, none)";
    assert_eq!(run(&shop, idle).answers.unwrap(), ["Idle Works"]);
    let which = run(&shop, "x = SEARCH(None, 'products.supplier_id', 'Idle Works'); ANSWER(x)");
    assert_eq!(which.reason.unwrap(), "the graph has no products.supplier_id for Idle Works");
}

#[test]
fn a_message_calls_a_step_by_the_words_of_the_data() {
    let shop = shop();
    let sum = run(
        &shop,
        "value_1 = SEARCH('Nobody', 'products.price', None); total_1 = SUM(value_1); ANSWER(total_1)",
    );
    assert!(sum.reason.as_ref().unwrap().contains("the sum of products.price"), "{:?}", sum.reason);
    let city = "row_1 = SEARCH('Beam', 'supplier_id', None); r = MATCH(row_1, 'city', 'Leeds'); VERIFY(r)";
    let assumed = run(&shop, city).assumed;
    assert!(
        assumed.contains(&"the values of city for each supplier_id of Beam are complete".to_owned()),
        "{assumed:?}"
    );
}
