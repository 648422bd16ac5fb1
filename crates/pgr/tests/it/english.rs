//! The built-in method from English to verdict, with the real encoder.

use std::path::Path;
use std::sync::LazyLock;

use pgr::eval::{Report, judge};
use pgr::graph::{Index, ReadOptions};
use pgr::{Options, Rows, Verdict, Verifier, Vocabulary, map_in_order};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn open(path: &str, options: Options) -> Verifier {
    let folder = tempfile::tempdir().unwrap();
    let index = folder.path().join("graph.pgr");
    pgr::graph::build_index(&[Path::new(ROOT).join(path)], &index, &ReadOptions::default()).unwrap();
    Verifier::new(std::sync::Arc::new(Index::open(&index).unwrap()), options).unwrap()
}

pub(crate) static SPACE: LazyLock<Verifier> =
    LazyLock::new(|| open("examples/space.tsv", Options::default()));

#[test]
fn each_construction_gets_its_verdict_and_replays() {
    let cases = include_str!("constructions.txt").lines().filter(|line| !line.starts_with('#'));
    let mut wrong = Vec::new();
    for (expected, claim) in cases.filter_map(|line| line.split_once(' ')) {
        let record = SPACE.verify(claim, &[]);
        let program = record.program.clone();
        assert_eq!(SPACE.run(&pgr::program::parse(&program).unwrap()).verdict, record.verdict, "{claim}");
        if !format!("{:?}", record.verdict.unwrap()).to_lowercase().starts_with(expected) {
            wrong.push(format!("{claim} is {:?}\n{program}", record.verdict));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn unchecked_words_are_listed_as_written() {
    assert_eq!(
        SPACE.verify("Neil Armstrong was born in Wapakoneta and kept bees.", &[]).unchecked,
        ["kept bees"]
    );
}

#[test]
fn a_word_that_no_step_weighs_is_listed_as_assumed() {
    assert_eq!(SPACE.verify("Titan still orbits Saturn.", &[]).assumed, ["\"still\" makes no difference"]);
    assert_eq!(SPACE.verify("Titan mainly orbits Saturn.", &[]).unchecked, ["mainly"]);
}

#[test]
fn a_given_entity_fills_a_pronoun() {
    let verdict = |entity: &str| SPACE.verify("He was born in Wapakoneta.", &[entity.into()]).verdict;
    assert_eq!(verdict("Neil Armstrong"), Some(Verdict::Supported));
    assert_eq!(verdict("Yuri Gagarin"), Some(Verdict::Refuted));
}

#[test]
fn a_name_that_fits_two_nodes_is_not_settled_by_the_truth() {
    let record = SPACE.verify("Apollo was commanded by Pete Conrad.", &[]);
    assert_eq!(record.verdict, Some(Verdict::Unknown));
    let reason = record.reason.unwrap();
    assert!(reason.contains("Apollo 12"), "{reason}");
    let mut options = Options::default();
    options.vocabulary = Vocabulary::parse(reason.split('`').nth(1).unwrap()).unwrap();
    let settled = open("examples/space.tsv", options).verify("Apollo was commanded by Pete Conrad.", &[]);
    assert_eq!(settled.verdict, Some(Verdict::Refuted));
}

#[test]
fn a_vocabulary_teaches_phrases_and_aliases() {
    let claim = "Ganymede's Neighbour waltzes with Jupiter.";
    assert_eq!(SPACE.verify(claim, &[]).verdict, Some(Verdict::Unknown));
    let mut options = Options::default();
    options.vocabulary =
        Vocabulary::parse("\u{feff}waltzes with = orbits\r\nGanymede's Neighbour = Io\r\n").unwrap();
    assert_eq!(open("examples/space.tsv", options).verify(claim, &[]).verdict, Some(Verdict::Supported));
}

#[test]
fn questions_are_answered_and_replay() {
    for (question, answer) in [
        ("When was the commander of [Gemini 8] born?", "1930-08-05"),
        ("Which planet does the moon that Christiaan Huygens discovered orbit?", "Saturn"),
        ("How many crew members did Apollo 12 have?", "3"),
        ("Does Io orbit Saturn?", "no"),
        ("Which planet has the most moons?", "Jupiter"),
        ("Besides Jupiter, which planet is the largest?", "Saturn"),
        ("Which planet is larger, Mars or Earth?", "Earth"),
        ("Which was discovered earlier, Triton or Titan?", "Titan"),
        ("How many of Jupiter's moons did Galileo discover?", "4"),
        ("How much does Curiosity weigh?", "899"),
        ("What is Pluto?", "dwarf planet"),
    ] {
        let record = SPACE.ask(question, &[]);
        let replayed = SPACE.run(&pgr::program::parse(&record.program).unwrap());
        assert_eq!(record.answers.unwrap(), [answer], "{question}");
        match answer {
            "no" => assert_eq!(replayed.verdict, Some(Verdict::Refuted)),
            _ => assert_eq!(replayed.answers.unwrap(), [answer], "{question}"),
        }
    }
}

/// The floors are a little under the figures of docs/accuracy.md, since processors round differently.
#[test]
fn the_regression_sets_keep_their_scores() {
    for (graph, least_right, most_falsely_supported, least_answered) in [
        ("university.csv", 90, 0, 17),
        ("rivers.ttl", 91, 0, 16),
        ("platform.tsv", 91, 0, 18),
        ("league.txt", 91, 0, 16),
        ("hospital.csv", 91, 0, 17),
        ("music.ttl", 90, 0, 17),
        ("transit.tsv", 88, 0, 14),
        ("museum.ttl", 92, 0, 18),
        ("politics.tsv", 93, 0, 17),
        ("shop.csv", 94, 0, 18),
        ("library.ttl", 95, 0, 18),
        ("energy.csv", 86, 0, 15),
        ("startups.tsv", 91, 0, 19),
    ] {
        let report = score(graph, &["claims", "questions"]);
        let (claims, questions) = (report.claims.unwrap().all, report.questions.unwrap().all);
        let scores = (claims.accuracy.count, claims.falsely_supported.count, questions.hits_at_1.count);
        let holds =
            scores.0 >= least_right && scores.1 <= most_falsely_supported && scores.2 >= least_answered;
        assert!(holds, "{graph}: {scores:?}");
    }
}

#[test]
fn only_the_known_near_misses_are_supported() {
    for (graph, least_right, known) in [
        ("family.tsv", 96, &["fa125", "fa151", "fa166", "fa180", "fa244", "fa251", "fa252"][..]),
        ("cheese.ttl", 92, &["ca101", "ca142", "ca158", "ca176", "cb19", "cb50"]),
    ] {
        let right = score(graph, &["claims"]).claims.unwrap().all.accuracy.count;
        assert!(right >= least_right, "{graph}: {right}");
        let graph = format!("benches/regression/{graph}");
        let verifier = open(&graph, Options::default());
        let rows = std::fs::read_to_string(Path::new(ROOT).join(graph).with_extension("near-misses.jsonl"));
        let rows =
            Vec::from_iter(rows.unwrap().lines().map(|row| serde_json::from_str::<Value>(row).unwrap()));
        let is_supported = |row: &&Value| {
            verifier.verify(row["claim"].as_str().unwrap(), &[]).verdict == Some(Verdict::Supported)
        };
        assert_eq!(
            Vec::from_iter(rows.iter().filter(is_supported).flat_map(|row| row["id"].as_str())),
            known
        );
    }
}

fn score(graph: &str, sets: &[&str]) -> Report {
    let graph = format!("benches/regression/{graph}");
    let (verifier, mut report) = (open(&graph, Options::default()), Report::default());
    for set in sets {
        let rows =
            std::fs::read(Path::new(ROOT).join(&graph).with_extension(format!("{set}.jsonl"))).unwrap();
        Rows::new(&rows[..]).for_each(|row| report.add(&judge(&verifier, row.unwrap(), false)));
    }
    assert_eq!(report.errors, 0, "{graph}");
    report
}

#[test]
fn gender_rank_and_former_relations_are_checked() {
    let family = open("benches/regression/family.tsv", Options::default());
    for (claim, verdict) in [
        ("Felix Okoro is the husband of Diana Okoro.", Verdict::Supported),
        ("Felix Okoro is the wife of Diana Okoro.", Verdict::Refuted),
        ("Edmund Harrowgate had two sons.", Verdict::Refuted),
        ("Brightwell Motors has almost 3,300 employees.", Verdict::Refuted),
        ("Tolliver Insurance is the second oldest company.", Verdict::Supported),
        ("Penrose Bank is the second oldest company.", Verdict::Refuted),
        ("Ingrid Solvang never worked at Penrose Bank.", Verdict::Refuted),
        ("Edmund Harrowgate was born in Aldermoor. He died in 2009.", Verdict::Supported),
        ("Edmund Harrowgate was born in Aldermoor. She died in 2009.", Verdict::Unknown),
    ] {
        assert_eq!(family.verify(claim, &[]).verdict, Some(verdict), "{claim}");
    }
}

#[test]
fn a_record_is_the_same_alone_in_any_order_and_on_any_threads() {
    let claims: Vec<&str> =
        include_str!("constructions.txt").lines().filter_map(|line| line.get(2..)).collect();
    let (batch, mut records) = (open("examples/space.tsv", Options::default()), Vec::new());
    let keep = |record| {
        records.push(record);
        Ok::<(), ()>(())
    };
    map_in_order(claims.iter().rev(), 5.try_into().unwrap(), |claim| batch.verify(claim, &[]), keep).unwrap();
    for (at, (claim, record)) in claims.iter().zip(records.into_iter().rev()).enumerate() {
        assert_eq!(SPACE.verify(claim, &[]), record);
        if at % 16 == 0 {
            assert_eq!(open("examples/space.tsv", Options::default()).verify(claim, &[]), record);
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_jumble_of_words_gives_a_program_that_replays(words in prop::collection::vec(prop::sample::select(JUMBLE.split(' ').collect::<Vec<_>>()), 1..14)) {
        let text = format!("Io {}", words.join(" "));
        for record in [SPACE.verify(&text, &[]), SPACE.ask(&text, &[])] {
            prop_assert!(record.error.is_none(), "{text}: {:?}", record.error);
            let replayed = SPACE.run(&pgr::program::parse(&record.program).unwrap());
            prop_assert_eq!(replayed.verdict, record.verdict, "{}", text);
            // A yes-or-no question's program ends in VERIFY, so its run has the verdict and no answers.
            if record.verdict.is_none() {
                prop_assert_eq!(&replayed.answers, &record.answers, "{}", text);
            }
            prop_assert_eq!(&replayed.evidence, &record.evidence, "{}", text);
        }
    }
}

const JUMBLE: &str = "Titan Mars Gagarin NASA Zork 1969 3 km 3/4/1961 orbits discovered born commander moon moons is was has \
    not no and or nor the a its which who where that of by in with than same more only all before how many co- 's , . ( [ ] é";
