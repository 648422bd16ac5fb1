//! On a graph of triples, no word of a claim is lost, and no verdict rests on a guess.

use std::sync::{Arc, LazyLock};

use pgr::Verdict::{self, Refuted, Supported, Unknown};
use pgr::graph::Index;
use pgr::{Options, Record, Verifier, Vocabulary};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const FACTS: &str = "\
    Acme|employees|120; Globex|employees|300; Acme|type|company; Globex|type|company; Acme|founded|1990; \
    Globex|founded|1985; Acme|founder|Ann Lee; Globex|founder|Bob Ray; Globex|founder|Cy Marr; Acme|owned_by|Globex; \
    Ann Lee|acted_in|Heat; Ann Lee|acted_in|Jaws; Bob Ray|acted_in|Heat; Cy Marr|acted_in|Fargo; Ann Lee|type|Person; \
    Heat|type|Movie; Jaws|type|Movie; Fargo|type|Movie; Heat|released|1995; Jaws|released|1975; Fargo|released|1996; \
    Ann Lee|birth_year|1950; Bob Ray|birth_year|1960; Cy Marr|birth_year|1970; Pip|mother|Una; \
    Ada Lorne|awarded|Prize A; Ada Lorne|awarded|Prize B; Prize A|year|1956; Prize B|year|1972; \
    Prize A|type|prize; Prize B|type|prize; Prize A|category|Physics; Prize B|category|Chemistry; \
    Order 7|ship_city|Graz; Order 8|shipped_date|1998-04-08; Order 7|weight_kg|12; Layla|composer|Voss, Di";

fn taught(vocabulary: &str) -> Verifier {
    let triples = FACTS.split("; ").map(|fact| match Vec::from_iter(fact.split('|'))[..] {
        [head, relation, tail] => (head, relation, tail),
        _ => panic!("{fact}"),
    });
    let mut options = Options::default();
    options.vocabulary = Vocabulary::parse(vocabulary).unwrap();
    Verifier::new(Arc::new(Index::from_triples(triples)), options).unwrap()
}

static GRAPH: LazyLock<Verifier> = LazyLock::new(|| taught(""));

fn assert_verdicts(cases: &[(&str, Verdict)]) {
    let records = cases.iter().map(|&(claim, verdict)| (claim, verdict, GRAPH.verify(claim, &[])));
    let wrong = records.filter(|(_, verdict, record)| record.verdict != Some(*verdict));
    let wrong =
        wrong.map(|(claim, _, Record { verdict, program, .. })| format!("{claim} {verdict:?}\n{program}"));
    assert_eq!(Vec::from_iter(wrong).join("\n"), "");
}

#[test]
fn a_code_keeps_its_sign() {
    let graph =
        Index::from_triples([("Piet Marsh", "blood type", "O-"), ("Ines Calder", "blood type", "A+")]);
    let verifier = Verifier::new(Arc::new(graph), Options::default()).unwrap();
    let is_supported = |claim| verifier.verify(claim, &[]).verdict == Some(Supported);
    assert_eq!(
        ["Piet Marsh has blood type O-.", "Piet Marsh has blood type O+."].map(is_supported),
        [true, false]
    );
}

#[test]
fn a_reading_that_lost_consumes_no_number() {
    assert_eq!(GRAPH.verify("Globex has 1000 more employees than Acme.", &[]).unchecked, ["1000"]);
    assert_verdicts(&[
        ("Globex has more employees than Acme.", Supported),
        ("Globex has 1000 more employees than Acme.", Unknown),
        ("Globex does not have 1000 more employees than Acme.", Unknown),
    ]);
}

#[test]
fn words_that_narrow_a_fact_are_read_or_unchecked() {
    assert_verdicts(&[
        ("Ann Lee and Bob Ray acted in a movie together.", Supported),
        ("Ann Lee and Cy Marr acted in a movie together.", Refuted),
        ("Ann Lee and Cy Marr acted together.", Unknown),
        ("Bob Ray and Cy Marr jointly founded Globex.", Supported),
        ("Ann Lee and Bob Ray jointly founded a company.", Refuted),
        ("Ann Lee jointly founded Acme.", Unknown),
        ("Bob Ray co-founded Globex.", Supported),
        ("Ann Lee co-founded Acme.", Refuted),
        ("Cy Marr acted in a single movie.", Supported),
        ("Ann Lee acted in a single movie.", Refuted),
        ("Acme is owned in part by Globex.", Unknown),
        ("Acme is not mainly owned by Globex.", Unknown),
    ]);
}

#[test]
fn a_companion_is_in_the_same_thing() {
    assert_verdicts(&[
        ("Ann Lee co-starred with Bob Ray in Heat.", Supported),
        ("Ann Lee co-starred with Bob Ray in Jaws.", Refuted),
        ("Ann Lee acted in Jaws with Bob Ray.", Refuted),
    ]);
}

