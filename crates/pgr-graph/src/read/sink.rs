//! Where readers put what they read.

use super::conventions::{self, DecimalMark, Marks};
use super::reading::Reading;
use crate::Value;
use crate::gather::{Gatherer, Star};
use crate::label::{Label, LabelRole, Language};
use crate::name::{is_blank, unquoted};
use crate::term::Term;

/// With its unit, in bytes.
const LONGEST_NUMBER: usize = 64;

/// One thread's way into the graph.
pub(super) struct Sink<'a> {
    pub(super) file: &'a Reading<'a>,
    pub(super) decimal_mark: DecimalMark,
    /// What the cells show of it, while it is open.
    pub(super) marks: Marks,
    gatherer: &'a mut Gatherer,
    /// Orders the file's labels, whichever thread reads them.
    position: u64,
    pub(super) facts: u64,
    pub(super) empty_values: u64,
}

impl<'a> Sink<'a> {
    pub(super) fn new(file: &'a Reading<'a>, gatherer: &'a mut Gatherer) -> Self {
        Self {
            file,
            gatherer,
            decimal_mark: if file.options.decimal_comma { DecimalMark::Comma } else { DecimalMark::Point },
            marks: Marks::default(),
            position: 0,
            facts: 0,
            empty_values: 0,
        }
    }

    /// Says that what follows comes from the block that starts at `line`.
    pub(super) fn move_to(&mut self, line: u64) {
        self.position = line << 24;
    }

    /// An edge, or a label if the relation gives names. An empty tail is no fact.
    pub(super) fn triple(&mut self, head: Term, relation: Term, tail: Term, language: Option<&str>) {
        if let Term::Text(text) = tail {
            let (Term::Text(spelling) | Term::Iri(spelling) | Term::Blank(spelling)) = relation;
            if is_blank(text) {
                self.empty_values += 1;
                return;
            }
            if let Some(role) = LabelRole::of(spelling, &self.file.options.label_properties) {
                self.file.note_label_property(spelling);
                let text = if let Term::Text(_) = relation { unquoted(text) } else { text };
                self.label(head, role, text, language);
                if !role.is_also_edge() {
                    return;
                }
                self.facts -= 1;
            }
        }
        self.edge(head, relation, tail);
    }

    pub(super) fn edge(&mut self, head: Term, relation: Term, tail: Term) {
        self.facts += 1;
        self.gatherer.edge(head, relation, tail);
    }

    /// The number by which a [`Star`] knows a relation.
    pub(super) fn relation(&mut self, relation: Term) -> u32 {
        self.gatherer.relation(relation)
    }

    /// The edges of one head.
    pub(super) fn star(&mut self, head: Term, add: impl FnOnce(&mut Star)) {
        self.facts += self.gatherer.star(head, add) as u64;
    }

    /// Lets the whole of `text` find a node, though it is none of its names.
    pub(super) fn find_as(&mut self, node: Term, text: &str) {
        self.gatherer.find_as(node, text);
    }

    /// Keeps a node from being found by some of the words of its names.
    pub(super) fn hide_words(&mut self, node: Term) {
        self.gatherer.hide_words(node);
    }

    pub(super) fn text_triple(&mut self, [head, relation, tail]: [&str; 3]) {
        self.triple(Term::Text(head), Term::Text(relation), Term::Text(tail), None);
    }

    /// A triple whose tail is a table's cell, where dates and numbers follow the file's conventions.
    pub(super) fn cell(&mut self, head: Term, relation: &str, cell: &str) {
        self.triple(head, Term::Text(relation), Term::Text(cell), None);
        let is_label = || LabelRole::of(relation, &self.file.options.label_properties).is_some();
        if let Some(readings) = conventions::date_readings(cell).filter(|_| !is_label()) {
            self.file.add_date(cell, readings);
        } else if let DecimalMark::Open { is_likely } = self.decimal_mark {
            if cell.len() <= LONGEST_NUMBER && cell.contains(|c: char| c.is_ascii_digit()) && !is_label() {
                self.marks.add(cell, is_likely);
            }
        } else if self.decimal_mark == DecimalMark::Comma
            && let Some(value) = conventions::with_decimal_comma(cell).filter(|_| !is_label())
        {
            self.value(cell, value);
        }
    }

    pub(super) fn label(&mut self, subject: Term, role: LabelRole, text: &str, language: Option<&str>) {
        self.facts += 1;
        self.position += 1;
        let position = (self.file.number, self.position);
        self.gatherer
            .label(subject, Label { role, language: Language::of(language), position, text: text.trim() });
    }

    /// A label that the file does not state, and that so counts as no fact.
    pub(super) fn name(&mut self, subject: Term, role: LabelRole, text: &str) {
        self.label(subject, role, text, None);
        self.facts -= 1;
    }

    /// A node that may have no facts.
    pub(super) fn node(&mut self, term: Term) {
        self.gatherer.node(term);
    }

    /// Gives a text the value that its type or its file implies.
    pub(super) fn value(&mut self, text: &str, value: Value) {
        self.value_of(Term::Text(text), value);
    }

    pub(super) fn value_of(&mut self, term: Term, value: Value) {
        self.gatherer.value(term, value);
    }
}
