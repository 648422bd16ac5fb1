//! Each kind of fact on the shape of data that it needs, once true and once false.

use pgr::Verdict::{Refuted, Supported};
use pgr::graph::ReadOptions;
use pgr::{Options, Verdict, Verifier};

const SHOP: [(&str, &str); 4] = [
    ("customers.csv", "id,name,city\n1,Ann Vale,Leeds\n2,Bo Nash,York\n3,Cy Pike,Leeds\n4,Di Moss,Hull\n"),
    ("products.csv", "id,name,price\n1,Oak Garden Bench,$120\n2,Tin Watering Can,$15\n3,Clay Pot,$8\n"),
    (
        "orders.csv",
        "id,customer_id,placed,payment\n101,1,2024-03-02,card\n102,1,2024-03-19,card\n103,2,2024-04-07,cash\n\
         104,1,2024-03-25,card\n105,3,2024-05-11,cash\n106,2,2024-05-30,card\n",
    ),
    (
        "lines.csv",
        "order_id,product_id,quantity,unit_price\n101,1,1,$120\n101,3,4,$8\n102,2,2,$15\n103,1,3,$120\n104,3,9,$8\n\
         105,2,1,$15\n106,3,2,$8\n",
    ),
];
const PORTS: [(&str, &str); 1] = [(
    "ports.csv",
    "port,year,passengers,staff\nOban,2020,41000,12\nOban,2021,52000,15\nOban,2022,65000,19\nOban,2023,70500,17\n\
     Leith,2020,90000,31\nLeith,2021,84000,33\nLeith,2022,97000,36\nLeith,2023,76000,40\n",
)];
const FIRMS: [(&str, &str); 1] = [(
    "firms.ttl",
    r#"@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :kell a :Company ; rdfs:label "Kell Marine" ; :headquarters :bergen ; :employees 840 ; :founder :ida ; :listed true .
    :orrin a :Company ; rdfs:label "Orrin Hulls" ; :headquarters :cork ; :employees 95 ; :founder :tom ; :listed false .
    :bergen a :City ; rdfs:label "Bergen" ; :country :norway . :norway a :Country ; rdfs:label "Norway" .
    :cork a :City ; rdfs:label "Cork" ; :country :ireland . :ireland a :Country ; rdfs:label "Ireland" .
    :ida a :Person ; rdfs:label "Ida Roan" ; :birthDate "1961-04-02" .
    :tom a :Person ; rdfs:label "Tom Vey" ; :birthDate "1975-11-30" .
    :role1 a :Role ; :holder :ida ; :company :kell ; :jobTitle "Chief Executive Officer" ;
        :startDate "2001-03-01" ; :endDate "2019-12-31" .
    :role2 a :Role ; :holder :tom ; :company :kell ; :jobTitle "Chief Executive Officer" ; :startDate "2020-01-06" ."#,
)];
const PHONE: [(&str, &str); 1] = [(
    "phone.json",
    r#"{"name": "Lumo Flip", "specs": [
        {"section": "Display", "items": [{"name": "Size", "value": "2.8 inches, 24 cm2"}]},
        {"section": "Launch", "items": [{"name": "Announced", "value": "2016, May"}]},
        {"section": "Battery", "items": [{"name": "Type", "value": "Removable Li-Ion 1200 mAh battery"}]}]}"#,
)];

