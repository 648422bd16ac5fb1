//! Proofs as pictures, and entities by name.

use std::collections::HashSet;
use std::sync::Arc;

use pgr::drawing::Drawing;
use pgr::graph::Index;
use pgr::program::parse;
use pgr::{EntitySearch, Fact, Options, Record, Verifier};

use crate::run;

fn verifier() -> Verifier {
    let graph = Index::from_triples([
        ("Ada Roe", "born", "Ulm"),
        ("Ada Roe", "child", "Bo Roe"),
        ("Ada Roe", "year", "1900"),
        ("Bo Roe", "born", "Bern"),
    ]);
    Verifier::new(Arc::new(graph), Options::default()).unwrap()
}

fn of(facts: impl IntoIterator<Item = Fact>) -> Verifier {
    let facts = Vec::from_iter(facts);
    let triples = facts.iter().map(|[head, relation, tail]| (&**head, &**relation, &**tail));
    Verifier::new(Arc::new(Index::from_triples(triples)), Options::default()).unwrap()
}

/// Forty prizes for verse, each with its year and its poet, and five medals of one year.
fn prizes() -> Verifier {
    let fact = |head: &str, relation: &str, tail: &str| [head, relation, tail].map(String::from);
    let prizes = (0..40).flat_map(|number| {
        let (prize, year) = (format!("Prize {number}"), (1900 + number).to_string());
        [
            fact(&prize, "field", "Verse"),
            fact(&prize, "year", &year),
            fact(&format!("Poet {number}"), "won", &prize),
        ]
    });
    let medals = (0..5).map(|number| format!("Medal {number}"));
    let medals = medals.flat_map(|medal| [fact(&medal, "year", "1931"), fact("Verse", "rival", &medal)]);
    of(prizes.chain(medals).chain([fact("Cook", "won", "Medal 0")]))
}

fn edges(record: &Record) -> Vec<String> {
    let Drawing { nodes, edges, .. } = Drawing::of(record);
    let words = edges.iter().map(|edge| {
        format!("{:?} {} {} {}", edge.role, nodes[edge.head].label, edge.label, nodes[edge.tail].label)
    });
    words.collect()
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
            "Supporting Bo Roe born Bern; Related Ada Roe born Ulm; Missing Ada Roe born Bern",
        ),
        (
            "e = SEARCH('Ada Roe', 'child', None)\nr = MATCH(e, 'born', 'Bern')\nVERIFY(not r)",
            "Contradicting Ada Roe child Bo Roe; Contradicting Bo Roe born Bern",
        ),
        (
            "e = SEARCH('Ada Roe', 'child', None)\nr = MATCH(e, 'born', 'Bern')\nVERIFY(e and not r)",
            "Supporting Ada Roe child Bo Roe; Contradicting Bo Roe born Bern",
        ),
        (
            "e = SEARCH('Ada Roe', 'year', None)\na = COMPARE(e, '>=', 1850)\nb = COMPARE(e, '<=', 1859)\nVERIFY(a and b)",
            "Contradicting Ada Roe year 1900; Compared 1900 does not fit 1850 to 1859",
        ),
    ] {
        assert_eq!(edges(&verifier().run(&parse(program).unwrap())).join("; "), expected, "{program}");
    }
}

#[test]
fn a_rounded_number_is_one_node_in_the_claim_s_words_and_one_fault() {
    let verifier = of([["Mount Roe", "height", "2440"].map(String::from)]);
    let record = verifier.verify("The height of Mount Roe is about 4,000.", &[]);
    let Drawing { nodes, faults, .. } = Drawing::of(&record);
    let [fault] = &faults[..] else { panic!("{record:?}") };
    let words = &record.input.text().unwrap()[fault.span[0]..fault.span[1]];
    assert!(words.ends_with("4,000") && !words.contains("Roe"), "{words}");
    assert_eq!(Vec::from_iter(nodes.iter().map(|node| &node.label)), ["Mount Roe", "2440", words]);
    assert_eq!(fault.actual.as_deref(), Some("2440"));
}

