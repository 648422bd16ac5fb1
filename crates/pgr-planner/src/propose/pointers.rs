//! Words that say outright which of several named things a fact is about.

use pgr_english::reader::Fact;
use pgr_graph::name_key;

use super::Proposer;
use crate::link::has_any;

const POINTERS: [(&str, usize); 4] =
    [("the former", 0), ("the latter", 1), ("first of th", 0), ("second of th", 1)];

impl Proposer<'_> {
    pub(super) fn pointed_to(&self, fact: &Fact) -> Option<usize> {
        self.respective(fact).or_else(|| self.former_or_latter(fact))
    }

    /// "A and B weigh 3 and 5 kg respectively."
    fn respective(&self, fact: &Fact) -> Option<usize> {
        if !has_any(&name_key(&self.words.passage.text[fact.span.end..]), &["respectively"]) {
            return None;
        }
        let is_alike = |other: &&Fact| other.column() == fact.column() && other.operation().is_test();
        let alike = Vec::from_iter(self.reading.facts.iter().filter(is_alike));
        let named = self.reading.names.iter().filter(|name| name.span.end <= fact.span.start);
        let things = Some(Vec::from_iter(named.map(|name| name.row))).filter(|things| !things.is_empty());
        let things = things.unwrap_or_else(|| self.rows.last_several());
        let place = alike.iter().position(|other| other.id == fact.id)?;
        things.get(place).copied().filter(|_| things.len() == alike.len() && things.len() > 1)
    }

    fn former_or_latter(&self, fact: &Fact) -> Option<usize> {
        let before = self.words.passage.text[..fact.span.start].to_ascii_lowercase();
        let (at, words, place) =
            POINTERS.iter().filter_map(|&(words, place)| Some((before.rfind(words)?, words, place))).max()?;
        let names = || self.reading.names.iter().filter(|name| name.span.end <= fact.span.start);
        // "The former head of Acme" points nowhere.
        let is_adjective = words == "the former" && before[at + words.len()..].trim().is_empty();
        if is_adjective || names().any(|name| name.span.start > at) {
            return None;
        }
        let here = Some(Vec::from_iter(names().map(|name| name.row))).filter(|things| things.len() > 1);
        let things = here.unwrap_or_else(|| self.rows.last_several());
        things.get(place).copied().filter(|_| things.len() == 2)
    }
}