#[test]
fn each_member_of_a_list_keeps_its_own_pair() {
    assert_verdicts(&[
        ("Ann Lee was born in 1950, Bob Ray in 1960, and Cy Marr in 1970.", Supported),
        ("Ann Lee was born in 1950, Bob Ray in 1970, and Cy Marr in 1970.", Refuted),
        ("Ann Lee acted in Heat (1995) and Jaws (1975).", Supported),
        ("Ann Lee acted in Heat (1975) and Jaws (1995).", Refuted),
        (
            "Bob Ray founded Globex in 1985, Ann Lee founded Acme in 1990, and Ada Lorne won physics in 1956.",
            Supported,
        ),
        (
            "Bob Ray founded Globex in 1985, Ann Lee founded Acme in 1990, and Ada Lorne won physics in 1972.",
            Refuted,
        ),
    ]);
}

#[test]
fn each_time_has_its_own_event() {
    assert_verdicts(&[
        ("Ada Lorne was awarded a prize in 1956 and 1972.", Supported),
        ("Ada Lorne was awarded a prize in 1956 and 1973.", Refuted),
        ("Ada Lorne won in 1956 and 1972.", Supported),
        ("Ada Lorne won physics in 1956 and chemistry in 1972.", Supported),
        ("Ada Lorne won physics in 1972 and chemistry in 1956.", Refuted),
    ]);
}

#[test]
fn a_weak_match_earns_no_verdict() {
    assert_verdicts(&[
        ("Ann Lee played Neo in Heat.", Unknown),
        ("Order 7 has been shipped.", Unknown),
        ("Order 8 has been shipped.", Supported),
        ("Order 7 comes in at 12 kg.", Supported),
        ("Order 7 wastes 12 kg.", Unknown),
        ("Acme, an airline, was founded in 1990.", Unknown),
    ]);
}

#[test]
fn a_noun_relation_is_not_read_backwards() {
    assert_verdicts(&[("Una is a parent of Pip.", Supported), ("Pip is a parent of Una.", Unknown)]);
    let reversed = taught("has mother = ~mother");
    assert_eq!(reversed.verify("Pip is a parent of Una.", &[]).verdict, Some(Supported));
    assert_eq!(reversed.verify("Una is the mother of Pip.", &[]).verdict, Some(Unknown));
}

#[test]
fn a_name_is_found_with_its_surname_first() {
    assert_verdicts(&[("Layla was composed by Di Voss.", Supported)]);
}

#[test]
fn a_list_item_is_read_with_its_lead_in() {
    let records =
        GRAPH.check_answer(None, "Bob Ray acted in these movies:\n\n- Heat (1995)\n- Jaws (1975)\n");
    let verdicts = Vec::from_iter(records.unwrap().skip(1).flat_map(|record| record.verdict));
    assert_eq!(verdicts, [Supported, Refuted]);
}

#[test]
fn each_hint_works_when_followed() {
    for (claim, blank, target) in [
        ("Order 7 wastes 12 kg.", "RELATION", "weight_kg"),
        ("Globex puppeteers Acme.", "RELATION", "~owned_by"),
        ("Initech Labs was founded in 1990.", "NAME", "Acme"),
    ] {
        let hints = GRAPH.verify(claim, &[]).hints;
        let line = hints[0].split('`').nth(1).unwrap().replace(blank, target);
        assert_eq!(taught(&line).verify(claim, &[]).verdict, Some(Supported), "{line}");
    }
}

/// The sentences of `constructions.txt` that are read in full, with their records.
static UNDERSTOOD: LazyLock<Vec<(&str, Record)>> = LazyLock::new(|| {
    let lines = include_str!("constructions.txt").lines().filter(|line| line.starts_with(['s', 'r']));
    let records = lines.map(|line| (&line[2..], super::english::SPACE.verify(&line[2..], &[])));
    records.filter(|(_, record)| record.unchecked.is_empty()).collect()
});

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_number_a_name_or_a_negation_changes_the_program_or_the_unchecked_words(
        sentence: prop::sample::Index,
        place: prop::sample::Index,
        word in select(&["37", "1871", "Phobos", "Zork", "not", "never"][..]),
    ) {
        let (claim, before) = sentence.get(&UNDERSTOOD);
        prop_assume!(!claim.contains(word));
        let mut words = Vec::from_iter(claim.split(' '));
        words.insert(place.index(words.len()), word);
        let after = super::english::SPACE.verify(&words.join(" "), &[]);
        prop_assert!(after.program != before.program || !after.unchecked.is_empty(), "{}", words.join(" "));
    }
}
