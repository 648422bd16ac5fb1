//! Corrected texts. With `--nocapture` this prints how many refuted facts get a replacement.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use pgr::{Finding, Options, Report, Verdict, Verifier};
use serde_json::{Value, json};

use crate::answer_sets;

static MODELS: LazyLock<Verifier> = LazyLock::new(|| Verifier::without_data(Options::default()).unwrap());

fn over(name: &str, content: &str) -> Verifier {
    MODELS.with_data(&json!({ "name": name, "content": content })).unwrap()
}

fn refuted(report: &Report) -> impl Iterator<Item = &Finding> {
    report.records.iter().flat_map(|record| &record.findings).filter(|own| own.verdict == Verdict::Refuted)
}

/// In each case, `{wrong>right}` is a correction, and `!reason` ends a text that must stay.
#[track_caller]
fn assert_corrects(verifier: &Verifier, cases: &[&str]) {
    let mut misses = Vec::new();
    for case in cases {
        let (marked, reason) = case.split_once(" !").map_or((*case, None), |(text, why)| (text, Some(why)));
        let side = |side: usize| {
            String::from_iter(marked.split(['{', '}']).map(|part| part.split('>').nth(side).unwrap_or(part)))
        };
        let report = verifier.report(&side(0), None).unwrap();
        let reasons = Vec::from_iter(refuted(&report).filter_map(|finding| finding.not_replaced.as_deref()));
        let is_explained =
            reason.map_or(reasons.is_empty(), |why| reasons.iter().any(|own| own.contains(why)));
        if report.corrected != Some(side(1)) || !is_explained {
            misses.push(format!("{case}: {:?} {reasons:?} {}", report.corrected, report.summary));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

const LAPTOPS: &str = "\
Model,Brand,Colour,Price (USD),Weight (kg),Revenue (USD),Released,Warranty (years),Ports,In stock,Discount (%),Finishes
Aero 13,Nimbus,Silver,1299.00,1.25,3340000000,2023-03-14,2,12,Yes,15,Matte|Gloss
Aero 15,Nimbus,Orange,1549.50,1.80,850000000,2024-11-02,1,4,No,10,Matte|Satin
Brick Pro,Ironside,Black,899.00,2.60,120000000,2021-07-30,3,6,Yes,5,Gloss|Satin
Slate,Ironside,Black,649.00,0.95,45000000,2022-01-21,3,2,Yes,20,Matte|Gloss
Quill,Nimbus,Silver,999.00,1.10,61000000,2020-05-09,2,3,No,0,Satin|Gloss
";

#[test]
fn a_cell_is_written_in_the_text_s_own_format() {
    assert_corrects(
        &over("laptops.csv", LAPTOPS),
        &[
            "The Aero 13 costs **{$999>$1,299}**.",
            "The Aero 13 costs {$1,199.99>$1,299.00}.",
            "The Aero 15 costs {$1,349>$1,549.50}.",
            "The Aero 15 costs about {$1,200>$1,500}.",
            "The Aero 13 was released in {June 2022>March 2023}.",
            "The Aero 15 was released on {Sep. 23rd, 2024>Nov. 2nd, 2024}.",
            "The Aero 15 was released on {2024-06-20>2024-11-02}.",
            "The Brick Pro came out in {2023>2021}.",
            "The Aero 13 has a revenue of ${2.1>3.3} billion.",
            "The Aero 15 has a revenue of ${1.4 billion>850 million}.",
            "The Aero 13 has {eight>twelve} ports.",
            "The Aero 13 weighs {900>1,250} g.",
            "The Brick Pro weighs {4.2>5.7} lb.",
            "The Aero 15 has a warranty of {three years>one year}.",
            "The Aero 13 has a discount of {25>15}%.",
            "The Aero 15 is {silver>orange}.",
            "The Brick Pro is made by *{Nimbus>Ironside}*.",
            "Ironside makes {four>two} models.",
            "| Model | Price | Weight |\n|-|-|-|\n| Slate | {$699>$649} | {1.2>0.95} kg |",
            "Voilà!\n\n## Quill\n\n- **Price:** \\{$899>$999} [1]\n- **Ports:** {5>3}",
        ],
    );
}

#[test]
fn the_text_stays_where_no_single_replacement_is_right() {
    assert_corrects(
        &over("laptops.csv", LAPTOPS),
        &[
            "The Aero 13 is cheaper than the Slate. !comparison",
            "The Aero 13 is the heaviest laptop. !superlative",
            "The Aero 15 is in stock. !yes or no",
            "The Aero 13 has a satin finish. !no single value",
            "The Aero 13 costs under $1,000. !bound",
        ],
    );
}

#[test]
fn a_sentence_about_a_graph_is_corrected_as_a_whole() {
    let triples = "Ada_Quill\tbirthplace\tNew_Norwick\nAda_Quill\tbirth date\t1901-03-04\nBen_Ink\tbirthplace\tEastby\n\
        Cy_Nib\tbirthplace\t<b>Ulm</b>\nAcme\trevenue\t3340000000\nAcme\temployees\t12400\nRain\tauthor\tAda_Quill\n\
        Rain\tauthor\tBen_Ink\nFog\tauthor\tCy_Nib\n";
    assert_corrects(
        &over("facts.tsv", triples),
        &[
            "Ada Quill was born in {Eastby>New Norwick}.",
            "Ada Quill was born in *{Eastby>New Norwick}* on {5 May 1903>4 March 1901}.",
            "## Ben Ink\n- Birthplace: {New Norwick>Eastby}",
            "Acme has a revenue of {2.1>3.3} billion.",
            "Acme has about {9,000>12,000} employees.",
            "Rain has {three>two} authors.",
            "Rain was written by Cy Nib. !no single value",
            "Ben Ink was not born in Eastby. !denial",
            "Acme has more than 20,000 employees. !bound",
            "Cy Nib was born in Eastby. !markup",
        ],
    );
}

#[test]
fn a_replacement_that_a_second_check_refutes_is_withdrawn() {
    let (verifier, text) = (over("laptops.csv", LAPTOPS), "The Quill costs $899. The Slate has 5 ports.");
    let mut records = Vec::from_iter(verifier.check(text).unwrap());
    records[0].findings[0].replacement.as_mut().unwrap().text = "$799".to_owned();
    let report = verifier.report_from(text, None, records);
    assert_eq!(report.corrected.as_deref(), Some("The Quill costs $899. The Slate has 2 ports."));
    assert!(report.records[0].findings[0].not_replaced.as_ref().unwrap().contains("own check"));
}

#[test]
fn checking_a_corrected_answer_refutes_none_of_the_replaced_facts() {
    let mut outcomes = BTreeMap::<String, usize>::new();
    for (verifier, answers) in answer_sets(&MODELS) {
        for answer in answers {
            let (text, question) =
                (answer["text"].as_str().unwrap(), answer.get("question").and_then(Value::as_str));
            let report = verifier.report(text, question).unwrap();
            let (mut rebuilt, mut changed, mut done) = (String::new(), Vec::new(), 0);
            for finding in refuted(&report) {
                assert_ne!(finding.replacement.is_some(), finding.not_replaced.is_some(), "{finding:?}");
                *outcomes
                    .entry(finding.not_replaced.clone().unwrap_or("replaced".to_owned()))
                    .or_default() += 1;
                if let Some(new) = finding.replacement.as_ref().filter(|new| new.span[0] >= done) {
                    rebuilt += &text[done..new.span[0]];
                    changed.push(rebuilt.len()..rebuilt.len() + new.text.len());
                    (rebuilt, done) = (rebuilt + &new.text, new.span[1]);
                }
            }
            let corrected = report.corrected.as_deref().unwrap();
            assert_eq!(corrected, rebuilt + &text[done..]);
            let again = (!changed.is_empty()).then(|| verifier.check_answer(question, corrected).unwrap());
            for finding in again.into_iter().flatten().flat_map(|record| record.findings) {
                let is_changed =
                    changed.iter().any(|new| new.start < finding.span[1] && finding.span[0] < new.end);
                assert!(!is_changed || finding.verdict != Verdict::Refuted, "{finding:?} in {corrected}");
            }
        }
    }
    println!("{outcomes:#?}");
    assert!(2 * outcomes["replaced"] > outcomes.values().sum(), "{outcomes:#?}");
}
