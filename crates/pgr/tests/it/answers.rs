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

pub(super) fn shop() -> Verifier {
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

/// A verifier of a folder with these files.
fn folder_of(files: &[(&str, &str)]) -> Verifier {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    verifier(folder.path())
}

#[test]
fn a_fact_reaches_into_related_tables() {
    let music = folder_of(&[
        (
            "artists.csv",
            "artist_id,name,country\n1,Iron Moth,Norway\n2,Velvet Ash,Chile\n3,Nora Quill,Wales\n",
        ),
        (
            "albums.csv",
            "album_id,title,artist_id,year\n1,Cold Harbour,1,2001\n2,Paper Suns,1,2004\n3,Low Tide,2,2010\n",
        ),
    ]);
    for (answer, expected) in [
        ("Low Tide is an album by Velvet Ash.", "supported"),
        ("Cold Harbour is an album by Velvet Ash.", "refuted"),
        ("Iron Moth has released two albums.", "supported"),
        ("Iron Moth has released three albums.", "refuted"),
        ("Nora Quill has released three albums.", "refuted"),
    ] {
        assert_eq!(verdicts(&check(&music, None, answer)), [expected], "{answer}");
    }
    let wrong = &check(&music, None, "Cold Harbour is by Velvet Ash.")[0].findings[0];
    assert!(
        wrong.text.ends_with("by Velvet Ash") && wrong.actual.as_deref() == Some("Iron Moth"),
        "{wrong:?}"
    );
}

#[test]
fn a_fact_keeps_to_its_period() {
    let rows = "port,year,visitors\nOban,2022,500\nOban,2023,550\nOban,2024,440\nLeith,2022,300\nLeith,2023,600\nLeith,2024,650\n";
    let ports = folder_of(&[("ports.csv", rows)]);
    for (answer, expected) in [
        ("Oban had 550 visitors in 2023.", "supported"),
        ("Oban had 550 visitors in 2024.", "refuted"),
        ("In 2023, Oban's visitors rose by 10%.", "supported"),
        ("In 2022, Leith had more visitors than Oban.", "refuted"),
        ("Leith had more visitors than Oban.", "unknown"),
    ] {
        assert_eq!(verdicts(&check(&ports, None, answer)), [expected], "{answer}");
    }
}

#[test]
fn questions_about_a_table_are_answered() {
    let shop = shop();
    for (question, expected) in [
        ("Who makes the Glow Max?", &["Lumo"][..]),
        ("Which tent is the lightest?", &["Solo Dome"]),
        ("How many lanterns do we sell?", &["3"]),
        ("What is the total price of the tents?", &["977"]),
        ("How much more does the Night Owl Pro cost than the Night Owl?", &["40"]),
        ("Is the Fjell Duo in stock?", &["no"]),
        ("Who designed the packaging of the Zephyr Max?", &[]),
    ] {
        assert_eq!(shop.ask(question, &[]).answers.unwrap(), expected, "{question}");
    }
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
