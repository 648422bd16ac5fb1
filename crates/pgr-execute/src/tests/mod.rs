//! The executor against a naive evaluator, on random graphs and programs.

mod naive;
mod naive_numbers;
mod random;

use std::collections::{BTreeSet, HashSet};

use pgr_graph::Index;
use pgr_program::World;
use pgr_program::{Conclusion, Program};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::naive::Naive;
use self::naive_numbers::rounded;
use crate::{Executor, Relations};
use crate::{Fact, Run, Verdict, limits};

/// Adds an edge of each relation, since a program may name only relations that exist.
fn with_every_relation(facts: &[Fact]) -> Vec<Fact> {
    [facts, &random::RELATIONS.map(|relation| ["here", relation, "99"].map(String::from))].concat()
}

fn run(facts: &[Fact], program: &Program, world: World, open: &[&str]) -> Run {
    let graph = Index::from_triples(with_every_relation(facts).into_iter().map(<(_, _, _)>::from));
    let relations = Relations::of(&graph);
    let open: HashSet<_> = open.iter().flat_map(|name| relations.spelt(name)).copied().collect();
    Executor { graph: &graph, relations: &relations, world, open: &open, max_work: limits::WORK }
        .run(program)
        .unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_the_naive_evaluator(
        (facts, program) in prop_oneof![
            (random::graph(), random::program()),
            (random::numeric_graph(), random::numeric_program()),
        ],
    ) {
        let all = with_every_relation(&facts);
        let readings = [(World::Open, &[][..]), (World::Open, &["p"]), (World::Open, &random::RELATIONS), (World::Closed, &[])];
        for (world, open) in readings {
            let record = run(&facts, &program, world, open);
            let naive = Naive { facts: &all, program: &program, closed: world == World::Closed, open };
            if let Conclusion::Verify(expression) = &program.conclusion {
                prop_assert_eq!(record.verdict, Some(naive.verdict(expression)), "{:?} {:?}\n{}", world, open, program);
            } else {
                let answers = BTreeSet::from_iter(record.answers.iter().flatten().map(|answer| rounded(answer)));
                let expected = BTreeSet::from_iter(naive.answers().iter().map(|answer| rounded(answer)));
                prop_assert_eq!(answers, expected, "{:?} {:?}\n{}", world, open, program);
            }
            prop_assert!(record.evidence.iter().all(|fact| all.contains(fact)));

            for message in record.reason.iter().chain(&record.assumed) {
                let mut words = message.split(|c: char| !c.is_alphanumeric() && c != '\'');
                let is_data = |word| all.iter().flatten().any(|own| own == word) || random::NODES.contains(&word);
                prop_assert!(words.all(|word| word == "each" || is_data(word) || program.steps.iter().all(|step| step.name != word)), "{}\n{}", message, program);
            }

            // A verdict that assumes nothing follows from its evidence alone.
            let is_decided = matches!(record.verdict, Some(Verdict::Supported | Verdict::Refuted));
            if is_decided && record.assumed.is_empty() && world == World::Open {
                let replayed = run(&record.evidence, &program, world, &random::RELATIONS);
                prop_assert_eq!(replayed.verdict, record.verdict, "{:?}\n{}", record.evidence, program);
            }
        }
    }
}
