//! Proofs as pictures, and entities by name.

use std::sync::Arc;

use pgr::drawing::Drawing;
use pgr::graph::Index;
use pgr::program::parse;
use pgr::{Options, Verifier};

fn verifier() -> Verifier {
    let graph = Index::from_triples([
        ("Ada Roe", "born", "Ulm"),
        ("Ada Roe", "child", "Bo Roe"),
        ("Ada Roe", "year", "1900"),
        ("Bo Roe", "born", "Bern"),
    ]);
    Verifier::new(Arc::new(graph), Options::default()).unwrap()
}

#[test]
fn each_edge_has_its_role() {
    for (program, expected) in [
        ("r = MATCH('Ada Roe', 'born', 'Ulm')\nVERIFY(r)", "Supporting Ada Roe born Ulm"),
        ("r = MATCH('Ada Roe', 'born', 'Ulm')\nVERIFY(not r)", "Contradicting Ada Roe born Ulm"),
        (
            "r = MATCH('Bern', '~born', 'ada roe')\nVERIFY(r)",
            "Contradicting Ada Roe born Ulm; Missing Ada Roe born Bern",
        ),
        (
            "r = MATCH('Ada Roe', 'born', 'Bern')\nVERIFY(not r)",
            "Supporting Ada Roe born Ulm; Missing Ada Roe born Bern",
        ),
        ("e = SEARCH('Bo Roe', 'child', None)\nVERIFY(e)", "Missing Bo Roe child ?"),
        (
            "e = SEARCH('Ada Roe', 'child', None)\nr = MATCH(e, 'born', 'Ulm')\nVERIFY(r)",
            "Supporting Ada Roe child Bo Roe; Contradicting Bo Roe born Bern; Missing Bo Roe born Ulm",
        ),
        (
            "e = SEARCH('Ada Roe', 'year', None)\nr = COMPARE(e, '<', 1800)\nVERIFY(r)",
            "Contradicting Ada Roe year 1900; Compared 1900 ≥ 1800",
        ),
        (
            "r = MATCH('Ada Roe', 'born', 'Bern')\ns = MATCH('Bo Roe', 'born', 'Bern')\nVERIFY(r or s)",
            "Related Ada Roe born Ulm; Supporting Bo Roe born Bern; Missing Ada Roe born Bern",
        ),
    ] {
        let Drawing { nodes, edges, .. } = Drawing::of(&verifier().run(&parse(program).unwrap()));
        let edges = edges.iter().map(|edge| {
            format!("{:?} {} {} {}", edge.role, nodes[edge.head].label, edge.label, nodes[edge.tail].label)
        });
        assert_eq!(Vec::from_iter(edges).join("; "), expected, "{program}");
    }
}

#[test]
fn entities_are_found_by_name_words_or_misspelling() {
    let verifier = verifier();
    let find =
        |name| Vec::from_iter(verifier.find_entities(name, 5, 2).unwrap().into_iter().map(|it| it.spelling));
    assert_eq!(find("bo roe"), ["Bo Roe"]);
    assert_eq!(find("Roe"), ["Ada Roe", "Bo Roe"]);
    assert_eq!(find("Ada Reo"), ["Ada Roe"]);
    assert!(find("Nobody").is_empty() && find("!").is_empty());

    let found = &verifier.find_entities("Bo Roe", 1, 10).unwrap()[0];
    assert_eq!(found.facts, [["Bo Roe", "born", "Bern"], ["Ada Roe", "child", "Bo Roe"]]);
    let found = &verifier.find_entities("Ada Roe", 1, 2).unwrap()[0];
    assert_eq!((found.facts.len(), found.total), (2, 3));
    assert!(verifier.find_entities("Roe", 101, 0).unwrap_err().to_string().contains("limit of 100"));
}
