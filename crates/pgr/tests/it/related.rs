//! Programs over a folder of related tables.

use std::sync::Arc;

use pgr::Verdict::{Refuted, Supported};
use pgr::Verifier;
use pgr::graph::{Index, ReadOptions, build_index};

use crate::{run, verifier};

fn shop() -> Verifier {
    let files = [
        ("suppliers.csv", "id,name,city\n1,Harbor Mills,Leeds\n2,Nordvik,Bergen\n"),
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
        ("row = SEARCH(None, 'name', ANY); n = COUNT(row)", "5"),
        ("row = SEARCH(None, 'products.name', ANY); n = COUNT(row)", "3"),
        ("row = SEARCH(None, 'rdf:type', 'suppliers'); n = COUNT(row)", "2"),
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