#[test]
fn a_failed_search_shows_the_candidate_that_came_nearest() {
    let verifier = prizes();
    let won = "e = SEARCH(None, 'field', 'Verse'); won = MATCH('Poet 30', 'won', e); when = MATCH(e, 'year', '1931')";
    for conclusion in ["VERIFY(won and when)", "VERIFY(when and won)"] {
        let record = run(&verifier, &format!("{won}; {conclusion}"));
        let mut evidence = record.evidence.clone();
        evidence.sort();
        assert_eq!(evidence, [["Prize 30", "field", "Verse"], ["Prize 30", "year", "1930"]], "{conclusion}");
        assert!(edges(&record).contains(&"Supporting Poet 30 won Prize 30".to_owned()));
    }
    // Each candidate fails by the same fact, so one is enough.
    let record = run(&verifier, "e = SEARCH(None, 'field', 'Verse'); r = MATCH('Cook', 'won', e); VERIFY(r)");
    assert_eq!(record.evidence.len(), 2, "{record:?}");
}

#[test]
fn a_fault_names_each_fact_once() {
    let program = "e = SEARCH('Ada Roe', 'year', None); a = COMPARE(e, '<', 1800); b = COMPARE(e, '<', 1700); VERIFY(a or b)";
    assert_eq!(Drawing::of(&run(&verifier(), program)).faults[0].instead, [["Ada Roe", "year", "1900"]]);
}

#[test]
fn the_first_edges_of_a_large_answer_are_whole_paths() {
    let program = "e = SEARCH(None, 'field', 'Verse'); p = SEARCH(None, 'won', e); ANSWER(p)";
    let Drawing { edges, .. } = Drawing::of(&run(&prizes(), program));
    assert_eq!(edges.len(), 80);
    assert!(edges.chunks(2).all(|path| path[0].label == "field" && path[0].head == path[1].tail));
}

#[test]
fn long_labels_keep_the_words_in_which_they_differ() {
    let names = [
        "The Royal Memorial Prize in Economic Sciences 1969",
        "The Royal Memorial Prize in Economic Sciences 1970",
        "The Royal Memorial Prize in Écology, given for a whole life's work",
        "An award whose long name is like no other",
        "Short",
    ];
    let verifier = of(names.map(|name| ["Ada", "won", name].map(String::from)));
    let Drawing { nodes, .. } = Drawing::of(&run(&verifier, "e = SEARCH('Ada', 'won', None); ANSWER(e)"));
    let short = |name| nodes.iter().find(|node| node.label == name).unwrap().short.as_deref();
    assert_eq!(
        names.map(short),
        [
            Some("The Royal M…onomic Sciences 1969"),
            Some("The Royal M…onomic Sciences 1970"),
            Some("The Royal M…Écology, given for …"),
            Some("An award whose long name is lik…"),
            None
        ]
    );
}

#[test]
fn pages_give_each_match_and_each_fact_once() {
    let verifier = prizes();
    let pages = |name, configure: fn(&mut EntitySearch<'_>, usize)| {
        let page = |offset| {
            let mut search = EntitySearch::new(name);
            configure(&mut search, offset);
            verifier.search_entities(&search).unwrap()
        };
        Vec::from_iter((0..50).step_by(7).map(page))
    };
    let matches = pages("Poet", |search, offset| (search.offset, search.limit) = (offset, 7));
    assert!(matches.iter().all(|page| page.total == 40));
    let found = Vec::from_iter(matches.iter().flat_map(|page| &page.entities).map(|entity| &entity.spelling));
    assert_eq!((found.len(), HashSet::<_>::from_iter(&found).len()), (40, 40));

    let facts =
        pages("Verse", |search, at| (search.is_exact, search.facts_offset, search.facts) = (true, at, 7));
    let facts = Vec::from_iter(facts.iter().flat_map(|page| &page.entities).flat_map(|entity| &entity.facts));
    assert_eq!((facts.len(), HashSet::<_>::from_iter(&facts).len()), (45, 45));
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
