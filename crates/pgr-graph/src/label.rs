//! Labels: which relations give them, and which of them is a term's name.

use std::collections::HashSet;

use crate::name::{name_key, readable};
use crate::term::{Labels, Term};

/// The standard label properties: a short form, the IRI and the role.
pub(crate) const PROPERTIES: [(&str, &str, LabelRole); 6] = [
    ("skos:prefLabel", "http://www.w3.org/2004/02/skos/core#prefLabel", LabelRole::Preferred),
    ("rdfs:label", "http://www.w3.org/2000/01/rdf-schema#label", LabelRole::Name),
    ("skos:altLabel", "http://www.w3.org/2004/02/skos/core#altLabel", LabelRole::Alias),
    ("foaf:name", "http://xmlns.com/foaf/0.1/name", LabelRole::Stated),
    ("schema:name", "http://schema.org/name", LabelRole::Stated),
    ("schema:name", "https://schema.org/name", LabelRole::Stated),
];

/// What a label is to its subject, best name first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LabelRole {
    Preferred,
    Name,
    /// A name that is a fact as well: "Her name is Ada".
    Stated,
    Alias,
}

impl LabelRole {
    pub(crate) const ALL: [Self; 4] = [Self::Preferred, Self::Name, Self::Stated, Self::Alias];

    /// The role, if this relation gives names. `chosen` are the user's label properties.
    pub(crate) fn of(relation: &str, chosen: &[String]) -> Option<Self> {
        let standard = PROPERTIES.iter().find(|(short, iri, _)| relation == *short || relation == *iri);
        match standard.map(|(.., role)| *role) {
            None | Some(Self::Stated) if chosen.iter().any(|own| own == relation) => Some(Self::Name),
            role => role,
        }
    }

    pub(crate) fn is_also_edge(self) -> bool {
        self == Self::Stated
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    English,
    Untagged,
    Other,
}

impl Language {
    pub(crate) const ALL: [Self; 3] = [Self::English, Self::Untagged, Self::Other];

    pub(crate) fn of(tag: Option<&str>) -> Self {
        match tag.and_then(|tag| tag.split('-').next()) {
            Some("en") => Self::English,
            None | Some("mul") => Self::Untagged,
            Some(_) => Self::Other,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    pub(crate) role: LabelRole,
    pub(crate) language: Language,
    /// Its file and its place in that file. Of two equal labels, the earlier is the name.
    pub(crate) position: (u64, u64),
    pub(crate) text: &'a str,
}

/// A term's name and aliases. Other languages count only where it has no English name.
pub(crate) fn choose(term: Term, mut labels: Vec<Label>) -> Labels {
    labels.sort_unstable_by_key(|label| {
        (label.language == Language::Other, label.role, label.language, label.position, label.text)
    });
    let name = labels.iter().position(|label| label.role != LabelRole::Alias).map(|at| labels.remove(at));
    if name.is_some_and(|name| name.language != Language::Other) {
        labels.retain(|label| label.language != Language::Other);
    }
    // A stated name is often a fuller one than people use, so the node keeps the name that it had without it.
    let own = name.filter(|name| name.role == LabelRole::Stated && !matches!(term, Term::Blank(_))).and_then(
        |name| {
            let own = readable(term.own_spelling());
            (own.contains(char::is_alphabetic) && name_key(&own) != name_key(name.text)).then_some(own)
        },
    );
    let (name, mut seen) = (name.map(|name| name.text), HashSet::new());
    labels.retain(|label| Some(label.text) != name && seen.insert(label.text));
    Labels {
        name: name.map(str::to_owned),
        aliases: labels.iter().map(|label| label.text.to_owned()).chain(own).collect(),
    }
}
