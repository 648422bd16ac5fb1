//! Holds the reader to the network that was trained. `training/reader_probe.py` writes `reader.json`.

use pgr_english::reader::{Fact, History, Identity, Reader, Subject, Unit, UnitKind};
use pgr_english::{Encoder, EncoderSource};

#[derive(serde::Deserialize)]
struct Probe {
    columns: Vec<(String, Vec<String>)>,
    units: Vec<ProbeUnit>,
    facts: Vec<ProbeFact>,
}

#[derive(serde::Deserialize)]
struct ProbeUnit {
    text: String,
    context: Option<usize>,
}

#[derive(serde::Deserialize)]
struct ProbeFact {
    words: String,
    logs: Vec<f32>,
}

fn odds(fact: &Fact) -> Vec<f32> {
    let mut odds = [&fact.columns[..], &[fact.no_column]].concat();
    odds.extend(fact.operations(0).map(|(_, odds)| odds));
    odds.extend([Subject::One, Subject::Several, Subject::Set].map(|subject| fact.subject(subject)));
    odds.extend(fact.rows.iter().map(|row| row.subject));
    odds.extend(
        fact.links.iter().flat_map(|link| [1.0 - link.within - link.having, link.within, link.having]),
    );
    odds
}

#[test]
fn the_reader_gives_the_odds_that_it_gave_in_training() {
    let probe: Probe = serde_json::from_str(include_str!("reader.json")).unwrap();
    let (encoder, reader) = (Encoder::load(&EncoderSource::default()).unwrap(), Reader::load().unwrap());
    let columns = probe.columns.iter().map(|(title, samples)| (&**title, &**samples));
    let (columns, mut history) = (reader.columns(&encoder, columns).unwrap(), History::default());
    let (rows, mut facts) = (&probe.columns[0].1, Vec::new());
    let kinds = [UnitKind::Question, UnitKind::Sentence, UnitKind::Item, UnitKind::Sentence];
    for (ProbeUnit { text, context }, kind) in probe.units.iter().zip(kinds) {
        let names =
            Vec::from_iter(rows.iter().filter_map(|name| text.find(name).map(|at| at..at + name.len())));
        let unit = Unit { text, kind, context: *context, names: &names, cells: &[] };
        let identify = |span: std::ops::Range<usize>| {
            rows.iter().position(|name| *name == text[span.clone()]).map_or(Identity::Nothing, Identity::Row)
        };
        let reading = reader.read(&encoder, &columns, &mut history, &unit, identify).unwrap();
        facts.extend(reading.facts.iter().map(|fact| (text[fact.span.clone()].to_lowercase(), odds(fact))));
    }
    assert_eq!(facts.len(), probe.facts.len(), "{facts:?}");
    for ((words, odds), expected) in facts.iter().zip(&probe.facts) {
        assert_eq!((words, odds.len()), (&expected.words, expected.logs.len()));
        for (at, (own, log)) in odds.iter().zip(&expected.logs).enumerate() {
            // The weights are shipped in half precision.
            assert!(
                (own - log.exp()).abs() < 1e-6 + 0.03 * own,
                "{words}, number {at}: {own} for {}",
                log.exp()
            );
        }
    }
}
