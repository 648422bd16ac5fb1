//! What programs mean. Each case gives its verdict in the open world, with every list partial, and in
//! the closed world.

use pgr::Verdict::{self, Refuted as R, Supported as S, Unknown as U};
use pgr::{Open, Outcome, Record, World};

use crate::{library, run, verifier};

fn plain(source: &str) -> Record {
    run(&verifier(library(), |_| {}), source)
}

fn check(cases: &[(&str, [Verdict; 3])]) {
    let verifiers = [
        verifier(library(), |_| {}),
        verifier(library(), |options| options.open = Open::All),
        verifier(library(), |options| options.world = World::Closed),
    ];
    for (source, expected) in cases {
        let records = verifiers.each_ref().map(|verifier| run(verifier, source));
        assert_eq!(records.each_ref().map(|record| record.verdict.unwrap()), *expected, "{source}");
        for record in records {
            assert_eq!(record.reason.is_some(), record.verdict == Some(U), "{source}");
        }
    }
}

#[test]
fn a_triple_is_false_only_where_its_subject_has_other_values() {
    check(&[
        ("r = MATCH('Ada Quill', 'born_in', 'Norwick'); VERIFY(r)", [S, S, S]),
        ("r = MATCH('ADA_QUILL', 'born_in', ['Nowhere', 'norwick']); VERIFY(r)", [S, S, S]),
        ("r = MATCH('Ada Quill', 'died_in', 'Norwick'); VERIFY(r)", [R, U, R]),
        ("r = MATCH('Ada Quill', 'died_in', 'Nowhere'); VERIFY(not r)", [S, U, S]),
        ("r = MATCH('Cy Nib', 'died_in', 'Eastby'); VERIFY(not r)", [U, U, S]),
        ("r = MATCH('Nobody', 'died_in', 'Eastby'); VERIFY(r)", [U, U, R]),
        ("r = MATCH('Cy Nib', '~author', 'Fog'); VERIFY(r)", [R, U, R]),
        ("r = MATCH('Ada Quill', '~author', 'Snow'); VERIFY(r)", [U, U, R]),
        ("r = MATCH('Cy Nib', ['married', '~married'], 'Ben Ink'); VERIFY(r)", [U, U, R]),
        ("r = MATCH('Cy Nib', ['married', '~married'], 'Ada Quill'); VERIFY(r)", [R, U, R]),
        ("r = MATCH('Cy Nib', [('born_in', 'country')], 'Northland'); VERIFY(r)", [R, U, R]),
        ("r = MATCH('Ada Quill', [('died_in', 'country')], 'Northland'); VERIFY(r)", [U, U, R]),
        ("r = MATCH('Cy Nib', 'died_in', ANY); VERIFY(r)", [U, U, R]),
        ("r = MATCH('Ada Quill', [], 'Norwick'); VERIFY(not r)", [U, U, S]),
        ("r = MATCH('Fog', '~odd', 'yes'); VERIFY(r)", [S, S, S]),
    ]);
}

#[test]
fn values_match_at_the_claims_precision() {
    check(&[
        ("r = MATCH('Ada Quill', 'born_on', 1901); VERIFY(r)", [S, S, S]),
        ("r = MATCH('Ada Quill', 'born_on', '4 March 1902'); VERIFY(r)", [R, U, R]),
        ("r = MATCH('Ben Ink', 'born_on', '1901-03-04'); VERIFY(r)", [U, U, R]),
        ("r = MATCH('Eastby', 'low', -1.5); VERIFY(r)", [R, U, R]),
        ("d = SEARCH('Cy Nib', 'born_on', None); c = COMPARE(d, '>', 1949); VERIFY(c)", [S, S, S]),
        ("d = SEARCH('Cy Nib', 'born_in', None); c = COMPARE(d, '>', 1949); VERIFY(not c)", [U, U, S]),
    ]);
}

#[test]
fn a_variable_is_one_entity_in_the_smallest_part_that_uses_it() {
    let steps = "e = SEARCH(None, 'born_in', 'Norwick'); a = MATCH(e, 'died_in', 'Southport'); \
        b = MATCH(e, 'died_in', 'Eastby'); n = MATCH(e, [], 'bees'); u = UNCHECKED('kept bees'); \
        x = SEARCH(None, 'born_in', 'Southport'); xa = MATCH(x, 'died_in', 'Eastby'); \
        f = MATCH('Fog', 'author', 'Cy Nib')";
    let without_unchecked = steps.replace("u = UNCHECKED('kept bees');", "");
    let case = |expression| format!("{without_unchecked}; VERIFY({expression})");
    check(&[
        (&case("a and b"), [R, U, R]),
        (&case("a and not b"), [S, U, S]),
        (&case("not a"), [R, R, R]),
        (&case("e and not a"), [S, U, S]),
        (&case("not x"), [U, U, S]),
        (&case("x and f and xa"), [R, U, R]),
        // One candidate fails, but the other might be the one.
        (&case("not (a and n)"), [U, U, S]),
        (&format!("{steps}; VERIFY(e and u and a)"), [U, U, S]),
        (&format!("{steps}; VERIFY(a or u)"), [U, U, S]),
        (&format!("{steps}; VERIFY(f and u)"), [R, U, R]),
        (&format!("{steps}; VERIFY(not u)"), [U, U, R]),
    ]);
}

