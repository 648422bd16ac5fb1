//! Reads a document's units with the planner for graphs.

use super::earlier::Earlier;
use super::{Verifier, check_input, guarded};
use crate::document::{Unit, UnitKind};
use crate::{Finding, Method, Record, Task, llm};

pub(super) struct Reader<'a> {
    verifier: &'a Verifier,
    earlier: Earlier,
}

impl<'a> Reader<'a> {
    pub(super) fn new(verifier: &'a Verifier, question: Option<&str>) -> Self {
        let mut reader = Self { verifier, earlier: Earlier::default() };
        question.into_iter().for_each(|question| reader.remember(question));
        reader
    }

    /// The record of `units[index]`, with spans in its text. It is called for each unit in order.
    pub(super) fn read(&mut self, units: &[Unit], index: usize) -> Record {
        let unit = &units[index];
        let text = &unit.text;
        if unit.kind == UnitKind::Heading || unit.is_question() {
            self.remember(text);
            return Record::of_findings(text, Vec::new());
        } else if !unit.fields.is_empty() || unit.is_crossed() {
            return Record::of_findings(text, vec![Finding::unchecked(text, [0, text.len()], "it is not a sentence")]);
        }
        let record = self.sentence(text);
        self.earlier.note(record.mentions.iter().map(|mention| (mention.span[0], &*mention.nodes)));
        if record.error.is_some() {
            self.earlier.0.clear();
        }
        record
    }

    fn remember(&mut self, text: &str) {
        let mentions = self.verifier.planner.link(text, &[]).unwrap_or_default();
        self.earlier.note(mentions.iter().map(|mention| (mention.span.start, &*mention.nodes)));
    }

    fn sentence(&self, text: &str) -> Record {
        let (verifier, earlier) = (self.verifier, &self.earlier.0);
        let (method, world) = (verifier.options.method, verifier.options.world);
        if earlier.is_empty() {
            return verifier.verify(text, &[]);
        }
        let record = guarded(|| {
            check_input(Task::Verify.noun(), text, &[])?;
            verifier.graph.note_texts(&[text]);
            let plan = verifier.planner.sentence(text, earlier, world)?;
            if method == Method::Builtin || (method == Method::Auto && !llm::is_needed(&plan)) {
                return Ok(verifier.follow(plan, world));
            }
            // A chat model reads one sentence alone, so it is told what the sentence points back to.
            let nodes = plan.mentions.into_iter().flat_map(|mention| mention.nodes);
            Ok(verifier.verify(text, &Vec::from_iter(nodes.filter(|node| earlier.contains(node)))))
        });
        record.about(Task::Verify.input(text)).with_one_finding()
    }
}
