//! Chat answers about tables. With `--nocapture` this prints the figures of docs/accuracy.md.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use pgr::graph::ReadOptions;
use pgr::{Options, Record, Verdict, Verifier};
use serde_json::Value;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn verifier(table: &Path) -> Verifier {
    let folder = tempfile::tempdir().unwrap();
    let index = folder.path().join("table.pgr");
    pgr::graph::build_index(&[table.into()], &index, &ReadOptions::default()).unwrap();
    Verifier::new(pgr::graph::open(&index, &ReadOptions::default()).unwrap(), Options::default()).unwrap()
}

fn shop() -> Verifier {
    verifier(&Path::new(ROOT).join("examples/products.csv"))
}

fn check(verifier: &Verifier, question: Option<&str>, answer: &str) -> Vec<Record> {
    verifier.check_answer(question, answer).unwrap().collect()
}

/// Each record's verdict, or "none" if it states no fact.
fn verdicts(records: &[Record]) -> Vec<String> {
    let word =
        |record: &Record| if record.factual { record.verdict.unwrap().to_string() } else { "none".into() };
    records.iter().map(word).collect()
}

#[test]
fn the_example_has_one_wrong_price_and_one_detail_that_no_column_holds() {
    let answer = fs::read_to_string(Path::new(ROOT).join("examples/product-answer.md")).unwrap();
    let records = check(&shop(), Some("Tell me about the Glow Max."), &answer);
    assert_eq!(verdicts(&records), ["none", "supported", "refuted", "supported", "supported", "unknown"]);
    let findings = records.iter().flat_map(|record| &record.findings);
    let faults = Vec::from_iter(findings.filter(|finding| finding.verdict != Verdict::Supported));
    assert_eq!(&answer[faults[0].span[0]..faults[0].span[1]], "$49");
    assert_eq!(faults[0].actual.as_deref(), Some("59.00"));
    assert!(faults.len() == 2 && faults[1].text.contains("solar charger"), "{faults:?}");
}

#[test]
fn a_unit_is_read_in_its_context() {
    let shop = shop();
    for (question, answer, expected) in [
        // Another row costs 39.
        (None, "## Glow Max\n\n- Price: $39", &["refuted"][..]),
        (None, "## Night Owl\n\n- Price: $39", &["supported"]),
        (Some("How heavy is the Solo Dome?"), "It weighs 1.1 kg.", &["supported"]),
        (Some("How heavy is the Fjell Duo?"), "It weighs 1.1 kg.", &["refuted"]),
        (None, "It weighs 1.1 kg.", &["unknown"]),
        (None, "The Solo Dome costs $199. The Zephyr Max costs $199.", &["supported", "unknown"]),
        (
            None,
            "| Tent | Price |\n|-|-|\n| Solo Dome | $199 |\n| Fjell Duo | $199 |",
            &["supported", "refuted"],
        ),
    ] {
        assert_eq!(verdicts(&check(&shop, question, answer)), expected, "{answer}");
    }
}

#[test]
fn a_fact_ranges_over_its_scope() {
    let shop = shop();
    for (claim, expected) in [
        ("The Solo Dome is the lightest tent.", Verdict::Supported),
        ("The Fjell Duo is the lightest tent.", Verdict::Refuted),
        ("Two of the three tents are in stock.", Verdict::Supported),
        ("We sell five lanterns.", Verdict::Refuted),
        ("The tents cost $977 in total.", Verdict::Supported),
        ("The average price of a backpack is about $155.", Verdict::Supported),
        ("The Night Owl Pro costs $40 more than the Night Owl.", Verdict::Supported),
        ("The Night Owl Pro costs $60 more than the Night Owl.", Verdict::Refuted),
        ("The Glow Mini weighs 120 g.", Verdict::Supported),
        ("The Glow Mini costs €24.50.", Verdict::Unknown),
        ("The Fjell Duo is not in stock.", Verdict::Supported),
    ] {
        assert_eq!(shop.verify(claim, &[]).verdict, Some(expected), "{claim}");
    }
}

#[test]
fn a_claim_still_follows_a_cell_to_another_row() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("staff.csv");
    let rows = "name,manager,city,team\nAda Lorne,Ben Tull,Oslo,Sales\nBen Tull,Cy Marr,Leeds,Sales\nCy Marr,,Graz,Legal\n";
    fs::write(&table, rows).unwrap();
    let staff = verifier(&table);
    let verdict = |city| staff.verify(&format!("The city of Ada Lorne's manager is {city}."), &[]).verdict;
    assert_eq!(["Leeds", "Oslo"].map(verdict), [Some(Verdict::Supported), Some(Verdict::Refuted)]);
}

/// Counts each pair of a unit's label and its verdict, and replays every finding.
fn tally(sets: &[PathBuf]) -> HashMap<(String, String), f64> {
    let mut tally = HashMap::new();
    for set in sets {
        let mut files = fs::read_dir(set).unwrap().map(|entry| entry.unwrap().path());
        let verifier =
            verifier(&files.find(|path| path.extension().is_some_and(|end| end == "csv")).unwrap());
        for line in fs::read_to_string(set.join("answers.jsonl")).unwrap().lines() {
            let row: Value = serde_json::from_str(line).unwrap();
            let text = row["text"].as_str().unwrap();
            let (records, mut end) = (check(&verifier, row["question"].as_str(), text), 0);
            for finding in records.iter().flat_map(|record| &record.findings) {
                let replayed = verifier.run(&pgr::program::parse(&finding.program).unwrap());
                assert_eq!(replayed.verdict, Some(finding.verdict), "{}", finding.program);
            }
            for unit in row["units"].as_array().unwrap() {
                let quote = unit["quote"].as_str().unwrap();
                let start = end + text[end..].find(quote).unwrap();
                end = start + quote.len();
                let is_within = |record: &&Record| {
                    record.place.as_ref().is_some_and(|at| at.span[0] < end && start < at.span[1])
                };
                let found = verdicts(&Vec::from_iter(records.iter().filter(is_within).cloned()));
                let worst = ["refuted", "error", "unknown", "supported"]
                    .into_iter()
                    .find(|worst| found.iter().any(|own| own == worst));
                *tally
                    .entry((unit["label"].as_str().unwrap().into(), worst.unwrap_or("none").into()))
                    .or_default() += 1.0;
            }
        }
    }
    tally
}

#[test]
fn the_answer_sets_score_no_worse() {
    let sets = fs::read_dir(Path::new(ROOT).join("benches/answers/one-table"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let tally = tally(&Vec::from_iter(sets.filter(|path| path.is_dir())));
    let percent = |labels: &[&str], verdicts: &[&str]| {
        let labelled = || tally.iter().filter(|((label, _), _)| labels.contains(&&**label));
        let found = labelled().filter(|((_, verdict), _)| verdicts.contains(&&**verdict));
        100.0 * found.map(|(_, units)| units).sum::<f64>() / labelled().map(|(_, units)| units).sum::<f64>()
    };
    for (name, figure, allowed) in [
        ("true confirmed", percent(&["supported"], &["supported"]), 60.0..=100.0),
        ("true refuted", percent(&["supported"], &["refuted"]), 0.0..=5.0),
        ("false refuted", percent(&["refuted"], &["refuted"]), 60.0..=100.0),
        ("faults let through", percent(&["refuted", "unknown"], &["supported", "none"]), 0.0..=5.0),
        ("filler passed", percent(&["none"], &["none"]), 80.0..=100.0),
    ] {
        println!("{name}: {figure:.1}%");
        assert!(allowed.contains(&figure), "{name}: {figure:.1}%");
    }
}