#[test]
fn a_count_rests_on_complete_lists_unless_it_is_past_a_lower_bound() {
    let case = |author, comparison| {
        format!(
            "b = SEARCH(None, 'author', '{author}'); n = COUNT(b); c = COMPARE(n, {comparison}); VERIFY(c)"
        )
    };
    let per_author = "a = SEARCH(ANY, 'author', None); b = SEARCH(None, 'author', a); n = COUNT(b); c = COMPARE(n, '==', 1)";
    check(&[
        (&case("Ada Quill", "'==', 2"), [S, U, S]),
        (&case("Ada Quill", "'>=', 2"), [S, S, S]),
        (&case("Ada Quill", "'==', 1"), [R, R, R]),
        (&case("Ada Quill", "'>', 2"), [R, U, R]),
        (&case("Cy Nib", "'==', 0"), [U, U, S]),
        (&format!("{per_author}; VERIFY(c)"), [R, R, R]),
        (&format!("{per_author}; VERIFY(a and c)"), [S, U, S]),
    ]);
    assert_eq!(plain(&case("Ada Quill", "'==', 2")).assumed.len(), 1);
    assert!(plain(&case("Ada Quill", "'>=', 2")).assumed.is_empty());
}

#[test]
fn a_refutation_shows_the_path_and_what_the_graph_says_instead() {
    let record = plain(
        "t = MATCH('Fog', 'genre', 'verse'); e = SEARCH('Fog', 'author', None)  # by; \
         r = MATCH('Eastby', '~died_in', e); VERIFY(t and r)",
    );
    assert_eq!(record.evidence, [["Fog", "author", "Ada Quill"], ["Ada Quill", "died_in", "Southport"]]);
    assert_eq!(record.assumed.len(), 2, "{:?}", record.assumed);
    let outcomes: Vec<_> = record.steps.iter().map(|step| step.outcome.unwrap()).collect();
    assert_eq!(outcomes, [Outcome::True, Outcome::True, Outcome::False]);
    assert_eq!(record.steps[1].phrase.as_deref(), Some("by"));
}

#[test]
fn an_unknown_says_why() {
    for (source, reason) in [
        ("r = MATCH('Nobody', 'died_in', 'Eastby')", "\"Nobody\" is not in the graph"),
        ("r = MATCH('Cy Nib', 'died_in', 'Eastby')", "the graph has no died_in for Cy Nib"),
        ("r = MATCH('Cy Nib', [], 'Eastby')  # sang in", "the graph has no notion of \"sang in\""),
        ("r = UNCHECKED('kept bees')", "\"kept bees\" was not checked"),
    ] {
        assert_eq!(plain(&format!("{source}; VERIFY(r)")).reason.as_deref(), Some(reason));
    }
}

#[test]
fn open_applies_to_the_named_relation_only() {
    let verifier = verifier(library(), |options| options.open = Open::Relations(vec!["died in".into()]));
    assert_eq!(run(&verifier, "r = MATCH('Ben Ink', 'died_in', 'Norwick'); VERIFY(r)").verdict, Some(U));
    assert_eq!(run(&verifier, "r = MATCH('Ben Ink', 'born_in', 'Eastby'); VERIFY(r)").verdict, Some(R));
}

#[test]
fn answers_with_more_paths_come_first() {
    let steps = "b = SEARCH(None, 'author', 'Ada Quill'); g = SEARCH(b, 'genre', None)";
    assert_eq!(plain(&format!("{steps}; ANSWER(g)")).answers.unwrap(), ["verse", "satire"]);
    assert_eq!(plain(&format!("{steps}; n = COUNT(g); ANSWER(n)")).answers.unwrap(), ["2"]);
    let others = plain(&format!("{steps}; o = COMPARE(b, '!=', 'Fog'); ANSWER(g, o)"));
    assert_eq!(others.answers.unwrap(), ["verse"]);
    assert_eq!(others.evidence, [["Rain", "author", "Ada Quill"], ["Rain", "genre", "verse"]]);
}

#[test]
fn a_failure_is_never_a_verdict() {
    let misspelt = plain("r = MATCH('Fog', ['auther'], 'Cy Nib'); VERIFY(not r)");
    assert!(misspelt.error.unwrap().contains("auther"));
    let no_encoder = plain("r = MATCH('Fog', 'smells of', 'Cy Nib'); VERIFY(not r)");
    assert_eq!(no_encoder.verdict, Some(Verdict::Error));
    let starved = verifier(library(), |options| options.max_work = 3);
    assert_eq!(
        run(&starved, "r = MATCH('Fog', 'author', 'Cy Nib'); VERIFY(not r)").verdict,
        Some(Verdict::Error)
    );
}

#[test]
fn the_longest_chain_runs() {
    let hops = (1..pgr::program::limits::STEPS)
        .map(|n| format!("e{n} = SEARCH(e{}, ['author', '~author'], None);", n - 1));
    let source = format!("e0 = SEARCH('Fog', 'author', None); {} VERIFY(e199)", hops.collect::<String>());
    assert_eq!(plain(&source).verdict, Some(S));
}
