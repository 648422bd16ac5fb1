//! What the readers have found, gathered in memory until it is sorted into an index.

use std::collections::{HashMap, HashSet};

use crate::Value;
use crate::read::{LabelRole, Sink};
use crate::term::{Labels, Term};

/// Terms are numbered in order of arrival, nodes and relations alike.
#[derive(Default)]
pub(crate) struct Facts {
    /// From a term's key to its number.
    pub(super) terms: HashMap<Box<str>, u64>,
    pub(super) edges: Vec<[u64; 3]>,
    pub(super) labels: HashMap<u64, Vec<Label>>,
    pub(super) values: HashMap<u64, Value>,
    blanks: u64,
    scratch: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Language {
    English,
    Untagged,
    Other,
}

pub(super) struct Label {
    language: Language,
    role: LabelRole,
    text: String,
}

impl Facts {
    pub(crate) fn is_empty(&self) -> bool {
        self.edges.is_empty()
    }

    fn number(&mut self, term: Term) -> u64 {
        term.write_key(&mut self.scratch);
        if let Some(number) = self.terms.get(self.scratch.as_str()) {
            return *number;
        }
        let number = self.terms.len() as u64;
        self.terms.insert(self.scratch.as_str().into(), number);
        number
    }

    /// A term's name and aliases. Other languages count only where it has no English name.
    pub(super) fn labels_of(&self, term: u64) -> Labels {
        let Some(labels) = self.labels.get(&term) else { return Labels::default() };
        let mut labels: Vec<&Label> = labels.iter().collect();
        labels.sort_by_key(|label| (label.language == Language::Other, label.role, label.language));
        let name = labels.iter().copied().find(|label| label.role != LabelRole::Alias);
        if name.is_some_and(|name| name.language != Language::Other) {
            labels.retain(|label| label.language != Language::Other);
        }
        let mut seen: HashSet<&str> = name.iter().map(|name| name.text.as_str()).collect();
        labels.retain(|label| seen.insert(&label.text));
        Labels {
            name: name.map(|name| name.text.clone()),
            aliases: labels.iter().map(|label| label.text.clone()).collect(),
        }
    }
}

impl Sink for Facts {
    fn edge(&mut self, head: Term, relation: Term, tail: Term) {
        let edge = [head, relation, tail].map(|term| self.number(term));
        self.edges.push(edge);
    }

    fn label(&mut self, subject: Term, role: LabelRole, text: &str, language: Option<&str>) {
        let language = match language.and_then(|tag| tag.split('-').next()) {
            Some("en") => Language::English,
            None | Some("mul") => Language::Untagged,
            Some(_) => Language::Other,
        };
        if !text.trim().is_empty() {
            let subject = self.number(subject);
            self.labels.entry(subject).or_default().push(Label {
                language,
                role,
                text: text.trim().to_owned(),
            });
        }
    }

    fn value(&mut self, term: Term, value: Value) {
        let term = self.number(term);
        self.values.insert(term, value);
    }

    fn new_blank(&mut self) -> String {
        self.blanks += 1;
        format!("_:b{}", self.blanks)
    }
}
