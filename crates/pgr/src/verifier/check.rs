//! A document, sentence by sentence.

use pgr_graph::Value;

use super::{Verifier, check_input, guarded};
use crate::document::{self, Part};
use crate::{Error, Input, Method, Record, Task, Verdict, llm};

/// How many entities of earlier sentences a later one may point back to.
const REMEMBERED: usize = 16;

impl Verifier {
    /// Verifies each sentence of plain text or Markdown, as the iterator reaches it.
    ///
    /// Each record has a [`place`](Record::place). Pronouns and short names may point to earlier
    /// sentences. Headings and code are not claims, and get no record.
    pub fn check<'a>(&'a self, document: &str) -> Result<impl Iterator<Item = Record> + use<'a>, Error> {
        let mut earlier = Earlier::default();
        let records =
            document::parts(document, self.graph())?.into_iter().filter_map(move |part| match part {
                Part::Heading(text) => {
                    // A heading that cannot be read only leaves the next pronoun without an antecedent.
                    let mentions = self.planner.link(&text, &[]).unwrap_or_default();
                    earlier.note(mentions.iter().map(|mention| (mention.span.start, &*mention.nodes)));
                    None
                }
                Part::Sentence(text, place) => {
                    let record = self.sentence(&text, &earlier.0);
                    earlier.note(record.mentions.iter().map(|mention| (mention.span[0], &*mention.nodes)));
                    if record.error.is_some() {
                        earlier.0.clear();
                    }
                    Some(Record { place: Some(place), ..record })
                }
                Part::Other(text, place, reason) => Some(Record {
                    verdict: Some(Verdict::Unknown),
                    reason: Some(reason.to_owned()),
                    unchecked: vec![text.clone()],
                    input: Input::Claim(Some(text)),
                    place: Some(place),
                    ..Record::blank()
                }),
            });
        Ok(records.zip(1u64..).map(|(record, id)| Record { id: id.into(), ..record }))
    }

    fn sentence(&self, text: &str, earlier: &[String]) -> Record {
        let (method, world) = (self.options.method, self.options.world);
        if earlier.is_empty() {
            return self.verify(text, &[]);
        }
        let record = guarded(|| {
            check_input(Task::Verify.noun(), text, &[])?;
            self.graph.note_texts(&[text]);
            let plan = self.planner.sentence(text, earlier, world)?;
            if method == Method::Builtin || (method == Method::Auto && !llm::is_needed(&plan)) {
                return Ok(self.follow(plan, world));
            }
            // A chat model reads one sentence alone, so it is told what the sentence points back to.
            let nodes = plan.mentions.into_iter().flat_map(|mention| mention.nodes);
            Ok(self.verify(text, &Vec::from_iter(nodes.filter(|node| earlier.contains(node)))))
        });
        record.about(Task::Verify.input(text))
    }
}

/// The spellings of what the text has been about, the most salient first.
#[derive(Default)]
struct Earlier(Vec<String>);

impl Earlier {
    /// Takes in the mentions of a sentence: where each starts, and its nodes.
    fn note<'a>(&mut self, mentions: impl Iterator<Item = (usize, &'a [String])>) {
        let is_value = |nodes: &[String]| nodes.first().is_some_and(|node| Value::parse(node).is_some());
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