pub(super) fn on(files: &[(&str, &str)], options: Options) -> Verifier {
    let (folder, beside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let data = folder.path().join(if let [(name, _)] = files { name } else { "" });
    let index = beside.path().join("data.pgr");
    pgr::graph::build_index(&[data], &index, &ReadOptions::default()).unwrap();
    Verifier::new(pgr::graph::open(&index, &ReadOptions::default()).unwrap(), options).unwrap()
}

/// Each sentence has `{true words|false words}` in it.
fn holds(files: &[(&str, &str)], sentences: &[&str]) {
    let (verifier, mut faults) = (on(files, Options::default()), Vec::new());
    for sentence in sentences {
        let [before, right, wrong, after] = Vec::from_iter(sentence.split(['{', '|', '}']))[..] else {
            panic!()
        };
        for (words, expected) in [(right, Supported), (wrong, Refuted)] {
            let record = verifier.check(&format!("{before}{words}{after}")).unwrap().last().unwrap();
            let replayed = verifier.run(&pgr::program::parse(&record.program).unwrap());
            if record.verdict != Some(expected) || replayed.verdict != record.verdict {
                faults.push(format!("{before}{words}{after}: {:?}, {:?}", record.verdict, record.reason));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn groups_are_totalled_and_ranked() {
    holds(
        &SHOP,
        &[
            "{Ann Vale|Bo Nash} has placed the most orders.",
            "Ann Vale has placed {three|four} orders.",
            "Order 101 came to {$152|$162} in total.",
            "{March|April} was the busiest month for orders.",
            "{Di Moss|Cy Pike} has no orders.",
            "The median price of a product is {$15|$20}.",
        ],
    );
}

#[test]
fn a_long_table_has_changes_trends_and_peaks() {
    holds(
        &PORTS,
        &[
            "Oban's passengers rose by {25%|35%} between 2021 and 2022.",
            "Passengers at {Oban|Leith} have grown every year.",
            "Leith's passengers peaked at {97,000|90,000} in 2022.",
            "Total passengers across both ports were {162,000|172,000} in 2022.",
        ],
    );
}

#[test]
fn a_graph_is_read_by_its_classes() {
    holds(
        &FIRMS,
        &[
            "Sure! Based in {Norway|Ireland}, Kell Marine employs 840 people.",
            "Orrin Hulls was founded by {Tom Vey|Ida Roan}.",
            "{Kell Marine|Orrin Hulls} is listed.",
            "Tom Vey has been CEO of Kell Marine since {January 2020|March 2001}.",
            "Ida Roan was CEO of Kell Marine in {2010|2022}.",
        ],
    );
}

#[test]
fn a_value_is_found_inside_a_longer_cell() {
    holds(
        &PHONE,
        &[
            "The Lumo Flip has a {2.8|3.2}-inch display.",
            "The Lumo Flip is powered by a {1200|1500} mAh battery.",
        ],
    );
}

#[test]
fn words_that_point_or_narrow_are_not_lost() {
    holds(&SHOP, &["Ann Vale and Bo Nash live in {Leeds and York|York and Leeds} respectively."]);
    holds(&FIRMS, &["{Kell Marine|Orrin Hulls} is a listed company."]);
    let verifier = on(&SHOP, Options::default());
    for (sentence, expected) in [
        ("Ann Vale lives in Leeds.", Supported),
        ("Ann Vale lives near Leeds.", Verdict::Unknown),
        ("Ann Vale reportedly lives in Leeds.", Verdict::Unknown),
    ] {
        assert_eq!(verifier.check(sentence).unwrap().next().unwrap().verdict, Some(expected), "{sentence}");
    }
    let claim = on(&FIRMS, Options::default()).verify("Orrin Hulls is listed.", &[]);
    assert_ne!(claim.verdict, Some(Supported), "{}", claim.program);
    let claim = on(&FIRMS, Options::default()).verify("Ida Roan still holds a role at Kell Marine.", &[]);
    assert_ne!(claim.verdict, Some(Supported), "{}", claim.program);
}

#[test]
fn questions_rank_groups_and_periods() {
    for (files, question, answer) in [
        (&SHOP[..], "Which customer has placed the most orders?", "Ann Vale"),
        (&PORTS, "In which year did Leith's passengers peak?", "2022"),
        (&FIRMS, "Which company has the most employees?", "Kell Marine"),
        (&FIRMS, "Who was CEO of Kell Marine in 2010?", "Ida Roan"),
    ] {
        let record = on(files, Options::default()).ask(question, &[]);
        assert_eq!(record.answers.unwrap(), [answer], "{question}");
    }
}

/// The words of each finding, its verdict and its program: what the reader, the chooser and the emitter each decide.
#[test]
fn each_stage_of_a_sentence_is_as_recorded() {
    let sentence = "Ann Vale, who lives in Leeds, has placed four orders and keeps bees.";
    let record = on(&SHOP, Options::default()).check(sentence).unwrap().next().unwrap();
    let stages =
        record.findings.iter().map(|own| format!("{:?} is {}\n{}\n", own.text, own.verdict, own.program));
    assert_eq!(String::from_iter(stages), include_str!("stages.txt"));
    let is_sure =
        |verdict: Verdict, confidence: f64| verdict == Verdict::Unknown || (0.5..=1.0).contains(&confidence);
    assert!(record.findings.iter().all(|own| is_sure(own.verdict, own.confidence.unwrap())), "{record:?}");
}
