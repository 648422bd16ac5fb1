//! Reads a document's units with the planner for graphs, and keeps track of what they are about.

use pgr_planner::{Mention, Plan};

use super::earlier::{Earlier, is_value};
use super::fragments::{Fragments, LABEL_WORDS};
use super::{Verifier, check_input, guarded, planners};
use crate::document::{Unit, UnitKind};
use crate::{Method, Record, Task};

/// The one thing that a fragment such as "Price: 19" is about.
#[derive(Clone)]
pub(super) struct Subject {
    /// As the text writes it.
    pub(super) name: String,
    nodes: Vec<String>,
}

pub(super) struct Reader<'a> {
    verifier: &'a Verifier,
    earlier: Earlier,
    asked_about: Option<Subject>,
    /// For each unit so far, the subject of those under it, where that is certain.
    subjects: Vec<Option<Subject>>,
    /// The last unit's record and what it stands under. They are taken in once the next unit's kind is known.
    last: Option<(Record, Option<Subject>)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(verifier: &'a Verifier, question: Option<&str>) -> Self {
        let mut reader = Self {
            verifier,
            earlier: Earlier::default(),
            asked_about: None,
            subjects: Vec::new(),
            last: None,
        };
        if let Some(question) = question {
            let mentions = reader.names(question);
            reader.remember(&mentions);
            reader.asked_about = only_subject(&mentions);
        }
        reader
    }

    /// The record of `units[index]`, with spans in its text. It is called for each unit in order.
    pub(super) fn read(&mut self, units: &[Unit], index: usize) -> Record {
        self.take_in_last(units, index);
        let unit = &units[index];
        let above = unit.lead_in.map_or(&self.asked_about, |lead_in| &self.subjects[lead_in]).clone();
        let record = if self.states_no_fact(unit) {
            Record::of_findings(&unit.text, Vec::new())
        } else if unit.kind == UnitKind::Sentence && unit.fields.is_empty() {
            self.sentence(&unit.text, None)
        } else {
            Fragments::new(self, unit, above.as_ref()).read(unit.lead_in.map(|lead_in| &units[lead_in]))
        };
        self.last = Some((record.clone(), above));
        record
    }

    fn take_in_last(&mut self, units: &[Unit], index: usize) {
        let Some((record, above)) = self.last.take() else { return };
        let may_lead = units[index - 1..=index].iter().any(|unit| unit.kind != UnitKind::Sentence);
        let subject = self.take_in(&units[index - 1], &record, above, may_lead);
        self.subjects.push(subject);
    }

    /// The same for a unit that the planner for tables has read.
    pub(super) fn read_again(&mut self, units: &[Unit], index: usize, first: Record) -> Record {
        if self.verifier.graph.catalogue().is_none() && !planners::has_classes(self.verifier.graph()) {
            return planners::better_on_triples(
                first,
                self.read(units, index),
                units[index].kind == UnitKind::Sentence,
            );
        }
        if first.factual && planners::is_open(&first) {
            let second = self.read(units, index);
            if second.error.is_some() {
                return second;
            }
            return planners::better(self.verifier.graph(), first, second, false);
        }
        self.take_in_last(units, index);
        let subject = self.take_in(&units[index], &first, None, true);
        self.subjects.push(subject);
        first
    }

    /// The one place that tells filler from facts. It goes by form alone, so a greeting is still read as a claim.
    fn states_no_fact(&self, unit: &Unit) -> bool {
        // "Crew:" only labels what follows.
        let is_label = unit.text.ends_with(':')
            && unit.text.split(' ').count() < LABEL_WORDS
            && self.names(&unit.text).iter().all(|name| name.nodes.is_empty())
            && !unit.text.contains(|c: char| c.is_ascii_digit());
        unit.kind == UnitKind::Heading || unit.is_question() || is_label
    }

    /// Notes what a unit mentions, for later pronouns. Gives the subject of the units under it, if it `may_lead`.
    fn take_in(
        &mut self,
        unit: &Unit,
        record: &Record,
        above: Option<Subject>,
        may_lead: bool,
    ) -> Option<Subject> {
        if record.error.is_some() {
            self.earlier.0.clear();
            return None;
        }
        self.earlier.note(record.mentions.iter().map(|mention| (mention.span[0], &*mention.nodes)));
        if !may_lead && !record.mentions.is_empty() {
            return None;
        }
        // A label that is a name says what the whole item is about. Any other label is no name at all.
        let field = unit.fields.first().filter(|_| unit.kind == UnitKind::Item);
        let label =
            field.map(|field| &unit.text[field.label.clone()]).filter(|label| self.named(label).is_some());
        let mentions = self.names(label.unwrap_or(&unit.text[field.map_or(0, |field| field.value.start)..]));
        if record.mentions.is_empty() {
            self.remember(&mentions);
            // After "Capital: Ostrel", "it" is still the country.
            let subject = above.as_ref().filter(|_| field.is_some() && label.is_none());
            self.earlier.note(subject.map(|subject| (0, &*subject.nodes)).into_iter());
        }
        // A heading or an item without a known name may still be the name of something that the graph lacks.
        let passes_on = unit.kind == UnitKind::Sentence || unit.text.ends_with(':');
        let pointed_to = record.mentions.iter().find(|mention| mention.span[0] == mention.span[1]);
        match (&mentions[..], pointed_to) {
            ([], None) if passes_on => above,
            ([], Some(it)) => Some(Subject { name: it.nodes.first()?.clone(), nodes: it.nodes.clone() }),
            (_, None) => only_subject(&mentions),
            (_, Some(_)) => None,
        }
    }

    fn remember(&mut self, mentions: &[Mention]) {
        self.earlier.note(mentions.iter().map(|mention| (mention.span.start, &*mention.nodes)));
    }

    /// Text that cannot be read only leaves what follows without a subject.
    pub(super) fn mentions(&self, text: &str) -> Vec<Mention> {
        self.verifier.graph.note_texts(&[text]);
        self.verifier.planner.link(text, &[]).unwrap_or_default()
    }

    /// The mentions of single things, whether the graph has them or not.
    pub(super) fn names(&self, text: &str) -> Vec<Mention> {
        let mut mentions = self.mentions(text);
        mentions.retain(|mention| !mention.is_kind && !is_value(&mention.nodes));
        mentions
    }

    /// The thing that the whole of `text` names.
    pub(super) fn named(&self, text: &str) -> Option<Subject> {
        let names = self.names(text);
        let [Mention { span, .. }] = &names[..] else { return None };
        let (before, after) = (text.get(..span.start)?.trim(), text.get(span.end..)?);
        let is_alone = (before.eq_ignore_ascii_case("the") || !before.contains(char::is_alphanumeric))
            && !after.contains(char::is_alphanumeric);
        only_subject(&names).filter(|_| is_alone)
    }

    /// How the built-in method would read a sentence. The paper's methods do without its encoder.
    pub(super) fn plan(&self, text: &str, subject: Option<&Subject>) -> Option<Plan> {
        let Verifier { graph, planner, options, .. } = self.verifier;
        if matches!(options.method, Method::Paper | Method::ClaimOnly) {
            return None;
        }
        graph.note_texts(&[text]);
        let plan = || planner.sentence(text, &self.antecedents(subject), pgr_planner::World::Open).ok();
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(plan)).ok().flatten()
    }

    fn antecedents(&self, subject: Option<&Subject>) -> Vec<String> {
        let first = subject.map_or(&[][..], |subject| &subject.nodes);
        first.iter().chain(self.earlier.0.iter().filter(|node| !first.contains(node))).cloned().collect()
    }

    /// Reads a whole sentence. Its pronouns point to `subject` before anything else.
    pub(super) fn sentence(&self, text: &str, subject: Option<&Subject>) -> Record {
        let (verifier, earlier) = (self.verifier, self.antecedents(subject));
        let (method, world) = (verifier.first_method(), verifier.options.world);
        if earlier.is_empty() && method != Method::Builtin {
            return verifier.read_by(method, Task::Verify, world, text, &[]);
        }
        let record = guarded(|| {
            check_input(Task::Verify.noun(), text, &[])?;
            verifier.graph.note_texts(&[text]);
            if let Some(record) = verifier.learned(Task::Verify, text)? {
                return Ok(record);
            }
            let plan = verifier.planner.sentence(text, &earlier, world)?;
            if method == Method::Builtin {
                return Ok(verifier.follow(plan, world));
            }
            // A chat model reads one sentence alone, so it is told what the sentence points back to.
            let nodes = plan.mentions.into_iter().flat_map(|mention| mention.nodes);
            Ok(verifier.verify(text, &Vec::from_iter(nodes.filter(|node| earlier.contains(node)))))
        });
        let method = record.method.or(Some(method));
        Record { method, ..record }.about(Task::Verify.input(text)).with_one_finding()
    }
}

fn only_subject(names: &[Mention]) -> Option<Subject> {
    let first = names.first().filter(|first| !first.nodes.is_empty())?;
    let is_alone = names.iter().all(|other| other.nodes == first.nodes);
    is_alone.then(|| Subject { name: first.text.clone(), nodes: first.nodes.clone() })
}
