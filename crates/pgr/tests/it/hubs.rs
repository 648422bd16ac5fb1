//! The cost of joins, measured in the executor's own units of work.

use std::sync::{Arc, LazyLock};

use pgr::graph::Index;
use pgr::{Record, Verdict, World};

use crate::{run, verifier};

const PEOPLE: usize = 20_000;

/// Everyone lives in one city and is in one of two clubs; the last alone has a boat.
static CITY: LazyLock<Arc<Index>> = LazyLock::new(|| {
    let people = (0..PEOPLE).flat_map(|n| {
        [("lives_in", "Metropolis"), ("club", ["Evens", "Odds"][n % 2])]
            .map(|(relation, tail)| (format!("p{n}"), relation, tail))
    });
    let rest = [
        (format!("p{}", PEOPLE - 1), "owns", "Boat"),
        ("Boat".into(), "colour", "red"),
        ("Hermit".into(), "club", "Loners"),
    ];
    Arc::new(Index::from_triples(people.chain(rest)))
});

fn within(max_work: u64, world: World, source: &str) -> Record {
    let verifier = verifier(CITY.clone(), |options| (options.max_work, options.world) = (max_work, world));
    run(&verifier, &format!("e = SEARCH(None, 'lives_in', 'Metropolis'); {source}"))
}

#[test]
fn a_join_with_a_leaf_does_not_read_the_hub() {
    for world in [World::Open, World::Closed] {
        for (source, verdict) in [
            ("VERIFY(e)", Verdict::Supported),
            ("r = MATCH(e, 'owns', 'Boat'); VERIFY(r)", Verdict::Supported),
            ("r = MATCH(e, 'owns', ANY); c = MATCH(e, 'club', 'Odds'); VERIFY(c and r)", Verdict::Supported),
            ("t = SEARCH(e, 'owns', None); r = MATCH(t, 'colour', 'red'); VERIFY(r)", Verdict::Supported),
            ("t = SEARCH(None, 'colour', 'red'); r = MATCH(e, 'owns', t); VERIFY(r)", Verdict::Supported),
            ("r = MATCH('Metropolis', [('~lives_in', 'owns')], 'Boat'); VERIFY(r)", Verdict::Supported),
            ("r = MATCH(e, 'owns', 'Hut'); VERIFY(r)", Verdict::Refuted),
            ("r = MATCH(e, 'club', 'Loners'); VERIFY(r)", Verdict::Refuted),
        ] {
            let record = within(2_000, world, source);
            assert_eq!(record.verdict, Some(verdict), "{source}: {:?}", record.error);
        }
        assert_eq!(
            within(2_000, world, "r = MATCH(e, 'owns', 'Boat'); ANSWER(e, r)").answers.unwrap(),
            ["p19999"]
        );
    }
}

#[test]
fn a_chain_that_fans_out_costs_its_edges_and_not_its_paths() {
    let chain = "c = SEARCH(e, 'club', None); m = SEARCH(None, 'club', c); n = COUNT(m); ANSWER(n)";
    let record = within(50 * PEOPLE as u64, World::Open, chain);
    assert_eq!(record.answers.unwrap(), [PEOPLE.to_string()], "{:?}", record.error);
    assert!(record.steps[2].more);
}

#[test]
fn too_much_work_is_an_error() {
    let record = within(2_000, World::Closed, "n = COUNT(e); c = COMPARE(n, '<', 5000); VERIFY(c)");
    assert_eq!(record.verdict, Some(Verdict::Error));
    assert!(record.error.unwrap().contains("2000 units of work"));
}
