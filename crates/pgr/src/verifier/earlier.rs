//! What a pronoun or a short name may point back to.

use pgr_graph::Value;

/// How many entities of earlier sentences a later one may point back to.
const REMEMBERED: usize = 16;

/// The spellings of what the text has been about, the most salient first.
#[derive(Default)]
pub(super) struct Earlier(pub(super) Vec<String>);

impl Earlier {
    /// Takes in the mentions of a sentence: where each starts, and its nodes.
    pub(super) fn note<'a>(&mut self, mentions: impl Iterator<Item = (usize, &'a [String])>) {
        let mut things: Vec<_> = mentions.filter(|(_, nodes)| !is_value(nodes)).collect();
        things.sort_by_key(|&(start, _)| start);
        if let Some(stranger) = things.iter().position(|(_, nodes)| nodes.is_empty()) {
            // The next "he" may be this one, whom the graph lacks. It must not fall to a less salient one.
            // Only a name that opens the sentence is surely its subject, and so more salient.
            things.truncate(stranger.min(usize::from(things[0].0 == 0)));
            self.0.clear();
        }
        let older = std::mem::take(&mut self.0);
        for node in things.into_iter().flat_map(|(_, nodes)| nodes).chain(&older) {
            if self.0.len() < REMEMBERED && !self.0.contains(node) {
                self.0.push(node.clone());
            }
        }
    }
}

/// Whether a mention with these nodes is a number or a date.
pub(super) fn is_value(nodes: &[String]) -> bool {
    nodes.first().is_some_and(|node| Value::parse(node).is_some())
}
