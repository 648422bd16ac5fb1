//! Verdicts and proofs that rest on what RDF implies.

use std::sync::Arc;

use pgr::Verdict::{self, Refuted, Supported, Unknown};
use pgr::graph::{Graph, Index, ReadOptions, build_index};
use pgr::{Fact, Method, Open, Options, Record, Verifier};

use crate::{run, verifier};

const ZOO: &str = r#"
    :Otter rdfs:subClassOf :Mustelid . :Mustelid rdfs:subClassOf :Mammal . :Mammal rdfs:subClassOf :Beast .
    :Beast rdfs:subClassOf :Mammal .
    :mother rdfs:subPropertyOf :parent . :child owl:inverseOf :parent .
    :Pip a :Otter, :Mustelid ; :mother :Una ; :weight 7 . :Kea a :Bird ; owl:sameAs "none" .
    :Una a :Otter ; :weight 9 ; owl:sameAs :z2, "none" . :z1 owl:sameAs :z2 ; :home :Weir ; a :Mammal ; :weight 9 ."#;

fn turtle(body: &str) -> Arc<dyn Graph> {
    let folder = tempfile::tempdir().unwrap();
    let (file, index) = (folder.path().join("g.ttl"), folder.path().join("g.pgr"));
    let prefixes = "@prefix : <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .";
    std::fs::write(&file, format!("{prefixes}\n{body}")).unwrap();
    build_index(&[file], &index, &ReadOptions::default()).unwrap();
    Arc::new(Index::open(index).unwrap())
}

fn matched(verifier: &Verifier, triple: &str) -> Record {
    run(verifier, &format!("r = MATCH({triple}); VERIFY(r)"))
}

fn lines(facts: &[Fact]) -> Vec<String> {
    facts.iter().map(|fact| fact.join(" ")).collect()
}

#[test]
fn the_evidence_is_the_stored_facts() {
    let zoo = verifier(turtle(ZOO), |_| {});
    let cases: [(&str, Verdict, &[&str]); 10] = [
        ("'Pip', 'type', 'Otter'", Supported, &["Pip type Otter"]),
        ("'Pip', 'type', 'Mammal'", Supported, &["Pip type Mustelid", "Mustelid subClassOf Mammal"]),
        ("'Kea', 'type', 'Mammal'", Refuted, &["Kea type Bird"]),
        (
            "'Otter', 'subClassOf', 'Mammal'",
            Supported,
            &["Otter subClassOf Mustelid", "Mustelid subClassOf Mammal"],
        ),
        (
            "'Una', 'child', 'Pip'",
            Supported,
            &["Pip mother Una", "mother subPropertyOf parent", "child inverseOf parent"],
        ),
        ("'Pip', 'child', 'Una'", Unknown, &[]),
        ("'Una', 'home', 'Weir'", Supported, &["Una sameAs z2", "z1 sameAs z2", "z1 home Weir"]),
        ("'z1', 'home', 'Weir'", Supported, &["z1 home Weir"]),
        ("'z1', 'sameAs', 'Una'", Supported, &["z1 sameAs z2", "Una sameAs z2"]),
        ("'Kea', 'home', 'Weir'", Unknown, &[]),
    ];
    for (triple, verdict, evidence) in cases {
        let record = matched(&zoo, triple);
        assert_eq!(
            (record.verdict, lines(&record.evidence)),
            (Some(verdict), Vec::from_iter(evidence.iter().map(|line| line.to_string()))),
            "{triple}"
        );
    }
}

#[test]
fn a_step_shows_what_was_inferred_and_from_what() {
    let zoo = verifier(turtle(ZOO), |_| {});
    let step = matched(&zoo, "'Pip', 'parent', 'z2'").steps.remove(0);
    assert_eq!(
        (lines(&step.triples), &step.inferred[0].fact),
        (vec!["Pip parent z2".to_owned()], &step.triples[0])
    );
    assert_eq!(
        lines(&step.inferred[0].grounds),
        ["Pip mother Una", "mother subPropertyOf parent", "Una sameAs z2"]
    );
    assert_eq!(matched(&zoo, "'Pip', 'mother', 'Una'").steps[0].inferred, []);
}

#[test]
fn a_thing_counts_once_whatever_its_names_and_classes() {
    let zoo = verifier(turtle(ZOO), |_| {});
    let answers = |rest| run(&zoo, &format!("e = SEARCH(None, 'type', 'Beast'); {rest}")).answers.unwrap();
    assert_eq!(answers("n = COUNT(e); ANSWER(n)"), ["2"]);
    assert_eq!(answers("w = SEARCH(e, 'weight', None); n = SUM(w); ANSWER(n)"), ["16"]);
}

#[test]
fn what_is_inferred_from_an_open_relation_is_open_and_the_paper_infers_nothing() {
    let verdict =
        |triple, set: fn(&mut Options)| matched(&verifier(turtle(ZOO), set), triple).verdict.unwrap();
    assert_eq!(verdict("'Una', 'child', 'Kea'", |_| {}), Refuted);
    assert_eq!(
        verdict("'Una', 'child', 'Kea'", |options| options.open = Open::Relations(vec!["mother".into()])),
        Unknown
    );
    assert_eq!(verdict("'Pip', 'type', 'Mammal'", |options| options.method = Method::Paper), Refuted);
}

#[test]
fn work_grows_with_a_chain_and_not_with_its_square() {
    const LINKS: usize = 3_000;
    for (relation, fact, claim) in [
        ("rdfs:subClassOf", ["x", "rdf:type", "n0"], format!("'x', 'rdf:type', 'n{LINKS}'")),
        ("rdfs:subPropertyOf", ["x", "n0", "y"], format!("'x', 'n{LINKS}', 'y'")),
        ("owl:sameAs", ["x", "r", "n0"], format!("'x', 'r', 'n{LINKS}'")),
    ] {
        let chain = (0..LINKS).map(|at| (format!("n{at}"), relation.to_owned(), format!("n{}", at + 1)));
        let graph = Index::from_triples(chain.chain([fact.map(str::to_owned).into()]));
        let record =
            matched(&verifier(Arc::new(graph), |options| options.max_work = 20 * LINKS as u64), &claim);
        assert_eq!(
            (record.verdict, record.evidence.len()),
            (Some(Supported), LINKS + 1),
            "{:?}",
            record.error
        );
    }
}

#[test]
fn a_value_that_is_unknown_or_not_understood_refutes_nothing() {
    let body = r#"@prefix wdt: <http://www.wikidata.org/prop/direct/> .
        :P22 rdfs:label "father" ; <http://wikiba.se/ontology#directClaim> wdt:P22 .
        :a wdt:P22 [] ; :born "c. 1929" ; :owns [] . :b wdt:P22 <http://example.org/.well-known/genid/1> . :c wdt:P22 :a ."#;
    let graph = verifier(turtle(body), |_| {});
    let triples = [
        "'a', 'P22', 'c'",
        "'b', 'P22', 'c'",
        "'a', 'born', '1929'",
        "'c', 'P22', 'b'",
        "'a', 'born', '1850'",
        "'a', 'owns', 'b'",
    ];
    assert_eq!(
        triples.map(|triple| matched(&graph, triple).verdict.unwrap()),
        [Unknown, Unknown, Unknown, Refuted, Refuted, Refuted]
    );
}
